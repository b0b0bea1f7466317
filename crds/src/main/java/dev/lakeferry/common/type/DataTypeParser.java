package dev.lakeferry.common.type;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType.Scalar;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;

/** Parses a type name, ignoring case and whitespace between tokens. */
final class DataTypeParser {
    enum Scope {
        DECLARED,
        STORED
    }

    private final String text;
    private final Scope scope;
    private int position;

    DataTypeParser(String text, Scope scope) {
        this.scope = scope;
        this.text = text;
    }

    DataType parse() {
        DataType type = parseType(0);
        skipWhitespace();
        if (position < text.length()) {
            throw createSyntaxFailure();
        }
        return type;
    }

    private DataType parseType(int depth) {
        if (depth > DataType.MAX_DEPTH) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_COLUMN_TYPE, "the type is nested deeper than 200, which is the limit");
        }
        String keyword = readUntil("<>(), ").toLowerCase(Locale.ROOT);
        if (scope == Scope.STORED && keyword.equals("numeric")) {
            return new DataType.Numeric();
        }
        return switch (keyword) {
            case "decimal" -> parseDecimal();
            case "list" -> expectClosing('>', new DataType.ListOf(parseTypeAfter('<', depth)));
            case "map" ->
                expectClosing('>', new DataType.MapOf(parseTypeAfter('<', depth), parseTypeAfter(',', depth)));
            case "struct" -> expectClosing('>', parseStruct(depth));
            default ->
                Arrays.stream(Scalar.values())
                        .filter(type -> type.toString().equals(keyword))
                        .findFirst()
                        .orElseThrow(this::createSyntaxFailure);
        };
    }

    private DataType parseTypeAfter(char delimiter, int depth) {
        expect(delimiter);
        return parseType(depth + 1);
    }

    private DataType expectClosing(char delimiter, DataType type) {
        expect(delimiter);
        return type;
    }

    private DataType parseDecimal() {
        int precision = parseIntegerAfter('(');
        int scale = parseIntegerAfter(',');
        if (precision < 1 || precision > DataType.Decimal.MAX_PRECISION || scale > precision) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_COLUMN_TYPE,
                    "'%s' needs a precision from 1 to 38, and a scale no greater than that".formatted(text));
        }
        return expectClosing(')', new DataType.Decimal(precision, scale));
    }

    private int parseIntegerAfter(char delimiter) {
        expect(delimiter);
        String digits = readUntil(",)");
        if (!digits.matches("\\d{1,4}")) {
            throw createSyntaxFailure();
        }
        return Integer.parseInt(digits);
    }

    private DataType parseStruct(int depth) {
        expect('<');
        List<DataType.Field> fields = new ArrayList<>();
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        do {
            String name = tryConsume('"') ? readQuotedName() : readUntil(",:<>\"");
            if (name.isEmpty() || !names.add(name)) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_COLUMN_TYPE, "'%s' needs a different name for each field".formatted(text));
            }
            fields.add(new DataType.Field(name, parseTypeAfter(':', depth)));
        } while (tryConsume(','));
        return new DataType.Struct(List.copyOf(fields));
    }

    private String readQuotedName() {
        int start = position;
        while (position < text.length() && (text.charAt(position) != '"' || text.startsWith("\"\"", position))) {
            position += text.charAt(position) == '"' ? 2 : 1;
        }
        String name = text.substring(start, position).replace("\"\"", "\"");
        expect('"');
        return name;
    }

    private String readUntil(String delimiters) {
        skipWhitespace();
        int start = position;
        while (position < text.length() && delimiters.indexOf(text.charAt(position)) < 0) {
            position++;
        }
        return text.substring(start, position).strip();
    }

    private void expect(char delimiter) {
        if (!tryConsume(delimiter)) {
            throw createSyntaxFailure();
        }
    }

    private boolean tryConsume(char delimiter) {
        skipWhitespace();
        boolean found = position < text.length() && text.charAt(position) == delimiter;
        position += found ? 1 : 0;
        return found;
    }

    private void skipWhitespace() {
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
    }

    private Failure createSyntaxFailure() {
        String scalarNames =
                Arrays.stream(Scalar.values()).map(Scalar::toString).collect(joining(", "));
        return new Failure.Misconfigured(
                ErrorCode.INVALID_COLUMN_TYPE,
                "'%s' is not a type; use %s, decimal(p,s), list<T>, map<K,V> or struct<name:T,...>"
                        .formatted(text, scalarNames));
    }
}
