package dev.lakeferry.cli;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.connector.duckdb.DuckDbConnectionFactory;
import dev.lakeferry.connector.duckdb.DuckDbDialect;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@IntegrationTest
class DuckDbAppendTest extends DatabaseAppendContract {
    /** The file name equals a schema name, and the directory name has characters that would truncate a JDBC URL. */
    private static final String FILE = "a;b=c/it's/raw.duckdb";

    @Override
    DestinationFixture createDestination() {
        return new DuckDbFixture(tempDirectory, FILE) {
            @Override
            public Connection connect() throws SQLException {
                return new DuckDbDialect(
                                new DuckDbConnectionFactory(
                                        tempDirectory.resolve(FILE), Duration.ZERO, _ -> {}, WORKER_CONTEXT),
                                WORKER_CONTEXT.memory())
                        .connect();
            }
        };
    }

    @Test
    void loadsTypesThatNeedCast() throws Exception {
        execute(
                "CREATE SEQUENCE s; CREATE TABLE t (n integer DEFAULT nextval('s'), u ubigint, e ENUM('a', 'b'), l interval); COMMENT ON TABLE t IS 'mine'");
        putFile("a.csv", "u,e,l\n18446744073709551615,b,\n");
        runLoad().assertSucceeded();
        assertThat(query("SELECT * FROM t")).containsExactly("1|18446744073709551615|b|null");
        assertThat(query("SELECT comment FROM duckdb_tables() WHERE table_name = 't'")
                        .getFirst())
                .startsWith("mine [lakeferry:");
        putFile("b.csv", "u\n-1\n");
        runLoad().assertFailed(3, ErrorCode.COLUMN_CONSTRAINT_VIOLATED, "b.csv, line 2, column 'u'");
        putFile("b.csv", "l\n1 day\n");
        runLoad().assertSucceeded();
        assertThat(query("SELECT l FROM t WHERE n > 1")).containsExactly("1 day");
    }

    @Test
    void reportsConstraintViolationWithoutStaging() throws Exception {
        execute("CREATE TABLE t (id bigint PRIMARY KEY)");
        putFile("a.csv", "id\n1\n1\n");
        runLoad().assertFailed(3, ErrorCode.ROWS_REJECTED, "a.csv: the table main.t rejected the rows", "PRIMARY KEY");
        assertThat(query("SELECT (SELECT count(*) FROM t), count(*) FROM _lakeferry_files"))
                .containsExactly("0|0");
    }

    @Test
    void sharesLedgerAcrossTableNameCase() throws Exception {
        putFile("a.csv", "id\n1\n");
        runLoad().assertSucceeded();
        String upperCase =
                Manifests.formatSync("t", "target", "").replace("[{name: t}]", "[{name: t, as: T, namespace: MAIN}]");
        assertThat(runManifests(Manifests.formatStream("t", "source", "files: {path: a.csv}") + upperCase)
                        .assertSucceeded()
                        .filesSkipped())
                .isEqualTo(1);
    }

    @Test
    void preservesNestedTypesAndElementConstraints() throws Exception {
        execute(
                "CREATE TABLE t (v STRUCT(\"a, (b\"\"\" SMALLINT[], e ENUM('x,)', 'y'), m MAP(VARCHAR, DECIMAL(4,1))), p INTEGER[2])");
        putFile("a.jsonl", "{\"v\":{\"a, (b\\\"\":[1],\"e\":\"y\",\"m\":{\"k\":1.5}},\"p\":[1,2]}");
        DuckDbFiles.writeParquet(
                tempDirectory.resolve("in/b.parquet"),
                "SELECT [{'at': TIMESTAMPTZ '2024-01-02 00:00:00+00', 'b': '\\xFF'::BLOB}] AS fresh, NULL::INTEGER[] AS p");
        runLoad("files: {path: '*'}", "").assertSucceeded();
        assertThat(query("SELECT v.e, v.m['k'], p[2], epoch(fresh[1].\"at\"), hex(fresh[1].b) FROM t"))
                .containsExactly("y|1.5|2|null|null", "null|null|null|1.7041536E9|FF");

        putFile("c.jsonl", "{\"v\":{\"a, (b\\\"\":[40000]}}");
        runLoad("files: {path: '*'}", "")
                .assertFailed(
                        3,
                        ErrorCode.COLUMN_CONSTRAINT_VIOLATED,
                        "c.jsonl, line 1, column 'v'",
                        "has a field that has an element that is outside");
    }

    @Test
    void rejectsUnknownEnumLabelAndUnsignedOverflow() throws Exception {
        execute("CREATE TABLE t (e ENUM('it''s', 'a, b'), u utinyint)");
        putFile("a.csv", "e,u\nit's,255\n\"a, b\",0\nno,1\nit's,256\nit's,-1\n");

        assertThat(runLoad("files: {path: '*'}", "onBadRecord: Skip")
                        .assertSucceeded()
                        .badRecords())
                .hasSize(3);

        assertThat(query("FROM t")).containsExactly("it's|255", "a, b|0");
    }

    @Test
    void resolvesYamlAliases() throws Exception {
        putFile("a.csv", "id\n1\n");

        runLoad(
                        "files: {path: &glob '*.csv', exclude: [x]}, columns: [{name: *glob, from: id}]",
                        "addSourceFile: false")
                .assertSucceeded();
        runLoad("files: {path: *nothing}", "").assertFailed(2, ErrorCode.INVALID_MANIFEST, "not valid YAML");

        assertThat(query("SELECT \"*.csv\" FROM t")).containsExactly("1");
    }
}
