package dev.lakeferry.data.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakeferry.data.vector.Swar;

/**
 * Finds the end of JSON values that need neither decoding nor normalization: standard syntax, with no escapes and no whitespace
 * between tokens. Each {@code findEndOf} method returns the index after the value, or {@link #NO_MATCH}.
 *
 * <p>The methods take no limit. The text must be followed by {@link #PADDING} bytes, of which the first is a line feed.
 */
public final class CanonicalJson {
    public static final int NO_MATCH = -1;

    /** The number of bytes that must follow the text, including the line feed. */
    public static final int PADDING = 2 * Long.BYTES;

    /** Deeper values are left to the scanner, which enforces the limit on nesting. */
    private static final int MAX_DEPTH = 32;

    private static final long QUOTES = Swar.broadcastByte('"');
    private static final long BACKSLASHES = Swar.broadcastByte('\\');
    private static final long SPACES = Swar.broadcastByte(' ');
    private static final long TRUE = toWord("true");
    private static final long FALSE = toWord("false");
    private static final long NULL = toWord("null");

    private CanonicalJson() {}

    private static long toWord(String literal) {
        return Swar.readPartialWord(literal.getBytes(US_ASCII), 0, literal.length());
    }

    private static int findEndOfString(byte[] bytes, int opening) {
        int special = findSpecialByte(bytes, opening + 1);
        return bytes[special] == '"' ? special + 1 : NO_MATCH;
    }

    /** Returns the index of the first quote, backslash or control character from {@code from} on. */
    public static int findSpecialByte(byte[] bytes, int from) {
        for (int index = from; ; index += Long.BYTES) {
            long word = Swar.readWord(bytes, index);
            long matches = Swar.matchEqualBytes(word, QUOTES)
                    | Swar.matchEqualBytes(word, BACKSLASHES)
                    | Swar.matchLesserBytes(word, SPACES);
            if (matches != 0) {
                return index + Swar.findFirstMatch(matches);
            }
        }
    }

    /** Finds the end of a number, a boolean or null. */
    public static int findEndOfLiteral(byte[] bytes, int start) {
        if (bytes[start] <= '9') {
            return findEndOfNumber(bytes, start);
        }
        long word = Swar.readWord(bytes, start);
        if ((int) word == TRUE || (int) word == NULL) {
            return start + 4;
        }
        return (word & 0xFF_FFFF_FFFFL) == FALSE ? start + 5 : NO_MATCH;
    }

    private static int findEndOfNumber(byte[] bytes, int start) {
        int firstDigit = bytes[start] == '-' ? start + 1 : start;
        int end = findEndOfDigits(bytes, firstDigit);
        if (end == NO_MATCH || (end > firstDigit + 1 && bytes[firstDigit] == '0')) {
            return NO_MATCH;
        }
        if (bytes[end] == '.') {
            end = findEndOfDigits(bytes, end + 1);
        }
        if (end == NO_MATCH || (bytes[end] | 0x20) != 'e') {
            return end;
        }
        return findEndOfDigits(bytes, bytes[end + 1] == '-' || bytes[end + 1] == '+' ? end + 2 : end + 1);
    }

    private static int findEndOfDigits(byte[] bytes, int start) {
        int end = start;
        int count;
        do {
            count = Swar.countLeadingDigits(Swar.readWord(bytes, end));
            end += count;
        } while (count == Long.BYTES);
        return end == start ? NO_MATCH : end;
    }

    /** Finds the end of an object or array that is inside {@code depth} others. */
    public static int findEndOfContainer(byte[] bytes, int opening, int depth) {
        boolean isObject = bytes[opening] == '{';
        int closing = isObject ? '}' : ']';
        if (bytes[opening + 1] == closing) {
            return opening + 2;
        }
        int end = opening;
        do {
            int start = isObject ? findEndOfKey(bytes, end + 1) : end + 1;
            if (start == NO_MATCH) {
                return NO_MATCH;
            }
            end = switch (bytes[start]) {
                case '"' -> findEndOfString(bytes, start);
                case '{', '[' -> depth < MAX_DEPTH ? findEndOfContainer(bytes, start, depth + 1) : NO_MATCH;
                default -> findEndOfLiteral(bytes, start);
            };
        } while (end != NO_MATCH && bytes[end] == ',');
        return end != NO_MATCH && bytes[end] == closing ? end + 1 : NO_MATCH;
    }

    /** Finds the end of a key and its colon. */
    private static int findEndOfKey(byte[] bytes, int start) {
        int end = bytes[start] == '"' ? findEndOfString(bytes, start) : NO_MATCH;
        return end != NO_MATCH && bytes[end] == ':' ? end + 1 : NO_MATCH;
    }
}
