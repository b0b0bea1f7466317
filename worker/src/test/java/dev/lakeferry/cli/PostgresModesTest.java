package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import java.sql.Connection;
import java.sql.Statement;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

@IntegrationTest
class PostgresModesTest extends DatabaseModesContract {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @Override
    DestinationFixture createDestination() {
        return new PostgresFixture(postgres, database);
    }

    @Override
    String formatGeneratedClause(String expression) {
        return "GENERATED ALWAYS AS (%s) STORED".formatted(expression);
    }

    @Test
    void replacesAtomicallyAndPreservesGrants() throws Exception {
        execute(
                "CREATE TABLE t (id bigint, v text); CREATE INDEX ON t (id); GRANT SELECT ON t TO PUBLIC; INSERT INTO t SELECT generate_series(1, 1000), 'old'");
        putFile("a.csv", generateNumberedCsv("id,v", 100_000, ",new"));
        putFile("b.csv", generateNumberedCsv("id,v", 100_000, ",new"));
        String summary = "SELECT count(*), min(v), max(v) FROM t";
        Set<String> observed = new LinkedHashSet<>(query(summary));
        try (Connection snapshot = destination.connect();
                Statement snapshotStatement = snapshot.createStatement();
                ExecutorService executor = Executors.newSingleThreadExecutor()) {
            snapshotStatement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            Future<CliResult> replace = executor.submit(() -> runLoad("Replace", "", ""));
            while (!replace.isDone()) {
                observed.addAll(query(summary));
            }
            replace.get().assertSucceeded();
            assertThat(formatRows(snapshotStatement.executeQuery(summary))).containsExactly("1000|old|old");
        }
        observed.addAll(query(summary));
        assertThat(observed).containsExactly("1000|old|old", "200000|new|new");
        assertThat(
                        query(
                                "SELECT has_table_privilege('public', 't', 'SELECT'), count(*) FROM pg_indexes WHERE tablename = 't'"))
                .containsExactly("t|1");
    }

    @Test
    void reportsTableConstraintAndFileOnViolation() throws Exception {
        execute("CREATE TABLE t (id int, v text CONSTRAINT one_v UNIQUE DEFERRABLE INITIALLY DEFERRED)");
        putFile("a.csv", "id,v\n1,x\n2,x\n");
        for (String mode : List.of("Append", "Merge")) {
            runLoad(mode, "primaryKey: [id]", "")
                    .assertFailed(3, ErrorCode.DEFERRED_CONSTRAINT_VIOLATED, "a.csv: the table public.t", "\"one_v\"");
        }
        // A Replace commits all files at once, so a deferred constraint identifies none of them.
        runLoad("Replace", "", "")
                .assertFailed(3, ErrorCode.DEFERRED_CONSTRAINT_VIOLATED, "the table public.t", "\"one_v\"");
        assertThat(queryRows()).isEmpty();
    }

    @Test
    void supportsPartitionsAndIdentityColumnsInEveryMode() throws Exception {
        execute("""
                CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, region text, span interval) PARTITION BY LIST (region);
                CREATE TABLE north PARTITION OF t FOR VALUES IN ('n'); CREATE TABLE south PARTITION OF t FOR VALUES IN ('s')""");
        putFile("a.csv", "id,region,span\n7,n,P1D\n8,s,\n");
        runLoad("Append", "", "").assertSucceeded();
        runLoad("Replace", "", "").assertSucceeded();
        putFile("b.csv", "id,region\n7,s\n9,s\n");
        runLoad("Merge", "primaryKey: [id]", "").assertSucceeded();
        assertThat(query("SELECT * FROM south ORDER BY id")).containsExactly("7|s|1 day", "8|s|null", "9|s|null");
        putFile("c.csv", "region\nwest\n");
        runLoad("Append", "", "").assertFailed(3, ErrorCode.ROWS_REJECTED, "c.csv", "no partition");
    }

    @Test
    void rejectsReplaceThatCascadesToOtherTables() throws Exception {
        execute(
                "CREATE TABLE t (id int PRIMARY KEY); CREATE TABLE child (id int REFERENCES t ON DELETE CASCADE); INSERT INTO t VALUES (1); INSERT INTO child VALUES (1)");
        putFile("a.csv", "id\n1\n");
        runLoad("Replace", "", "")
                .assertFailed(2, ErrorCode.UNSAFE_DELETE, "would also delete or change rows of child");
        assertThat(query("TABLE child")).containsExactly("1");
    }

    @Test
    void rejectsCascadeThroughPartitionOrSelfReference() throws Exception {
        execute("""
                CREATE TABLE t (id int PRIMARY KEY, parent int REFERENCES t ON DELETE CASCADE, _source_file text) PARTITION BY RANGE (id);
                CREATE TABLE part PARTITION OF t DEFAULT""");
        putFile("a.csv", "id,parent\n1,\n");
        putFile("b.csv", "id,parent\n2,1\n");
        runLoad("Replace", "", "").assertSucceeded();
        putFile("a.csv", "id\n1\n");
        runLoad("Append", "", "onFileChange: ReplaceRows")
                .assertFailed(2, ErrorCode.UNSAFE_DELETE, "would also delete");
        execute("CREATE TABLE child (id int REFERENCES part ON DELETE SET NULL)");
        runLoad("Replace", "", "").assertFailed(2, ErrorCode.UNSAFE_DELETE, "rows of child");
    }

    @Test
    void rejectsSystemColumnName() throws Exception {
        putFile("a.csv", "xmin\n1\n");
        runLoad().assertFailed(2, ErrorCode.RESERVED_COLUMN_NAME, "{name: xmin_, from: xmin}");
    }

    @Test
    void reportsViewThatBlocksWidening() throws Exception {
        putFile("a.csv", "id\n1\n");
        runLoad().assertSucceeded();
        execute("CREATE VIEW ids AS SELECT id FROM t");
        putFile("b.csv", "id\n1.5\n");
        runLoad("Append", "", "onBadFile: Skip")
                .assertFailed(2, ErrorCode.COLUMN_NOT_CONVERTIBLE, "cannot widen the column 'id'", "view ids");
        assertThat(query("TABLE ids")).containsExactly("1");
    }

    @Test
    void distinguishesTableNamesLongerThan63Bytes() throws Exception {
        putFile("a.csv", "id\n1\n");
        String manifests = Manifests.formatStream("t", "source", "files: {path: a.csv}")
                + Manifests.formatStream("u", "source", "files: {path: a.csv}")
                + Manifests.formatSync("t", "target", "")
                        .replace(
                                "[{name: t}]",
                                "[{name: t, as: %1$sa}, {name: u, as: %1$sb}]".formatted("x".repeat(63)));
        runManifests(manifests).assertSucceeded();
        assertThat(runManifests(manifests).parseReport().streams())
                .extracting(StreamReport::filesSkipped)
                .containsExactly(1L, 1L);
        assertThat(query("SELECT count(*) FROM pg_tables WHERE tablename LIKE 'xx%'"))
                .containsExactly("2");
    }

    @Test
    void updatesOnlyRowsWhoseValuesAreNotIdentical() throws Exception {
        execute("""
                CREATE COLLATION ignore_case (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
                CREATE DOMAIN label AS varchar(9);
                CREATE TABLE t (id int PRIMARY KEY, j json, n numeric, f float8, s text COLLATE ignore_case, i interval, p point, l label);
                INSERT INTO t SELECT id, '{"a":1}', 1.0, 0, 'a', '1 day', NULL, 'x' FROM generate_series(1, 7) AS id;
                CREATE TABLE versions AS SELECT id, ctid AS version FROM t""");
        putFile("a.csv", """
                id,j,n,f,s,i,p,l
                1,"{""a"":1}",1.0,0,a,1 day,,x
                2,"{""a"":2}",1.0,0,a,1 day,,x
                3,"{""a"":1}",1.00,0,a,1 day,,x
                4,"{""a"":1}",1.0,-0.0,a,1 day,,x
                5,"{""a"":1}",1.0,0,A,1 day,,x
                6,"{""a"":1}",1.0,0,a,24 hours,,x
                7,"{""a"":1}",1.0,0,a,1 day,"(1,2)",x
                """);
        assertThat(runLoad("Merge", PRIMARY_KEY, "").assertSucceeded().rowsWritten())
                .isEqualTo(7);
        assertThat(query("SELECT id FROM t JOIN versions USING (id) WHERE t.ctid = version"))
                .containsExactly("1");
    }

    @Test
    void firesUpdateTriggerOfAPartitionForAnUnchangedRow() throws Exception {
        execute("""
                CREATE TABLE t (id int, v text, update_count int) PARTITION BY RANGE (id);
                CREATE TABLE part PARTITION OF t DEFAULT;
                CREATE FUNCTION count_update() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.update_count = OLD.update_count + 1; RETURN NEW; END';
                CREATE TRIGGER count_update BEFORE UPDATE ON part FOR EACH ROW EXECUTE FUNCTION count_update();
                INSERT INTO t VALUES (1, 'a', 0)""");
        putFile("a.csv", "id,v\n1,a\n");
        runLoad("Merge", PRIMARY_KEY, "").assertSucceeded();
        assertThat(queryRows()).containsExactly("1|a|1");
    }
}
