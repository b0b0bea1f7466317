package dev.lakeferry.connector.jdbc;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** A destination table's row in {@code _lakeferry_state}. Every commit updates it, which serializes commits. */
final class StateTable {
    private static final int FORMAT_VERSION = 2;

    /**
     * The decoded row.
     *
     * @param identity the identity of the table that the ledger describes; null if no table existed
     * @param catalog the columns as of the last commit, stored in {@code inferred_columns}
     */
    record State(@Nullable String identity, long epoch, ColumnCatalog catalog, CommittedRuns committedRuns) {
        /** Combines this row with the metadata of {@code table}, which is empty if the table does not exist. */
        TableState toTableState(Optional<SqlDialect.TableMetadata> table) {
            ColumnCatalog reconciled = catalog.reconcile(
                    table.map(SqlDialect.TableMetadata::storedColumns).orElse(List.of()));
            List<Column> columns = reconciled.applyOrigins(
                    table.map(SqlDialect.TableMetadata::columns).orElse(List.of()));
            return new TableState(
                    table.map(SqlDialect.TableMetadata::identity).orElse(null),
                    epoch,
                    columns,
                    table.map(SqlDialect.TableMetadata::columnDefaults).orElse(Map.of()),
                    table.map(SqlDialect.TableMetadata::primaryKey).orElse(List.of()),
                    reconciled,
                    committedRuns);
        }
    }

    private final LedgerStatements statements;
    private final TableName stateTable;
    private final String tableKey;

    StateTable(SqlDialect dialect, TableName table, String tableKey) {
        this.statements = dialect.getLedgerStatements();
        this.stateTable = table.withName("_lakeferry_state");
        this.tableKey = tableKey;
    }

    TableName getTableName() {
        return stateTable;
    }

    void createStorage(SqlExecutor sql) throws SQLException {
        sql.execute(statements.createStateTable(stateTable));
    }

    /**
     * Locks and returns the state, creating the row if necessary. Waits for a commit in progress, and blocks later ones
     * until this transaction ends.
     */
    State lockState(SqlExecutor sql) throws SQLException {
        if (sql.update(statements.lockState(stateTable), tableKey) == 0) {
            sql.update(
                    statements.insertInitialState(stateTable),
                    tableKey,
                    FORMAT_VERSION,
                    Json.write(CommittedRuns.NONE));
            return lockState(sql);
        }
        return sql.query(statements.selectState(stateTable), this::readState, tableKey)
                .getFirst();
    }

    /** Reads the identity without a lock, and without creating the row. */
    Optional<String> findIdentity(SqlExecutor sql) throws SQLException {
        return sql.query(statements.selectIdentity(stateTable), row -> row.getString(1), tableKey).stream()
                .findFirst();
    }

    /** Returns the keys of all tables in the schema whose stored identity is {@code identity}. */
    List<String> findKeysWithIdentity(SqlExecutor sql, String identity) throws SQLException {
        return sql.query(statements.selectKeysByIdentity(stateTable), row -> row.getString(1), identity);
    }

    List<String> findKeysStartingWith(SqlExecutor sql, String prefix) throws SQLException {
        return sql.query(statements.selectKeysByPrefix(stateTable), row -> row.getString(1), prefix);
    }

    void deleteRow(SqlExecutor sql) throws SQLException {
        sql.update(statements.deleteByTableKey(stateTable), tableKey);
    }

    private State readState(ResultSet row) throws SQLException {
        int version = row.getInt("format_version");
        if (version > FORMAT_VERSION) {
            throw new Failure.Misconfigured(
                    ErrorCode.STATE_VERSION_UNSUPPORTED,
                    "%s has format version %d, which a newer Lakeferry wrote. Upgrade Lakeferry"
                            .formatted(stateTable, version));
        }
        try {

            return new State(
                    row.getString("table_identity"),
                    row.getLong("epoch"),
                    readCatalog(version, row.getString("inferred_columns")),
                    Json.read(row.getString("served"), CommittedRuns.class));
        } catch (JacksonException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.STATE_CORRUPT,
                    "inferred_columns or served of '%s' in %s is corrupt. Restore it".formatted(tableKey, stateTable),
                    e);
        }
    }

    /** Format version 1 has only the names of the inferred columns. */
    private static ColumnCatalog readCatalog(int version, String json) {
        return new ColumnCatalog(
                version == 1
                        ? Stream.of(Json.read(json, String[].class))
                                .map(name -> new StoredColumn(name, null, null, null, true, false, false, Map.of()))
                                .toList()
                        : List.of(Json.read(json, StoredColumn[].class)));
    }

    void writeState(SqlExecutor sql, State state) throws SQLException {
        sql.update(
                statements.updateState(stateTable),
                FORMAT_VERSION,
                state.identity,
                state.epoch,
                Json.write(state.catalog.getColumns()),
                Json.write(state.committedRuns),
                tableKey);
    }
}
