package dev.lakeferry.spi.destination;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedRuns;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a destination table's metadata. A commit succeeds only if the snapshot is still current.
 *
 * @param identity changes if the table is dropped and recreated; null if the table does not exist
 * @param epoch incremented on each ledger reset
 * @param columnDefaults the columns whose values the table can generate, by name
 * @param primaryKey the primary key columns
 * @param catalog the recorded metadata of each of the {@code columns}
 */
public record TableState(
        @Nullable String identity,
        long epoch,
        List<Column> columns,
        Map<String, ColumnDefault> columnDefaults,
        List<String> primaryKey,
        ColumnCatalog catalog,
        CommittedRuns committedRuns) {
    public enum ColumnDefault {
        /** A default expression applies if no value is written. */
        DEFAULT,
        /** A sequence supplies the value if none is written. */
        SERIAL,
        /** The value is always generated and cannot be written. */
        COMPUTED
    }

    public static TableState absent(long epoch, CommittedRuns committedRuns) {
        return new TableState(null, epoch, List.of(), Map.of(), List.of(), ColumnCatalog.EMPTY, committedRuns);
    }

    public boolean exists() {
        return identity != null;
    }

    public Column getColumn(String name) {
        return columns.stream()
                .filter(column -> column.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
