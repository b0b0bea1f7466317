package dev.lakeferry.connector.delta.log;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.parquet.write.ParquetFieldAnnotation;
import dev.lakeferry.spi.ledger.StoredColumn;
import io.delta.kernel.internal.TableConfig;
import io.delta.kernel.internal.actions.Metadata;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.ColumnMapping.ColumnMappingMode;
import io.delta.kernel.internal.util.VectorUtils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The logical and physical schema of a Delta table.
 *
 * @param physical the same columns, under the names that data files and the log use
 * @param partitionIndexes the indexes of the partition columns, which data files omit
 * @param annotations the Parquet annotations, by field path
 * @param namesById the physical names by field id, if fields are matched by id
 * @param indexedColumnCount the number of columns that get statistics, or -1 for all
 * @param previousTypes by column name, the types in which the stored files are read while a commit converts them
 */
public record TableSchema(
        Schema logical,
        List<DataType.Field> physical,
        List<Integer> partitionIndexes,
        Map<List<String>, ParquetFieldAnnotation> annotations,
        Map<Integer, String> namesById,
        int indexedColumnCount,
        Map<String, DataType> previousTypes) {

    static TableSchema of(Metadata table) {
        ColumnMappingMode mode = ColumnMapping.getColumnMappingMode(table.getConfiguration());
        StructType fields = table.getSchema();
        DataType.Struct logicalStruct = (DataType.Struct) DeltaTypes.fromDelta(fields, StructField::getName);
        List<Integer> partitionIndexes = VectorUtils.<String>toJavaList(table.getPartitionColumns()).stream()
                .map(logicalStruct::indexOf)
                .toList();
        List<Column> columns = new ArrayList<>(
                fields.fields().stream().map(DeltaTypes::toColumn).toList());
        partitionIndexes.forEach(index -> columns.set(index, toPartitionColumn(columns.get(index))));
        Map<List<String>, ParquetFieldAnnotation> annotations = new HashMap<>();
        collectAnnotations(fields, List.of(), mode, annotations);
        Map<Integer, String> namesById = new HashMap<>();
        annotations.forEach((path, annotation) -> {
            if (mode == ColumnMappingMode.ID && annotation.id() != null) {
                namesById.put(annotation.id(), path.getLast());
            }
        });
        return new TableSchema(
                new Schema(List.copyOf(columns)),
                ((DataType.Struct) DeltaTypes.fromDelta(fields, field -> getPhysicalName(field, mode))).fields(),
                partitionIndexes,
                annotations,
                namesById,
                // Indexing all columns covers those that the property names.
                table.getConfiguration().containsKey("delta.dataSkippingStatsColumns")
                        ? -1
                        : TableConfig.DATA_SKIPPING_NUM_INDEXED_COLS.fromMetadata(table),
                Map.of());
    }

    public TableSchema withPreviousTypes(Map<String, DataType> types) {
        return new TableSchema(logical, physical, partitionIndexes, annotations, namesById, indexedColumnCount, types);
    }

    /** A column keeps its physical name when it is renamed. */
    public List<StoredColumn> describeColumns() {
        return IntStream.range(0, logical.size())
                .mapToObj(i ->
                        StoredColumn.of(logical.getColumn(i), physical.get(i).name(), null))
                .toList();
    }

    public static Column toPartitionColumn(Column column) {
        return column.type() == Scalar.STRING
                ? column.withAddedConstraints(List.of(new Constraint.NotEmpty()))
                : column;
    }

    private static String getPhysicalName(StructField field, ColumnMappingMode mode) {
        return mode == ColumnMappingMode.NONE ? field.getName() : ColumnMapping.getPhysicalName(field);
    }

    private static void collectAnnotations(
            io.delta.kernel.types.DataType type,
            List<String> path,
            ColumnMappingMode mode,
            Map<List<String>, ParquetFieldAnnotation> result) {
        switch (type) {
            case StructType struct -> {
                for (StructField field : struct.fields()) {
                    List<String> fieldPath = appendPath(path, getPhysicalName(field, mode));
                    if (mode != ColumnMappingMode.NONE) {
                        result.put(fieldPath, new ParquetFieldAnnotation(ColumnMapping.getColumnId(field), 0));
                    }
                    collectAnnotations(field.getDataType(), fieldPath, mode, result);
                }
            }
            case ArrayType list ->
                collectAnnotations(list.getElementType(), appendPath(path, "list", "element"), mode, result);
            case MapType map -> {
                collectAnnotations(map.getKeyType(), appendPath(path, "key_value", "key"), mode, result);
                collectAnnotations(map.getValueType(), appendPath(path, "key_value", "value"), mode, result);
            }
            case ByteType _, ShortType _ ->
                result.merge(
                        path,
                        new ParquetFieldAnnotation(null, type instanceof ByteType ? Byte.SIZE : Short.SIZE),
                        (field, width) -> new ParquetFieldAnnotation(field.id(), width.integerBits()));
            default -> {}
        }
    }

    private static List<String> appendPath(List<String> path, String... names) {
        return Stream.concat(path.stream(), Stream.of(names)).toList();
    }
}
