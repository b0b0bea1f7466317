package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.TokenVector;
import java.util.Set;
import java.util.StringJoiner;

/** Reads and writes PostgreSQL's text format for arrays, such as <code>{1,NULL,"a,b"}</code>. For one thread. */
public final class PostgresArrayText {
    private static final int END = -1;

    private final DataType elementType;
    private final JsonScanner jsonScanner = new JsonScanner(Set.of());
    private final BytesVector elementText = new BytesVector(1);
    private byte[] bytes = {};
    private int position;
    private int end;

    public PostgresArrayText(DataType elementType) {
        this.elementType = elementType;
    }

    /** Formats a list whose elements are JSON texts or NULL. */
    public static String formatJsonList(ListVector list, int row) {
        BytesVector elements = (BytesVector) list.getElements();
        StringJoiner array = new StringJoiner(",", "{", "}");
        for (int index = list.getStart(row); index < list.getEnd(row); index++) {
            array.add(
                    elements.isNull(index)
                            ? "NULL"
                            : '"'
                                    + elements.getString(index)
                                            .replace("\\", "\\\\")
                                            .replace("\"", "\\\"")
                                    + '"');
        }
        return array.toString();
    }

    /**
     * Splits the outermost dimension of {@code text} at {@code row} into {@code list}, whose elements are tokens.
     *
     * @return false if the text is not a valid array
     * @throws JsonSyntaxException if the element type is JSON and an element is not
     */
    public boolean split(BytesVector text, int row, ListVector list) throws JsonSyntaxException {
        bytes = text.getBytes();
        position = text.getStart(row);
        end = text.getEnd(row);
        list.beginList(row);
        if (!skip('{')) {
            return false;
        }
        if (!skip('}')) {
            do {
                if (!readElement((TokenVector) list.getElements(), list.addElement(row))) {
                    return false;
                }
            } while (skip(','));
            if (!skip('}')) {
                return false;
            }
        }
        return peekAfterWhitespace() == END;
    }

    private boolean readElement(TokenVector tokens, int index) throws JsonSyntaxException {
        tokens.setNull(index);
        int first = peekAfterWhitespace();
        int start = position;
        if (first == '{') {
            if (!(elementType instanceof DataType.ListOf) || !skipSubarray()) {
                return false;
            }
            tokens.put(index, bytes, start, position);
            tokens.markString(index);
            return true;
        }
        elementText.clear();
        elementText.beginValue(0);
        if (!(first == '"' ? readQuoted() : readUnquoted())) {
            return false;
        }
        elementText.finishValue(0);
        // A quote or an escape makes NULL an ordinary word.
        boolean isNull =
                elementText.getLength(0) == 4 && new String(bytes, start, 4, ISO_8859_1).equalsIgnoreCase("NULL");
        return isNull || putElement(tokens, index);
    }

    private boolean putElement(TokenVector tokens, int index) throws JsonSyntaxException {
        if (elementType == DataType.Scalar.JSON) {
            jsonScanner.reset(elementText.getBytes(), elementText.getStart(0), elementText.getEnd(0));
            jsonScanner.readKeepingNull(tokens, index);
            return jsonScanner.isAtEnd();
        }
        tokens.put(index, elementText.getBytes(), elementText.getStart(0), elementText.getEnd(0));
        // PostgreSQL prints numbers with a decimal point in every locale, as JSON does.
        if (ValueFormatter.isLiteral(elementType) && !(elementType instanceof DataType.Nested)) {
            tokens.markLiteral(index);
        } else {
            tokens.markString(index);
        }
        return true;
    }

    private boolean readQuoted() {
        position++;
        while (position < end && bytes[position] != '"') {
            appendUnescaped();
        }
        return position++ < end;
    }

    /** Whitespace inside the element is kept, and whitespace after it is not. */
    private boolean readUnquoted() {
        int start = position;
        while (true) {
            int whitespaceStart = position;
            int next = peekAfterWhitespace();
            if (next == ',' || next == '}' || next == '{' || next == '"' || next == END) {
                return position > start;
            }
            elementText.append(bytes, whitespaceStart, position);
            appendUnescaped();
        }
    }

    private void appendUnescaped() {
        if (bytes[position] == '\\' && position + 1 < end) {
            position++;
        }
        elementText.append(bytes, position, position + 1);
        position++;
    }

    private boolean skipSubarray() {
        int depth = 0;
        boolean isInQuotes = false;
        while (position < end) {
            byte next = bytes[position++];
            if (next == '\\' && position < end) {
                position++;
            } else if (next == '"') {
                isInQuotes = !isInQuotes;
            } else if (!isInQuotes && next == '{') {
                depth++;
            } else if (!isInQuotes && next == '}' && --depth == 0) {
                return true;
            }
        }
        return false;
    }

    private boolean skip(char expected) {
        boolean isFound = peekAfterWhitespace() == expected;
        position += isFound ? 1 : 0;
        return isFound;
    }

    private int peekAfterWhitespace() {
        while (position < end && (bytes[position] == ' ' || (bytes[position] >= '\t' && bytes[position] <= '\r'))) {
            position++;
        }
        return position < end ? bytes[position] & 0xFF : END;
    }
}
