package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Reads from a streaming standby, and writes to its primary. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@IntegrationTest
class StandbySourceTest {
    private static final String DATABASE = "postgres";

    private final Postgres primary = Postgres.start();
    private final Postgres standby = primary.startStandby();

    @TempDir
    Path directory;

    @BeforeAll
    void cancelConflictingQueriesAtOnce() {
        standby.execute(DATABASE, "ALTER SYSTEM SET max_standby_streaming_delay = 0");
        standby.execute(DATABASE, "SELECT pg_reload_conf()");
    }

    @AfterAll
    void stopServers() {
        standby.close();
        primary.close();
    }

    private CliResult runSync(String name, String streamFields) {
        String manifests = Manifests.formatPostgresConnection("standby", standby, DATABASE)
                + Manifests.formatPostgresConnection("primary", primary, DATABASE)
                + Manifests.formatStream(name, "standby", streamFields)
                + Manifests.formatSync(name, "primary", "").replace("table: {}", "table: {schema: copy}");
        return CliResult.run(
                "run", "-o", "json", "-f", new TestDirectory(directory).write("manifests.yaml", manifests));
    }

    private void executeAndReplicate(String sql) {
        primary.execute(DATABASE, sql);
        String position = primary.query(DATABASE, "SELECT pg_current_wal_lsn()")
                .getFirst()
                .getFirst();
        waitOnStandby("SELECT 1 WHERE pg_last_wal_replay_lsn() >= '%s'".formatted(position));
    }

    private void waitOnStandby(String query) {
        await().until(() -> !standby.query(DATABASE, query).isEmpty());
    }

    private void waitForReader(String condition) {
        waitOnStandby("SELECT 1 FROM pg_stat_activity WHERE application_name = 'lakeferry reader' AND " + condition);
    }

    @Test
    void waitsForAWriterOnThePrimary() throws Exception {
        primary.execute(DATABASE, "CREATE TABLE written (id serial)");
        try (Connection writer = primary.connect(DATABASE);
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute("INSERT INTO written DEFAULT VALUES");
            executeAndReplicate("INSERT INTO written DEFAULT VALUES");
            CompletableFuture<CliResult> run = CompletableFuture.supplyAsync(
                    () -> runSync("written", "table: {name: written}, cursor: {column: id}"));
            waitForReader("query LIKE '%txid_snapshot_xmin%'");
            writer.commit();
            assertThat(run.get().assertSucceeded().rowsWritten()).isEqualTo(2);
        }
    }

    @Test
    void failsAfterALateCommitOfATransactionThatHadNotWritten() throws Exception {
        String stream = "table: {name: timed}, cursor: {column: at}";
        primary.execute(DATABASE, "CREATE TABLE timed (at timestamptz DEFAULT now())");
        try (Connection writer = primary.connect(DATABASE);
                Statement statement = writer.createStatement()) {
            writer.setAutoCommit(false);
            statement.execute("SELECT now()");
            executeAndReplicate("INSERT INTO timed DEFAULT VALUES");
            assertThat(runSync("timed", stream).assertSucceeded().rowsWritten()).isEqualTo(1);
            statement.execute("INSERT INTO timed DEFAULT VALUES");
            writer.commit();
        }
        executeAndReplicate("SELECT 1");
        runSync("timed", stream).assertFailed(2, "late commit", "lookback", "full refresh");
    }

    @Test
    void reportsARecoveryConflictAsATransientErrorOfTheSource() throws Exception {
        executeAndReplicate("CREATE TABLE locked AS SELECT 1 AS id");
        CompletableFuture<CliResult> run = CompletableFuture.supplyAsync(
                () -> runSync("locked", "query: {sql: 'SELECT id FROM locked, pg_sleep(20)'}, cursor: {column: id}"));
        waitForReader("wait_event = 'PgSleep'");
        primary.execute(DATABASE, "ALTER TABLE locked ADD note text");
        CliResult result = run.get()
                .assertFailed(
                        1, "the source, PostgreSQL at 127.0.0.1:" + standby.getPort(), "max_standby_streaming_delay");
        assertThat(result.err()).doesNotContain("attempts");
    }
}
