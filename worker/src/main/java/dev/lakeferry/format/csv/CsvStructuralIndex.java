package dev.lakeferry.format.csv;

import dev.lakeferry.data.vector.Swar;

/**
 * Bitmaps of the structural bytes of a buffer, with one word for each block of 64 bytes. Indexing the whole buffer is
 * branch-free, and so faster than a search from the start of each field.
 */
final class CsvStructuralIndex {
    /** Indexing reads up to this many bytes past the last. */
    static final int BLOCK_SIZE = Long.SIZE;

    static final int BLOCK_SHIFT = 6;

    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final long LOW_BITS = ~HIGH_BITS;
    private static final long LINE_FEEDS = 0x0A0A0A0A0A0A0A0AL;
    private static final long CARRIAGE_RETURNS = 0x0D0D0D0D0D0D0D0DL;

    /** The buffer is indexed in slices of this many words, whose flags stay in the first-level cache. */
    private static final int SLICE_WORDS = 1024;

    private final long delimiters;
    private final long quotes;
    /** The escape and the first byte of a non-ASCII delimiter, as far as the dialect has them. */
    private final byte[] specialBytes;

    // A line end is set in both bitmaps, so that two bitmaps hold three classes of bytes.
    private byte[] separatorBits = {};
    private byte[] quoteOrLineEndBits = {};
    private long[] specialBits = {};
    /** For each word of a slice, its separators in bit 7 of each byte, and its quotes and line ends in bit 6. */
    private long[] wordFlags = {};

    /** {@code quote} and {@code escape} are ASCII, or {@link CsvTokenizer#NO_BYTE}. */
    CsvStructuralIndex(byte delimiter, int quote, int escape) {
        delimiters = delimiter < 0 ? LINE_FEEDS : Swar.broadcastByte(delimiter);
        quotes = quote == CsvTokenizer.NO_BYTE ? LINE_FEEDS : Swar.broadcastByte(quote);
        if (escape == CsvTokenizer.NO_BYTE) {
            specialBytes = delimiter < 0 ? new byte[] {delimiter} : new byte[0];
        } else {
            specialBytes = delimiter < 0 ? new byte[] {delimiter, (byte) escape} : new byte[] {(byte) escape};
        }
    }

    /** Marks all delimiters, quotes, escapes and line ends up to index {@code last}. */
    void indexBuffer(byte[] bytes, int last) {
        int blockCount = (last >>> BLOCK_SHIFT) + 1;
        int wordCount = blockCount * (BLOCK_SIZE / Long.BYTES);
        if (specialBits.length < blockCount || specialBits.length > 4 * blockCount) {
            separatorBits = new byte[wordCount];
            quoteOrLineEndBits = new byte[wordCount];
            specialBits = new long[blockCount];
            wordFlags = new long[Math.min(wordCount, SLICE_WORDS)];
        }
        for (int firstWord = 0; firstWord < wordCount; firstWord += SLICE_WORDS) {
            int sliceWordCount = Math.min(SLICE_WORDS, wordCount - firstWord);
            classifyBytesInBulk(bytes, firstWord * Long.BYTES, sliceWordCount);
            packFlagsInBulk(firstWord, sliceWordCount);
        }

        for (int block = 0; specialBytes.length > 0 && block < blockCount; block++) {
            specialBits[block] = matchSpecialBytes(bytes, block);
        }
    }

    /** Fills {@link #wordFlags}. The loop has only operations that the JIT compiler turns into vector instructions. */
    private void classifyBytesInBulk(byte[] bytes, int offset, int wordCount) {
        long[] flags = wordFlags;
        for (int i = 0; i < wordCount; i++) {
            long word = Swar.readWord(bytes, offset + i * Long.BYTES);
            long ascii = word & LOW_BITS;
            // Each sum has the high bit set in the bytes that differ from the pattern, and never carries into the next
            // byte.
            long notLineEnd = ((ascii ^ LINE_FEEDS) + LOW_BITS) & ((ascii ^ CARRIAGE_RETURNS) + LOW_BITS);
            long asciiFlags = ~word & HIGH_BITS;
            flags[i] = (asciiFlags & ~(notLineEnd & ((ascii ^ delimiters) + LOW_BITS)))
                    | ((asciiFlags & ~(notLineEnd & ((ascii ^ quotes) + LOW_BITS))) >>> 1);
        }
    }

    /** Moves {@link #wordFlags} into the bitmaps. */
    private void packFlagsInBulk(int firstWord, int wordCount) {
        long[] flags = wordFlags;
        byte[] separators = separatorBits;
        byte[] quotesAndLineEnds = quoteOrLineEndBits;

        for (int i = 0; i < wordCount; i++) {
            long word = flags[i];
            separators[firstWord + i] = (byte) Swar.toBitMask(word & HIGH_BITS);
            quotesAndLineEnds[firstWord + i] = (byte) Swar.toBitMask((word << 1) & HIGH_BITS);
        }
    }

    private long matchSpecialBytes(byte[] bytes, int block) {
        long bits = 0;
        for (byte special : specialBytes) {
            long pattern = Swar.broadcastByte(special);
            for (int offset = 0; offset < BLOCK_SIZE; offset += Long.BYTES) {
                long word = Swar.readWord(bytes, block * BLOCK_SIZE + offset);
                bits |= Swar.toBitMask(Swar.matchEqualBytes(word, pattern)) << offset;
            }
        }
        return bits;
    }

    /** Returns the exact bitmap of ASCII delimiters, CR and LF. */
    long getSeparators(int block) {
        return Swar.readWord(separatorBits, block * Long.BYTES);
    }

    /** Returns the exact bitmap of quotes, CR and LF. */
    long getQuotesAndLineEnds(int block) {
        return Swar.readWord(quoteOrLineEndBits, block * Long.BYTES);
    }

    /** Returns the bitmap of escapes and non-ASCII delimiters, with some false positives. */
    long getSpecialBytes(int block) {
        return specialBits[block];
    }

    /** Returns the index of the first mark at or after {@code from}, which must exist. */
    int findNextMark(int from) {
        int block = from >>> BLOCK_SHIFT;
        long bits = getMarks(block) & (-1L << from);
        while (bits == 0) {
            bits = getMarks(++block);
        }
        return block * BLOCK_SIZE + Long.numberOfTrailingZeros(bits);
    }

    private long getMarks(int block) {
        return getSeparators(block) | getQuotesAndLineEnds(block) | specialBits[block];
    }
}
