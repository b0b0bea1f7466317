package dev.lakeferry.connector.postgres;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.engine.LoadFixtures;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.runtime.ConnectionContexts;
import dev.lakeferry.runtime.SyncRunner;
import dev.lakeferry.runtime.WorkerAssignment;
import dev.lakeferry.runtime.manifest.ManifestSet;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.PgBouncer;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@IntegrationTest
class LockWaitTest {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @AutoClose
    private final Connection blocker = postgres.connect(database);

    @TempDir
    Path tempDirectory;

    private long blockerId;

    @BeforeEach
    void beginBlockingTransaction() throws SQLException {
        new SqlExecutor(blocker)
                .execute("CREATE TABLE t (id bigint PRIMARY KEY); SET application_name = 'nightly report'");
        blocker.setAutoCommit(false);
        blockerId = new SqlExecutor(blocker).queryLong("SELECT pg_backend_pid()");
    }

    /** Runs the only Sync of {@code manifests}, ends the blocking transaction once the run reports a lock wait, and returns that wait. */
    private String runUntilBlocked(String manifests) throws SQLException, InterruptedException {
        ManifestSet manifestSet = ManifestSet.read(List.of(new TestDirectory(tempDirectory)
                .write("m.yaml", Manifests.formatLocalConnection("files", tempDirectory) + manifests)));
        SyncRunner runner = new SyncRunner("t", RunIdentity.forCommandLine(), WorkerAssignment.SINGLE, WORKER_CONTEXT);
        CompletableFuture<RunReport> run = CompletableFuture.supplyAsync(
                () -> runner.execute(
                        () -> manifestSet.resolveRunPlan(
                                manifestSet.selectSyncs("t").getFirst()),
                        name -> ConnectionContexts.fromManifests(manifestSet, "default", name)),
                WORKER_CONTEXT.executor()::startThread);
        String lockWait = null;
        while (lockWait == null && !run.isDone()) {
            Thread.sleep(100);
            lockWait = runner.getProgress().lockWait();
        }
        blocker.rollback();
        assertThat(run).succeedsWithin(Duration.ofMinutes(1)).returns(null, RunReport::message);
        assertThat(runner.getProgress().lockWait()).isNull();
        return lockWait;
    }

    @Test
    void reportsRowLockOfDestinationWithoutStatementText() throws Exception {
        new SqlExecutor(blocker).execute("INSERT INTO t VALUES (123456789)");
        new TestDirectory(tempDirectory).write("a.csv", "id\n123456789\n");

        assertThat(runUntilBlocked(Manifests.formatPostgresConnection("pg", postgres, database)
                        + Manifests.formatStream("t", "files", "files: {path: a.csv}")
                        + Manifests.formatSync("t", "pg", "addSourceFile: false")))
                .isEqualTo(
                        "PostgreSQL at 127.0.0.1:%d: waiting for a row lock, blocked by process %d (application 'nightly report', idle in transaction, transaction age under 1 min)",
                        postgres.getPort(), blockerId);
    }

    @Test
    void reportsTableLockOfSourceBehindPooler() throws Exception {
        new SqlExecutor(blocker).execute("LOCK TABLE t");
        try (PgBouncer pooler = PgBouncer.start(postgres)) {
            assertThat(runUntilBlocked(Manifests.formatPostgresConnection("pg", postgres, database, pooler.getPort())
                            + Manifests.formatStream("t", "pg", "table: {name: t}")
                            + Manifests.formatSync("t", "files", "incremental: false")
                                    .replace("table: {}", "files: {path: out}")))
                    .contains("waiting for AccessShareLock on t, blocked by process " + blockerId);
        }
    }

    @Test
    void quotesOwnLockWaitAfterLockTimeout() throws Exception {
        new SqlExecutor(blocker).execute("LOCK TABLE t");
        PostgresConnectionFactory connections =
                new PostgresConnectionFactory(LoadFixtures.createServerConfig(postgres, database), WORKER_CONTEXT);
        PostgresConnectionFactory otherWorker = new PostgresConnectionFactory(connections.getServer(), WORKER_CONTEXT);
        try (Connection waiter = connections.openConnection("lakeferry");
                Connection _ = otherWorker.openConnection("lakeferry")) {
            CompletableFuture<SQLException> error = CompletableFuture.supplyAsync(
                    () -> catchThrowableOfType(
                            SQLException.class,
                            () -> new SqlExecutor(waiter).execute("SET lock_timeout = '2s'; TABLE t")),
                    WORKER_CONTEXT.executor()::startThread);
            while (connections.findLockWait().isEmpty() && !error.isDone()) {
                Thread.sleep(50);
            }
            assertThat(otherWorker.findLockWait()).isEmpty();
            assertThat(new PostgresDialect(connections).translateError(error.join()))
                    .hasFieldOrPropertyWithValue("errorCode", ErrorCode.DATABASE_LOCKED)
                    .hasMessageContaining(
                            "lock timeout while waiting for AccessShareLock on t, blocked by process " + blockerId);
        }
    }
}
