package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.convert.ConversionErrorHandler.ConversionError;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.parse.LiteralMatcher;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.parse.PostgresArrayText;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Vector;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits JSON texts, or PostgreSQL's array texts, by one level into a list, map or struct of tokens. */
final class JsonSplitter {
    private final DataType.Nested type;
    private final Vector parts;
    private final boolean isJsonSource;
    private final @Nullable PostgresArrayText arrayText;
    private final JsonScanner scanner = new JsonScanner(Set.of());

    /** With {@code isJsonSource}, only the content of a JSON string can be a PostgreSQL array. */
    JsonSplitter(DataType.Nested type, int rowCount, boolean isJsonSource) {
        this.isJsonSource = isJsonSource;
        this.arrayText = type instanceof DataType.ListOf list ? new PostgresArrayText(list.element()) : null;
        this.type = type;
        this.parts = switch (type) {
            case DataType.ListOf _ -> new ListVector(new TokenVector(0), rowCount);
            case DataType.MapOf _ -> new ListVector(createTokenStruct(2, 0), rowCount);
            case DataType.Struct struct -> createTokenStruct(struct.fields().size(), rowCount);
        };
    }

    private static StructVector createTokenStruct(int fields, int rowCount) {
        return new StructVector(
                Stream.<Vector>generate(() -> new TokenVector(rowCount))
                        .limit(fields)
                        .toList(),
                rowCount);
    }

    static DataType getTokenizedType(DataType.Nested type) {
        return switch (type) {
            case DataType.ListOf _ -> new DataType.ListOf(Scalar.JSON);
            case DataType.MapOf _ -> new DataType.MapOf(Scalar.JSON, Scalar.JSON);
            case DataType.Struct struct ->
                new DataType.Struct(struct.fields().stream()
                        .map(field -> new DataType.Field(field.name(), Scalar.JSON))
                        .toList());
        };
    }

    Vector split(BytesVector text, int rowCount, LiteralMatcher nullLiterals, ConversionErrorHandler errorHandler) {
        for (int row = 0; row < rowCount; row++) {
            parts.setNull(row);
            ConversionError error =
                    text.isBlank(row) || nullLiterals.matches(text.getBytes(), text.getStart(row), text.getEnd(row))
                            ? null
                            : split(text, row);
            if (error != null) {
                parts.setNull(row);
                errorHandler.handleError(row, error);
            }
        }
        return parts;
    }

    private @Nullable ConversionError split(BytesVector text, int row) {
        scanner.reset(text.getBytes(), text.getStart(row), text.getEnd(row));
        try {
            boolean isPlainText = text instanceof TokenVector tokens ? tokens.isString(row) : !isJsonSource;
            if (arrayText != null && isPlainText && text.getBytes()[text.getTrimmedStart(row)] == '{') {
                return arrayText.split(text, row, (ListVector) parts)
                        ? null
                        : new ConversionError(text.getExcerpt(row), ParseResult.INVALID_FORMAT, type);
            }
            ConversionError fieldError = null;
            switch (type) {
                case DataType.Struct struct when scanner.enterContainer('{') -> fieldError = splitFields(struct, row);
                case DataType.MapOf map when scanner.enterContainer('{') -> splitEntries(map.value(), row);
                case DataType.ListOf list when scanner.enterContainer('[') -> splitElements(list.element(), row);
                default -> scanner.skipNull();
            }
            return fieldError != null || scanner.isAtEnd()
                    ? fieldError
                    : new ConversionError(text.getExcerpt(row), ParseResult.INVALID_FORMAT, type);
        } catch (JsonSyntaxException e) {
            return new ConversionError(text.getExcerpt(row), e.toParseResult(), type);
        }
    }

    private void splitElements(DataType elementType, int row) throws JsonSyntaxException {
        ListVector list = (ListVector) parts;
        list.beginList(row);
        while (scanner.nextMember(']')) {
            int position = list.addElement(row);
            readToken(elementType, list.getElements(), position);
        }
    }

    private void splitEntries(DataType valueType, int row) throws JsonSyntaxException {
        ListVector entries = (ListVector) parts;
        StructVector pairs = (StructVector) entries.getElements();
        entries.beginList(row);
        while (scanner.nextMember('}')) {
            int position = entries.addElement(row);
            pairs.setNull(position);
            pairs.beginStruct(position);
            scanner.readKey().putInto((TokenVector) pairs.getField(0), position);
            readToken(valueType, pairs.getField(1), position);
        }
    }

    private @Nullable ConversionError splitFields(DataType.Struct struct, int row) throws JsonSyntaxException {
        StructVector fields = (StructVector) parts;
        fields.beginStruct(row);
        while (scanner.nextMember('}')) {
            String name = scanner.readKey().toString();
            int index = struct.indexOf(name);
            boolean isUnsetField = index >= 0 && fields.getField(index).isNull(row);
            if (isUnsetField ? scanner.readNull((TokenVector) fields.getField(index), row) : scanner.skipNull()) {
                continue;
            }
            if (!isUnsetField) {
                return new ConversionError(name, index < 0 ? ParseResult.UNKNOWN_FIELD : ParseResult.BAD_KEY, type);
            }
            readToken(struct.fields().get(index).type(), fields.getField(index), row);
        }
        return null;
    }

    private void readToken(DataType partType, Vector output, int position) throws JsonSyntaxException {
        output.setNull(position);
        if (partType == Scalar.JSON) {
            scanner.readKeepingNull((TokenVector) output, position);
        } else {
            scanner.read((TokenVector) output, position);
        }
    }
}
