package dev.lakeferry.data.vector;

/**
 * Validates UTF-8 without decoding it. The JDK's decoder processes single bytes after the first non-ASCII character. This class skips
 * ASCII words, and runs a branch-free state machine over the others.
 */
public final class Utf8 {
    // A state is the bit offset of its successor in an entry of TRANSITIONS.
    private static final int ERROR = 0;
    private static final int COMPLETE = 6;
    private static final int NEEDS_ONE = 12;
    private static final int NEEDS_TWO = 18;
    private static final int NEEDS_THREE = 24;
    // These lead bytes restrict the second byte, to exclude overlong forms, surrogates and code points above U+10FFFF.
    private static final int AFTER_E0 = 30;
    private static final int AFTER_ED = 36;
    private static final int AFTER_F0 = 42;
    private static final int AFTER_F4 = 48;
    private static final int STATE_MASK = 63;

    private static final long HIGH_BITS = 0x8080808080808080L;

    /** For each byte, the successor of each state. */
    private static final long[] TRANSITIONS = new long[256];

    static {
        addTransitions(COMPLETE, 0x00, 0x7F, COMPLETE);
        addTransitions(COMPLETE, 0xC2, 0xDF, NEEDS_ONE);
        addTransitions(COMPLETE, 0xE0, 0xE0, AFTER_E0);
        addTransitions(COMPLETE, 0xE1, 0xEC, NEEDS_TWO);
        addTransitions(COMPLETE, 0xED, 0xED, AFTER_ED);
        addTransitions(COMPLETE, 0xEE, 0xEF, NEEDS_TWO);
        addTransitions(COMPLETE, 0xF0, 0xF0, AFTER_F0);
        addTransitions(COMPLETE, 0xF1, 0xF3, NEEDS_THREE);
        addTransitions(COMPLETE, 0xF4, 0xF4, AFTER_F4);
        addTransitions(NEEDS_ONE, 0x80, 0xBF, COMPLETE);
        addTransitions(NEEDS_TWO, 0x80, 0xBF, NEEDS_ONE);
        addTransitions(NEEDS_THREE, 0x80, 0xBF, NEEDS_TWO);
        addTransitions(AFTER_E0, 0xA0, 0xBF, NEEDS_ONE);
        addTransitions(AFTER_ED, 0x80, 0x9F, NEEDS_ONE);
        addTransitions(AFTER_F0, 0x90, 0xBF, NEEDS_TWO);
        addTransitions(AFTER_F4, 0x80, 0x8F, NEEDS_TWO);
    }

    private Utf8() {}

    private static void addTransitions(int state, int firstByte, int lastByte, int successor) {
        for (int b = firstByte; b <= lastByte; b++) {
            TRANSITIONS[b] |= (long) successor << state;
        }
    }

    /** Returns the index of the first byte that is not part of a valid character, or -1. */
    public static int findFirstInvalidByte(byte[] bytes, int from, int to) {
        if (isValidInBulk(bytes, from, to)) {
            return -1;
        }
        int characterStart = from;
        int state = COMPLETE;
        for (int position = from; position < to && state != ERROR; position++) {
            state = (int) (TRANSITIONS[bytes[position] & 0xFF] >>> state) & STATE_MASK;
            characterStart = state == COMPLETE ? position + 1 : characterStart;
        }
        return characterStart;
    }

    static boolean isContinuationByte(byte b) {
        return b < (byte) 0xC0;
    }

    static boolean isValidInBulk(byte[] bytes, int from, int to) {
        int state = COMPLETE;
        int position = from;
        for (; position < to - 4 * Long.BYTES; position += 4 * Long.BYTES) {
            long allBytes = Swar.readWord(bytes, position)
                    | Swar.readWord(bytes, position + Long.BYTES)
                    | Swar.readWord(bytes, position + 2 * Long.BYTES)
                    | Swar.readWord(bytes, position + 3 * Long.BYTES);
            if (!isAsciiAfter(state, allBytes)) {
                for (int word = 0; word < 4; word++) {
                    state = advanceState(state, Swar.readWord(bytes, position + word * Long.BYTES));
                }
                if (state == ERROR) {
                    return false;
                }
            }
        }
        for (; position < to - Long.BYTES; position += Long.BYTES) {
            state = advanceState(state, Swar.readWord(bytes, position));
        }
        // The zeros after the last byte end an incomplete character with an error.
        return advanceState(state, Swar.readPartialWord(bytes, position, to)) == COMPLETE;
    }

    /** Returns whether {@code word} is ASCII and follows a complete character. */
    private static boolean isAsciiAfter(int state, long word) {
        return ((word & HIGH_BITS) | (state ^ COMPLETE)) == 0;
    }

    private static int advanceState(int initialState, long word) {
        if (isAsciiAfter(initialState, word)) {
            return COMPLETE;
        }
        return advanceByHalfWord(advanceByHalfWord(initialState, (int) word), (int) (word >>> Integer.SIZE))
                & STATE_MASK;
    }

    private static int advanceByHalfWord(int initialState, int halfWord) {
        // A shift uses only the lowest six bits of its distance.
        int state = (int) (TRANSITIONS[halfWord & 0xFF] >>> initialState);
        state = (int) (TRANSITIONS[(halfWord >>> 8) & 0xFF] >>> state);
        state = (int) (TRANSITIONS[(halfWord >>> 16) & 0xFF] >>> state);
        return (int) (TRANSITIONS[halfWord >>> 24] >>> state);
    }
}
