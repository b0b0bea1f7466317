package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RoundTripTest extends ExportTestBase {
    @ParameterizedTest
    @CsvSource({"parquet, zstd, 2", "avro, deflate, 5", "csv, gzip, 10", "jsonl, none, 12"})
    void roundTripsRandomTableThroughEachFormat(String format, String compression, long seed) {
        RandomTables.createTable(seed, this::execute);
        executeSync(
                        "db",
                        "table: {name: t}",
                        formatFilesDestination(
                                "format: %s, compression: %s, targetFileSize: 40Ki".formatted(format, compression)),
                        "mode: Replace")
                .assertSucceeded();
        execute("CREATE SCHEMA back; CREATE TABLE back.t (LIKE t)");
        executeSync("out", "files: {path: 't/*'}", "connectionRef: {name: db}, table: {schema: back}", "mode: Append")
                .assertSucceeded();
        assertThat(query("SELECT * FROM back.t ORDER BY id"))
                .containsExactlyElementsOf(query("SELECT * FROM t ORDER BY id"));
    }

    @Test
    void roundTripsRandomTableThroughDuckDb() {
        RandomTables.createTable(15, this::execute);
        execute("ALTER TABLE t DROP \"timestamptz[]\"");
        executeSync("db", "table: {name: t}", "connectionRef: {name: duck}, table: {}", "mode: Replace")
                .assertSucceeded();
        execute("CREATE SCHEMA back; CREATE TABLE back.t (LIKE t)");
        executeSync("duck", "table: {name: t}", "connectionRef: {name: db}, table: {schema: back}", "mode: Replace")
                .assertSucceeded();
        assertThat(query("SELECT * FROM back.t ORDER BY id"))
                .containsExactlyElementsOf(query("SELECT * FROM t ORDER BY id"));
    }

    /** The expected values are PostgreSQL's text output as parsed by DuckDB. */
    @ParameterizedTest
    @CsvSource({"parquet, 16", "csv, 17", "jsonl, 18"})
    void writesValuesThatDuckDbReadsUnchanged(String format, long seed) throws Exception {
        List<RandomTables.TypeSpec> typeSpecs = RandomTables.createTable(seed, this::execute);
        executeSync("db", "table: {name: t}", formatFilesDestination("format: " + format), "mode: Replace")
                .assertSucceeded();
        String outputRelation = switch (format) {
            case "csv" ->
                "read_csv(%s, all_varchar = true, allow_quoted_nulls = false, delim = ',', quote = '\"', escape = '\"', new_line = '\\n')"
                        .formatted(formatOutputGlob(format));
            case "jsonl" -> "read_ndjson_objects(%s)".formatted(formatOutputGlob(format));
            default -> formatOutputGlob();
        };
        // DuckDB reads every JSON fraction as a double, however many digits it has.
        typeSpecs.removeIf(typeSpec -> format.equals("jsonl") && typeSpec.type().matches("numeric|numeric\\([13]8.*"));
        for (RandomTables.TypeSpec typeSpec : typeSpecs) {
            String column = '"' + typeSpec.type() + '"';
            String valueExpression = format.equals("jsonl")
                    ? "(json %s '$.%s')".formatted(typeSpec.type().equals("jsonb") ? "->" : "->>", column)
                    : column;
            String id = format.equals("jsonl") ? "json ->> 'id'" : "id";
            assertThat(DuckDbFiles.query("SELECT %s FROM %s ORDER BY (%s)::int"
                            .formatted(
                                    formatTextCast(
                                            format.equals("parquet")
                                                    ? column
                                                    : formatParseExpression(valueExpression, typeSpec),
                                            typeSpec),
                                    outputRelation,
                                    id)))
                    .as(typeSpec.type())
                    .containsExactlyElementsOf(queryExpectedValues(typeSpec, column));
        }
    }

    private List<String> queryExpectedValues(RandomTables.TypeSpec typeSpec, String column) throws SQLException {
        String text = typeSpec.type().endsWith("[]")
                ? "to_json(%s)::text"
                : typeSpec.type().equals("bytea")
                        ? "encode(%s, 'base64')"
                        : typeSpec.type().equals("boolean") ? "%s::text" : "%s";
        execute("ALTER DATABASE %s SET IntervalStyle = 'iso_8601'".formatted(database));
        List<String> rows = new ArrayList<>();
        for (List<String> row : postgres.query(database, "SELECT id, %s FROM t".formatted(text.formatted(column)))) {
            String value = row.get(1) == null
                    ? "NULL::text"
                    : "'" + row.get(1).replace("'", "''").replaceFirst("^(\\S+)(.*) BC$", "$1 (BC)$2") + "'";
            rows.add("(%s, %s)".formatted(row.get(0), value));
        }
        return DuckDbFiles.query("SELECT %s FROM (VALUES %s) AS input_rows (id, v) ORDER BY id"
                .formatted(formatTextCast(formatParseExpression("v", typeSpec), typeSpec), String.join(", ", rows)));
    }

    /**
     * Returns SQL that parses {@code text} as the given type. DuckDB rejects a plus sign before a year, so it is
     * removed.
     */
    private static String formatParseExpression(String text, RandomTables.TypeSpec typeSpec) {
        if (typeSpec.duckDbType().equals("BLOB")) {
            return "from_base64(%s)".formatted(text);
        }
        if (typeSpec.duckDbType().equals("JSON")) {
            return "nullif(%s::text, 'null')::JSON".formatted(text);
        }
        return typeSpec.type().endsWith("[]")
                ? "%s::JSON::VARCHAR[]::%s".formatted(text, typeSpec.duckDbType())
                : (typeSpec.duckDbType().matches("DATE|TIMESTAMP.*") ? "ltrim(%s, '+')::%s" : "%s::%s")
                        .formatted(text, typeSpec.duckDbType());
    }

    private static String formatTextCast(String value, RandomTables.TypeSpec typeSpec) {
        return (typeSpec.duckDbType().equals("JSON") ? "json(%s)::text" : "(%s)::text").formatted(value);
    }
}
