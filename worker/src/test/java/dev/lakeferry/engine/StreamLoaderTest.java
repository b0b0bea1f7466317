package dev.lakeferry.engine;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests concurrent changes between the steps of a load. A hook that runs before the first read makes the timing
 * deterministic.
 */
@IntegrationTest
class StreamLoaderTest {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @TempDir
    Path tempDirectory;

    @BeforeEach
    void createTableAndFiles() {
        postgres.execute(database, "CREATE TABLE t (id bigint)");
        List.of(1, 2, 3).forEach(id -> putFile(id + ".csv", "id\n" + id + "\n"));
    }

    @Test
    void defersFileChangedAfterListing() {
        StreamReport report = load(() -> putFile("2.csv", "id\n20\n"));
        assertThat(report.warnings())
                .containsExactly("in/2.csv changed while it was being read, and is deferred to the next run");
        assertThat(queryIds()).containsExactly("1", "3");
        load(() -> {});
        assertThat(queryIds()).containsExactly("1", "3", "20");
    }

    @Test
    void reportsBadDataWhenTheCursorLookupFailsToo() {
        putFile("2.csv", "id\nx\n");
        try (SqlDatabase tables = LoadFixtures.openDatabase(postgres, database)) {
            Destination table = tables.createDestination(null, "t", SqlDatabase.IfMissing.FAIL);
            // Source resolution also calls getCursorStatus, so only the calls after the first read fail.
            AtomicBoolean hasReadFile = new AtomicBoolean();
            ObjectStore files = LoadFixtures.interceptReads(
                    new LocalStore(tempDirectory, "in", tempDirectory, WORKER_CONTEXT.executor()),
                    () -> hasReadFile.set(true));
            Ledger failingLedger =
                    LoadFixtures.interceptCalls(Ledger.class, "getCursorStatus", table.getLedger(), _ -> {
                        if (hasReadFile.get()) {
                            throw new Failure.Transient(ErrorCode.TRANSIENT_ERROR, "the connection was lost");
                        }
                    });
            Destination failing = (Destination) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Destination.class},
                    (_, method, arguments) ->
                            method.getName().equals("getLedger") ? failingLedger : method.invoke(table, arguments));

            assertThatThrownBy(() ->
                            LoadFixtures.runLoad(files, failing, SyncSpec.Mode.APPEND, RunIdentity.forCommandLine()))
                    .isInstanceOf(Failure.BadData.class)
                    .hasMessageContaining("2.csv, line 2")
                    .satisfies(failure ->
                            assertThat(failure.getSuppressed()).hasAtLeastOneElementOfType(Failure.Transient.class));
        }
    }

    @Test
    void skipsFilesCommittedByConcurrentWorker() {
        StreamReport stale = load(() -> {
            putFile("4.csv", "id\n4\n");
            load(() -> {});
        });
        assertThat(stale.rowsWritten()).isZero();
        assertThat(queryIds()).containsExactly("1", "2", "3", "4");
    }

    @Test
    void reencodesRowsAfterConcurrentColumnTypeChange() {
        load(() -> postgres.execute(database, "ALTER TABLE t ALTER id TYPE double precision"));
        assertThat(queryIds()).containsExactly("1", "2", "3");
    }

    @Test
    void reloadsAllFilesWhenTableIsRecreatedDuringLoad() {
        load(() -> {});
        putFile("4.csv", "id\n4\n");
        load(() -> postgres.execute(database, "DROP TABLE t; CREATE TABLE t (id bigint)"));
        assertThat(queryIds()).containsExactly("1", "2", "3", "4");
    }

    private StreamReport load(Runnable beforeFirstRead) {
        AtomicReference<Runnable> hook = new AtomicReference<>(beforeFirstRead);
        ObjectStore files = LoadFixtures.interceptReads(
                new LocalStore(tempDirectory, "in", tempDirectory, WORKER_CONTEXT.executor()),
                () -> hook.getAndSet(() -> {}).run());
        try (SqlDatabase sql = LoadFixtures.openDatabase(postgres, database)) {
            return LoadFixtures.runLoad(
                    files,
                    sql.createDestination(null, "t", SqlDatabase.IfMissing.CREATE),
                    SyncSpec.Mode.APPEND,
                    RunIdentity.forCommandLine());
        }
    }

    private void putFile(String name, String content) {
        new TestDirectory(tempDirectory).write(name, content);
    }

    private List<String> queryIds() {
        return postgres.query(database, "SELECT id FROM t ORDER BY id").stream()
                .map(List::getFirst)
                .toList();
    }
}
