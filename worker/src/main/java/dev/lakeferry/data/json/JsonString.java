package dev.lakeferry.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.TokenVector;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Set;

/** The content of the latest JSON string: a range of the source, or of a copy if it has escapes. */
public final class JsonString {
    private static final long BACKSLASHES = Swar.broadcastByte('\\');
    private static final long SPACES = Swar.broadcastByte(' ');
    private static final int UNICODE_ESCAPE_LENGTH = "\\u0000".length();

    private final Set<JsonParserFeature> features;
    private BytesVector decoded = new BytesVector(1);
    private byte[] bytes = {};
    private int start;
    private int end;
    private boolean isCanonical;
    private boolean hasPairedSurrogates;

    JsonString(Set<JsonParserFeature> features) {
        this.features = features;
    }

    /** Scans the string that starts at {@code opening}, and returns the index after its closing quote. */
    int scan(byte[] source, int opening, int limit) throws JsonSyntaxException {
        byte quote = source[opening];
        int position = findNextSpecialByte(source, opening + 1, limit, quote);
        if (position == limit || source[position] != quote) {
            return decode(source, opening, limit);
        }
        set(source, opening + 1, position, quote == '"');
        return position + 1;
    }

    void set(byte[] source, int from, int to, boolean canonical) {
        bytes = source;
        start = from;
        end = to;
        isCanonical = canonical;
        hasPairedSurrogates = true;
    }

    /** Bytes past {@code limit} read as zero, which ends the search like any control character. */
    private static int findNextSpecialByte(byte[] source, int from, int limit, byte quote) {
        long quotes = Swar.broadcastByte(quote);
        int position = from;
        while (true) {
            long word = Swar.readPartialWord(source, position, limit);
            long matches = Swar.matchEqualBytes(word, quotes)
                    | Swar.matchEqualBytes(word, BACKSLASHES)
                    | Swar.matchLesserBytes(word, SPACES);
            if (matches != 0) {
                return position + Swar.findFirstMatch(matches);
            }
            position += Long.BYTES;
        }
    }

    private int decode(byte[] source, int opening, int limit) throws JsonSyntaxException {
        byte quote = source[opening];
        decoded.clear();
        decoded.beginValue(0);
        hasPairedSurrogates = true;
        int position = opening + 1;
        while (true) {
            int special = findNextSpecialByte(source, position, limit, quote);
            decoded.append(source, position, special);
            if (special == limit) {
                throw JsonSyntaxException.createUnexpectedToken("a closing quote", source, special, limit, null);
            }
            if (source[special] == quote) {
                decoded.finishValue(0);
                bytes = decoded.getBytes();
                start = 0;
                end = decoded.getEnd(0);
                isCanonical = false;
                return special + 1;
            }
            position = source[special] == '\\'
                    ? decodeEscape(source, special, limit)
                    : appendControlCharacter(source, special, limit);
        }
    }

    private int appendControlCharacter(byte[] source, int position, int limit) throws JsonSyntaxException {
        if (!features.contains(JsonParserFeature.CONTROL_CHARACTERS)) {
            throw JsonSyntaxException.createUnexpectedToken(
                    "text or a closing quote", source, position, limit, JsonParserFeature.CONTROL_CHARACTERS);
        }
        decoded.appendByte(source[position]);
        return position + 1;
    }

    private int decodeEscape(byte[] source, int backslash, int limit) throws JsonSyntaxException {
        int position = backslash + 1;
        if (position == limit) {
            throw JsonSyntaxException.createUnexpectedToken("an escape", source, position, limit, null);
        }
        if (source[position] == 'u') {
            return decodeUnicodeEscape(source, backslash, limit);
        }
        int escapedByte = decodeShortEscape(source[position]);
        if (escapedByte < 0
                && !features.contains(JsonParserFeature.ANY_ESCAPE)
                && !(source[position] == '\'' && features.contains(JsonParserFeature.SINGLE_QUOTES))) {
            throw JsonSyntaxException.createUnexpectedToken(
                    "an escape", source, position, limit, JsonParserFeature.ANY_ESCAPE);
        }
        decoded.appendByte(escapedByte < 0 ? source[position] : (byte) escapedByte);
        return position + 1;
    }

    /** Returns the byte that a backslash and {@code letter} denote in standard JSON, or -1 if they are no complete escape. */
    public static int decodeShortEscape(byte letter) {
        return switch (letter) {
            case '"', '\\', '/' -> letter;
            case 'b' -> '\b';
            case 'f' -> '\f';
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            default -> -1;
        };
    }

    private int decodeUnicodeEscape(byte[] source, int backslash, int limit) throws JsonSyntaxException {
        char first = parseCodeUnit(source, backslash, limit);
        int next = backslash + UNICODE_ESCAPE_LENGTH;
        boolean isPair = Character.isHighSurrogate(first)
                && next + 1 < limit
                && source[next] == '\\'
                && source[next + 1] == 'u'
                && Character.isLowSurrogate(parseCodeUnit(source, next, limit));
        hasPairedSurrogates &= isPair || !Character.isSurrogate(first);
        byte[] character = Character.toString(
                        isPair ? Character.toCodePoint(first, parseCodeUnit(source, next, limit)) : first)
                .getBytes(UTF_8);
        decoded.append(character, 0, character.length);
        return isPair ? next + UNICODE_ESCAPE_LENGTH : next;
    }

    private static char parseCodeUnit(byte[] source, int backslash, int limit) throws JsonSyntaxException {
        int unit = 0;
        for (int position = backslash + 2; position < backslash + UNICODE_ESCAPE_LENGTH; position++) {
            if (position == limit || !HexFormat.isHexDigit(source[position])) {
                throw JsonSyntaxException.createUnexpectedToken("a hexadecimal digit", source, position, limit, null);
            }
            unit = unit * 16 + HexFormat.fromHexDigit(source[position]);
        }
        return (char) unit;
    }

    /** Returns whether the string was in double quotes and had no escapes, so that it needs no normalization. */
    boolean isCanonical() {
        return isCanonical;
    }

    /** Rejects an unpaired surrogate, which is valid JSON but cannot be stored in any destination. */
    JsonString requirePairedSurrogates(int offset) throws JsonSyntaxException {
        if (!hasPairedSurrogates) {
            throw new JsonSyntaxException(
                    JsonSyntaxException.Kind.UNPAIRED_SURROGATE,
                    "a string has a \\u escape for an unpaired surrogate",
                    offset,
                    null);
        }
        return this;
    }

    /** Releases the source and the decoding buffer, which may be large. */
    void releaseBuffers() {
        bytes = new byte[0];
        decoded = new BytesVector(1);
    }

    public void putInto(TokenVector output, int row) {
        output.put(row, bytes, start, end);
        output.markString(row);
    }

    public boolean matchesSnapshot(byte[] other) {
        return other.length - Long.BYTES == end - start && Swar.areEqual(bytes, start, other, 0, end - start);
    }

    /** Returns a copy for {@link #matchesSnapshot}, padded so that it can be read one word at a time. */
    public byte[] createSnapshot() {
        return Arrays.copyOfRange(bytes, start, end + Long.BYTES);
    }

    @Override
    public String toString() {
        return new String(bytes, start, end - start, UTF_8);
    }
}
