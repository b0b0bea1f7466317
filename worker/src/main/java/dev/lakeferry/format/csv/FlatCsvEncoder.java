package dev.lakeferry.format.csv;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.StatelessEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.temp.TempStorage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes CSV with a column for each field of each object, such as {@code name.first}. Any row can add a field, so the
 * rows of a file are buffered on disk until its header is known.
 *
 * @param unflattenedColumnCount the number of leading columns that are not flattened
 */
record FlatCsvEncoder(
        Schema schema,
        int unflattenedColumnCount,
        CsvEncoder.Options options,
        CompressionType codec,
        TempStorage tempStorage)
        implements StatelessEncoder<List<List<FlatCsvEncoder.Cell>>> {
    /** The text is null for NULL. */
    record Cell(int column, String path, @Nullable String text) {}

    @Override
    public List<List<Cell>> encode(RowRange rows) throws IOException {
        List<List<Cell>> encodedRows = new ArrayList<>();
        JsonWriter json = new JsonWriter();
        JsonScanner scanner = new JsonScanner(Set.of());
        BytesVector text = new BytesVector(1);
        for (int row = rows.from(); row < rows.to(); row++) {
            List<Cell> cells = new ArrayList<>();
            for (int i = 0; i < schema.size(); i++) {
                Column column = schema.getColumn(i);
                Vector values = rows.columns().get(i);
                if (values.isNull(row)) {
                    cells.add(new Cell(i, column.name(), null));
                } else if (i < unflattenedColumnCount
                        || !(column.type() == Scalar.JSON || column.type() instanceof DataType.Nested)) {
                    cells.add(new Cell(i, column.name(), JsonWriter.formatValue(column.type(), values, row)));
                } else {
                    text.clear();
                    json.put(column.type(), values, row, text, 0);
                    scanner.reset(text.getBytes(), text.getStart(0), text.getEnd(0));
                    try {
                        flatten(scanner, i, column.name(), cells);
                    } catch (JsonSyntaxException e) {
                        throw new Failure.BadData(
                                ErrorCode.FLATTENING_FAILED,
                                "the column '%s' cannot be flattened: %s".formatted(column.name(), e.getMessage()),
                                e);
                    }
                }
            }
            encodedRows.add(cells);
        }
        return encodedRows;
    }

    /** An array, and an object with no fields, stay JSON. */
    private static void flatten(JsonScanner scanner, int column, String path, List<Cell> cells)
            throws JsonSyntaxException {
        if (!scanner.enterContainer('{')) {
            TokenVector value = new TokenVector(1);
            scanner.read(value, 0);
            cells.add(new Cell(column, path, value.isNull(0) ? null : value.getString(0)));
            return;
        }
        int initialCellCount = cells.size();
        while (scanner.nextMember('}')) {
            flatten(scanner, column, path + "." + scanner.readKey(), cells);
        }
        if (cells.size() == initialCellCount) {
            cells.add(new Cell(column, path, "{}"));
        }
    }

    @Override
    public Output<List<List<Cell>>> open(OutputStream out) {
        return new FlatCsvOutput(this, out, tempStorage);
    }
}
