package dev.lakeferry.data.parse;

import dev.lakeferry.data.json.CanonicalJson;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.vector.BytesVector;
import java.util.Set;

/** Accepts exactly one JSON value, and preserves its text. */
final class JsonValueParser implements ValueParser {
    /** A longer value is left to the scanner, which needs no copy. */
    private static final int MAX_CANONICAL_BYTES = 64 * 1024;

    private final JsonScanner scanner = new JsonScanner(Set.of());
    private final BytesVector values;
    private byte[] paddedValue = {};

    JsonValueParser(BytesVector values) {
        this.values = values;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        try {
            scanner.reset(bytes, from, to);
            scanner.skipValue();
            if (!scanner.isAtEnd()) {
                return ParseResult.INVALID_FORMAT;
            }
        } catch (JsonSyntaxException e) {
            return e.toParseResult();
        }
        values.setSharedBuffer(bytes);
        values.setRange(row, from, to);
        return ParseResult.SUCCESS;
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
            } else if (isCanonicalContainer(bytes, text.getStart(row), text.getLength(row))) {
                values.setSharedBuffer(bytes);
                values.setRange(row, text.getStart(row), text.getEnd(row));
            } else {
                return row;
            }
        }
        return to;
    }

    private boolean isCanonicalContainer(byte[] bytes, int start, int length) {
        if (length == 0 || length > MAX_CANONICAL_BYTES || (bytes[start] != '{' && bytes[start] != '[')) {
            return false;
        }
        if (paddedValue.length < length + CanonicalJson.PADDING) {
            paddedValue = new byte[2 * length + CanonicalJson.PADDING];
        }
        System.arraycopy(bytes, start, paddedValue, 0, length);
        paddedValue[length] = '\n';
        return CanonicalJson.findEndOfContainer(paddedValue, 0, 1) == length;
    }
}
