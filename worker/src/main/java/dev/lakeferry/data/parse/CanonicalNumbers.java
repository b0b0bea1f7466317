package dev.lakeferry.data.parse;

import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.Swar;

/** Parses ASCII digits a word at a time, for the column loops. The methods read past the end of a value: see {@link #isReadable}. */
final class CanonicalNumbers {
    private static final long ZEROS = 0x3030303030303030L;
    private static final long HIGH_BITS = 0x8080808080808080L;
    /** Sets the high bit of each byte above 9 when it is added. */
    private static final long ABOVE_NINE = 0x7676767676767676L;

    private static final long WORD_POWER = 100_000_000;

    private CanonicalNumbers() {}

    /** Returns whether {@code bytes} has enough padding after a value that ends at {@code end}. */
    static boolean isReadable(byte[] bytes, int end) {
        return end < bytes.length - Long.BYTES;
    }

    /** Returns whether the value at {@code start} has one to eight bytes, and can be read as one word. */
    static boolean isShort(byte[] bytes, int start, int length) {
        return (length - 1) >>> 3 == 0 && start <= bytes.length - Long.BYTES;
    }

    /** Returns 1 for a minus sign and otherwise 0. It has no branch, because the signs in a column are often unpredictable. */
    static int getSignLength(byte first) {
        return (((first ^ '-') & 0xFF) - 1) >>> 31;
    }

    static long applySign(long magnitude, int signLength) {
        return (magnitude ^ -signLength) + signLength;
    }

    /** Returns the index after the digits at {@code from}, of which it skips at most 16. The result is at most {@code to}. */
    static int skipDigits(byte[] bytes, int from, int to) {
        int end = from + Swar.countLeadingDigits(Swar.readWord(bytes, from));
        if (end - from == Long.BYTES && end < to) {
            end += Swar.countLeadingDigits(Swar.readWord(bytes, end));
        }
        return Math.min(end, to);
    }

    /** Returns a mask with the high bit set in exactly the bytes of {@code word} that are no digits. */
    static long matchNonDigits(long word) {
        long digits = word ^ ZEROS;
        return (((digits & ~HIGH_BITS) + ABOVE_NINE) | digits) & HIGH_BITS;
    }

    /** Like {@link #parseAroundMark}, for a number of {@code length} bytes that are all in {@code word}. */
    static long parseWordAroundMark(long word, int integerLength, int length) {
        long integerBytes = (1L << (Byte.SIZE * integerLength)) - 1;
        return parseWord((word & integerBytes) | ((word >>> Byte.SIZE) & ~integerBytes), length - 1);
    }

    /**
     * Returns the digits of a number as one integer below 10^18, without the mark at {@code markIndex}. The result is negative if
     * another byte is no digit, or if the integer is too large. The range must have at least one byte on each side of the mark.
     */
    static long parseAroundMark(byte[] bytes, int from, int markIndex, int to) {
        // The head is the first word if that has the mark, and otherwise the integer part.
        boolean isMarkInFirstWord = markIndex - from < Long.BYTES;
        int tailStart = isMarkInFirstWord ? Math.min(from + Long.BYTES, to) : markIndex + 1;
        long head = isMarkInFirstWord
                ? parseWordAroundMark(Swar.readWord(bytes, from), markIndex - from, tailStart - from)
                : parseDigits(bytes, from, markIndex);
        if (tailStart == to) {
            return head;
        }
        long tail = parseDigits(bytes, tailStart, to);
        if ((head | tail) < 0 || head >= PowersOfTen.getPower(DecimalVector.COMPACT_DIGITS - (to - tailStart))) {
            return -1;
        }
        return head * PowersOfTen.getPower(to - tailStart) + tail;
    }

    /** Returns the value of 1 to 18 digits, or a negative value if the range holds anything else. */
    static long parseDigits(byte[] bytes, int from, int to) {
        int length = to - from;
        if (length > Long.BYTES) {
            return parseManyDigits(bytes, from, to);
        }
        return length > 0 ? parseWord(Swar.readWord(bytes, from), length) : -1;
    }

    private static long parseManyDigits(byte[] bytes, int from, int to) {
        int length = to - from;
        if (length > DecimalVector.COMPACT_DIGITS) {
            return -1;
        }
        int highLength = Math.max(length - 2 * Long.BYTES, 0);
        long high = highLength == 0 ? 0 : parseWord(Swar.readWord(bytes, from), highLength);
        long middle = parseWord(Swar.readWord(bytes, from + highLength), length - highLength - Long.BYTES);
        long low = parseWord(Swar.readWord(bytes, to - Long.BYTES), Long.BYTES);
        return ((high * WORD_POWER + middle) * WORD_POWER + low) | ((high | middle | low) >> 63);
    }

    /** Returns the value of the first 1 to 8 bytes of {@code word}, or a negative value if one is no digit. */
    static long parseWord(long word, int length) {
        long digits = (word ^ ZEROS) << (Long.SIZE - Byte.SIZE * length);
        return Swar.matchBytesAboveNine(digits) == 0 ? Swar.combineDigits(digits) : -1;
    }
}
