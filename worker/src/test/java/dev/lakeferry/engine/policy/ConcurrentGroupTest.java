package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnBadFile;
import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.memory.InMemoryDestination;
import dev.lakeferry.connector.memory.InMemoryDestination.ConnectionLoss;
import dev.lakeferry.connector.memory.InMemoryFileSource;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.TestSync;
import dev.lakeferry.io.context.ContextOverrides;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests that commit groups which are written concurrently give the result of a sequential load. Each file is a group. */
class ConcurrentGroupTest extends PolicyTestBase {
    @RegisterExtension
    final ContextOverrides context = new ContextOverrides();

    private final List<String> writtenIds = new CopyOnWriteArrayList<>();

    @BeforeEach
    void enableConcurrentGroups() {
        context.setParallelism(3);
        context.setMaxGroupBytes(1);
        destination.setMaxConcurrentAppends(3);
    }

    /** Delays the write of the row with {@code delayedId} until that of {@code awaitedId}, or until {@code timeout}. */
    private void delayWrite(String delayedId, String awaitedId, Duration timeout) {
        CompletableFuture<Boolean> isAwaitedWritten = new CompletableFuture<>();
        destination.rejectRows(row -> {
            String id = row.get("id");
            if (id.equals(delayedId)) {
                var _ = Futures.await(
                        isAwaitedWritten.completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS));
            }
            writtenIds.add(id);
            if (id.equals(awaitedId)) {
                isAwaitedWritten.complete(true);
            }
            return false;
        });
    }

    @Test
    void writesConcurrentlyAndCommitsInOrder() {
        loadFirstFile("id", "0");
        putNumberedFiles(1, 8);
        delayWrite("1", "3", Duration.ofSeconds(30));

        assertThat(fileSync.run().assertSucceeded().rowsWritten()).isEqualTo(7);
        assertThat(writtenIds).hasSize(7).containsSubsequence("3", "1");
        assertThat(destination.getRows()).isEqualTo(formatNumbers(0, 8));
    }

    @Test
    void mergesSequentially() {
        fileSync.setMode(Mode.MERGE).setPrimaryKey("id");
        loadFirstFile("id", "0");
        putNumberedFiles(1, 3);
        delayWrite("1", "2", Duration.ofMillis(200));

        fileSync.run().assertSucceeded();
        assertThat(writtenIds).containsExactly("1", "2");
    }

    @Test
    void readsVeryLargeRecordOnlyAfterEarlierGroupsAreWritten() {
        loadFirstFile("id,value", "0,x");
        files.putFile("b.csv", "id,value", "1," + "x".repeat(4 << 20));
        files.putFile("c.csv", "id,value", "2," + "x".repeat(7 << 20));
        delayWrite("1", "2", Duration.ofMillis(700));

        fileSync.run().assertSucceeded();
        assertThat(writtenIds).containsExactly("1", "2");
    }

    @Test
    void appliesDateOrderOfEarlierGroup() {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64), Column.of("day", Scalar.DATE));
        files.putFile("a.csv", "id,day", "1,01/25/2024");
        files.putFile("b.csv", "id,day", "2,01/02/2024");
        delayWrite("1", "2", Duration.ofMillis(200));

        fileSync.run().assertSucceeded();
        assertRows("1,2024-01-25", "2,2024-01-02");
    }

    @Test
    void rejectsMissingOffsetAfterOffsetOfEarlierGroup() {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64), Column.of("at", Scalar.TIMESTAMPTZ));
        files.putFile("a.csv", "id,at", "1,2024-01-02T10:00:00+02:00");
        files.putFile("b.csv", "id,at", "2,2024-01-02T10:00:00");
        delayWrite("1", "2", Duration.ofSeconds(30));

        assertThat(fileSync.run()
                        .assertFailed(ErrorCode.TIME_ZONE_UNKNOWN, "b.csv")
                        .filesLoaded())
                .isEqualTo(1);
    }

    @Test
    void matchesSequentialLoadOfRandomFiles() {
        for (int seed = 0; seed < 24; seed++) {
            assertThat(loadRandomFiles(seed, 2 + seed % 3)).as("seed %d", seed).isEqualTo(loadRandomFiles(seed, 1));
        }
    }

    /** Returns the report and the table's rows after each of several runs. */
    private static List<Object> loadRandomFiles(long seed, int maxConcurrentAppends) {
        Random random = new Random(seed);
        InMemoryFileSource source = new InMemoryFileSource();
        InMemoryDestination target = new InMemoryDestination();
        target.setMaxConcurrentAppends(maxConcurrentAppends);
        target.rejectRows(row -> row.get("id").equals("13"));
        TestSync sync = new TestSync(source, target)
                .setOnBadFile(pickValue(random, OnBadFile.values()))
                .setOnBadRecord(pickValue(random, OnBadRecord.FAIL, OnBadRecord.SKIP))
                .setOnFileChange(pickValue(random, OnFileChange.values()));
        List<Object> results = new ArrayList<>();
        for (int run = 0; run < 3; run++) {
            for (int count = 0; count < 7; count++) {
                source.putFile(random.nextInt(100) + ".csv", generateLines(random));
            }
            switch (random.nextInt(6)) {
                case 0 -> target.injectConflict();
                case 1 -> target.injectConnectionLoss(pickValue(random, ConnectionLoss.values()));
                default -> {}
            }
            results.add(sync.run().report());
            results.add(target.getRows());
        }
        return results;
    }

    private static String[] generateLines(Random random) {
        int id = 10 + random.nextInt(30);
        return switch (random.nextInt(25)) {
            case 0 -> new String[] {"id,day", id + ",2024-01-02,x"};
            case 1 -> new String[] {"id,day,extra", id + ",2024-01-02,x"};
            case 2 -> new String[] {"id,day", id + ".5,2024-01-02"};
            case 3 -> new String[] {"id,day", id + ",01/25/2024"};
            case 4 -> new String[] {"id,day", id + ",01/02/2024"};
            case 5 -> new String[] {"id,day", id + ",2024-01-02", "x"};
            default -> new String[] {"id,day", id + ",2024-01-02"};
        };
    }

    @SafeVarargs
    private static <T> T pickValue(Random random, T... values) {
        return values[random.nextInt(values.length)];
    }
}
