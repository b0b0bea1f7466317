package dev.lakeferry.data.json;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.TokenVector;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Validates and tokenizes JSON in bytes that are valid UTF-8. It builds no object tree, and preserves the text of
 * numbers. Not thread-safe.
 */
public final class JsonScanner {
    private static final int END = -1;
    private static final List<byte[]> NON_FINITE_LITERALS = Stream.of(
                    "NaN", "Infinity", "-Infinity", "+Infinity", "INF", "-INF", "+INF")
            .map(name -> name.getBytes(US_ASCII))
            .toList();
    private static final long TRUE = Swar.readPartialWord("true".getBytes(US_ASCII), 0, 4);
    private static final long FALSE = Swar.readPartialWord("false".getBytes(US_ASCII), 0, 5);
    private static final long NULL = Swar.readPartialWord("null".getBytes(US_ASCII), 0, 4);

    private final Set<JsonParserFeature> features;
    private final JsonString string;
    private byte[] bytes = {};
    private int position;
    private int end;
    private int depth;
    private boolean isAtFirstMember;
    private @Nullable JsonNormalizer normalizer;

    /** The number of redundant leading zeros to remove from the last number. */
    private int leadingZeroCount;

    public JsonScanner(Set<JsonParserFeature> features) {
        this.features = features;
        this.string = new JsonString(features);
    }

    public void reset(byte[] text, int from, int to) {
        bytes = text;
        position = from;
        end = to;
        depth = 0;
        normalizer = null;
    }

    /** Like {@link #reset}, for text that starts with a member's value in a top-level object. */
    public void resetInsideObject(byte[] text, int from, int to) {
        reset(text, from, to);
        depth = 1;
    }

    /** Returns the index after the last token that was read. */
    public int getPosition() {
        return position;
    }

    /** Releases the references to the input, which may be large. */
    public void releaseBuffers() {
        reset(new byte[0], 0, 0);
        string.releaseBuffers();
    }

    public boolean isAtEnd() throws JsonSyntaxException {
        return peek() == END;
    }

    /** Enters the next value if it starts with {@code opening}, and returns whether it did. */
    public boolean enterContainer(char opening) throws JsonSyntaxException {
        if (peek() != opening) {
            return false;
        }
        if (++depth > DataType.MAX_DEPTH) {
            throw new JsonSyntaxException(JsonSyntaxException.Kind.TOO_DEEP, "too deep", position, null);
        }
        position++;
        isAtFirstMember = true;
        return true;
    }

    /**
     * Advances to the next member of the current container. At {@code closing}, exits the container and returns false.
     */
    public boolean nextMember(char closing) throws JsonSyntaxException {
        int next = peek();
        boolean isFirst = isAtFirstMember;
        isAtFirstMember = false;
        if (next != closing && !isFirst) {
            if (next != ',') {
                throw createSyntaxError("',' or '" + closing + "'", null);
            }
            int comma = position++;
            int afterSpace = findEndOfWhitespace();
            next = byteAt(afterSpace);
            if (next == closing) {
                requireFeature(JsonParserFeature.NON_FINITE_AND_TRAILING_COMMA, "a value");
            }
            omitRange(next == closing ? comma : position, afterSpace);
        }
        if (next != closing) {
            return true;
        }
        position++;
        depth--;
        return false;
    }

    /** Reads a member's key and the colon. The result is valid until the next string is read. */
    public JsonString readKey() throws JsonSyntaxException {
        scanKey();
        return string.requirePairedSurrogates(position);
    }

    private void scanKey() throws JsonSyntaxException {
        int first = peek();
        if (first == '"' || first == '\'') {
            scanString();
        } else {
            scanUnquotedKey();
        }
        if (peek() != ':') {
            throw createSyntaxError("':'", null);
        }
        position++;
    }

    private void scanUnquotedKey() throws JsonSyntaxException {
        int start = position;
        int tokenEnd = start;
        while (tokenEnd < end
                && (bytes[tokenEnd] < 0
                        || Character.isLetterOrDigit(bytes[tokenEnd])
                        || "_$@#*+-".indexOf(bytes[tokenEnd]) >= 0)) {
            tokenEnd++;
        }
        if (tokenEnd == start) {
            throw createSyntaxError("a key", null);
        }
        requireFeature(JsonParserFeature.UNQUOTED_FIELD_NAMES, "a key in double quotes");
        position = tokenEnd;
        string.set(bytes, start, tokenEnd, false);
        normalizeString(start);
    }

    /** Skips the next value if it is null, and returns whether it was. */
    public boolean skipNull() throws JsonSyntaxException {
        return peek() == 'n' && skipWord(NULL, 4);
    }

    /** Reads the next value into {@code row} of {@code output}. */
    public void read(TokenVector output, int row) throws JsonSyntaxException {
        int first = peek();
        int start = position;
        output.markLiteral(row);
        if (first == '"' || first == '\'') {
            scanString();
            string.requirePairedSurrogates(start).putInto(output, row);
        } else if (first == '{' || first == '[') {
            JsonNormalizer valueNormalizer = new JsonNormalizer(bytes, start, output, row);
            normalizer = valueNormalizer;
            skipValue();
            valueNormalizer.finish(position);
            normalizer = null;
        } else if (!readNull(output, row)) {
            scanLiteral(first);
            putLiteral(start, output, row);
        }
    }

    /** Reads the next value if it is null. It becomes a JSON null if {@link JsonWriter#NULL_MARKER} follows, and else NULL. */
    public boolean readNull(TokenVector output, int row) throws JsonSyntaxException {
        if (!skipNull()) {
            return false;
        }
        if (skipNullMarker()) {
            output.setJsonNull(row);
        } else {
            output.setNull(row);
        }
        return true;
    }

    /** As {@link #read}, but null becomes the literal {@code null}, and NULL only if {@link JsonWriter#NULL_MARKER} follows. */
    public void readKeepingNull(TokenVector output, int row) throws JsonSyntaxException {
        read(output, row);
        if (output.isJsonNull(row)) {
            output.setNull(row);
        } else if (output.isNull(row)) {
            output.put(row, "null");
        }
    }

    /** The copy of an enclosing value keeps the marker, unlike other whitespace. */
    private boolean skipNullMarker() {
        boolean isFound = byteAt(position) == JsonWriter.NULL_MARKER && ",]}".indexOf(byteAt(position + 1)) >= 0;
        position += isFound ? 1 : 0;
        return isFound;
    }

    private void putLiteral(int start, TokenVector output, int row) {
        output.put(row, bytes, start + leadingZeroCount, position);
        if (leadingZeroCount > 0 && bytes[start] == '-') {
            output.getBytes()[output.getStart(row)] = '-';
        }
    }

    /** Validates and skips the next value. */
    public void skipValue() throws JsonSyntaxException {
        int first = peek();
        if (first == '"' || first == '\'') {
            scanString();
        } else if (first == '{' || first == '[') {
            enterContainer((char) first);
            while (nextMember(first == '{' ? '}' : ']')) {
                if (first == '{') {
                    scanKey();
                }
                skipValue();
            }
        } else if (skipNull()) {
            skipNullMarker();
        } else {
            scanLiteral(first);
        }
    }

    private void scanString() throws JsonSyntaxException {
        int start = position;
        if (bytes[start] != '"') {
            requireFeature(JsonParserFeature.SINGLE_QUOTES, "a double quote");
        }
        position = string.scan(bytes, start, end);
        normalizeString(start);
    }

    private void normalizeString(int start) throws JsonSyntaxException {
        if (normalizer != null && !string.isCanonical()) {
            normalizer.replaceByString(
                    start, position, string.requirePairedSurrogates(start).toString());
        }
    }

    private void scanLiteral(int first) throws JsonSyntaxException {
        leadingZeroCount = 0;
        boolean isBoolean = first == 't' ? skipWord(TRUE, 4) : first == 'f' && skipWord(FALSE, 5);
        if (!isBoolean && !scanNumber(first == '-' ? position + 1 : position)) {
            scanNonFinite();
        }
    }

    private boolean skipWord(long word, int length) {
        boolean found = Swar.readPartialWord(bytes, position, Math.min(position + length, end)) == word;
        position += found ? length : 0;
        return found;
    }

    private boolean scanNumber(int firstDigit) throws JsonSyntaxException {
        int tokenEnd = findEndOfDigits(firstDigit);
        if (tokenEnd == firstDigit) {
            return false;
        }
        if (bytes[firstDigit] == '0' && tokenEnd > firstDigit + 1) {
            skipLeadingZeros(firstDigit, tokenEnd);
        }
        position = tokenEnd;
        if (byteAt(position) == '.') {
            requireDigits(position + 1);
        }
        if ((byteAt(position) | 0x20) == 'e') {
            requireDigits(byteAt(position + 1) == '-' || byteAt(position + 1) == '+' ? position + 2 : position + 1);
        }
        return true;
    }

    private void skipLeadingZeros(int firstDigit, int tokenEnd) throws JsonSyntaxException {
        requireFeature(JsonParserFeature.LEADING_ZEROS, "a number without leading zeros");
        while (firstDigit + leadingZeroCount < tokenEnd - 1 && bytes[firstDigit + leadingZeroCount] == '0') {
            leadingZeroCount++;
        }
        omitRange(firstDigit, firstDigit + leadingZeroCount);
    }

    private void requireDigits(int from) throws JsonSyntaxException {
        position = findEndOfDigits(from);
        if (position == from) {
            throw createSyntaxError("a digit", null);
        }
    }

    private int findEndOfDigits(int from) {
        int tokenEnd = from;
        int count;
        do {
            count = Swar.countLeadingDigits(Swar.readPartialWord(bytes, tokenEnd, end));
            tokenEnd += count;
        } while (count == Long.BYTES);
        return tokenEnd;
    }

    /** Scans NaN or an infinity. Inside a normalized value, which must be standard JSON, it becomes a string. */
    private void scanNonFinite() throws JsonSyntaxException {
        byte[] name = NON_FINITE_LITERALS.stream()
                .filter(literal ->
                        literal.length <= end - position && Swar.areEqual(bytes, position, literal, 0, literal.length))
                .findAny()
                .orElseThrow(() -> createSyntaxError("a value", null));
        requireFeature(JsonParserFeature.NON_FINITE_AND_TRAILING_COMMA, "a value");
        position += name.length;
        if (normalizer != null) {
            normalizer.replaceByString(position - name.length, position, new String(name, US_ASCII));
        }
    }

    /** Skips whitespace and comments, and returns the next byte without consuming it. */
    private int peek() throws JsonSyntaxException {
        int next = byteAt(position);
        if (next <= ' ' || next == '/') {
            omitRange(position, findEndOfWhitespace());
            return byteAt(position);
        }
        return next;
    }

    private int byteAt(int index) {
        return index < end ? bytes[index] & 0xFF : END;
    }

    private void omitRange(int from, int to) {
        position = to;
        if (normalizer != null && from < to) {
            normalizer.omitRange(from, to);
        }
    }

    private int findEndOfWhitespace() throws JsonSyntaxException {
        int index = position;
        while (true) {
            int next = byteAt(index);
            if (next == ' ' || next == '\n' || next == '\r' || next == '\t') {
                index++;
            } else if (next == '/' && (byteAt(index + 1) == '/' || byteAt(index + 1) == '*')) {
                index = findEndOfComment(index);
            } else {
                return index;
            }
        }
    }

    private int findEndOfComment(int start) throws JsonSyntaxException {
        if (!features.contains(JsonParserFeature.COMMENTS)) {
            throw JsonSyntaxException.createUnexpectedToken(
                    "no comment", bytes, start, end, JsonParserFeature.COMMENTS);
        }
        boolean isLineComment = bytes[start + 1] == '/';
        for (int index = start + 2; index < end; index++) {
            if (isLineComment
                    ? bytes[index] == '\n' || bytes[index] == '\r'
                    : bytes[index] == '*' && byteAt(index + 1) == '/') {
                return isLineComment ? index : index + 2;
            }
        }
        if (isLineComment) {
            return end;
        }
        throw JsonSyntaxException.createUnexpectedToken("the end of a comment", bytes, end, end, null);
    }

    private void requireFeature(JsonParserFeature feature, String expectedToken) throws JsonSyntaxException {
        if (!features.contains(feature)) {
            throw createSyntaxError(expectedToken, feature);
        }
    }

    private JsonSyntaxException createSyntaxError(String expectedToken, @Nullable JsonParserFeature requiredFeature) {
        return JsonSyntaxException.createUnexpectedToken(expectedToken, bytes, position, end, requiredFeature);
    }
}
