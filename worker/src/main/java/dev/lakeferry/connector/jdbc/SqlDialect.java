package dev.lakeferry.connector.jdbc;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.dialect.DialectCapabilities;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.MergeStatements;
import dev.lakeferry.connector.jdbc.dialect.StagedRows;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.connector.jdbc.dialect.TableStatements;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.StoredColumn;
import dev.lakeferry.spi.source.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The database-specific behavior of a SQL destination. Each statement must see what other transactions have committed.
 */
public interface SqlDialect extends ConnectionFactory {
    /**
     * A table's definition in the database catalog.
     *
     * @param identity empty if the database has no stable table identifier and {@link #assignIdentity} has not assigned
     *     one
     * @param storedColumns the same columns, with their identifiers and native types
     * @param storedTypes for each column, the type name that the dialect's {@link BulkLoader} uses
     * @param casts the database type of each column whose values must first be staged in Lakeferry's type
     */
    record TableMetadata(
            String identity,
            List<Column> columns,
            List<StoredColumn> storedColumns,
            Map<String, String> storedTypes,
            Map<String, String> casts,
            Map<String, TableState.ColumnDefault> columnDefaults,
            List<String> primaryKey) {}

    /** Implements {@link dev.lakeferry.spi.destination.Destination#isSameTable} for {@code table}. */
    default boolean isSameTable(SqlExecutor sql, TableName table, SourceTable source, String tableId)
            throws SQLException {
        return false;
    }

    DialectCapabilities getCapabilities();

    LedgerStatements getLedgerStatements();

    default TableStatements getTableStatements() {
        return new TableStatements(getSyntax(), this::getTypeName);
    }

    MergeStatements getMergeStatements();

    /** Returns whether the database has a schema whose name is exactly {@code schema}. */
    boolean hasSchema(SqlExecutor sql, String schema) throws SQLException;

    Optional<TableMetadata> describeTable(SqlExecutor sql, TableName table) throws SQLException;

    /**
     * Assigns an identity to an existing table that has none. A table recreated under the same name gets a different
     * one.
     */
    void assignIdentity(SqlExecutor sql, TableName table) throws SQLException;

    /** Returns the part of {@code identity} that format version 1 stored. */
    default String getVersion1Identity(String identity) {
        return identity;
    }

    /** Returns whether a stored identity can be that of the table that was {@code found}. Null stands for no table. */
    default boolean matchesIdentity(@Nullable String stored, @Nullable String found) {
        return (stored == null || found == null)
                ? (stored == null && found == null)
                : getVersion1Identity(stored).equals(getVersion1Identity(found));
    }

    /** Returns the current name of the table with {@code identity}. */
    Optional<TableName> findTable(SqlExecutor sql, String identity) throws SQLException;

    /** Returns the schemas that have bookkeeping tables which this session may change. */
    List<String> findStateSchemas(SqlExecutor sql) throws SQLException;

    /** Implements {@link dev.lakeferry.spi.destination.Destination#toStorageColumn} for this database. */
    Column toStorageColumn(Column column);

    /** Returns the SQL name of a storable type. */
    String getTypeName(DataType type);

    /**
     * Returns SQL that converts {@code expression} between two types. Text has the same format as the worker's own
     * conversion to text.
     */
    String convertValue(String expression, DataType from, DataType to);

    /** Blocks other writers of the table until the transaction ends. Returns false if the database has no other writers. */
    default boolean lockTable(SqlExecutor sql, TableName table) throws SQLException {
        return false;
    }

    /**
     * Creates a bulk loader that inserts into {@code table}, which can be {@link #getStagingTableName}, within the open transaction.
     */
    BulkLoader createBulkLoader(SqlExecutor sql, TableName table, TableMetadata metadata) throws SQLException;

    /** Implements {@link dev.lakeferry.spi.destination.Destination#supportsConcurrentAppends} for {@code table}. */
    default boolean supportsConcurrentInserts(SqlExecutor sql, TableName table) throws SQLException {
        return false;
    }

    /** Adapts the open transaction to inserting beside others of this worker. {@link #configureTransaction} restores its lock timeout. */
    default void configureConcurrentTransaction(SqlExecutor sql) throws SQLException {}

    /** Returns the name of the temporary staging table. */
    TableName getStagingTableName();

    /**
     * Creates {@link #getStagingTableName} with the columns of {@code query}. Returns a supplier of an expression that increases in
     * insertion order; the supplier throws if there is no such expression.
     */
    Supplier<String> createStagingTable(SqlExecutor sql, String query) throws SQLException;

    /** How a merge finds the stored row for a key. */
    enum MergeAccessPath {
        /** One index lookup per row, so merging in several statements adds no cost. */
        INDEX,
        SCAN
    }

    default MergeAccessPath selectAccessPath(TableMetadata table, WritePlan.MergeOptions merge) {
        return MergeAccessPath.SCAN;
    }

    /** Returns the columns that an INSERT can set but an UPDATE cannot. */
    default List<String> findWriteOnceColumns(SqlExecutor sql, TableName table) throws SQLException {
        return List.of();
    }

    /** Returns false if a merge must delete and reinsert each row that it changes. */
    default boolean updatesInPlace(SqlExecutor sql, TableName table) throws SQLException {
        return true;
    }

    /** Returns whether an update of {@code table} can have effects even if it changes no value. */
    default boolean hasUpdateTriggers(SqlExecutor sql, TableName table) throws SQLException {
        return false;
    }

    /**
     * Can delete staged rows whose {@code updatedColumns} are identical to the stored ones, before the merge. The staged keys are
     * unique.
     */
    default void removeUnchangedRows(
            SqlExecutor sql, StagedRows staged, WritePlan.MergeOptions merge, List<String> updatedColumns)
            throws SQLException {}

    /** Runs a MERGE from {@link #getStagingTableName}. */
    default void executeMerge(SqlExecutor sql, String statement, MergeAccessPath accessPath) throws SQLException {
        sql.execute(statement);
    }

    /** Indexes {@code key} on a new table, to speed up later merges. */
    default void createKeyIndex(SqlExecutor sql, TableName table, List<String> key) throws SQLException {}

    /**
     * A table whose rows the database deletes or changes when rows of the destination table are deleted. It can be the
     * destination table itself.
     */
    record Cascade(String table, boolean isSelfReference) {}

    default List<Cascade> findDeleteCascades(SqlExecutor sql, TableName table) throws SQLException {
        return List.of();
    }

    /** Returns whether a trigger or a rule can keep rows that a DELETE names. */
    default boolean mayKeepDeletedRows(SqlExecutor sql, TableName table) throws SQLException {
        return false;
    }

    /** Returns whether a trigger or a rule can keep an inserted row out of the table. */
    default boolean mayDiscardRows(SqlExecutor sql, TableName table) throws SQLException {
        return false;
    }

    /** Returns a counter that rises with each row that this transaction inserts into a table that inherits from {@code table}. */
    default long countRoutedRows(SqlExecutor sql, TableName table) throws SQLException {
        return 0;
    }
}
