package dev.lakeferry.data.vector;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Processes eight bytes at a time (SIMD within a register). A match mask is exact for its first match and has no false
 * negatives; later bits may be false positives.
 */
public final class Swar {
    private static final VarHandle WORD = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101010101010101L;
    private static final long HIGH_BITS = 0x8080808080808080L;

    private static final int SHORT_COPY_BYTES = 2 * Long.BYTES;

    private Swar() {}

    public static long readWord(byte[] bytes, int index) {
        return (long) WORD.get(bytes, index);
    }

    public static void writeWord(byte[] bytes, int index, long word) {
        WORD.set(bytes, index, word);
    }

    /** Reads the word at {@code index}, with the bytes from {@code end} on set to zero. The array needs no padding. */
    public static long readPartialWord(byte[] bytes, int index, int end) {
        int halfBits = Math.min(end - index, Long.BYTES) * (Byte.SIZE / 2);
        long word = index <= bytes.length - Long.BYTES ? readWord(bytes, index) : readLastWord(bytes, index);
        // Shift twice, because Java treats a shift by 64 as a shift by 0.
        return word & ~(-1L << halfBits << halfBits);
    }

    private static long readLastWord(byte[] bytes, int index) {
        return readWord(Arrays.copyOfRange(bytes, index, index + Long.BYTES), 0);
    }

    /** Returns a word with {@code value} in each byte, for use as a search pattern. */
    public static long broadcastByte(int value) {
        return ONES * (value & 0xFF);
    }

    /** Returns a mask with the high bit set in each byte of {@code word} that equals the byte of {@code pattern}. */
    public static long matchEqualBytes(long word, long pattern) {
        return matchLesserBytes(word ^ pattern, ONES);
    }

    /**
     * Returns a mask of the bytes of {@code word} that are less than the byte of {@code pattern}, which must be ASCII.
     */
    public static long matchLesserBytes(long word, long pattern) {
        return (word - pattern) & ~word & HIGH_BITS;
    }

    /** Returns the byte index of the first match, or 8 if there is none. */
    public static int findFirstMatch(long matches) {
        return Long.numberOfTrailingZeros(matches) >>> 3;
    }

    /** Packs a match mask into the lowest eight bits. */
    public static long toBitMask(long matches) {
        return (matches * 0x0002040810204081L) >>> 56;
    }

    /** Returns the number of leading ASCII digits in {@code word}. */
    public static int countLeadingDigits(long word) {
        return findFirstMatch(matchBytesAboveNine(word ^ (ONES * '0')));
    }

    /** Returns a mask with bits set in the high half of each byte that exceeds 9. Arm encodes each of the constants in one instruction. */
    public static long matchBytesAboveNine(long word) {
        return ((word + ONES * 6) | word) & 0xF0F0F0F0F0F0F0F0L;
    }

    /** Parses the first {@code count} bytes of {@code word}, which must be ASCII digits. */
    public static int parseDigits(long word, int count) {
        int halfShift = (Long.BYTES - count) * (Byte.SIZE / 2);
        return combineDigits((word & ONES * 0x0F) << halfShift << halfShift);
    }

    /** Returns the number whose eight digits, each 0 to 9, are the bytes of {@code digits}, with the most significant one first. */
    public static int combineDigits(long digits) {
        long pairs = ((digits * (1 + (10 << 8))) >>> 8) & 0x00FF00FF00FF00FFL;
        long quads = ((pairs * (1 + (100 << 16))) >>> 16) & 0x0000FFFF0000FFFFL;
        return (int) ((quads * (1 + (10_000L << 32))) >>> 32);
    }

    /**
     * Like {@link System#arraycopy}, but faster for short ranges. It may overwrite up to 16 bytes after the target
     * range.
     */
    public static void copy(byte[] source, int from, byte[] target, int to, int length) {
        if (length <= SHORT_COPY_BYTES
                && from <= source.length - SHORT_COPY_BYTES
                && to <= target.length - SHORT_COPY_BYTES) {
            long second = readWord(source, from + Long.BYTES);
            writeWord(target, to, readWord(source, from));
            writeWord(target, to + Long.BYTES, second);
        } else {
            System.arraycopy(source, from, target, to, length);
        }
    }

    /** Compares two byte ranges. Faster than the JDK for short ranges. */
    public static boolean areEqual(byte[] a, int aFrom, byte[] b, int bFrom, int length) {
        long differences = 0;
        for (int comparedBytes = 0; differences == 0 && comparedBytes < length; comparedBytes += Long.BYTES) {
            differences = readPartialWord(a, aFrom + comparedBytes, aFrom + length)
                    ^ readPartialWord(b, bFrom + comparedBytes, bFrom + length);
        }
        return differences == 0;
    }

    /** Returns the index of the first non-ASCII byte, or {@code to} if there is none. */
    static int findFirstNonAsciiInBulk(byte[] bytes, int from, int to) {
        int position = from;
        while (position + 32 <= to
                && ((readWord(bytes, position)
                                        | readWord(bytes, position + 8)
                                        | readWord(bytes, position + 16)
                                        | readWord(bytes, position + 24))
                                & HIGH_BITS)
                        == 0) {
            position += 32;
        }
        for (; position < to; position += Long.BYTES) {
            long matches = readPartialWord(bytes, position, to) & HIGH_BITS;
            if (matches != 0) {
                return position + findFirstMatch(matches);
            }
        }
        return to;
    }
}
