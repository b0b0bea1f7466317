package dev.lakeferry.format.json;

import static dev.lakeferry.data.json.CanonicalJson.NO_MATCH;

import dev.lakeferry.data.json.CanonicalJson;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonString;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.vector.TokenVector;

/**
 * The fast path of {@link JsonReader}. It reads a valid, non-empty object that is on one line, has only registered keys, and has
 * no whitespace but spaces around its members. It does so in one pass, and reports no errors: the reader scans any other record.
 */
final class JsonRecordMatcher {
    private final JsonRecordSplitter records;
    private final JsonKeyCache keys;
    private final JsonScanner scanner;
    private final JsonBatchBuilder builder;

    JsonRecordMatcher(
            JsonRecordSplitter records, JsonColumnRegistry registry, JsonScanner scanner, JsonBatchBuilder builder) {
        this.records = records;
        this.keys = new JsonKeyCache(registry, scanner);
        this.scanner = scanner;
        this.builder = builder;
    }

    /**
     * Reads the object at {@code start} into the builder's current row. {@code bytes} must be the buffer of both the splitter and
     * the batch.
     *
     * @return the index after the closing brace, or {@link CanonicalJson#NO_MATCH}, in which case the row must be discarded
     */
    int readObject(byte[] bytes, int start) {
        if (bytes[start] != '{') {
            return NO_MATCH;
        }
        JsonKeyCache.Key key = keys.getStartOfRecord();
        int position = start;
        do {
            position = skipSpaces(bytes, position + 1);
            key = keys.findKey(bytes, position, key);
            if (key == null) {
                return NO_MATCH;
            }
            position = readValue(bytes, skipSpaces(bytes, position + key.getLength()), key.getColumn());
            if (position == NO_MATCH) {
                return NO_MATCH;
            }
            position = skipSpaces(bytes, position);
        } while (bytes[position] == ',');
        return bytes[position] == '}' ? position + 1 : NO_MATCH;
    }

    private static int skipSpaces(byte[] bytes, int start) {
        int position = start;
        while (bytes[position] == ' ') {
            position++;
        }
        return position;
    }

    private int readValue(byte[] bytes, int start, int column) {
        boolean isRequested = column != JsonColumnRegistry.NOT_REQUESTED;
        if (isRequested && !builder.assignColumn(column)) {
            return NO_MATCH;
        }
        byte first = bytes[start];
        int end;
        if (first == '"') {
            int special = CanonicalJson.findSpecialByte(bytes, start + 1);
            if (bytes[special] != '"') {
                return isRequested ? readEscapedString(bytes, start, special, column) : scanValue(bytes, start, column);
            }
            end = special + 1;
        } else if (first == '{' || first == '[') {
            end = CanonicalJson.findEndOfContainer(bytes, start, 1);
        } else {
            end = CanonicalJson.findEndOfLiteral(bytes, start);
        }
        if (end == NO_MATCH) {
            return scanValue(bytes, start, column);
        }
        if (isRequested && first == 'n') {
            builder.setNull(column);
        } else if (isRequested) {
            int quoteLength = first == '"' ? 1 : 0;
            builder.setToken(column, start + quoteLength, end - quoteLength, first == '"');
        }
        return end;
    }

    /** Reads the string at {@code start}, whose first backslash or control character is at {@code firstSpecial}. */
    private int readEscapedString(byte[] bytes, int start, int firstSpecial, int column) {
        TokenVector output = builder.detachVector(column);
        int row = builder.getRow();
        output.beginValue(row);
        output.append(bytes, start + 1, firstSpecial);
        int special = firstSpecial;
        while (bytes[special] != '"') {
            int escapedByte = bytes[special] == '\\' ? JsonString.decodeShortEscape(bytes[special + 1]) : -1;
            if (escapedByte < 0) {
                output.discardValue(row);
                return scanValue(bytes, start, column);
            }
            output.appendByte((byte) escapedByte);
            int segmentStart = special + 2;
            special = CanonicalJson.findSpecialByte(bytes, segmentStart);
            output.append(bytes, segmentStart, special);
        }
        output.finishValue(row);
        output.markString(row);
        return special + 1;
    }

    /** Reads a value that is not canonical, such as a string with a Unicode escape. */
    private int scanValue(byte[] bytes, int start, int column) {
        scanner.resetInsideObject(bytes, start, records.findLineLimit(start));
        try {
            if (column == JsonColumnRegistry.NOT_REQUESTED) {
                scanner.skipValue();
            } else {
                scanner.read(builder.detachVector(column), builder.getRow());
            }
            return scanner.getPosition();
        } catch (JsonSyntaxException e) {
            // The value is invalid, or continues beyond the line or the buffer.
            return NO_MATCH;
        }
    }
}
