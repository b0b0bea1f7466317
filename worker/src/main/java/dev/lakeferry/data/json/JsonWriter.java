package dev.lakeferry.data.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.parse.ValueFormatter;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.io.SerializedString;

/** Formats values of any type as JSON. Map keys and non-finite floats become strings. Not thread-safe. */
public final class JsonWriter {
    /**
     * JSON has one null for two values of the type {@code json}. Lakeferry reads it as NULL in a column or a struct field,
     * and as the JSON value in a list or a map. In output files this whitespace follows a null that has the other meaning,
     * so that the structure of the data stays the same for other JSON parsers.
     */
    static final char NULL_MARKER = '\t';

    private final JsonVectorOutputStream output = new JsonVectorOutputStream();

    /** Converts a column of typed values to the equivalent JSON tokens. */
    public TokenVector toTokensInBulk(DataType type, Vector values, int rowCount) {
        TokenVector tokens = new TokenVector(rowCount);
        for (int row = 0; row < rowCount; row++) {
            putToken(type, values, row, tokens, row);
        }
        return tokens;
    }

    public void putToken(DataType type, Vector values, int row, TokenVector target, int outputRow) {
        if (values.isNull(row)) {
            target.setNull(outputRow);
        } else if (type instanceof DataType.Nested) {
            put(type, values, row, target, outputRow);
        } else if (values instanceof BytesVector text && type != Scalar.BINARY) {
            target.put(outputRow, text.getBytes(), text.getStart(row), text.getEnd(row));
        } else {
            target.put(outputRow, ValueFormatter.formatValue(type, values, row));
        }
        if (values instanceof TokenVector tokens ? tokens.isString(row) : !ValueFormatter.isLiteral(type)) {
            target.markString(outputRow);
        } else {
            target.markLiteral(outputRow);
        }
    }

    public void put(DataType type, Vector values, int row, BytesVector target, int outputRow) {
        output.put(target, outputRow, json -> write(json, type, values, row, false));
    }

    /**
     * Formats a scalar with {@link ValueFormatter}, and a nested value as JSON with {@link #NULL_MARKER}. The value must not
     * be NULL.
     */
    public void putText(DataType type, Vector values, int row, BytesVector target, int outputRow) {
        if (type instanceof DataType.Nested) {
            output.put(target, outputRow, json -> write(json, type, values, row, true));
        } else {
            target.put(outputRow, ValueFormatter.formatValue(type, values, row));
        }
    }

    /** Writes one JSON object per row and line, with a key for each column. */
    public static void writeLinesInBulk(Schema schema, List<Vector> columns, int from, int to, OutputStream out)
            throws IOException {
        List<SerializedString> keys =
                schema.getColumnNames().stream().map(SerializedString::new).toList();
        try (JsonGenerator json = JsonSyntax.STRICT.createGenerator(ObjectWriteContext.empty(), out)) {

            for (int row = from; row < to; row++) {
                json.writeStartObject();
                for (int i = 0; i < keys.size(); i++) {
                    json.writeName(keys.get(i));
                    writeField(json, schema.getColumn(i).type(), columns.get(i), row, true);
                }
                json.writeEndObject();
                json.writeRaw('\n');
            }
        } catch (JacksonIOException e) {
            throw e.getCause();
        }
    }

    /** Writes a JSON object of the {@code columns} that are not NULL in {@code row}. */
    public void putObject(Batch batch, int[] columns, int row, BytesVector target) {
        output.put(target, row, json -> {
            json.writeStartObject();
            for (int index : columns) {
                if (!batch.getVector(index).isNull(row)) {
                    Column column = batch.getSchema().getColumn(index);
                    json.writeName(column.name());
                    write(json, column.type(), batch.getVector(index), row, false);
                }
            }
            json.writeEndObject();
        });
    }

    private static void writeField(JsonGenerator json, DataType type, Vector values, int row, boolean marksNulls) {
        write(json, type, values, row, marksNulls);
        if (marksNulls && type == Scalar.JSON && !values.isNull(row) && isNullLiteral((BytesVector) values, row)) {
            json.writeRaw(NULL_MARKER);
        }
    }

    private static void writeElement(JsonGenerator json, DataType type, Vector values, int row, boolean marksNulls) {
        write(json, type, values, row, marksNulls);
        if (marksNulls && type == Scalar.JSON && values.isNull(row)) {
            json.writeRaw(NULL_MARKER);
        }
    }

    /** No other JSON text starts with the letter n. */
    private static boolean isNullLiteral(BytesVector json, int row) {
        for (int index = json.getStart(row); index < json.getEnd(row); index++) {
            if (json.getBytes()[index] > ' ') {
                return json.getBytes()[index] == 'n';
            }
        }
        return false;
    }

    private static void write(JsonGenerator json, DataType type, Vector values, int row, boolean marksNulls) {
        if (values.isNull(row)) {
            json.writeNull();
            return;
        }
        switch (values) {
            case ListVector entries
            when type instanceof DataType.MapOf map -> writeMap(json, map, entries, row, marksNulls);
            case ListVector list -> {
                json.writeStartArray();
                for (int i = list.getStart(row); i < list.getEnd(row); i++) {
                    writeElement(json, ((DataType.ListOf) type).element(), list.getElements(), i, marksNulls);
                }
                json.writeEndArray();
            }
            case StructVector struct -> {
                List<DataType.Field> fields = ((DataType.Struct) type).fields();
                json.writeStartObject();
                for (int i = 0; i < fields.size(); i++) {
                    json.writeName(fields.get(i).name());
                    writeField(json, fields.get(i).type(), struct.getField(i), row, marksNulls);
                }
                json.writeEndObject();
            }
            case BytesVector text
            when type == Scalar.STRING || (text instanceof TokenVector tokens && tokens.isString(row)) ->
                json.writeUTF8String(text.getBytes(), text.getStart(row), text.getLength(row));
            case LongVector longs when type == Scalar.INT32 || type == Scalar.INT64 -> json.writeNumber(longs.get(row));
            case BytesVector text when type == Scalar.JSON -> writeScalar(json, stripWhitespace(text, row), true);
            default -> writeScalar(json, ValueFormatter.formatValue(type, values, row), ValueFormatter.isLiteral(type));
        }
    }

    /** Removes the whitespace outside strings from valid JSON, and preserves the text of each value. */
    private static String stripWhitespace(BytesVector json, int row) {
        byte[] bytes = json.copyBytes(row);
        int length = 0;
        boolean inString = false;
        for (int outputRow = 0; outputRow < bytes.length; outputRow++) {
            byte b = bytes[outputRow];
            if (inString || b < 0 || b > ' ') {
                bytes[length++] = b;
            }
            if (b == '\\') {
                bytes[length++] = bytes[++outputRow];
            }
            inString ^= b == '"';
        }
        return new String(bytes, 0, length, UTF_8);
    }

    private static void writeScalar(JsonGenerator json, String text, boolean literal) {
        if (literal && !text.equals("NaN") && !text.endsWith("Infinity") && !text.endsWith("INF")) {
            json.writeRawValue(text);
        } else {
            json.writeString(text);
        }
    }

    private static void writeMap(
            JsonGenerator json, DataType.MapOf type, ListVector entries, int row, boolean marksNulls) {
        StructVector pairs = (StructVector) entries.getElements();
        json.writeStartObject();
        for (int i = entries.getStart(row); i < entries.getEnd(row); i++) {
            json.writeName(formatValue(type.key(), pairs.getField(0), i));
            writeElement(json, type.value(), pairs.getField(1), i, marksNulls);
        }
        json.writeEndObject();
    }

    /** Formats a scalar with {@link ValueFormatter}, and a nested value or NULL as JSON. */
    public static String formatValue(DataType type, Vector values, int row) {
        if (!(type instanceof DataType.Nested) && !values.isNull(row)) {
            return ValueFormatter.formatValue(type, values, row);
        }
        BytesVector text = new BytesVector(1);
        new JsonWriter().put(type, values, row, text, 0);
        return text.getString(0);
    }
}
