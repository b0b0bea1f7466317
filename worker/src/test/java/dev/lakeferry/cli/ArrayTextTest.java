package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.PGConnection;

/** Arrays and empty values in text files, loaded into PostgreSQL. */
class ArrayTextTest extends ExportTestBase {
    private static final String COPY_DESTINATION = "connectionRef: {name: db}, table: {schema: copy}";

    private void createTable(String columns, String rows) {
        execute("CREATE TABLE t (id int, %s); INSERT INTO t VALUES %s; CREATE SCHEMA copy; CREATE TABLE copy.t (LIKE t)"
                .formatted(columns, rows));
    }

    private void assertCopyEqualsOriginal() {
        assertThat(query("SELECT t::text FROM copy.t ORDER BY id"))
                .isEqualTo(query("SELECT t::text FROM t ORDER BY id"));
    }

    @Test
    void loadsArraysThatPostgresExported() throws Exception {
        createTable("i int[], s text[], f float8[], b bool[], ts timestamptz[], y bytea[], j jsonb[]", """
                (1, '{1,NULL,3}', ARRAY['', NULL, 'NULL', 'a,b', 'a"b', 'a\\b', ' x ', 'two words', '{}', 'é'],
                    '{1.234,NaN,-Infinity,1e300}', '{t,f,NULL}', '{2031-03-25 08:00+02,infinity}',
                    ARRAY['\\x00ff'::bytea, '', NULL], ARRAY['null'::jsonb, NULL, '"s"', '{"a": [1]}', '1']),
                (2, '{}', '{}', NULL, NULL, NULL, NULL, '{}')""");
        ByteArrayOutputStream csv = new ByteArrayOutputStream();
        try (Connection connection = postgres.connect(database)) {
            connection
                    .unwrap(PGConnection.class)
                    .getCopyAPI()
                    .copyOut("COPY t TO STDOUT (FORMAT csv, HEADER, DELIMITER ';')", csv);
        }
        putFile("a.csv", csv.toString(UTF_8));

        executeSync("in", "files: {path: a.csv}", COPY_DESTINATION, "mode: Append")
                .assertSucceeded();

        assertCopyEqualsOriginal();
    }

    @Test
    void loadsTwoDimensionsIntoNestedLists() {
        putFile("a.csv", "id,v\n1,\"{{a,\"\"}\"\"}, { b c ,NULL}}\"\n");

        executeSync(
                        "in",
                        "files: {path: a.csv}, columns: [{name: v, type: 'list<list<string>>'}]",
                        COPY_DESTINATION,
                        "mode: Append")
                .assertSucceeded();

        assertThat(query("SELECT v FROM copy.t")).containsExactly("[[\"a\",\"}\"],[\"b c\",null]]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\"{a,}\"", "\"{a\"", "\"{a}b\"", "\"{{a}}\"", "\"[0:0]={a}\"", "\"{\\\"a\\\":1}\"", "{}"})
    void rejectsTextThatIsNotAnArray(String jsonValue) {
        putFile("a.jsonl", "{\"v\":%s}\n".formatted(jsonValue));

        executeSync(
                        "in",
                        "files: {path: a.jsonl}, columns: [{name: v, type: 'list<string>'}]",
                        COPY_DESTINATION,
                        "mode: Append")
                .assertFailed(3, ErrorCode.VALUE_TYPE_MISMATCH, "is not a valid list<string>");
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    void roundTripsEmptyBytesAndJsonNull(String format) {
        createTable("b bytea, bs bytea[], j jsonb[], doc jsonb", """
                (1, '', ARRAY[''::bytea, NULL], ARRAY['null'::jsonb, '1'], 'null'), (2, NULL, NULL, NULL, NULL),
                (3, NULL, NULL, ARRAY['null'::jsonb, NULL, '{"a": "\\\\"}', NULL], '"null"'), (4, NULL, NULL, '{NULL}', '[null]')""");

        executeSync("db", "table: {name: t}", formatFilesDestination("format: " + format), "mode: Replace")
                .assertSucceeded();
        executeSync("out", "files: {path: 't/*'}", COPY_DESTINATION, "mode: Append")
                .assertSucceeded();

        assertCopyEqualsOriginal();
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "jsonl"})
    void distinguishesNullFromJsonNullInMapsAndStructs(String format) throws Exception {
        String columns = "columns: [{name: m, type: 'map<string,json>'}, {name: s, type: 'struct<a:json,b:json>'}]";
        DuckDbFiles.writeParquet(
                Files.createDirectories(tempDirectory.resolve("in")).resolve("a.parquet"),
                "SELECT MAP {'a': NULL, 'b': 'null'::JSON} AS m, {a: NULL::JSON, b: 'null'::JSON} AS s");

        executeSync(
                        "in",
                        "files: {path: a.parquet}, " + columns,
                        formatFilesDestination("format: " + format),
                        "mode: Append")
                .assertSucceeded();
        executeSync("out", "files: {path: 't/*'}, " + columns, "connectionRef: {name: duck}, table: {}", "mode: Append")
                .assertSucceeded();

        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:" + tempDirectory.resolve("a.duckdb"));
                Statement statement = connection.createStatement()) {
            assertThat(TableDestinationTestBase.formatRows(statement.executeQuery(
                            "SELECT m['a'] IS NULL, m['b'] IS NULL, s.a IS NULL, s.b IS NULL FROM t")))
                    .containsExactly("true|false|true|false");
        }
    }

    @Test
    void readsNullOfOtherWritersAsNullInAJsonColumn() {
        putFile("a.json", "[{\"id\": 1, \"doc\": null}, {\"id\": 2, \"doc\":\tnull\t\n}, {\"id\": 3}]");

        executeSync(
                        "in",
                        "files: {path: a.json}, columns: [{name: doc, type: json}]",
                        "connectionRef: {name: db}, table: {}",
                        "mode: Append")
                .assertSucceeded();

        assertThat(query("SELECT id FROM t WHERE doc IS NULL ORDER BY id")).containsExactly("1", "2", "3");
    }
}
