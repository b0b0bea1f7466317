package dev.lakeferry.spi.destination;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.ledger.CommittedRuns;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The schema changes and the write mode of a transaction.
 *
 * @param added the new columns; all columns if the table is to be created
 * @param widened stored columns with a new definition: another type, or another origin for the same type
 * @param merge null if rows are only appended
 */
public record WritePlan(
        List<Column> added,
        List<Column> widened,
        WriteMode writeMode,
        @Nullable MergeOptions merge,
        CommittedRuns.StreamRun run) {
    /** Whether the table's existing rows and ledger entries are kept or deleted. */
    public enum WriteMode {
        KEEP_EXISTING,
        REPLACE_EXISTING
    }

    /**
     * Upsert options: a row replaces an earlier or stored row with the same {@code key}.
     *
     * @param latestBy if set, a row replaces another only if its value in this column is greater or equal; NULL sorts
     *     lowest
     * @param equalities the comparison rule of each text key column that is not compared byte by byte
     */
    public record MergeOptions(List<String> key, @Nullable String latestBy, Map<String, KeyEquality> equalities) {
        public MergeOptions {
            equalities.forEach((column, equality) -> {
                if (equality == KeyEquality.UNSUPPORTED) {
                    throw new Failure.Misconfigured(
                            ErrorCode.KEY_COLLATION_UNSUPPORTED,
                            ("the collation of the key column '%s' ignores more than letter case, so the destination cannot compare its "
                                            + "values as the source does. Select the key with COLLATE \"C\" in spec.query, normalized if "
                                            + "its text can change, or use mode: Replace")
                                    .formatted(column));
                }
            });
        }
    }

    public boolean isReplace() {
        return writeMode == WriteMode.REPLACE_EXISTING;
    }

    /** Returns those of the {@link #widened} columns whose types differ from the stored ones. */
    public List<Column> getRetypedColumns(TableState base) {
        return widened.stream()
                .filter(column -> !base.getColumn(column.name()).type().equals(column.type()))
                .toList();
    }

    /**
     * Returns whether a numeric column of the merge key becomes a string. That fails if a stored key has a fraction that
     * ends in zero: its source can have written {@code 1} for {@code 1.0}, and would no longer match it.
     */
    public boolean convertsNumericKeyToString(DataType storedType, Column column) {
        return merge != null
                && merge.key().contains(column.name())
                && column.type() == DataType.Scalar.STRING
                && TypeConversion.isNumber(storedType);
    }

    /** Returns the columns that {@code base} has after this plan is committed. */
    public List<Column> getResultingColumns(TableState base) {
        Map<String, Column> columns = new LinkedHashMap<>();
        Stream.of(base.columns(), widened, added)
                .flatMap(List::stream)
                .forEach(column -> columns.put(column.name(), column));
        return List.copyOf(columns.values());
    }
}
