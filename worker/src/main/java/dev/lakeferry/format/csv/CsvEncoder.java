package dev.lakeferry.format.csv;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.PostgresArrayText;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.SequentialOutput;
import dev.lakeferry.format.StatelessEncoder;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import java.io.IOException;
import java.io.OutputStream;

/** Writes RFC 4180 CSV, but with LF line ends. NULL is an empty field, and the empty string is a pair of quotes. */
public final class CsvEncoder implements StatelessEncoder<ByteArrayBuilder> {
    /** With {@code escapesFormulas}, text that a spreadsheet would evaluate is prefixed with an apostrophe. */
    public record Options(char delimiter, boolean hasHeader, boolean escapesFormulas) {}

    private static final String FORMULA_STARTS = "=+-@\t\r";

    private final Schema schema;
    private final Options options;
    private final CompressionType codec;
    private final boolean[] needsQuotes = new boolean[256];

    public CsvEncoder(Schema schema, Options options, CompressionType codec) {
        this.schema = schema;
        this.options = options;
        this.codec = codec;
        // Quote all common delimiters, so that delimiter detection in a reader is unambiguous.
        (options.delimiter + "\"\r\n,;\t|").chars().forEach(special -> needsQuotes[special] = true);
    }

    @Override
    public ByteArrayBuilder encode(RowRange rows) {
        return encodeInBulk(rows);
    }

    private ByteArrayBuilder encodeInBulk(RowRange rows) {
        ByteArrayBuilder out = rows.allocateBuffer(2);
        JsonWriter jsonWriter = new JsonWriter();
        BytesVector formatted = new BytesVector(1);
        for (int row = rows.from(); row < rows.to(); row++) {
            for (int i = 0; i < schema.size(); i++) {
                Vector values = rows.columns().get(i);
                DataType type = schema.getColumn(i).type();
                if (i > 0) {
                    out.write(options.delimiter);
                }
                if (values.isNull(row)) {
                    continue;
                }
                if (type == Scalar.STRING || type == Scalar.JSON) {
                    writeField((BytesVector) values, row, type, out);
                } else {
                    formatted.clear();
                    if (isJsonListWithNull(type, values, row)) {
                        formatted.put(0, PostgresArrayText.formatJsonList((ListVector) values, row));
                    } else {
                        jsonWriter.putText(type, values, row, formatted, 0);
                    }
                    writeField(formatted, 0, type, out);
                }
            }
            out.write('\n');
        }
        return out;
    }

    /** In a JSON array, a NULL element would be indistinguishable from the JSON value {@code null}. */
    private static boolean isJsonListWithNull(DataType type, Vector values, int row) {
        return values instanceof ListVector list
                && type instanceof DataType.ListOf(DataType element)
                && element == Scalar.JSON
                && list.getElements().hasNulls(list.getStart(row), list.getEnd(row));
    }

    private void writeField(BytesVector text, int row, DataType type, ByteArrayBuilder out) {
        byte[] bytes = text.getBytes();
        int from = text.getStart(row);
        int to = text.getEnd(row);
        boolean isFormula = options.escapesFormulas
                && type == Scalar.STRING
                && from < to
                && FORMULA_STARTS.indexOf(bytes[from]) >= 0;
        // Unquoted, a leading space may be read as part of the delimiter, and PostgreSQL reads \. as the end of the
        // data.
        boolean quoted = from == to || bytes[from] == ' ' || bytes[from] == '\\' || isFormula;
        for (int position = from; position < to && !quoted; position++) {
            quoted = needsQuotes[bytes[position] & 0xFF];
        }
        if (!quoted) {
            out.write(bytes, from, to - from);
            return;
        }
        out.writeAscii(isFormula ? "\"'" : "\"");
        int written = from;
        for (int position = from; position < to; position++) {
            if (bytes[position] == '"') {
                out.write(bytes, written, position + 1 - written);
                written = position;
            }
        }
        out.write(bytes, written, to - written);
        out.write('"');
    }

    @Override
    public Output<ByteArrayBuilder> open(OutputStream out) throws IOException {
        SequentialOutput file = new SequentialOutput(out, codec);
        if (options.hasHeader) {
            ByteArrayBuilder header = new ByteArrayBuilder(0);
            BytesVector name = new BytesVector(1);
            for (int i = 0; i < schema.size(); i++) {
                name.put(0, schema.getColumn(i).name());
                writeField(name, 0, Scalar.STRING, header);
                header.write(i + 1 < schema.size() ? options.delimiter : '\n');
            }
            file.write(header);
        }
        return file;
    }
}
