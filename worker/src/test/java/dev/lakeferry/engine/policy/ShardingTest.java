package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.TestSync;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.engine.schema.ColumnRules;
import dev.lakeferry.protocol.RunIdentity;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the workers of a sharded run sequentially, in the orders that could lose or repeat a file. Worker 0 is the leader. */
class ShardingTest extends PolicyTestBase {
    private static final int FILE_COUNT = 30;

    @BeforeEach
    void putFiles() {
        putNumberedFiles(0, FILE_COUNT);
    }

    private TestSync.Result runWorker(RunIdentity run, int workerIndex) {
        return fileSync.run(run, new Shard(workerIndex, 3, workerIndex == 0));
    }

    /** Returns the number of files that each worker loaded. */
    private List<Long> runWorkers(RunIdentity run, int... workerIndexes) {
        return IntStream.of(workerIndexes)
                .mapToObj(index -> runWorker(run, index).assertSucceeded().filesLoaded())
                .toList();
    }

    private void assertEachFileLoadedOnce() {
        assertThat(destination.getRows()).containsExactlyInAnyOrderElementsOf(formatNumbers(0, FILE_COUNT));
    }

    @Test
    void dividesFilesIfTableExists() {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64));

        assertThat(runWorkers(fileSync.createNextRun(), 2, 0, 1)).doesNotContain(0L);
        assertEachFileLoadedOnce();
    }

    @Test
    void dividesFilesIfAllColumnsAreDeclared() {
        fileSync.declareColumn("id", Scalar.INT64).setUndeclaredPolicy(ColumnRules.UndeclaredColumnPolicy.IGNORE);

        assertThat(runWorkers(fileSync.createNextRun(), 2, 0, 1)).doesNotContain(0L);
        assertEachFileLoadedOnce();
    }

    @Test
    void infersNewTableOnlyOnLeader() {
        assertThat(runWorkers(fileSync.createNextRun(), 1, 0, 2)).containsExactly(0L, 30L, 0L);
        assertEachFileLoadedOnce();
    }

    @Test
    void keepsAllFilesOnRetriedLeaderThatCreatedTable() {
        RunIdentity run = fileSync.createNextRun();
        files.putFile("0010.csv", "id", "10,extra");
        assertThat(runWorkers(run, 1)).containsExactly(0L);
        runWorker(run, 0).assertFailed(ErrorCode.MALFORMED_RECORD);
        putNumberedFiles(10, 11);

        assertThat(runWorkers(run, 2, 0)).containsExactly(0L, 30L);
        assertEachFileLoadedOnce();
    }

    @Test
    void dividesFilesInRunAfterLeaderCreatedTable() {
        runWorkers(fileSync.createNextRun(), 0);
        putNumberedFiles(FILE_COUNT, 2 * FILE_COUNT);

        assertThat(runWorkers(fileSync.createNextRun(), 0, 1, 2)).doesNotContain(0L);
        assertThat(destination.getRows()).containsExactlyInAnyOrderElementsOf(formatNumbers(0, 2 * FILE_COUNT));
    }

    @Test
    void refreshesOnlyOnLeader() {
        fileSync.run().assertSucceeded();

        assertThat(runWorkers(fileSync.createNextRefresh("request"), 1, 0, 2)).containsExactly(0L, 30L, 0L);
        assertEachFileLoadedOnce();
    }
}
