package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.connector.jdbc.SqlDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's columns and identity. DuckDB's object ids change each time the file is opened, so the identity is a
 * tag in the table's comment.
 */
final class DuckDbCatalog {
    private static final Pattern IDENTITY_TAG = Pattern.compile("\\[lakeferry:([0-9a-f-]{36})]");
    private static final Pattern UPPER_CASE = Pattern.compile("[A-Z]+");

    private record CatalogTable(TableName table, long oid, String comment, String definition) {}

    private record CatalogColumn(
            String name,
            String type,
            boolean nullable,
            @Nullable String defaultExpression) {}

    private DuckDbCatalog() {}

    static String foldCase(String name) {
        return UPPER_CASE.matcher(name).replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
    }

    static Optional<TableName> findTable(SqlExecutor sql, String identity) throws SQLException {
        return listTables(sql).stream()
                .filter(entry -> entry.comment.contains("[lakeferry:" + identity + "]"))
                .map(CatalogTable::table)
                .findFirst();
    }

    static List<String> findStateSchemas(SqlExecutor sql) throws SQLException {
        return listTables(sql).stream()
                .map(CatalogTable::table)
                .filter(table -> table.name().equals("_lakeferry_state"))
                .map(TableName::schema)
                .toList();
    }

    private static Optional<CatalogTable> findByName(SqlExecutor sql, TableName table) throws SQLException {
        return listTables(sql).stream()
                .filter(entry ->
                        foldCase(STANDARD.quoteTable(entry.table)).equals(foldCase(STANDARD.quoteTable(table))))
                .findFirst();
    }

    private static List<CatalogTable> listTables(SqlExecutor sql) throws SQLException {
        return sql.query(
                """
                        SELECT schema_name, table_name, table_oid, coalesce(comment, ''), sql FROM duckdb_tables()
                        WHERE database_name = current_database()""",
                row -> new CatalogTable(
                        new TableName(row.getString(1), row.getString(2)),
                        row.getLong(3),
                        row.getString(4),
                        row.getString(5)));
    }

    static Optional<SqlDialect.TableMetadata> describeTable(SqlExecutor sql, TableName table) throws SQLException {
        Optional<CatalogTable> entry = findByName(sql, table);
        if (entry.isEmpty()) {
            return Optional.empty();
        }
        List<CatalogColumn> catalogColumns = sql.query(
                """
                SELECT column_name, data_type, is_nullable, column_default FROM duckdb_columns()
                WHERE database_name = current_database() AND table_oid = ? ORDER BY column_index""",
                row -> new CatalogColumn(row.getString(1), row.getString(2), row.getBoolean(3), row.getString(4)),
                entry.get().oid);
        List<String> primaryKey = sql.query("""
                SELECT unnest(constraint_column_names) FROM duckdb_constraints()
                WHERE database_name = current_database() AND table_oid = ? AND constraint_type = 'PRIMARY KEY'""", row -> row.getString(1), entry.get().oid);
        List<Column> columns = new ArrayList<>();
        List<StoredColumn> storedColumns = new ArrayList<>();
        Map<String, String> casts = new HashMap<>();
        Map<String, TableState.ColumnDefault> columnDefaults = new HashMap<>();
        for (CatalogColumn column : catalogColumns) {
            columns.add(DuckDbTypes.parseColumn(column.name, column.type)
                    .withAddedConstraints(column.nullable ? List.of() : List.of(Constraint.NotNull.OF_TABLE)));
            storedColumns.add(StoredColumn.of(columns.getLast(), null, column.type));
            if (!DuckDbTypes.isNative(column.type)) {
                casts.put(column.name, column.type);
            }
            if (column.defaultExpression != null) {
                columnDefaults.put(column.name, classifyDefault(column.defaultExpression, entry.get().definition));
            }
        }
        Matcher tag = IDENTITY_TAG.matcher(entry.get().comment);
        return Optional.of(new SqlDialect.TableMetadata(
                tag.find() ? tag.group(1) : "", columns, storedColumns, Map.of(), casts, columnDefaults, primaryKey));
    }

    /** The catalogue lists the expression of a generated column as its default, within a cast. */
    private static TableState.ColumnDefault classifyDefault(String expression, String table) {
        String uncastExpression = expression.replaceFirst("(?s)^CAST\\((.*) AS .*\\)$", "$1");
        if (Stream.of(expression, uncastExpression)
                .anyMatch(candidate -> table.contains("GENERATED ALWAYS AS(" + candidate + ")"))) {
            return TableState.ColumnDefault.COMPUTED;
        }
        return expression.startsWith("nextval(") ? TableState.ColumnDefault.SERIAL : TableState.ColumnDefault.DEFAULT;
    }

    static void assignIdentity(SqlExecutor sql, TableName table) throws SQLException {
        String comment = findByName(sql, table).orElseThrow().comment;
        if (!IDENTITY_TAG.matcher(comment).find()) {
            String taggedComment = (comment + " [lakeferry:" + UUID.randomUUID() + "]").strip();
            sql.execute("COMMENT ON TABLE %s IS %s"
                    .formatted(STANDARD.quoteTable(table), STANDARD.quoteLiteral(taggedComment)));
        }
    }
}
