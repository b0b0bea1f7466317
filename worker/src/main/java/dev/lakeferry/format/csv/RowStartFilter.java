package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.vector.Swar;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the first field, without decoding it, whether a row can be a comment, a separator, a total or the header. Only such rows
 * need the checks of {@link NonDataRows}. A field is the range from {@code start} to {@code end}, without its enclosing quotes, in a buffer
 * with {@link CsvTokenizer#PADDING}.
 */
final class RowStartFilter {
    private static final long FIVE_BYTES = 0xFF_FFFF_FFFFL;
    private static final long LOWER_CASE_BITS = 0x20_2020_2020L;
    private static final long TOTAL = packFirstLetters("total");
    private static final long SUBTOTAL = packFirstLetters("subtotal");
    private static final long GRAND_TOTAL = packFirstLetters("grand total");
    private static final byte FIRST_BYTE_OF_BOM = (byte) 0xEF;
    private static final byte SECOND_BYTE_OF_BOM = (byte) 0xBB;

    /** The first name of the header in UTF-8, or null if a repeated header is not to be detected. */
    private final byte @Nullable [] firstName;

    /** Such a name cannot be compared with a field before that is unescaped. */
    private final boolean hasQuoteInFirstName;

    private final byte[] commentPrefix;
    private final boolean detectsComments;
    /** Whether rows that start with any byte need {@link #isDataByPrefix}. */
    private final boolean checksAllRows;
    /** For each byte, whether a first field that starts with it needs {@link #isDataByPrefix}. */
    private final boolean[] startsSpecialRow = new boolean[256];

    RowStartFilter(DetectedCsvFormat layout, CsvOptions options, int columnCount) {
        CsvSample.Row header = layout.header();
        firstName = header == null
                        || columnCount < 2
                        || Integer.valueOf(0).equals(options.header().rowsAfterHeader())
                ? null
                : header.getCell(0).getBytes(UTF_8);
        commentPrefix = layout.dialect().commentPrefix().getBytes(UTF_8);
        detectsComments = options.rowRules().commentPrefix() == null;
        for (byte first : "#-=TtSsGg\uFEFF".getBytes(UTF_8)) {
            startsSpecialRow[first & 0xFF] = true;
        }
        if (firstName != null && firstName.length > 0) {
            startsSpecialRow[firstName[0] & 0xFF] = true;
        }
        checksAllRows = commentPrefix.length > 0 || (firstName != null && firstName.length == 0);
        Character quote = layout.dialect().quote();
        hasQuoteInFirstName = firstName != null
                && header != null
                && quote != null
                && header.getCell(0).indexOf(quote) >= 0;
    }

    /** Returns true only if the record at {@code recordStart} is data. Its first field may still have doubled quotes. */
    boolean isData(byte[] bytes, int recordStart, int start, int end) {
        return !(checksAllRows || startsSpecialRow[bytes[start] & 0xFF])
                || isDataByPrefix(bytes, recordStart, start, end);
    }

    private boolean isDataByPrefix(byte[] bytes, int recordStart, int start, int end) {
        return !(hasQuoteInFirstName
                || mayRepeatHeader(bytes, start, end)
                || mayBeComment(bytes, recordStart, start, end)
                || mayBeSeparator(bytes, recordStart, end)
                || startsWithTotalLabel(bytes, start)
                || hasCommentPrefix(bytes, recordStart));
    }

    private boolean hasCommentPrefix(byte[] bytes, int recordStart) {
        return commentPrefix.length > 0
                && bytes[recordStart] == commentPrefix[0]
                && Arrays.equals(
                        bytes,
                        recordStart,
                        Math.min(recordStart + commentPrefix.length, bytes.length),
                        commentPrefix,
                        0,
                        commentPrefix.length);
    }

    boolean mayRepeatHeader(byte[] bytes, int start, int end) {
        return firstName != null
                && ((end - start == firstName.length && Swar.areEqual(bytes, start, firstName, 0, firstName.length))
                        || (bytes[start] == FIRST_BYTE_OF_BOM && bytes[start + 1] == SECOND_BYTE_OF_BOM));
    }

    /** Excludes ticket numbers and colors, which can start every row of a file. */
    boolean mayBeComment(byte[] bytes, int recordStart, int start, int end) {
        if (!detectsComments || start != recordStart || bytes[start] != '#') {
            return false;
        }
        int index = start + 1;
        while (index < end && HexFormat.isHexDigit(bytes[index])) {
            index++;
        }
        return index < end;
    }

    static boolean mayBeSeparator(byte[] bytes, int recordStart, int end) {
        byte first = bytes[recordStart];
        return first == bytes[recordStart + 1] && (first == '-' || first == '=') && end > recordStart + 1;
    }

    /** Compares five letters at once, in any case. */
    static boolean startsWithTotalLabel(byte[] bytes, int start) {
        long letters = (Swar.readWord(bytes, start) & FIVE_BYTES) | LOWER_CASE_BITS;
        return letters == TOTAL || letters == SUBTOTAL || letters == GRAND_TOTAL;
    }

    private static long packFirstLetters(String label) {
        return Swar.readWord(Arrays.copyOf(label.getBytes(UTF_8), Long.BYTES), 0) & FIVE_BYTES;
    }
}
