package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.OnBadFile;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import org.junit.jupiter.api.Test;

class FullRefreshTest extends PolicyTestBase {
    @Test
    void refreshesOnceForEachRequest() {
        loadFirstFile("id", "1");
        files.deleteFile("a.csv");
        files.putFile("b.csv", "id", "2");
        fileSync.run(fileSync.createNextRefresh("first")).assertSucceeded();
        assertRows("2");

        files.deleteFile("b.csv");
        files.putFile("c.csv", "id", "3");
        fileSync.run(fileSync.createNextRefresh("first")).assertSucceeded();
        assertRows("2", "3");

        fileSync.run(fileSync.createNextRefresh("second")).assertSucceeded();
        assertRows("3");
    }

    @Test
    void keepsRowsAndRequestIfRefreshFails() {
        loadFirstFile("id", "1");
        files.putFile("a.csv", "id", "10");
        files.putFile("b.csv", "id", "20,extra");
        fileSync.setOnBadFile(OnBadFile.SKIP);

        fileSync.run(fileSync.createNextRefresh("request")).assertFailed(ErrorCode.MALFORMED_RECORD, "b.csv, line 2");
        assertRows("1");

        files.putFile("b.csv", "id", "20");
        fileSync.run(fileSync.createNextRefresh("request")).assertSucceeded();
        assertRows("10", "20");
    }

    @Test
    void restartsCursorFromFirstRow() {
        table.insertRows("1,a");
        tableSync.run().assertSucceeded();
        table.insertRows("2,b");

        assertThat(tableSync.run(tableSync.createNextRefresh("request")).assertSucceeded())
                .extracting(StreamReport::rowsWritten, StreamReport::rowsDeleted)
                .containsExactly(2L, 1L);
        table.insertRows("3,c");
        tableSync.run().assertSucceeded();
        assertRows("1,a", "2,b", "3,c");
    }

    @Test
    void infersTypesAgain() {
        loadFirstFile("code", "x");
        files.putFile("a.csv", "code", "1");

        fileSync.run(fileSync.createNextRefresh("request")).assertSucceeded();
        assertThat(destination.describeColumns()).containsExactly("code int64");
        assertRows("1");
    }

    @Test
    void restartsIfFileChangesDuringRefresh() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2");
        files.runBeforeNextRead(() -> files.putFile("b.csv", "id", "20"));

        fileSync.run(fileSync.createNextRefresh("request")).assertSucceeded();
        assertRows("1", "20");
    }
}
