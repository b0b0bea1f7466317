package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.BulkLoader;
import dev.lakeferry.connector.jdbc.SqlDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.DialectCapabilities;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.MergeStatements;
import dev.lakeferry.connector.jdbc.dialect.StagedRows;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.spi.destination.WritePlan;
import java.io.IOException;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The destination dialect for a DuckDB file. */
public final class DuckDbDialect implements SqlDialect {
    /** Precedes casts and defaults, which must not depend on this machine's time zone. */
    static final String SET_UTC_TIME_ZONE = "SET TimeZone = 'UTC'";

    private static final TableName STAGING_TABLE = new TableName("temp", "_lakeferry_stage");

    private static final DialectCapabilities CAPABILITIES = new DialectCapabilities(
            /* hasTransactionalDdl= */ true,
            /* canAlterAfterDelete= */ false,
            DialectCapabilities.UNLIMITED,
            DialectCapabilities.UNLIMITED);

    private final DuckDbConnectionFactory file;
    private final AtomicBoolean usesSmallRowGroups = new AtomicBoolean();
    private final MemoryManager memoryManager;

    /** The filter for the staging table of the latest transaction. */
    private @Nullable UnchangedRowFilter unchangedRowFilter;

    public DuckDbDialect(DuckDbConnectionFactory file, MemoryManager memoryManager) {
        this.memoryManager = memoryManager;
        this.file = file;
    }

    @Override
    public Connection connect() throws SQLException {
        try {
            Files.createDirectories(requireNonNull(file.path().toAbsolutePath().getParent()));
        } catch (IOException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CONFIGURATION,
                    "cannot create the parent directory of %s. Check spec.duckdb.path".formatted(file.path()),
                    e);
        }
        return file.connect(
                "TYPE duckdb" + (usesSmallRowGroups.get() ? ", ROW_GROUP_SIZE " + WideRowGuard.VECTOR_SIZE : ""));
    }

    @Override
    public String getDefaultSchema() {
        return DuckDbConnectionFactory.DEFAULT_SCHEMA;
    }

    @Override
    public DialectCapabilities getCapabilities() {
        return CAPABILITIES;
    }

    /** DuckDB ignores the case of ASCII letters, even in quoted names. */
    @Override
    public String normalizeTableName(String name) {
        return DuckDbCatalog.foldCase(name);
    }

    @Override
    public boolean hasSchema(SqlExecutor sql, String schema) throws SQLException {
        return sql.hasRows(
                "SELECT 1 FROM duckdb_schemas() WHERE database_name = current_database() AND schema_name = ?", schema);
    }

    @Override
    public Optional<TableMetadata> describeTable(SqlExecutor sql, TableName table) throws SQLException {
        return DuckDbCatalog.describeTable(sql, table);
    }

    @Override
    public Optional<TableName> findTable(SqlExecutor sql, String identity) throws SQLException {
        return DuckDbCatalog.findTable(sql, identity);
    }

    @Override
    public List<String> findStateSchemas(SqlExecutor sql) throws SQLException {
        return DuckDbCatalog.findStateSchemas(sql);
    }

    @Override
    public LedgerStatements getLedgerStatements() {
        return new LedgerStatements(
                STANDARD, "CAST(left(sha256(CAST(? AS text) || chr(0) || source_file), 32) AS uuid)");
    }

    @Override
    public void assignIdentity(SqlExecutor sql, TableName table) throws SQLException {
        DuckDbCatalog.assignIdentity(sql, table);
    }

    @Override
    public void configureTransaction(SqlExecutor sql) {}

    @Override
    public Column toStorageColumn(Column column) {
        return column.withFiniteDecimals().withAddedConstraints(DuckDbTypes.createJsonConstraints(column.type()));
    }

    @Override
    public String getTypeName(DataType type) {
        return DuckDbTypes.getTypeName(type);
    }

    @Override
    public String convertValue(String expression, DataType from, DataType to) {
        return DuckDbConversions.convertValue(expression, from, to);
    }

    @Override
    public BulkLoader createBulkLoader(SqlExecutor sql, TableName table, TableMetadata metadata) {
        WideRowGuard guard = new WideRowGuard(sql, usesSmallRowGroups, memoryManager);
        if (table.equals(STAGING_TABLE)) {
            unchangedRowFilter = new UnchangedRowFilter(new DuckDbMergeStatements(getTableStatements()), guard);
        }
        return new DuckDbBulkLoader(
                sql, table, metadata.columns().size(), table.equals(STAGING_TABLE), guard, file.workerContext());
    }

    @Override
    public TableName getStagingTableName() {
        return STAGING_TABLE;
    }

    @Override
    public Supplier<String> createStagingTable(SqlExecutor sql, String query) throws SQLException {
        sql.execute(SET_UTC_TIME_ZONE);
        sql.execute("CREATE TEMPORARY TABLE %s AS %s".formatted(STAGING_TABLE.name(), query));
        if (sql.hasRows(
                "SELECT 1 FROM duckdb_columns() WHERE table_name = ? AND lower(column_name) = 'rowid'",
                STAGING_TABLE.name())) {
            // A user column named rowid shadows DuckDB's pseudocolumn.
            return () -> {
                throw new Failure.Misconfigured(
                        ErrorCode.RESERVED_COLUMN_NAME,
                        "Merge cannot order rows that have a column named rowid. Rename it in spec.columns");
            };
        }
        return () -> "rowid";
    }

    /** DuckDB holds all updated strings in memory until the commit. But a row that a foreign key names cannot be deleted. */
    @Override
    public boolean updatesInPlace(SqlExecutor sql, TableName table) throws SQLException {
        return sql.hasRows("""
                SELECT 1 FROM duckdb_constraints() WHERE database_name = current_database()
                AND lower(schema_name) = lower(?) AND lower(referenced_table) = lower(?)""", table.schema(), table.name());
    }

    /** Any trigger counts, because a merge usually updates a row by deleting and inserting it. */
    @Override
    public boolean hasUpdateTriggers(SqlExecutor sql, TableName table) throws SQLException {
        return sql.hasRows("""
                SELECT 1 FROM duckdb_triggers()
                WHERE database_name = current_database() AND lower(schema_name) = lower(?) AND lower(table_name) = lower(?)""", table.schema(), table.name());
    }

    @Override
    public RuntimeException translateError(SQLException e) {
        return DuckDbErrors.classifyError(e);
    }

    @Override
    public MergeStatements getMergeStatements() {
        return new DuckDbMergeStatements(getTableStatements());
    }

    @Override
    public void removeUnchangedRows(
            SqlExecutor sql, StagedRows staged, WritePlan.MergeOptions merge, List<String> updatedColumns)
            throws SQLException {
        requireNonNull(unchangedRowFilter).removeUnchangedRows(sql, staged, merge, updatedColumns);
    }
}
