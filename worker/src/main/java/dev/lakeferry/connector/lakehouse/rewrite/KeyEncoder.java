package dev.lakeferry.connector.lakehouse.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.sort.SortKey;
import dev.lakeferry.spi.destination.KeyEquality;
import dev.lakeferry.spi.destination.KeyText;
import dev.lakeferry.spi.destination.WritePlan;
import java.text.Normalizer;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Encodes merge keys so that two keys have the same bytes exactly if they are equal in the source. */
final class KeyEncoder {
    private final @Nullable KeyEquality[] equalities;

    KeyEncoder(WritePlan.MergeOptions merge) {
        equalities = merge.key().stream().map(merge.equalities()::get).toArray(KeyEquality[]::new);
    }

    /** @param columns the index in {@code rows} of each key column */
    void write(Batch rows, int[] columns, int row, ByteArrayBuilder out) {
        for (int i = 0; i < columns.length; i++) {
            int start = out.getLength();
            SortKey.write(rows.getSchema().getColumn(columns[i]).type(), rows.getVector(columns[i]), row, out);
            KeyEquality equality = equalities[i];
            if (equality != null && rows.getVector(columns[i]) instanceof BytesVector && out.getLength() > start) {
                // The text follows the byte that marks a value as not NULL.
                int textStart = start + 1;
                switch (equality) {
                    case NUMERIC -> trimFractionalZeros(out, textStart);
                    case IGNORE_ASCII_CASE -> convertToLowerCase(out, textStart);
                    case IGNORE_CASE -> replaceText(out, textStart, KeyEncoder::foldCase);
                    case IGNORE_COMPOSITION -> replaceText(out, textStart, KeyEncoder::composeUnicode);
                    case IGNORE_CASE_AND_COMPOSITION ->
                        replaceText(out, textStart, text -> foldCase(composeUnicode(text)));
                    case IGNORE_TRAILING_SPACES -> replaceText(out, textStart, text -> StringUtils.stripEnd(text, " "));
                    case INTERVAL -> replaceText(out, textStart, KeyText::normalizeInterval);
                    case UNSUPPORTED ->
                        throw new IllegalStateException("the equality of key column %s is UNSUPPORTED".formatted(i));
                }
            }
            out.writeNumber(out.getLength() - start, Integer.BYTES);
        }
    }

    private static void replaceText(ByteArrayBuilder text, int start, UnaryOperator<String> normalizer) {
        String normalized = normalizer.apply(new String(text.getArray(), start, text.getLength() - start, UTF_8));
        text.setLength(start);
        text.write(normalized.getBytes(UTF_8));
    }

    private static String composeUnicode(String text) {
        return Normalizer.normalize(text, Normalizer.Form.NFC);
    }

    private static String foldCase(String text) {
        int[] codePoints = text.codePoints().map(KeyText::foldCase).toArray();
        return new String(codePoints, 0, codePoints.length);
    }

    private static void trimFractionalZeros(ByteArrayBuilder text, int start) {
        byte[] bytes = text.getArray();
        for (int point = start; point < text.getLength(); point++) {
            if (bytes[point] == '.') {
                int end = text.getLength();
                while (bytes[end - 1] == '0') {
                    end--;
                }
                text.setLength(end == point + 1 ? point : end);
                return;
            }
        }
    }

    private static void convertToLowerCase(ByteArrayBuilder text, int start) {
        byte[] bytes = text.getArray();
        for (int i = start; i < text.getLength(); i++) {
            if (bytes[i] >= 'A' && bytes[i] <= 'Z') {
                bytes[i] = (byte) (bytes[i] - 'A' + 'a');
            }
        }
    }
}
