package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Swar;
import java.util.List;

final class BooleanParser implements ValueParser {
    /** Pairs of a false literal and its true literal. */
    private static final List<String> LITERALS =
            List.of("false", "true", "no", "yes", "off", "on", "f", "t", "n", "y", "0", "1");

    private static final long[] PACKED_LITERALS = LITERALS.stream()
            .mapToLong(text -> packLowerCase(text.getBytes(US_ASCII), 0, text.length()))
            .toArray();

    private final LongVector values;
    private final ValueFormat.Literals customLiterals;
    private final int acceptedLiteralCount;

    BooleanParser(LongVector values, Column.TypeSource typeSource, ValueFormat.Literals customLiterals) {
        this.customLiterals = customLiterals;
        this.values = values;
        // NO may be a country code, so only a declared boolean column accepts more than true and false.
        this.acceptedLiteralCount = typeSource == Column.TypeSource.DECLARED
                        && customLiterals.trueValues().isEmpty()
                        && customLiterals.falseValues().isEmpty()
                ? LITERALS.size()
                : 2;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        boolean isCustomTrue = customLiterals.trueValues().matches(bytes, from, to);
        if (isCustomTrue || customLiterals.falseValues().matches(bytes, from, to)) {
            values.set(row, isCustomTrue ? 1 : 0);
            return ParseResult.SUCCESS;
        }
        long word = packLowerCase(bytes, from, to);
        for (int i = 0; i < acceptedLiteralCount; i += 2) {
            // Test both literals in one branch, because the values of a column are often unpredictable.
            long isTrue = isZero(word ^ PACKED_LITERALS[i + 1]);
            if ((isTrue | isZero(word ^ PACKED_LITERALS[i])) != 0) {
                values.set(row, isTrue);
                return ParseResult.SUCCESS;
            }
        }
        return ParseResult.INVALID_FORMAT;
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
            } else if (!text.isTrimmed(row)
                    || parse(text.getBytes(), text.getStart(row), text.getEnd(row), row) != ParseResult.SUCCESS) {
                return row;
            }
        }
        return to;
    }

    private static long isZero(long value) {
        return (long) Long.numberOfLeadingZeros(value) >>> 6;
    }

    /** Packs the first bytes of the text, in lower case, and its length into one word. */
    private static long packLowerCase(byte[] bytes, int from, int to) {
        long word = Swar.readPartialWord(bytes, from, to);
        return word | ((word & Swar.broadcastByte(0x40)) >>> 1) | ((long) Math.min(to - from, Long.BYTES) << 56);
    }
}
