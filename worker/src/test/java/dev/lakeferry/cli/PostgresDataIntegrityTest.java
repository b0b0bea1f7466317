package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.PostgresFixture;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests cases in which PostgreSQL would lose or alter data without an error unless Lakeferry prevents it. */
@IntegrationTest
class PostgresDataIntegrityTest extends TableDestinationTestBase {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @Override
    DestinationFixture createDestination() {
        return new PostgresFixture(postgres, database);
    }

    private CliResult runReplace(String streamFields) throws IOException {
        return runManifests(Manifests.formatStream("t", "source", streamFields)
                + Manifests.formatSync("t", "target", "").replace("Append", "Replace"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            outer_text   | abc           | abcdef            | longer than the column's 3
            outer_number | 1.23          | 1.23456           | more digits
            short_texts  | `[""a""]`     | `[""abcdef""]`    | longer than the column's 3
            outer_text[] | `[""a""]`     | `[""abcdef""]`    | longer than the column's 3
            `"char"`     | h             | hello             | longer than the column's 1 bytes
            interval     | 1.000005 sec  | 1.0000005 sec     | finer fraction
            mood         | glad          | cross             | not one of the labels
            needed       | 1             | ` `               | NOT NULL
            daterange    | `[2024-02-01,)` | `[01/02/24,02/03/24)` | Write it as YYYY-MM-DD
            tstzrange    | `[2024-02-01 10:00:01.5-05,2024-02-02 1:00 -3)` | `[1.2.2024 10:00,)` | Write it as YYYY-MM-DD
            dated        | (2024-02-01)  | (01-Feb-24)       | Write it as YYYY-MM-DD
            rounding     | ` `           | (1.26)            | not supported
            """)
    void rejectsValueThatTypeTruncatesOrDisallows(
            String type, String validValue, String invalidValue, String expectedMessage) throws Exception {
        execute("""
                CREATE DOMAIN inner_text AS varchar(3); CREATE DOMAIN outer_text AS inner_text; CREATE DOMAIN short_texts AS varchar(3)[];
                CREATE DOMAIN inner_number AS numeric(5,2); CREATE DOMAIN outer_number AS inner_number; CREATE DOMAIN needed AS int NOT NULL;
                CREATE TYPE mood AS ENUM ('glad'); CREATE TYPE rounding AS (n numeric(4,1)); CREATE TYPE dated AS (day date);
                CREATE TABLE t (id int, v %s)""".formatted(type));
        putFile(
                "a.csv",
                "id,v\n1,\"%s\"\n2,\"%s\"\n".formatted(validValue, invalidValue).replace("\" \"", ""));

        StreamReport report = runLoad("files: {path: '*'}", "onBadRecord: Skip").assertSucceeded();

        assertThat(report.badRecords()).singleElement().asString().contains("line 3, column 'v'", expectedMessage);
        assertThat(query("SELECT id FROM t")).containsExactly("1");
    }

    @Test
    void parsesTextIndependentlyOfDatabaseSettings() throws Exception {
        execute("ALTER DATABASE %s SET IntervalStyle = sql_standard; CREATE TABLE t (span interval, days daterange)"
                .formatted(database));
        putFile("a.csv", "span\n-1 2:00:00\n");
        putFile("b.csv", "days\n\"[01/02/2024,03/04/2024)\"\n");

        runLoad().assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "b.csv", "01/02/2024");

        assertThat(query("SELECT extract(epoch FROM span)::int FROM t")).containsExactly("-79200");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE FUNCTION keep() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'; CREATE TRIGGER soft BEFORE DELETE ON t FOR EACH ROW EXECUTE FUNCTION keep() | prevents the deletion of rows
            CREATE RULE soft AS ON DELETE TO t DO INSTEAD NOTHING | prevents the deletion of rows
            CREATE TABLE child () INHERITS (t) | rows of child
            """)
    void rejectsReplaceThatCannotDeleteExactlyOldRows(String setupSql, String expectedMessage) throws Exception {
        execute("CREATE TABLE t (id int); INSERT INTO t VALUES (1); " + setupSql);
        putFile("a.csv", "id\n2\n");

        runReplace("files: {path: '*'}").assertFailed(2, ErrorCode.UNSAFE_DELETE, expectedMessage);

        assertThat(query("TABLE t")).containsExactly("1");
    }

    @Test
    void rejectsReplaceUnderRowLevelSecurity() throws Exception {
        execute("""
                CREATE ROLE %1$s; GRANT ALL ON SCHEMA public TO %1$s; CREATE TABLE t (span interval); INSERT INTO t VALUES ('1 day');
                GRANT ALL ON t TO %1$s; ALTER TABLE t ENABLE ROW LEVEL SECURITY; CREATE POLICY adding ON t FOR INSERT WITH CHECK (true);
                ALTER DATABASE %1$s SET role = %1$s""".formatted(database));
        putFile("a.csv", "span\n2 days\n");

        runReplace("files: {path: '*'}")
                .assertFailed(2, ErrorCode.STATEMENT_REJECTED, "row-level security", "BYPASSRLS");
    }

    @Test
    void rejectsSameSourceAndDestinationTable() throws Exception {
        execute("CREATE TABLE t (id int, v text); INSERT INTO t VALUES (1, 'kept')");

        runManifests(Manifests.formatStream(
                                "t", "target", "table: {name: t}, columns: [{name: id}], undeclaredColumns: Ignore")
                        + Manifests.formatSync("t", "target", "").replace("Append", "Replace"))
                .assertFailed(2, ErrorCode.SOURCE_IS_DESTINATION, "both the source and the destination");

        assertThat(query("TABLE t")).containsExactly("1|kept");
    }

    @Test
    void recognizesBoundaryRowsAfterKeyScaleChange() throws Exception {
        execute("CREATE TABLE origin (id numeric PRIMARY KEY, c int); INSERT INTO origin VALUES (10, 1), (2.5, 1)");
        String manifests = Manifests.formatStream("t", "target", "table: {name: origin}, cursor: {column: c}")
                + Manifests.formatSync("t", "target", "");
        runManifests(manifests).assertSucceeded();

        execute("ALTER TABLE origin ALTER id TYPE numeric(10,2); INSERT INTO origin VALUES (1, 1)");

        assertThat(runManifests(manifests).assertSucceeded().rowsWritten()).isEqualTo(1);
    }

    @Test
    void updatesSerialColumnPresentInFile() throws Exception {
        execute("CREATE TABLE t (k text PRIMARY KEY, n serial); INSERT INTO t VALUES ('a')");
        putFile("a.csv", "k,n\na,50\n");

        runManifests(Manifests.formatStream("t", "source", "files: {path: '*'}")
                        + Manifests.formatSync("t", "target", "").replace("Append", "Merge"))
                .assertSucceeded();

        assertThat(query("TABLE t")).containsExactly("a|50");
    }

    @Test
    void insertsButNeverUpdatesGeneratedAlwaysIdentity() throws Exception {
        execute(
                "CREATE TABLE t (id int GENERATED ALWAYS AS IDENTITY, k text PRIMARY KEY, v text); INSERT INTO t (k) VALUES ('a')");
        String manifests = Manifests.formatStream("t", "source", "files: {path: '*'}")
                + Manifests.formatSync("t", "target", "").replace("Append", "Merge");
        putFile("a.csv", "id,k,v\n1,a,set\n7,b,new\n");
        runManifests(manifests).assertSucceeded();
        putFile("b.csv", "id,k,v\n2,a,other\n");

        runManifests(manifests).assertFailed(3, ErrorCode.ROWS_REJECTED, "'id', which is GENERATED ALWAYS");

        assertThat(query("TABLE t ORDER BY 1")).containsExactly("1|a|set", "7|b|new");
    }

    @Test
    void mapsSourceKeyThroughColumnRename() throws Exception {
        execute("CREATE TABLE origin (id int PRIMARY KEY, batch int); INSERT INTO origin VALUES (1, 9), (2, 9)");

        runManifests(Manifests.formatStream(
                                "t",
                                "target",
                                "table: {name: origin}, columns: [{name: id, from: batch}, {name: old, from: id}]")
                        + Manifests.formatSync("t", "target", "").replace("Append", "Merge"))
                .assertSucceeded();

        assertThat(query("SELECT id, old FROM t ORDER BY 2")).containsExactly("9|1", "9|2");
    }

    @Test
    void readsViewWithDefaultSessionSettings() throws Exception {
        execute("CREATE VIEW origin AS SELECT text '01/02/03'::date AS day, '{10.0.0.1,10.0.0.0/8}'::inet[] AS hosts");

        runManifests(Manifests.formatStream("t", "target", "table: {name: origin}")
                        + Manifests.formatSync("t", "target", "").replace("Append", "Replace"))
                .assertSucceeded();

        assertThat(query("SELECT day, hosts FROM t")).containsExactly("2003-01-02|[\"10.0.0.1\",\"10.0.0.0/8\"]");
        runManifests(Manifests.formatStream(
                                "t", "target", "table: {name: origin}, cursor: {column: day, start: 01/02/03}")
                        + Manifests.formatSync("t", "target", ""))
                .assertFailed(2, ErrorCode.INVALID_CURSOR, "spec.cursor.start", "YYYY-MM-DD");
    }

    @Test
    void allowsRowInsertedDuringReplace() throws Exception {
        execute("""
                CREATE TABLE t (id int); INSERT INTO t VALUES (1); CREATE SCHEMA _timescaledb_internal;
                CREATE TABLE _timescaledb_internal.chunk () INHERITS (t); INSERT INTO _timescaledb_internal.chunk VALUES (0);
                CREATE FUNCTION late() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO t VALUES (3); RETURN NULL; END';
                CREATE TRIGGER late AFTER DELETE ON t EXECUTE FUNCTION late()""");
        putFile("a.csv", "id\n2\n");

        runReplace("files: {path: '*'}").assertSucceeded();

        assertThat(query("TABLE t ORDER BY 1")).containsExactly("2", "3");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{name: id, from: batch}], undeclaredColumns: Ignore",
                "[{name: id, from: batch}, {name: old, from: ID}]"
            })
    void rejectsOtherColumnRenamedToSourceKey(String columns) throws Exception {
        execute("CREATE TABLE origin (id int PRIMARY KEY, batch int); INSERT INTO origin VALUES (1, 9), (2, 9)");

        runManifests(Manifests.formatStream("t", "target", "table: {name: origin}, columns: " + columns)
                        + Manifests.formatSync("t", "target", "").replace("Append", "Merge"))
                .assertFailed(2, ErrorCode.KEY_COLUMN_NOT_FOUND, "the key column 'id'");
    }

    @ParameterizedTest
    @CsvSource({"a, 2, a", "'a,b', 0, 'a,b,new'"})
    void losesNoRowWithDuplicateKeyAtCursor(String first, int status, String loaded) throws Exception {
        execute("CREATE TABLE origin AS SELECT 1 AS id, 1 AS c, unnest('{%s}'::text[]) AS v".formatted(first));
        String manifests =
                Manifests.formatStream("t", "target", "table: {name: origin}, primaryKey: [id], cursor: {column: c}")
                        + Manifests.formatSync("t", "target", "");
        runManifests(manifests).assertSucceeded();
        execute("INSERT INTO origin VALUES (1, 1, 'new'); UPDATE origin SET v = v WHERE v <> 'new'");

        CliResult second = runManifests(manifests);

        if (status == 0) {
            second.assertSucceeded();
        } else {
            second.assertFailed(status, "share a key");
        }
        assertThat(query("SELECT string_agg(v, ',' ORDER BY v) FROM t")).containsExactly(loaded);
    }

    @Test
    void rejectsLookbackOnTimeCursor() throws Exception {
        execute("CREATE TABLE origin (id int PRIMARY KEY, c time)");

        runManifests(Manifests.formatStream("t", "target", "table: {name: origin}, cursor: {column: c, lookback: 1h}")
                        + Manifests.formatSync("t", "target", "").replace("Append", "Merge"))
                .assertFailed(2, ErrorCode.INVALID_CURSOR, "spec.cursor.lookback", "'c' is time");
    }
}
