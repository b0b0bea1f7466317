package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TableSourceTest extends ExportTestBase {
    private CliResult exportJsonl(String connection, String streamFields, String syncFields) {
        return executeSync(
                connection, streamFields, formatFilesDestination("format: jsonl"), "mode: Replace, " + syncFields);
    }

    @Test
    void writesJsonAndArraysOnOneLine() throws IOException {
        execute("CREATE TABLE t (j jsonb, a int[]); INSERT INTO t VALUES ('{\"n\":1}', '{4,5}')");
        exportJsonl("db", "table: {name: t}", "").assertSucceeded();
        assertThat(readOutputLines()).containsExactly("{\"j\":{\"n\":1},\"a\":[4,5]}");
        execute(
                "CREATE TABLE u (j json, m int[][], p money); INSERT INTO u VALUES (E'{\"a b\":\\n 1.50}', '{{1,2},{3,4}}', 1.25)");
        exportJsonl("db", "table: {name: u}", "").assertSucceeded();
        assertThat(readOutputLines()).containsExactly("{\"j\":{\"a b\":1.50},\"m\":[[1,2],[3,4]],\"p\":1.25}");
    }

    @Test
    void rejectsValuesUnsupportedByFormat() throws Exception {
        execute(
                "CREATE TABLE t (n numeric(3,0), a int[], free numeric); INSERT INTO t VALUES (125, '{1}', 1), ('NaN', '{1}', 1), (1, '{{1},{2}}', 1), (1, '[0:0]={1}', 1)");
        executeSync("db", "table: {name: t}", formatFilesDestination(""), "mode: Replace")
                .assertFailed(
                        3,
                        ErrorCode.COLUMN_CONSTRAINT_VIOLATED,
                        "public.t, row 2, column 'n'",
                        "'NaN' is not a number that a decimal can hold");
        assertThat(listOutputFiles()).isEmpty();
        StreamReport report = executeSync(
                        "db", "table: {name: t}", formatFilesDestination(""), "mode: Replace, onBadRecord: Skip")
                .assertSucceeded();
        assertThat(report.rowsRejected()).isEqualTo(3);
        assertThat(report.badRecords().getLast()).contains("row 4", "to_json");
        assertThat(report.warnings()).singleElement().asString().contains("'free' is text", "decimal(p,s)");
        assertThat(DuckDbFiles.query("SELECT n, typeof(n) FROM " + formatOutputGlob()))
                .containsExactly("125|DECIMAL(3,0)");
        executeSync("db", "table: {name: t}", formatFilesDestination(""), "mode: Replace, onBadRecord: Rescue")
                .assertSucceeded();
        assertThat(DuckDbFiles.query("SELECT _corrupt_record FROM " + formatOutputGlob())
                        .toString())
                .contains("NaN", "[1:2][1:1]=[1,2]", "[0:0]=[1]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"db", "duck"})
    void acceptsOnlySingleReadOnlyStatement(String source) throws Exception {
        String setUp = "CREATE SEQUENCE s; CREATE TABLE t (id int); INSERT INTO t VALUES (1)";
        execute(setUp);
        DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), setUp);
        Function<String, CliResult> run = sql -> exportJsonl(source, "query: {sql: %s}".formatted(Json.write(sql)), "");

        run.apply("WITH x AS (SELECT id, '?;{fn x}' AS s FROM t) SELECT id, s FROM x -- all\n; -- done\n")
                .assertSucceeded();
        assertThat(readOutputLines()).containsExactly("{\"id\":1,\"s\":\"?;{fn x}\"}");
        run.apply("SELECT nextval('s')").assertFailed(2, ErrorCode.STATEMENT_REJECTED, "read-only");
        run.apply("DELETE FROM t RETURNING id").assertFailed(2, ErrorCode.STATEMENT_REJECTED, "syntax error");
        run.apply("SELECT 1) AS a; COMMIT; DELETE FROM t; SELECT * FROM (SELECT 1")
                .assertFailed(2, source.equals("db") ? "one statement" : "DuckDB");
        run.apply("SELECT missing FROM t").assertFailed(2, ErrorCode.STATEMENT_REJECTED, "missing");
        run.apply("SELECT CAST('x' || id AS int) FROM t").assertFailed(3, ErrorCode.INVALID_DATA, "x1");
        run.apply("SELECT count(*)::int AS n, 2 AS n FROM t").assertSucceeded();
        assertThat(readOutputLines()).singleElement().asString().matches("\\{\"n\":1,\"n_\\d\":2}");
    }

    @Test
    void deniesFileAccessInDuckDbQuery() throws Exception {
        DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), "CREATE TABLE t (id int)");
        putFile("secret.txt", "x");
        exportJsonl("duck", "query: {sql: \"FROM read_text('%s/in/secret.txt')\"}".formatted(tempDirectory), "")
                .assertFailed(2, ErrorCode.STATEMENT_REJECTED, "Permission Error");
    }

    @Test
    void reportsMissingTableOrFileWithoutCreatingIt() {
        exportJsonl("db", "table: {name: 'no\"such'}", "")
                .assertFailed(2, ErrorCode.STATEMENT_REJECTED, "no\"such", "does not exist");
        exportJsonl("duck", "table: {name: t}", "")
                .assertFailed(2, ErrorCode.INVALID_CONFIGURATION, "spec.duckdb.path");
        assertThat(tempDirectory.resolve("a.duckdb")).doesNotExist();
    }

    @Test
    void preservesDuckDbSpecificTypes() throws Exception {
        DuckDbFiles.queryDatabase(tempDirectory.resolve("a.duckdb"), """
                CREATE TABLE t AS SELECT 12345678901234567890123456789::HUGEINT AS h, 18446744073709551615::UBIGINT AS u,
                  INTERVAL '1 month 0.000001 seconds' AS i, '2024-01-02 03:04:05.123456789'::TIMESTAMP_NS AS ns, 'b'::ENUM('a', 'b') AS e,
                  {'HUGEINT x': [1::HUGEINT], 'm': MAP {1: 'infinity'::DATE}} AS s, '101'::BIT AS b, '01:02:03+04'::TIMETZ AS z,
                  union_value(k := 2) AS v, [1, 2]::INT[2] AS f, NULL AS nothing""");
        exportJsonl("duck", "table: {name: T}", "").assertSucceeded();
        assertThat(readOutputLines())
                .containsExactly(
                        ("{'h':12345678901234567890123456789,'u':18446744073709551615,'i':'1 month 00:00:00.000001',"
                                        + "'ns':'2024-01-02T03:04:05.123456789','e':'b','s':{'HUGEINT x':[1],'m':{'1':'infinity'}},'b':'101','z':'01:02:03+04',"
                                        + "'v':{'k':2},'f':[1,2],'nothing':null}")
                                .replace('\'', '"'));
    }

    @Test
    void renamesCastsAndProjectsDeclaredColumns() throws IOException {
        execute("CREATE TABLE t (a numeric, b text, c int); INSERT INTO t VALUES (1.5, '007', 3)");
        exportJsonl(
                        "db",
                        "table: {name: t}, columns: [{name: x, from: A, type: 'decimal(5,2)'}, {name: b}], undeclaredColumns: Ignore",
                        "")
                .assertSucceeded();
        assertThat(readOutputLines()).containsExactly("{\"x\":1.50,\"b\":\"007\"}");
    }

    @Test
    void cancelsLongQueryAfterPreviewLimit() {
        Path manifests = new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        Manifests.formatPostgresConnection("db", postgres, database)
                                + Manifests.formatStream(
                                        "t", "db", "query: {sql: 'SELECT generate_series(1, 2000000000) AS n'}"));
        assertThat(CliResult.run("preview", "-f", manifests, "--rows", 2, "-o", "jsonl")
                        .out())
                .isEqualTo("{\"n\":1}\n{\"n\":2}\n");
    }
}
