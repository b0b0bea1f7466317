package dev.lakeferry.connector.memory;

import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Batch;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Formats batches for assertions. */
public final class TextRows {
    private TextRows() {}

    /** Returns each row of {@code batch} as the text of its values by column name. A NULL has no entry. */
    public static List<Map<String, String>> formatRows(Batch batch) {
        return IntStream.range(0, batch.getRowCount())
                .mapToObj(row -> formatRow(batch, row))
                .toList();
    }

    private static Map<String, String> formatRow(Batch batch, int row) {
        Map<String, String> values = new HashMap<>();
        for (int index = 0; index < batch.getSchema().size(); index++) {
            Column column = batch.getSchema().getColumn(index);
            if (!batch.getVector(index).isNull(row)) {
                values.put(column.name(), JsonWriter.formatValue(column.type(), batch.getVector(index), row));
            }
        }
        return values;
    }
}
