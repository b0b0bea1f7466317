package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.testkit.IntegrationTest;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

@IntegrationTest
class DuckDbModesTest extends DatabaseModesContract {
    @Override
    DestinationFixture createDestination() {
        return new DuckDbFixture(tempDirectory, "a.duckdb");
    }

    @Override
    String formatGeneratedClause(String expression) {
        return "GENERATED ALWAYS AS (%s) VIRTUAL".formatted(expression);
    }

    @Test
    void rejectsMergeWithRowidColumn() throws IOException {
        putFile("a.csv", "id,rowid\n1,2\n1,1\n");
        runLoad("Merge", "primaryKey: [id]", "").assertFailed(2, "column named rowid");
    }

    @Test
    void rewritesOnlyRowsWhoseValuesAreNotIdentical() throws Exception {
        execute("""
                CREATE TABLE "T" (id int, part text, j json, n decimal(5,2), f float, s text COLLATE NOCASE, i interval, l double[], b blob);
                INSERT INTO t SELECT id, 'p', '{"a":1}', 1.5, 0, 'a', '1 month', [0, 'NaN'::double], NULL FROM range(10, 0, -1) AS ids (id);
                UPDATE t SET f = 'NaN' WHERE id = 2;
                INSERT INTO t SELECT * REPLACE ('other' AS s) FROM t WHERE id = 10""");
        String unchanged = """
                "part":"p","j":{"a":1},"n":1.50,"f":0,"s":"a","i":"1 month","l":[0,"NaN"]""";
        List<String> rows = List.of(
                unchanged,
                unchanged.replace("\"f\":0", "\"f\":\"NaN\""),
                unchanged.replace("\"a\":1", "\"a\":1.0"),
                unchanged.replace("1.50", "1.51"),
                unchanged.replace("\"f\":0", "\"f\":-0.0"),
                unchanged.replace("\"s\":\"a\"", "\"s\":\"A\""),
                unchanged.replace("1 month", "30 days"),
                unchanged.replace("[0,", "[-0.0,"),
                unchanged.replace("\"s\":\"a\"", "\"s\":null"),
                unchanged,
                unchanged);
        putFile(
                "a.jsonl",
                IntStream.range(0, rows.size())
                        .mapToObj(index -> "{\"id\":%d,%s}\n".formatted(index + 1, rows.get(index)))
                        .collect(joining()));

        assertThat(runLoad("Merge", "primaryKey: [id, part]", "")
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(11);
        // The stored order was descending, and rewritten rows follow the others.
        assertThat(query("SELECT id FROM t ORDER BY rowid LIMIT 2")).containsExactly("2", "1");
        assertThat(query("SELECT count(*) FROM t")).containsExactly("12");
    }

    @Test
    void rewritesUnchangedRowsThatAreTooWideToCompare() throws Exception {
        execute("CREATE TABLE t AS FROM (VALUES (1, 'a'), (2, repeat('x', 2000000))) AS rows (id, v)");
        putFile("a.csv", "id,v\n1,a\n");
        runLoad("Merge", PRIMARY_KEY, "").assertSucceeded();
        assertThat(query("SELECT id FROM t ORDER BY rowid")).containsExactly("2", "1");
    }

    @Test
    void rewritesUnchangedRowsIfTableHasTrigger() throws Exception {
        execute("""
                CREATE TABLE "T" AS SELECT 1 AS id, 'a' AS v;
                CREATE TABLE audit (id int);
                CREATE TRIGGER record_inserts AFTER INSERT ON t REFERENCING NEW TABLE AS inserted
                FOR EACH STATEMENT INSERT INTO audit SELECT id FROM inserted""");
        putFile("a.csv", "id,v\n1,a\n2,b\n");
        runLoad("Merge", PRIMARY_KEY, "").assertSucceeded();
        assertThat(query("SELECT id FROM audit ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void updatesRowReferencedByForeignKey() throws Exception {
        execute("""
                CREATE TABLE T (id integer PRIMARY KEY, v text); INSERT INTO t VALUES (1, 'old');
                CREATE TABLE child (id integer REFERENCES T (id)); INSERT INTO child VALUES (1)""");
        putFile("a.csv", "id,v\n1,new\n2,added\n");

        runLoad("Merge", "primaryKey: [id]", "").assertSucceeded();

        assertThat(queryRows()).containsExactly("1|new", "2|added");
    }

    @Test
    void preservesAbsentColumnsInEveryMatchingRow() throws Exception {
        execute(
                "CREATE TABLE t (k text COLLATE NOCASE, v text, w text, mine text); INSERT INTO t VALUES ('A', '', '', 'one'), ('a', '', '', 'two')");
        putFile("a.csv", "k,v\na,first\nb,first\n");
        putFile("b.csv", "k,w\na,second\nb,second\n");

        runLoad("Merge", "primaryKey: [k]", "").assertSucceeded();

        assertThat(queryRows())
                .containsExactlyInAnyOrder("A|first|second|one", "a|first|second|two", "b|first|second|null");
    }

    @Test
    void createsBackwardCompatibleStorageVersion() throws Exception {
        putFile("a.csv", "id\n1\n");

        runLoad("Replace", "", "").assertSucceeded();

        assertThat(query("SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'a'"))
                .containsExactly("v1.4.0+");
    }
}
