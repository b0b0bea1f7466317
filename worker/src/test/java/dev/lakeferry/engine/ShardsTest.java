package dev.lakeferry.engine;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the workers of a sharded run sequentially, in the orders that could lose a file. */
@IntegrationTest
class ShardsTest {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @TempDir
    Path tempDirectory;

    private long runWorker(int worker, RunIdentity trigger) {
        return runWorker(worker, trigger, "in");
    }

    private long runWorker(int worker, RunIdentity trigger, String root) {
        try (SqlDatabase target = LoadFixtures.openDatabase(postgres, database)) {
            return LoadFixtures.runLoad(
                            new LocalStore(tempDirectory, root, tempDirectory, WORKER_CONTEXT.executor()),
                            target.createDestination(null, "t", SqlDatabase.IfMissing.CREATE),
                            new LoadPolicy.WriteOptions(SyncSpec.Mode.APPEND, true, false, List.of(), null, null),
                            trigger,
                            new Shard(worker, 3, worker == 0))
                    .filesLoaded();
        }
    }

    private void writeFiles(int from, int to) {
        IntStream.range(from, to)
                .forEach(i -> new TestDirectory(tempDirectory).write("%03d.csv".formatted(i), "id\n" + i));
    }

    @Test
    void concurrentWorkersFollowAMovedDirectory() {
        writeFiles(0, 30);
        runWorker(0, new RunIdentity("uid", 1, "spec", null, null), "old");
        writeFiles(30, 60);
        RunIdentity next = new RunIdentity("uid", 2, "spec", null, null);

        try (ExecutorService executor = Executors.newFixedThreadPool(3)) {
            IntStream.range(0, 3)
                    .mapToObj(worker -> CompletableFuture.runAsync(() -> runWorker(worker, next, "new"), executor))
                    .toList()
                    .forEach(CompletableFuture::join);
        }

        assertThat(postgres.query(database, "SELECT count(*), count(DISTINCT id) FROM t"))
                .containsExactly(List.of("60", "60"));
    }

    @Test
    void createsOrRefreshesTableOnlyOnLeader() {
        RunIdentity first = new RunIdentity("uid", 1, "spec", null, null);
        writeFiles(0, 30);
        new TestDirectory(tempDirectory).write("010.csv", "id\n1,2");
        assertThat(runWorker(1, first)).isZero();
        assertThatThrownBy(() -> runWorker(0, first)).isInstanceOf(Failure.BadData.class);
        writeFiles(10, 11);
        assertThat(runWorker(2, first)).isZero();
        assertThat(runWorker(0, first)).isEqualTo(30);

        writeFiles(30, 90);
        long[] fileCounts = IntStream.range(0, 3)
                .mapToLong(worker -> runWorker(worker, new RunIdentity("uid", 2, "spec", null, null)))
                .toArray();
        assertThat(LongStream.of(fileCounts)).allMatch(files -> files > 5);
        assertThat(LongStream.of(fileCounts).sum()).isEqualTo(60);

        RunIdentity refresh = new RunIdentity("uid", 3, "spec", null, "once");
        assertThat(IntStream.of(1, 0, 2).mapToLong(worker -> runWorker(worker, refresh)))
                .containsExactly(0L, 90L, 0L);
        assertThat(postgres.query(database, "SELECT count(*), count(DISTINCT id) FROM t"))
                .containsExactly(List.of("90", "90"));
    }
}
