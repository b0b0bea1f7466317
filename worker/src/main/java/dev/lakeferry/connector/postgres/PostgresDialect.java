package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.BulkLoader;
import dev.lakeferry.connector.jdbc.SqlDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.DialectCapabilities;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.MergeStatements;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.source.SourceTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** The destination dialect for PostgreSQL. */
public final class PostgresDialect implements SqlDialect {
    static final String DEFAULT_SCHEMA = "public";

    /** PostgreSQL truncates longer identifiers without an error. */
    static final int MAX_NAME_BYTES = 63;

    /** The protocol sends the number of parameters in 16 bits. */
    private static final int MAX_PARAMETER_COUNT = 65_535;

    private static final DialectCapabilities CAPABILITIES = new DialectCapabilities(
            /* hasTransactionalDdl= */ true, /* canAlterAfterDelete= */ true, MAX_PARAMETER_COUNT, MAX_NAME_BYTES);

    private static final int FIRST_VERSION_WITH_MERGE = 15;
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "xmax", "cmin", "cmax", "ctid");

    private final PostgresConnectionFactory connections;

    /** What follows the object id in a table's identity; null until it has been read. */
    private @Nullable String identitySuffix;

    public PostgresDialect(PostgresConnectionFactory connections) {
        this.connections = connections;
    }

    @Override
    public Connection connect() throws SQLException {
        return connections.openConnection("lakeferry");
    }

    @Override
    public String getDefaultSchema() {
        return DEFAULT_SCHEMA;
    }

    @Override
    public boolean isSameTable(SqlExecutor sql, TableName table, SourceTable source, String tableId)
            throws SQLException {
        return PostgresIdentity.isSameTable(sql, table, source, tableId);
    }

    @Override
    public DialectCapabilities getCapabilities() {
        return CAPABILITIES;
    }

    @Override
    public boolean hasSchema(SqlExecutor sql, String schema) throws SQLException {
        return sql.hasRows("SELECT 1 FROM pg_catalog.pg_namespace WHERE nspname = ?", schema);
    }

    @Override
    public Optional<TableMetadata> describeTable(SqlExecutor sql, TableName table) throws SQLException {
        return PostgresCatalog.describeTable(sql, table, getIdentitySuffix(sql));
    }

    /** Object ids repeat between servers, so an identity also names the database. */
    private String getIdentitySuffix(SqlExecutor sql) throws SQLException {
        if (identitySuffix == null) {
            identitySuffix = "@" + requireNonNullElse(PostgresIdentity.findDatabaseId(sql), "");
        }
        return identitySuffix;
    }

    @Override
    public String getVersion1Identity(String identity) {
        return StringUtils.substringBefore(identity, '@');
    }

    @Override
    public Optional<TableName> findTable(SqlExecutor sql, String identity) throws SQLException {
        return identity.contains("@") && !identity.endsWith(getIdentitySuffix(sql))
                ? Optional.empty()
                : PostgresIdentity.findTable(sql, getVersion1Identity(identity));
    }

    @Override
    public List<String> findStateSchemas(SqlExecutor sql) throws SQLException {
        return PostgresIdentity.findStateSchemas(sql);
    }

    @Override
    public LedgerStatements getLedgerStatements() {
        return new LedgerStatements(
                STANDARD,
                "CAST(left(encode(sha256(convert_to(?, 'UTF8') || decode('00', 'hex') || convert_to(source_file, 'UTF8')), 'hex'), 32) AS uuid)");
    }

    /** A table's object id is its identity. */
    @Override
    public void assignIdentity(SqlExecutor sql, TableName table) {}

    @Override
    public void configureTransaction(SqlExecutor sql) throws SQLException {
        // Text must be parsed identically for every role and machine. Row security could hide rows from a DELETE.
        // The driver reads nothing during a COPY, so a trigger's notices would fill the socket and block the server.
        sql.execute(
                """
                SET TRANSACTION ISOLATION LEVEL READ COMMITTED;
                SET LOCAL TimeZone = 'UTC';
                SET LOCAL IntervalStyle = 'postgres';
                SET LOCAL row_security = off;
                SET LOCAL client_min_messages = error;
                SET LOCAL lock_timeout = '5min';
                %s;
                %s""".formatted(DeadPeerDetector.SERVER_KEEPALIVE_SETTINGS, DeadPeerDetector.SERVER_TIMEOUT_SETTINGS));
    }

    @Override
    public Column toStorageColumn(Column column) {
        if (SYSTEM_COLUMNS.contains(column.name())) {
            throw new Failure.Misconfigured(
                    ErrorCode.RESERVED_COLUMN_NAME,
                    "PostgreSQL reserves the column name '%s'. Rename it in spec.columns, as in {name: %1$s_, from: %1$s}"
                            .formatted(column.name()));
        }
        // Unlike jsonb, json preserves every value: a NUL in a string, a duplicate key, and the text of a number.
        return column.type() instanceof DataType.Nested
                ? column.withType(Scalar.JSON)
                : column.withAddedConstraints(
                        column.type() == Scalar.STRING ? List.of(new Constraint.NoNul()) : List.of());
    }

    @Override
    public String getTypeName(DataType type) {
        return type instanceof DataType.ListOf list
                ? getTypeName(list.element()) + "[]"
                : type == Scalar.BINARY ? "bytea" : STANDARD.getTypeName(type);
    }

    @Override
    public String convertValue(String expression, DataType from, DataType to) {
        return PostgresConversions.convertValue(expression, from, to, getTypeName(to));
    }

    @Override
    public boolean lockTable(SqlExecutor sql, TableName table) throws SQLException {
        sql.execute("LOCK TABLE " + STANDARD.quoteTable(table));
        return true;
    }

    @Override
    public BulkLoader createBulkLoader(SqlExecutor sql, TableName table, TableMetadata metadata) throws SQLException {
        return new PostgresBulkLoader(
                sql.connection().unwrap(PGConnection.class).getCopyAPI(), table, metadata.storedTypes());
    }

    @Override
    public boolean supportsConcurrentInserts(SqlExecutor sql, TableName table) throws SQLException {
        return ConcurrentInserts.isSupported(sql, table);
    }

    @Override
    public void configureConcurrentTransaction(SqlExecutor sql) throws SQLException {
        ConcurrentInserts.configureTransaction(sql);
    }

    @Override
    public TableName getStagingTableName() {
        return new TableName("pg_temp", "_lakeferry_stage");
    }

    @Override
    public Supplier<String> createStagingTable(SqlExecutor sql, String query) throws SQLException {
        sql.execute("""
                CREATE TEMPORARY TABLE %1$s AS %2$s;
                ALTER TABLE %1$s ADD _lakeferry_row bigint GENERATED ALWAYS AS IDENTITY (CACHE 1000000)""".formatted(STANDARD.quoteTable(getStagingTableName()), query));
        return () -> "_lakeferry_row";
    }

    @Override
    public MergeStatements getMergeStatements() {
        return new PostgresMergeStatements(getTableStatements());
    }

    @Override
    public MergeAccessPath selectAccessPath(TableMetadata table, WritePlan.MergeOptions merge) {
        return merge.equalities().isEmpty()
                        && !table.primaryKey().isEmpty()
                        && merge.key().containsAll(table.primaryKey())
                ? MergeAccessPath.INDEX
                : MergeAccessPath.SCAN;
    }

    @Override
    public List<String> findWriteOnceColumns(SqlExecutor sql, TableName table) throws SQLException {
        return sql.query(
                "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attidentity = 'a'",
                row -> row.getString(1),
                STANDARD.quoteTable(table));
    }

    /** The bit 16 of tgtype means UPDATE. Partitions are in pg_inherits too. */
    @Override
    public boolean hasUpdateTriggers(SqlExecutor sql, TableName table) throws SQLException {
        return sql.hasRows("""
                WITH RECURSIVE tree (id) AS (
                  SELECT to_regclass(?)::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)
                SELECT FROM pg_trigger WHERE tgrelid IN (TABLE tree) AND NOT tgisinternal AND tgtype & 16 = 16""", STANDARD.quoteTable(table));
    }

    /** The planner prefers to hash the whole table, which measures at over twice the time of using its key. */
    @Override
    public void executeMerge(SqlExecutor sql, String statement, MergeAccessPath accessPath) throws SQLException {
        if (sql.connection().getMetaData().getDatabaseMajorVersion() < FIRST_VERSION_WITH_MERGE) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_CONFIGURATION, "Merge needs PostgreSQL 15 or later");
        }
        String plannerSettings =
                "SET LOCAL enable_hashjoin TO %1$s; SET LOCAL enable_mergejoin TO %1$s; SET LOCAL jit TO %1$s";
        sql.execute(
                accessPath == MergeAccessPath.INDEX
                        ? String.join(
                                "; ", plannerSettings.formatted("off"), statement, plannerSettings.formatted("DEFAULT"))
                        : "ANALYZE %s; %s".formatted(STANDARD.quoteTable(getStagingTableName()), statement));
    }

    @Override
    public void createKeyIndex(SqlExecutor sql, TableName table, List<String> key) throws SQLException {
        sql.execute("ALTER TABLE %s ADD PRIMARY KEY (%s)"
                .formatted(STANDARD.quoteTable(table), STANDARD.quoteIdentifiers(key)));
    }

    /** TimescaleDB's chunks inherit from their table, but are its partitions. */
    @Override
    public List<Cascade> findDeleteCascades(SqlExecutor sql, TableName table) throws SQLException {
        return sql.query(
                """
                WITH RECURSIVE tree (id) AS (
                  SELECT to_regclass(?)::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)
                SELECT DISTINCT conrelid::regclass::text, conrelid IN (TABLE tree) FROM pg_constraint
                WHERE confrelid IN (TABLE tree) AND confdeltype IN ('c', 'n', 'd')
                UNION SELECT oid::regclass::text, false FROM pg_class
                WHERE oid IN (TABLE tree) AND oid <> to_regclass(?) AND NOT relispartition
                    AND relnamespace::regnamespace::text <> '_timescaledb_internal'""",
                row -> new Cascade(row.getString(1), row.getBoolean(2)),
                STANDARD.quoteTable(table),
                STANDARD.quoteTable(table));
    }

    @Override
    public boolean mayKeepDeletedRows(SqlExecutor sql, TableName table) throws SQLException {
        return sql.hasRows("""
                SELECT FROM pg_class c WHERE (c.oid = to_regclass(?) OR c.oid IN (SELECT relid FROM pg_partition_tree(to_regclass(?))))
                AND (relhasrules OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal))""", STANDARD.quoteTable(table), STANDARD.quoteTable(table));
    }

    /** The bits 1, 2 and 4 of tgtype mean FOR EACH ROW, BEFORE and INSERT. */
    @Override
    public boolean mayDiscardRows(SqlExecutor sql, TableName table) throws SQLException {
        return sql.hasRows("""
                SELECT FROM pg_class c
                WHERE (c.oid = to_regclass(?) OR c.oid IN (SELECT relid FROM pg_partition_tree(to_regclass(?))))
                  AND (relhasrules OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND tgtype & 7 = 7))""", STANDARD.quoteTable(table), STANDARD.quoteTable(table));
    }

    /** Commands already count the rows of declarative partitions. */
    @Override
    public long countRoutedRows(SqlExecutor sql, TableName table) throws SQLException {
        return sql.query("""
                WITH RECURSIVE children (id) AS (
                  SELECT inhrelid FROM pg_inherits WHERE inhparent = to_regclass(?)
                  UNION SELECT inhrelid FROM pg_inherits JOIN children ON inhparent = id)
                SELECT coalesce(sum(pg_stat_get_xact_tuples_inserted(oid)), 0) FROM pg_class
                WHERE oid IN (TABLE children) AND NOT relispartition""", row -> row.getLong(1), STANDARD.quoteTable(table)).getFirst();
    }

    @Override
    public RuntimeException translateError(SQLException e) {
        return PostgresErrorClassifier.classifyError(connections, e);
    }
}
