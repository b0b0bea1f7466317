package dev.lakeferry.connector.postgres;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.connector.jdbc.source.PagedTable;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.SourceTable;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.Parser;
import org.postgresql.jdbc.PgResultSet;

/** The source dialect for PostgreSQL, which reads through binary COPY. */
public record PostgresSourceDialect(PostgresConnectionFactory connections, Duration writerTimeout)
        implements SourceDialect {
    /** Identifies Lakeferry's read-only sessions, so that one reader does not wait for another. */
    static final String APPLICATION_NAME = "lakeferry reader";

    static final String LOCK_TIMEOUT = "5min";

    private static final int MAX_TIME_PRECISION = 6;
    private static final Pattern TEXT_TYPES = Pattern.compile("(?i)(ci)?text|varchar|bpchar|.*\\.\"citext\"");

    @Override
    public String getDatabaseName() {
        return formatDatabaseName(connections.getServer());
    }

    static String formatDatabaseName(PostgresServer server) {
        return "%s:%d/%s".formatted(server.host().toLowerCase(Locale.ROOT), server.port(), server.database());
    }

    @Override
    public SourceTable identifyTable(SqlExecutor sql, TableIdentity byName, @Nullable String table)
            throws SQLException {
        return PostgresIdentity.identifySource(sql, byName, table);
    }

    @Override
    public Connection connect() throws SQLException {
        return connections.openConnection(APPLICATION_NAME);
    }

    @Override
    public String getDefaultSchema() {
        return PostgresDialect.DEFAULT_SCHEMA;
    }

    @Override
    public void configureTransaction(SqlExecutor sql) throws SQLException {
        sql.execute("""
                SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY;
                SET LOCAL standard_conforming_strings = on;
                SET LOCAL TimeZone = 'UTC';
                SET LOCAL IntervalStyle = 'iso_8601';
                SET LOCAL extra_float_digits = 3;
                SET LOCAL bytea_output = 'hex';
                SET LOCAL lock_timeout = '%s';
                %s""".formatted(LOCK_TIMEOUT, DeadPeerDetector.SERVER_KEEPALIVE_SETTINGS));
    }

    @Override
    public RuntimeException translateError(SQLException e) {
        return PostgresErrorClassifier.classifySourceError(connections, e);
    }

    @Override
    public List<String> findPrimaryKey(SqlExecutor sql, TableName table) throws SQLException {
        return PostgresCatalog.findPrimaryKey(sql, table);
    }

    @Override
    public TableVersion getTableVersion(SqlExecutor sql, TableName table, String cursorColumn) throws SQLException {
        return SourceCatalog.getTableVersion(sql, table, cursorColumn);
    }

    @Override
    public @Nullable RowVersions findRowVersions(SqlExecutor sql, String relation) throws SQLException {
        return !relation.startsWith("(") && SourceCatalog.hasRowVersions(sql, relation)
                ? new PostgresRowVersions()
                : null;
    }

    @Override
    public Optional<UnorderedSequence> findUnorderedSequence(SqlExecutor sql, String from, String column)
            throws SQLException {
        return SourceCatalog.findUnorderedSequence(sql, from, column);
    }

    /** A comparison of citext with text would be case-sensitive. */
    @Override
    public Optional<String> findTextLiteralType(String sqlType) {
        if (!TEXT_TYPES.matcher(sqlType).matches()) {
            return Optional.empty();
        }
        return Optional.of(sqlType.contains("citext") ? sqlType : "text");
    }

    @Override
    public boolean hasAccentedLetters(SqlExecutor sql) throws SQLException {
        return sql.hasRows(
                "SELECT 1 WHERE getdatabaseencoding() = 'UTF8' OR pg_encoding_max_length(pg_char_to_encoding(getdatabaseencoding())) = 1");
    }

    @Override
    public Projection projectReadableColumns(SqlExecutor sql, String relation) throws SQLException {
        return relation.startsWith("(")
                ? new Projection(relation, List.of())
                : SourceCatalog.projectReadableColumns(sql, relation);
    }

    @Override
    public List<ProjectedColumn> describeColumns(SqlExecutor sql, String relation) throws SQLException {
        String query = "SELECT * FROM %s AS q LIMIT 0"
                .formatted(projectReadableColumns(sql, relation).relation());
        // A second statement could end the read-only transaction, and a third write.
        if (Parser.parseJdbcSql(query, true, false, true, false, false).size() > 1) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_CONFIGURATION, "spec.query.sql must be one statement");
        }
        List<String> multidimensionalColumns = relation.startsWith("(")
                ? List.of()
                : sql.query(
                        "SELECT attname FROM pg_attribute WHERE attrelid = to_regclass(?) AND attndims > 1",
                        row -> row.getString(1),
                        relation);
        try (Statement statement = sql.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            ResultSetMetaData metadata = result.getMetaData();
            List<ProjectedColumn> columns = new ArrayList<>();
            for (int i = 1; i <= metadata.getColumnCount(); i++) {
                String name = metadata.getColumnLabel(i);
                String alias = SourceDialect.formatAlias(i - 1);
                // The driver calls an integer with a sequence a serial, which is no type to cast to.
                String type = metadata.getColumnTypeName(i).replaceFirst("^(small|big)?serial$", "int8");
                if (type.matches("time(stamp(tz)?)?") && metadata.getScale(i) < MAX_TIME_PRECISION) {
                    type += "(" + metadata.getScale(i) + ")";
                }
                columns.add(
                        multidimensionalColumns.contains(name)
                                ? new ProjectedColumn(
                                        Column.of(name, DataType.Scalar.JSON), "to_json(%s)".formatted(alias), "json")
                                : PostgresTypes.projectColumn(
                                        name,
                                        alias,
                                        new PostgresTypes.ResultColumnType(
                                                result.unwrap(PgResultSet.class).getColumnOID(i),
                                                metadata.getColumnType(i) == Types.ARRAY,
                                                metadata.getPrecision(i),
                                                metadata.getScale(i),
                                                type)));
            }
            return columns;
        }
    }

    @Override
    public void awaitWriters(SqlExecutor sql, DataType cursorType, boolean hasLookback) throws SQLException {
        OpenTransactionWaiter.awaitOpenTransactions(sql, cursorType, hasLookback, writerTimeout);
    }

    @Override
    public RowStream read(
            SqlExecutor sql, List<ProjectedColumn> columns, String from, SourceProperties sourceProperties)
            throws SQLException {
        SourceCatalog.requireNoRewriteSinceSnapshot(sql);
        return new CopyReader(
                new CopyInput(sql.connection(), formatCopy(columns, from), AllocationGate.OPEN),
                columns.size(),
                sourceProperties,
                1);
    }

    static String formatCopy(List<ProjectedColumn> columns, String from) {
        return "COPY (SELECT %s FROM %s) TO STDOUT (FORMAT binary)"
                .formatted(columns.stream().map(ProjectedColumn::expression).collect(joining(", ")), from);
    }

    @Override
    public Optional<PagedTable> findPagedTable(SqlExecutor sql, String quotedTable) throws SQLException {
        return PostgresPagedTable.findTable(sql, quotedTable);
    }
}
