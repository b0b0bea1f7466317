package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.SqlDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.format.parquet.ParquetReader;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.temp.TempFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;

/**
 * Reads from DuckDB by exporting the rows to a temporary Parquet file. The JDBC driver would allocate an object per
 * value and convert times through the JVM's time zone.
 */
public final class DuckDbSourceDialect implements SourceDialect {
    /** Matches a complete type token in a type name, but not a field name or an enum label. */
    private static final String TYPE_TOKEN_TEMPLATE = "(\"[^\"]*+\"|'[^']*+')|\\b(?:%s)(?=$|[,)\\[])";

    private static final Pattern TEXT_TYPE = Pattern.compile("(?i)varchar( collate .*)?");
    private static final Pattern HUGE_INTEGERS = Pattern.compile(TYPE_TOKEN_TEMPLATE.formatted("U?HUGEINT"));
    private static final Pattern TEXT_ONLY_TYPES =
            Pattern.compile(TYPE_TOKEN_TEMPLATE.formatted("INTERVAL|TIME WITH TIME ZONE|BIT|BIGNUM|GEOMETRY"));

    private final DuckDbConnectionFactory file;
    private final String name;
    private final Path tempPath;
    private final WorkerContext workerContext;

    public DuckDbSourceDialect(DuckDbConnectionFactory file, String name, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.tempPath = workerContext.tempStorage().createUniquePath();
        this.file = file;
        this.name = name;
    }

    @Override
    public String getDatabaseName() {
        return name;
    }

    /**
     * Disables external access, because a query could otherwise read any file in the pod, including credentials, or
     * fetch any URL. Uses one thread, because each thread would buffer a whole row group to preserve row order.
     */
    @Override
    public Connection connect() throws SQLException {
        SqlExecutor sql = new SqlExecutor(file.connect("TYPE duckdb, READ_ONLY"));
        sql.execute("""
                SET TimeZone = 'UTC';
                SET threads = 1;
                SET allowed_paths = [%s];
                SET enable_external_access = false;
                SET lock_configuration = true""".formatted(STANDARD.quoteLiteral(tempPath.toString())));
        return sql.connection();
    }

    @Override
    public String getDefaultSchema() {
        return DuckDbConnectionFactory.DEFAULT_SCHEMA;
    }

    @Override
    public String normalizeTableName(String table) {
        return DuckDbCatalog.foldCase(table);
    }

    @Override
    public void configureTransaction(SqlExecutor sql) {}

    @Override
    public RuntimeException translateError(SQLException e) {
        return DuckDbErrors.classifyError(e);
    }

    @Override
    public List<String> findPrimaryKey(SqlExecutor sql, TableName table) throws SQLException {
        return DuckDbCatalog.describeTable(sql, table)
                .map(SqlDialect.TableMetadata::primaryKey)
                .orElse(List.of());
    }

    @Override
    public Optional<String> findTextLiteralType(String sqlType) {
        return TEXT_TYPE.matcher(sqlType).matches() ? Optional.of("text") : Optional.empty();
    }

    @Override
    public List<ProjectedColumn> describeColumns(SqlExecutor sql, String relation) throws SQLException {
        List<Map.Entry<String, String>> types = sql.queryText(
                "DESCRIBE SELECT * FROM %s AS q".formatted(relation),
                row -> Map.entry(row.getString("column_name"), row.getString("column_type")));
        List<String> expressions = IntStream.range(0, types.size())
                .mapToObj(i -> buildSelectExpression(
                        SourceDialect.formatAlias(i), types.get(i).getValue()))
                .toList();
        try (TempParquetStream empty = exportToTempFile(
                sql,
                expressions,
                getRelationQueries().aliasColumns(relation, SourceDialect.formatAliases(types.size())) + " LIMIT 0",
                new SourceProperties(name, null, ValueFormat.DEFAULT))) {
            return IntStream.range(0, types.size())
                    .mapToObj(i -> new ProjectedColumn(
                            empty.reader
                                    .getSchema()
                                    .getColumn(i)
                                    .withName(types.get(i).getKey()),
                            expressions.get(i),
                            types.get(i).getValue()))
                    .toList();
        }
    }

    /** DuckDB would write a 128-bit integer as a double, and cut an interval to milliseconds. */
    private static String buildSelectExpression(String column, String type) {
        if (type.contains("UNION(") || type.equals("VARIANT")) {
            return "CAST(%s AS JSON)".formatted(column);
        }
        String losslessType =
                replaceTypes(TEXT_ONLY_TYPES, replaceTypes(HUGE_INTEGERS, type, "DECIMAL(38,0)"), "VARCHAR");
        return losslessType.equals(type) ? column : "CAST(%s AS %s)".formatted(column, losslessType);
    }

    private static String replaceTypes(Pattern types, String typeName, String replacement) {
        return types.matcher(typeName).replaceAll(match -> match.group(1) != null ? "$1" : replacement);
    }

    /** The file is open read-only, so nobody is writing to it. */
    @Override
    public void awaitWriters(SqlExecutor sql, DataType cursor, boolean hasLookback) {}

    @Override
    public RowStream read(
            SqlExecutor sql, List<ProjectedColumn> columns, String from, SourceProperties sourceProperties)
            throws SQLException {
        TempParquetStream rows = exportToTempFile(
                sql, columns.stream().map(ProjectedColumn::expression).toList(), from, sourceProperties);
        // Release DuckDB's cache, because heap usage is about to grow.
        sql.connection().close();
        return rows;
    }

    /** Exports run one at a time, because {@code tempPath} is the only path that a connection may write. */
    private synchronized TempParquetStream exportToTempFile(
            SqlExecutor sql, List<String> expressions, String from, SourceProperties sourceProperties)
            throws SQLException {
        try {
            // Small row groups keep DuckDB's buffers, and our pages, small.
            sql.execute("COPY (SELECT %s FROM %s) TO %s (FORMAT parquet, ROW_GROUP_SIZE 2048, USE_TMP_FILE false)"
                    .formatted(String.join(", ", expressions), from, STANDARD.quoteLiteral(tempPath.toString())));
            return new TempParquetStream(new TempFile(tempPath), sourceProperties, workerContext.memory());
        } finally {
            FileUtils.deleteQuietly(tempPath.toFile());
        }
    }

    private static final class TempParquetStream implements RowStream, RandomAccessInput {
        private final TempFile tempFile;
        private final ParquetReader reader;

        TempParquetStream(TempFile tempFile, SourceProperties sourceProperties, MemoryManager memoryManager) {
            this.tempFile = tempFile;
            this.reader = ParquetReader.open(
                    sourceProperties, this, ParquetReader.Decimals.EXACT, ReadOptions.ALL_COLUMNS, memoryManager);
        }

        @Override
        public boolean read(Batch batch) {
            return reader.read(batch);
        }

        @Override
        public long getSize() {
            return tempFile.getSize();
        }

        @Override
        public byte[] fetch(long offset, int length) {
            ByteBuffer buffer = ByteBuffer.allocate(length);
            tempFile.read(offset, buffer);
            return buffer.array();
        }

        @Override
        public void close() {
            tempFile.close();
        }
    }
}
