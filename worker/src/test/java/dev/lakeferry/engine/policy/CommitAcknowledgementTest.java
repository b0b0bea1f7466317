package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.memory.InMemoryDestination.ConnectionLoss;
import dev.lakeferry.connector.memory.InMemorySource;
import dev.lakeferry.spi.ledger.LedgerEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A source may discard what it has been told is committed, so it must be told only after the destination has stored it. */
class CommitAcknowledgementTest extends PolicyTestBase {
    private final List<LedgerEntry> acknowledgedEntries = new ArrayList<>();

    @BeforeEach
    void recordAcknowledgements() {
        for (InMemorySource source : List.of(files, table)) {
            source.setAcknowledgementListener(entries -> {
                assertThat(destination.getLedger().scanEntries()).containsAll(entries);
                acknowledgedEntries.addAll(entries);
            });
        }
    }

    private void assertAcknowledgedCursors(String... expectedCursors) {
        assertThat(acknowledgedEntries)
                .extracting(entry -> entry.checkpoint().cursor())
                .containsExactly(expectedCursors);
    }

    @Test
    void acknowledgesEachRangeOnce() {
        table.insertRows("1,a", "2,b");
        tableSync.run().assertSucceeded();
        tableSync.run().assertSucceeded();
        table.insertRows("3,c");
        tableSync.run().assertSucceeded();

        assertAcknowledgedCursors("2", "3");
    }

    @Test
    void acknowledgesOnlyAttemptAfterConflict() {
        table.insertRows("1,a");
        destination.injectConflict();

        tableSync.run().assertSucceeded();
        assertAcknowledgedCursors("1");
    }

    @ParameterizedTest
    @EnumSource
    void acknowledgesOnceAfterUnknownOutcome(ConnectionLoss loss) {
        table.insertRows("1,a");
        destination.injectConnectionLoss(loss);

        tableSync.run().assertSucceeded();
        assertAcknowledgedCursors("1");
    }

    @Test
    void acknowledgesNothingIfEveryCommitIsLost() {
        table.insertRows("1,a");
        IntStream.range(0, 10).forEach(_ -> destination.injectConnectionLoss(ConnectionLoss.BEFORE_COMMIT));

        tableSync.run().assertFailed(ErrorCode.COMMIT_CONFLICT);
        assertAcknowledgedCursors();
    }

    @Test
    void acknowledgesOnlyFilesBeforeBadFile() {
        putNumberedFiles(0, 4);
        destination.rejectRows(row -> row.get("id").equals("2"));

        fileSync.run().assertFailed(ErrorCode.ROWS_REJECTED);
        assertThat(acknowledgedEntries)
                .extracting(entry -> entry.file().name())
                .containsExactly("in/0000.csv", "in/0001.csv");
    }
}
