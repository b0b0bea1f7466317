package dev.lakeferry.data.parse;

import dev.lakeferry.data.vector.Swar;

/**
 * Holds the patterns of recent values. Two values have the same pattern if they differ only in their digits, and either both or neither
 * start with a zero after the sign. The evidence that a value gives about the decimal mark depends only on its pattern.
 */
final class DigitPatternCache {
    private static final int MAX_LENGTH = 32;
    private static final int MAX_WORDS = MAX_LENGTH / Long.BYTES;
    private static final int SLOT_BITS = 6;
    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** For each slot, the pattern's length and its leading zero, or 0 if the slot is empty. */
    private final int[] headers = new int[1 << SLOT_BITS];

    private final long[] words = new long[MAX_WORDS << SLOT_BITS];
    private final long[] pattern = new long[MAX_WORDS];

    /** Adds the pattern of a non-empty value. Returns false only if it has been added before. */
    boolean addPattern(byte[] bytes, int from, int to) {
        if (to - from > MAX_LENGTH) {
            return true;
        }
        int firstDigit = to - from > 1 && (bytes[from] == '-' || bytes[from] == '+') ? from + 1 : from;
        int header = 2 * (to - from) + (bytes[firstDigit] == '0' ? 1 : 0);
        int wordCount = Math.ceilDiv(to - from, Long.BYTES);
        long hash = header;
        for (int i = 0; i < wordCount; i++) {
            pattern[i] = replaceDigitsWithZeros(Swar.readPartialWord(bytes, from + i * Long.BYTES, to));
            hash = (hash ^ pattern[i]) * HASH_MULTIPLIER;
        }
        int slot = (int) (hash >>> (Long.SIZE - SLOT_BITS));
        long differences = headers[slot] ^ header;
        headers[slot] = header;
        for (int i = 0; i < wordCount; i++) {
            differences |= words[slot * MAX_WORDS + i] ^ pattern[i];
            words[slot * MAX_WORDS + i] = pattern[i];
        }
        return differences != 0;
    }

    private static long replaceDigitsWithZeros(long word) {
        long digitFlags = ~CanonicalNumbers.matchNonDigits(word) & Swar.broadcastByte(0x80);
        return word & ~((digitFlags >>> 7) * 0x0F);
    }
}
