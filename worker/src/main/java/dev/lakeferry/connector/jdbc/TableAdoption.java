package dev.lakeferry.connector.jdbc;

import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Updates the ledger of a name that now identifies another table, or none. Progress follows a renamed table. Any other
 * table with rows is treated as the earlier one, restored or rebuilt. An empty table resets the ledger.
 */
final class TableAdoption {
    /** The key prefix for the ledger of a table that was renamed and has not been loaded under its new name yet. */
    private static final String RENAMED_PREFIX = "#renamed ";

    private final SqlExecutor sql;
    private final SqlDialect dialect;
    private final TableName table;
    private final MetadataTables metadataTables;

    TableAdoption(SqlExecutor sql, SqlDialect dialect, TableName table, MetadataTables metadataTables) {
        this.sql = sql;
        this.dialect = dialect;
        this.table = table;
        this.metadataTables = metadataTables;
    }

    /** Returns the new state. The caller must hold the lock on the state row, whose value is {@code stored}. */
    StateTable.State adoptTable(StateTable.State stored) throws SQLException {
        if (findIdentity(table) != null) {
            dialect.assignIdentity(sql, table);
        }
        String identity = findIdentity(table);
        deleteObsoleteStates();
        saveStateIfRenamed(stored, identity);
        Optional<TableName> earlierName = identity == null ? Optional.empty() : findEarlierName(identity, stored);
        StateTable.State state;
        if (identity != null && earlierName.isPresent()) {
            state = moveState(earlierName.get(), identity, stored.epoch());
        } else if (hasRows(table)) {
            state = new StateTable.State(
                    identity, stored.epoch(), stored.catalog().withoutIds(), stored.committedRuns());
        } else {
            metadataTables.deleteFileRecords(sql);
            state = new StateTable.State(
                    identity,
                    stored.epoch() + 1,
                    ColumnCatalog.EMPTY,
                    stored.committedRuns().withoutRuns());
        }
        metadataTables.stateTable().writeState(sql, state);
        return state;
    }

    private @Nullable String findIdentity(TableName name) throws SQLException {
        return dialect.describeTable(sql, name)
                .map(SqlDialect.TableMetadata::identity)
                .orElse(null);
    }

    private boolean hasRows(TableName name) throws SQLException {
        SqlSyntax syntax = dialect.getSyntax();
        return findIdentity(name) != null && sql.queryHasRows(syntax.selectAnyRow(syntax.quoteTable(name)));
    }

    private MetadataTables getMetadataTables(TableName name) {
        return MetadataTables.of(dialect, name);
    }

    private void deleteObsoleteStates() throws SQLException {
        for (String key : metadataTables.stateTable().findKeysStartingWith(sql, RENAMED_PREFIX)) {
            if (dialect.findTable(sql, key.substring(RENAMED_PREFIX.length())).isEmpty()) {
                getMetadataTables(table.withName(key)).deleteAll(sql);
            }
        }
    }

    /** Saves a copy of the ledger if the table that it describes still exists under another name. */
    private void saveStateIfRenamed(StateTable.State stored, @Nullable String identity) throws SQLException {
        if (stored.identity() == null) {
            return;
        }
        Optional<TableName> newName = dialect.findTable(sql, stored.identity());
        String renamedIdentity = newName.isEmpty() ? null : findIdentity(newName.get());
        if (renamedIdentity == null
                || !(renamedIdentity.equals(stored.identity()) || isPlausibleRename(newName.orElseThrow(), identity))) {
            return;
        }
        MetadataTables saved = getMetadataTables(table.withName(RENAMED_PREFIX + renamedIdentity));
        saved.stateTable().lockState(sql);
        saved.copyLedger(sql, metadataTables);
        saved.stateTable()
                .writeState(
                        sql,
                        new StateTable.State(
                                renamedIdentity, stored.epoch(), stored.catalog(), stored.committedRuns()));
    }

    /**
     * Format version 1 stored a bare object id, which after a restore into another server can be that of any table. So it
     * shows a rename only if {@code newName} had no table before, or had the one that now has the old name.
     */
    private boolean isPlausibleRename(TableName newName, @Nullable String identityAtOldName) throws SQLException {
        if (!dialect.findStateSchemas(sql).contains(newName.schema())) {
            return true;
        }
        return getMetadataTables(newName)
                .stateTable()
                .findIdentity(sql)
                .map(before -> dialect.matchesIdentity(before, identityAtOldName))
                .orElse(true);
    }

    /** Returns the other name, if any, under which the ledger of the table with {@code identity} is stored. */
    private Optional<TableName> findEarlierName(String identity, StateTable.State stored) throws SQLException {
        for (String schema : dialect.findStateSchemas(sql)) {
            StateTable stateTable =
                    getMetadataTables(new TableName(schema, table.name())).stateTable();
            List<String> exact = stateTable.findKeysWithIdentity(sql, identity);
            if (!exact.isEmpty()) {
                return Optional.of(new TableName(schema, exact.getFirst()));
            }
            for (String key : stateTable.findKeysWithIdentity(sql, dialect.getVersion1Identity(identity))) {
                TableName earlier = new TableName(schema, key);
                if (stored.identity() == null || dialect.matchesIdentity(stored.identity(), findIdentity(earlier))) {
                    return Optional.of(earlier);
                }
            }
        }
        return Optional.empty();
    }

    private StateTable.State moveState(TableName earlierName, String identity, long epoch) throws SQLException {
        MetadataTables earlier = getMetadataTables(earlierName);
        StateTable.State moved = earlier.stateTable().lockState(sql);
        if (moved.identity() == null || !dialect.matchesIdentity(moved.identity(), identity)) {
            throw new CommitConflictException("another worker moved the progress of " + table);
        }
        metadataTables.copyLedger(sql, earlier);
        if (findIdentity(earlierName) == null) {
            earlier.deleteAll(sql);
        } else {
            // The table that now has the earlier name may be a rebuilt copy, which its own next run decides.
            earlier.stateTable()
                    .writeState(sql, new StateTable.State(null, moved.epoch(), moved.catalog(), moved.committedRuns()));
        }
        return new StateTable.State(
                identity, Math.max(epoch, moved.epoch()) + 1, moved.catalog(), moved.committedRuns());
    }
}
