package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Merge keys that are equal in PostgreSQL, and differ as the text that the destination stores. */
class EqualKeysTest extends ExportTestBase {
    private static final String COPY = "connectionRef: {name: db}, table: {schema: copy}";

    private List<String> mergeAndRead(String destination) {
        String stream = "table: {name: t}, cursor: {column: n}, primaryKey: [k]";
        switch (destination) {
            case "postgres" -> executeSync("db", stream, COPY, "mode: Merge").assertSucceeded();
            case "duckdb" -> {
                executeSync("db", stream, "connectionRef: {name: duck}, table: {}", "mode: Merge")
                        .assertSucceeded();
                executeSync("duck", "table: {name: t}", COPY, "mode: Replace").assertSucceeded();
            }
            default -> {
                String partitionBy = destination.equals("partitioned delta") ? "[k]" : "[]";
                executeSync(
                                "db",
                                stream,
                                "connectionRef: {name: out}, delta: {basePath: lake, partitionBy: %s}"
                                        .formatted(partitionBy),
                                "mode: Merge")
                        .assertSucceeded();
                executeSync("out", "delta: {path: lake/t}", COPY, "mode: Replace")
                        .assertSucceeded();
            }
        }
        return query("SELECT k, n FROM copy.t ORDER BY n");
    }

    @ParameterizedTest
    @CsvSource({"postgres", "delta"})
    void mergesAPaddedKeyAfterItsWidthChanges(String destination) {
        execute("CREATE TABLE t (k char(2), n int); INSERT INTO t VALUES ('a', 1)");
        mergeAndRead(destination);
        execute("ALTER TABLE t ALTER k TYPE char(4); UPDATE t SET n = 2");
        assertThat(mergeAndRead(destination)).containsExactly("a   |2");
    }

    @Test
    void comparesDuckDbIntervalsByTheirLength() throws SQLException {
        DuckDbFiles.queryDatabase(
                tempDirectory.resolve("a.duckdb"),
                "CREATE TABLE t (k interval); INSERT INTO t VALUES ('1 month 1 day 1 minute'), ('744 hours 60 seconds'), ('-1 minute'), ('1 minute')");
        executeSync("duck", "table: {name: t}, primaryKey: [k]", COPY, "mode: Merge")
                .assertSucceeded();
        assertThat(query("SELECT k FROM copy.t")).containsExactlyInAnyOrder("744:01:00", "-00:01:00", "00:01:00");
    }

    @Test
    void rejectsAKeyWhoseCollationIgnoresAccents() {
        execute("CREATE COLLATION base (provider = icu, locale = 'und-u-ks-level1', deterministic = false)");
        execute("CREATE TABLE t (k text COLLATE base); INSERT INTO t VALUES ('e')");
        executeSync("db", "table: {name: t}, primaryKey: [k]", COPY, "mode: Merge")
                .assertFailed(2, ErrorCode.KEY_COLLATION_UNSUPPORTED, "collation", "spec.query");
        executeSync("db", "query: {sql: 'SELECT k COLLATE \"C\" FROM t'}, primaryKey: [k]", COPY, "mode: Merge")
                .assertSucceeded();
    }

    @Test
    void mergesFromADatabaseWithASingleByteEncoding() {
        String latin1 = database + "_latin1";
        postgres.execute(
                "postgres", "CREATE DATABASE %s ENCODING 'LATIN1' LOCALE 'C' TEMPLATE template0".formatted(latin1));
        postgres.execute(latin1, "CREATE TABLE t (k text PRIMARY KEY); INSERT INTO t VALUES ('é'), ('É')");
        String uri = "postgresql://%s:%s@127.0.0.1:%d/"
                .formatted(postgres.getUsername(), postgres.getPassword(), postgres.getPort());
        CliResult result = CliResult.run(
                "ingest",
                "--source-uri",
                uri + latin1,
                "--source-table",
                "public.t",
                "--dest-uri",
                uri + database,
                "--dest-table",
                "public.t",
                "--incremental-strategy=merge",
                "--primary-key=k",
                "-o",
                "json");

        result.assertSucceeded();
        assertThat(query("SELECT k FROM t")).containsExactlyInAnyOrder("é", "É");
    }

    @Test
    void followsTheCollationOfADuckDbSource() throws SQLException {
        DuckDbFiles.queryDatabase(
                tempDirectory.resolve("a.duckdb"),
                "CREATE TABLE t (k text COLLATE NOCASE, j text); INSERT INTO t VALUES ('a', 'x'), ('A', 'x'), ('a', 'X')");
        executeSync("duck", "table: {name: t}, primaryKey: [k, j]", COPY, "mode: Merge")
                .assertSucceeded();
        assertThat(query("SELECT j FROM copy.t")).containsExactlyInAnyOrder("x", "X");
    }

    @ParameterizedTest
    @CsvSource({
        "duckdb, numeric, 1.0, 1.00, 1, 10, 100",
        "delta, numeric, 1.50, 1.500, 1.5, 10, 100",
        "postgres, citext, ada, Ada, ADA, bob, eve",
        "duckdb, text COLLATE ignore_case, ada, Ada, ADA, bob, eve",
        "postgres, text COLLATE ignore_case, émile, E\u0301mile, e\u0301mile, emile, eve",
        "duckdb, text COLLATE ignore_composition, émile, émile, e\u0301mile, Émile, eve",
        "delta, text COLLATE ignore_case, émile, E\u0301mile, e\u0301mile, emile, eve",
        "partitioned delta, citext, ada, Ada, ADA, bob, eve",
        "postgres, text COLLATE ignore_case, émile, Émile, ÉMILE, emile, eve",
        "duckdb, text COLLATE ignore_case, жук, Жук, ЖУК, bob, eve",
        "delta, text COLLATE ignore_case, émile, Émile, ÉMILE, emile, eve",
        "postgres, interval, P1M1DT1.5S, P31DT1.5S, P1M2DT-23H-59M-58.5S, P1Y, PT1M",
        "duckdb, interval, P1Y, P360D, PT8640H, P1M, PT1M",
        "delta, interval, P1Y, PT8640H, P361DT-24H, P2Y, PT1M"
    })
    void mergesEqualKeysIntoOneRow(
            String destination, String type, String first, String second, String third, String other, String newKey) {
        execute("CREATE COLLATION ignore_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false)");
        execute("CREATE COLLATION ignore_composition (provider = icu, locale = 'und', deterministic = false)");
        execute("CREATE EXTENSION citext; CREATE TABLE t (k %s, n int); INSERT INTO t VALUES ('%s', 1), ('%s', 2)"
                .formatted(type, first, other));
        assertThat(mergeAndRead(destination)).containsExactly(first + "|1", other + "|2");
        execute("INSERT INTO t VALUES ('%s', 3), ('%s', 4), ('%s', 5)".formatted(second, third, newKey));
        assertThat(mergeAndRead(destination)).containsExactly(other + "|2", third + "|4", newKey + "|5");
    }
}
