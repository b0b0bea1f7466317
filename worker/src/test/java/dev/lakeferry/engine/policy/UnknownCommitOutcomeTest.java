package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.connector.memory.InMemoryDestination.ConnectionLoss;
import dev.lakeferry.protocol.StreamReport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Whether or not a commit whose outcome is unknown was stored, each row must be written and counted once. */
@ParameterizedClass
@EnumSource(ConnectionLoss.class)
class UnknownCommitOutcomeTest extends PolicyTestBase {
    @Parameter
    ConnectionLoss loss;

    @Test
    void createsTableOnce() {
        files.putFile("a.csv", "id", "1", "2");
        destination.injectConnectionLoss(loss);

        assertThat(fileSync.run().assertSucceeded().rowsWritten()).isEqualTo(2);
        assertRows("1", "2");
    }

    @Test
    void appendsChangedFileOnce() {
        loadFirstFile("id", "1");
        files.putFile("a.csv", "id", "2");
        destination.injectConnectionLoss(loss);

        assertThat(fileSync.setOnFileChange(OnFileChange.APPEND_AGAIN)
                        .run()
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(1);
        assertRows("1", "2");
    }

    @Test
    void appendsRangeOnce() {
        table.insertRows("1,a");
        tableSync.run().assertSucceeded();
        table.insertRows("2,b");
        destination.injectConnectionLoss(loss);

        assertThat(tableSync.run().assertSucceeded().rowsWritten()).isEqualTo(1);
        assertRows("1,a", "2,b");
    }

    @Test
    void replacesRowsOnce() {
        fileSync.setMode(Mode.REPLACE);
        loadFirstFile("id", "1", "2");
        files.putFile("a.csv", "id", "3");
        destination.injectConnectionLoss(loss);

        assertThat(fileSync.run().assertSucceeded())
                .extracting(StreamReport::rowsWritten, StreamReport::rowsDeleted)
                .containsExactly(1L, 2L);
        assertRows("3");
    }

    @Test
    void commitsReplacementWithoutLedgerEntriesOnce() {
        fileSync.setMode(Mode.REPLACE).setAllowEmpty(true);
        loadFirstFile("id", "1");
        files.deleteFile("a.csv");
        destination.injectConnectionLoss(loss);

        fileSync.run().assertSucceeded();
        assertRows();
        assertThat(destination.getCommitCount()).isEqualTo(2);
    }
}
