package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.PgBouncer;
import dev.lakeferry.testkit.TestDirectory;
import java.sql.SQLException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The exit status and the advice for errors that databases report in unusual ways. */
class DatabaseDiagnosisTest extends ExportTestBase {
    private static final String CSV_FILES = "files: {path: '*.csv', csv: {header: FromFile}}";

    private CliResult runManifests(String manifests) {
        return CliResult.run(
                "run", "-o", "json", "-f", new TestDirectory(tempDirectory).write("manifests.yaml", manifests));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Out of Memory", "Binder Error: read-only mode", "pending query result"})
    void classifiesADuplicateKeyInDuckDbRegardlessOfItsValue(String key) throws SQLException {
        DuckDbFiles.queryDatabase(
                tempDirectory.resolve("a.duckdb"),
                "CREATE TABLE t (k text PRIMARY KEY, n int); INSERT INTO t VALUES ('%s', 1)".formatted(key));
        // The second file omits a column, which gets its default.
        for (String content : new String[] {"k,n\n%s,2\n", "k\n%s\n"}) {
            putFile("a.csv", content.formatted(key));
            executeSync("in", CSV_FILES, "connectionRef: {name: duck}, table: {}", "mode: Append")
                    .assertFailed(3, ErrorCode.ROWS_REJECTED, "a.csv", "Duplicate key", key);
        }
    }

    @Test
    void reportsWrongCredentialsAndDatabasesThroughPgBouncer() {
        putFile("a.csv", "id\n1\n");
        try (PgBouncer pooler = PgBouncer.start(postgres)) {
            String manifests = Manifests.formatPostgresConnection("db", postgres, database, pooler.getPort())
                    + Manifests.formatLocalConnection("in", tempDirectory.resolve("in"))
                    + Manifests.formatStream("t", "in", CSV_FILES)
                    + Manifests.formatSync("t", "db", "");
            runManifests(manifests.replace(postgres.getPassword(), "wrong-password"))
                    .assertFailed(2, ErrorCode.DATABASE_AUTHENTICATION_FAILED, "Check username and password");
            runManifests(manifests.replace("username: " + postgres.getUsername(), "username: unknown"))
                    .assertFailed(2, ErrorCode.DATABASE_AUTHENTICATION_FAILED, "Check username and password");
            runManifests(manifests.replace("database: " + database, "database: missing"))
                    .assertFailed(2, ErrorCode.INVALID_CONFIGURATION, "spec.postgres.database");
            assertThat(runManifests(manifests).assertSucceeded().rowsWritten()).isEqualTo(1);
        }
    }

    @Test
    void loadsWithColumnLevelPrivilegesOnTheDeclaredColumns() {
        execute("""
                CREATE TABLE t (secret text PRIMARY KEY, id int, note text);
                INSERT INTO t VALUES ('s', 1, 'a');
                CREATE ROLE %1$s LOGIN PASSWORD '%2$s';
                GRANT SELECT (id, note) ON t TO %1$s;
                CREATE SCHEMA copy;
                CREATE TABLE copy.t (id int, note text, secret text DEFAULT 'default');
                GRANT USAGE, CREATE ON SCHEMA copy TO %1$s;
                GRANT SELECT (id, note), INSERT (id, note), UPDATE (id, note) ON copy.t TO %1$s""".formatted(database, postgres.getPassword()));
        String manifests = Manifests.formatPostgresConnection("db", postgres, database)
                        .replace("username: " + postgres.getUsername(), "username: " + database)
                + Manifests.formatStream(
                        "t",
                        "db",
                        "table: {name: t}, cursor: {column: id}, primaryKey: [id], columns: [{name: id}, {name: note}], undeclaredColumns: Ignore")
                + Manifests.formatSync("t", "db", "").replace("table: {}", "table: {schema: copy}");
        runManifests(manifests.replace("Ignore", "Infer"))
                .assertFailed(2, ErrorCode.COLUMN_PRIVILEGE_MISSING, "[secret]", "undeclaredColumns");
        runManifests(manifests).assertSucceeded();
        execute("INSERT INTO t VALUES ('u', 2, 'b')");
        runManifests(manifests.replace("Append", "Merge")).assertSucceeded();
        assertThat(query("SELECT * FROM copy.t ORDER BY id")).containsExactly("1|a|default", "2|b|default");
    }
}
