package dev.lakeferry.format.csv;

import static dev.lakeferry.format.csv.CsvStructuralIndex.BLOCK_SHIFT;

import dev.lakeferry.data.vector.Swar;
import java.util.Arrays;

/** Marks the bytes of a buffer that only escape another byte, and removes them from fields in place. */
final class EscapeBitmap {
    /** For each 8-bit mask, the word in which the lowest bit of each selected byte is set. */
    private static final long[] BYTE_MASKS = new long[256];

    static {
        for (int mask = 1; mask < BYTE_MASKS.length; mask++) {
            BYTE_MASKS[mask] = (BYTE_MASKS[mask >>> 1] << Byte.SIZE) | (mask & 1);
        }
    }

    private long[] bits = {};
    private boolean mayHaveMarks;

    /** Makes room for marks up to index {@code last}. The existing marks may be lost. */
    void ensureCapacity(int last) {
        int length = (last >>> BLOCK_SHIFT) + 2;
        if (bits.length < length || bits.length > 4 * length) {
            bits = new long[length];
        }
    }

    void clear() {
        if (mayHaveMarks) {
            Arrays.fill(bits, 0);
            mayHaveMarks = false;
        }
    }

    void mark(int position) {
        bits[position >>> BLOCK_SHIFT] |= 1L << position;
        mayHaveMarks = true;
    }

    /** Replaces the marks of {@code block}. */
    void setBlock(int block, long marks) {
        bits[block] = marks;
        mayHaveMarks = true;
    }

    /** Returns the marks of the 64 bytes from {@code position} on. */
    private long getMarks(int position) {
        int block = position >>> BLOCK_SHIFT;
        return (bits[block] >>> position) | (bits[block + 1] << 1 << ~position);
    }

    /** Removes the marked bytes from a range, fills the rest of the range with spaces, and returns its new end. */
    int unescape(byte[] bytes, int start, int end) {
        for (int position = start; position < end; position += Long.SIZE) {
            long marks = getMarks(position);
            if (marks != 0) {
                int firstMark = position + Long.numberOfTrailingZeros(marks);
                return firstMark < end ? compact(bytes, firstMark, end) : end;
            }
        }
        return end;
    }

    private int compact(byte[] bytes, int start, int end) {
        long followingWord = Swar.readWord(bytes, end);
        int to = start;
        for (int from = start; from < end; from += Long.BYTES) {
            int length = Math.min(end - from, Long.BYTES);
            long marks = BYTE_MASKS[(int) getMarks(from) & ((1 << length) - 1)];
            long word = Swar.readWord(bytes, from);
            int retainedLength = length - (int) ((marks * Swar.broadcastByte(1)) >>> 56);
            // Two removals for each iteration make the loop predictable. Without a mark, a removal has no effect.
            do {
                word = removeFirstMarkedByte(word, marks);
                marks = (marks & (marks - 1)) >>> Byte.SIZE;
                word = removeFirstMarkedByte(word, marks);
                marks = (marks & (marks - 1)) >>> Byte.SIZE;
            } while (marks != 0);
            Swar.writeWord(bytes, to, word);
            to += retainedLength;
        }
        // Leftover bytes of multi-byte characters would make the buffer invalid UTF-8.
        for (int position = to; position < end; position += Long.BYTES) {
            Swar.writeWord(bytes, position, Swar.broadcastByte(' '));
        }
        Swar.writeWord(bytes, end, followingWord);
        return to;
    }

    private static long removeFirstMarkedByte(long word, long marks) {
        long precedingBytes = (marks - 1) & ~marks;
        return (word & precedingBytes) | ((word >>> Byte.SIZE) & ~precedingBytes);
    }
}
