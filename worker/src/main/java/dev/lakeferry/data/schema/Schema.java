package dev.lakeferry.data.schema;

import dev.lakeferry.common.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

public record Schema(List<Column> columns) {
    /** Checks identity first, which is the common case and avoids comparing thousands of columns per batch. */
    @Override
    public boolean equals(@Nullable Object other) {
        return this == other || (other instanceof Schema schema && columns.equals(schema.columns));
    }

    @Override
    public int hashCode() {
        return columns.hashCode();
    }

    public int size() {
        return columns.size();
    }

    public Column getColumn(int index) {
        return columns.get(index);
    }

    public List<String> getColumnNames() {
        return columns.stream().map(Column::name).toList();
    }

    public int[] getColumnIndexes() {
        return IntStream.range(0, size()).toArray();
    }

    /** Returns the columns with the given {@code indexes}, in that order. */
    public Schema selectColumns(int[] indexes) {
        return new Schema(Arrays.stream(indexes).mapToObj(this::getColumn).toList());
    }

    public DataType.Struct toStruct() {
        return new DataType.Struct(columns.stream()
                .map(column -> new DataType.Field(column.name(), column.type()))
                .toList());
    }
}
