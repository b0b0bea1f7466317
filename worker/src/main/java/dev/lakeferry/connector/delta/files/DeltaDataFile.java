package dev.lakeferry.connector.delta.files;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.delta.log.AddFileEntry;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.DataFileReader;
import dev.lakeferry.data.AllocationGate;
import java.util.Optional;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** A data file of {@code table}, or a slice of one. Its readers wait at {@code allocationGate}. */
record DeltaDataFile(DeltaTable table, FileSlice slice, AllocationGate allocationGate) implements DataFile {
    DeltaDataFile(DeltaTable table, AddFileEntry entry) {
        this(table, FileSlice.ofWholeFile(entry), AllocationGate.OPEN);
    }

    @Override
    public String getId() {
        return slice.entry().getId();
    }

    @Override
    public long getSize() {
        return slice.getSizeBytes();
    }

    @Override
    public Optional<Bounds> findBounds(int column) {
        String name = table.schema().physical().get(column).name();
        if (table.getPartitionIndexes().contains(column)) {
            return slice.entry().findPartitionValue(name).map(value -> new Bounds(value, value));
        }
        try {
            JsonNode statistics = Json.read(slice.entry().getStatistics().orElse("{}"), JsonNode.class);
            JsonNode lower = statistics.path("minValues").path(name);
            JsonNode upper = statistics.path("maxValues").path(name);
            return isBound(lower) && isBound(upper)
                    ? Optional.of(new Bounds(lower.asString(""), upper.asString("")))
                    : Optional.empty();
        } catch (JacksonException e) {
            // Statistics are optional, so unparseable ones are treated as absent.
            return Optional.empty();
        }
    }

    private static boolean isBound(JsonNode node) {
        return node.isString() || node.isIntegralNumber();
    }

    @Override
    public DataFile withoutStatistics() {
        return new DeltaDataFile(table, slice.entry().withoutStatistics());
    }

    /**
     * Rejects a timestamp partition value without an offset. Readers interpret it in their own time zone, and a
     * rewritten file would pin it to UTC.
     */
    @Override
    public void requireRewritable() {
        for (int column : table.getPartitionIndexes()) {
            DataType.Field field = table.schema().physical().get(column);
            String value = slice.entry().findPartitionValue(field.name()).orElse(null);
            DataType storedType = table.schema()
                    .previousTypes()
                    .getOrDefault(table.schema().logical().getColumn(column).name(), field.type());
            if (value != null && storedType == DataType.Scalar.TIMESTAMPTZ && !value.matches(".*:.*(Z|[+-].*)")) {
                throw table.createFailure(
                        ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                        "has the partition value '%s' with no time zone, which rewriting its file could shift. Rewrite the table with a current Delta writer, or use Append or Replace"
                                .formatted(value));
            }
        }
    }

    @Override
    public DataFileReader openReader(int[] columns) {
        return new DeltaFileReader(table, columns, slice, allocationGate);
    }
}
