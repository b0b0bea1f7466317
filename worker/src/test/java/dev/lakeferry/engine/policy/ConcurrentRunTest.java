package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.memory.InMemoryDestination.ConnectionLoss;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.protocol.RunIdentity;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs a second worker between two steps of the first. With the same run identity, it simulates a pod that was started twice. */
class ConcurrentRunTest extends PolicyTestBase {
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void plansRangeAgainIfItsPreviousEntryWasSuperseded(boolean hasPreviousEntry) {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64), Column.of("value", Scalar.STRING));
        table.insertRows("1,a");
        if (hasPreviousEntry) {
            tableSync.run().assertSucceeded();
        }
        table.insertRows("2,b");
        RunIdentity run = tableSync.createNextRun();
        table.runAfterNextEnumeration(() -> {
            tableSync.run(run).assertSucceeded();
            table.insertRows("3,c");
        });

        assertThat(tableSync.run(run).assertSucceeded().rowsWritten())
                .as("the rows of both pods")
                .isEqualTo(hasPreviousEntry ? 2 : 3);
        assertRows("1,a", "2,b", "3,c");
    }

    @Test
    void skipsFilesThatConcurrentWorkerCommitted() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2");
        RunIdentity run = fileSync.createNextRun();
        destination.runBeforeNextCommit(() -> {
            files.putFile("c.csv", "id", "3");
            fileSync.run(run).assertSucceeded();
        });

        assertThat(fileSync.run(run).assertSucceeded().rowsWritten())
                .as("the rows of both pods")
                .isEqualTo(2);
        assertRows("1", "2", "3");
    }

    @Test
    void treatsRejectionAsConflictIfConcurrentWorkerLoadedFile() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2");
        RunIdentity run = fileSync.createNextRun();
        files.runBeforeNextRead(() -> {
            fileSync.run(run).assertSucceeded();
            // A unique constraint detects the other worker's row before the ledger does.
            destination.rejectRows(row -> row.get("id").equals("2"));
        });

        fileSync.run(run).assertSucceeded();
        assertRows("1", "2");
    }

    @Test
    void doesNotCountConcurrentCommitAsItsOwnAfterUnknownOutcome() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2");
        RunIdentity run = fileSync.createNextRun();
        destination.runBeforeNextCommit(() -> {
            fileSync.run(RunIdentity.forCommandLine()).assertSucceeded();
            destination.injectConnectionLoss(ConnectionLoss.BEFORE_COMMIT);
        });

        assertThat(fileSync.run(run).assertSucceeded().rowsWritten()).isZero();
        assertRows("1", "2");
    }

    @Test
    void stopsIfLaterRunHasCommitted() {
        fileSync.setMode(Mode.REPLACE);
        loadFirstFile("id", "1");
        destination.runBeforeNextCommit(() -> {
            files.putFile("a.csv", "id", "2");
            fileSync.run().assertSucceeded();
        });

        fileSync.run().assertFailed(ErrorCode.RUN_SUPERSEDED);
        assertRows("2");
    }
}
