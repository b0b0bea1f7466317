package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.StreamReport;
import java.util.List;
import org.junit.jupiter.api.Test;

class SyncModeTest extends PolicyTestBase {
    @Test
    void appendsOnlyNewFiles() {
        files.putFile("b.csv", "id", "1", "2", "3");
        fileSync.run().assertSucceeded();
        files.putFile("a.csv", "id", "4");
        files.takeReadItemNames();

        assertThat(fileSync.run().assertSucceeded())
                .extracting(StreamReport::filesLoaded, StreamReport::filesSkipped, StreamReport::rowsWritten)
                .containsExactly(1L, 1L, 1L);
        assertThat(files.takeReadItemNames()).containsOnly("in/a.csv");
        assertRows("1", "2", "3", "4");
    }

    @Test
    void appendsOnlyRowsAfterCursor() {
        table.insertRows("1,a", "2,b", "3,c");
        tableSync.run().assertSucceeded();
        table.insertRows("4,d");

        assertThat(tableSync.run().assertSucceeded().cursor().value()).isEqualTo("4");
        assertThat(tableSync.run().assertSucceeded().rowsWritten()).isZero();
        assertRows("1,a", "2,b", "3,c", "4,d");
        assertThat(destination.getCommitCount()).isEqualTo(2);
    }

    @Test
    void commitsAtMostOneThousandFilesTogether() {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64));
        putNumberedFiles(0, 1001);

        assertThat(fileSync.run().assertSucceeded().filesLoaded()).isEqualTo(1001);
        assertThat(destination.getCommitCount()).isEqualTo(2);
        assertThat(destination.getRows()).isEqualTo(formatNumbers(0, 1001));
    }

    @Test
    void appendsAllFilesOncePerRunIfNotIncremental() {
        fileSync.setIncremental(false);
        loadFirstFile("id", "1");
        RunIdentity secondRun = fileSync.createNextRun();
        fileSync.run(secondRun).assertSucceeded();
        files.putFile("b.csv", "id", "2");

        fileSync.run(secondRun).assertSucceeded();
        assertRows("1", "1", "2");
    }

    @Test
    void appendsAllTableRowsOncePerRunIfNotIncremental() {
        table.insertRows("1,a");
        tableSync.setIncremental(false).run().assertSucceeded();
        RunIdentity secondRun = tableSync.createNextRun();
        tableSync.run(secondRun).assertSucceeded();

        tableSync.run(secondRun).assertSucceeded();
        assertRows("1,a", "1,a");
    }

    @Test
    void replacesRowsOncePerRun() {
        fileSync.setMode(Mode.REPLACE);
        loadFirstFile("id", "1", "2");
        files.deleteFile("a.csv");
        files.putFile("b.csv", "id", "3");
        RunIdentity secondRun = fileSync.createNextRun();

        assertThat(fileSync.run(secondRun).assertSucceeded().rowsDeleted()).isEqualTo(2);
        files.putFile("c.csv", "id", "4");
        fileSync.run(secondRun).assertSucceeded();
        assertRows("3");
    }

    @Test
    void replacesWithNoRowsOnlyIfAllowed() {
        fileSync.setMode(Mode.REPLACE);
        loadFirstFile("id", "1");
        files.putFile("a.csv", "id");

        fileSync.run().assertFailed(ErrorCode.EMPTY_REPLACEMENT);
        assertRows("1");
        fileSync.setAllowEmpty(true).run().assertSucceeded();
        assertRows();
    }

    @Test
    void mergesFilesInOrderOfModification() {
        files.putFile("c.csv", "id,value", "1,oldest", "2,oldest", "3,oldest");
        files.putFile("b.csv", "id,value", "1,older", "2,older");
        files.putFile("a.csv", "id,value", "1,newest");

        fileSync.setMode(Mode.MERGE).setPrimaryKey("id").run().assertSucceeded();
        assertRows("1,newest", "2,older", "3,oldest");
    }

    @Test
    void mergesByKeyOfStreamBeforeKeyOfSource() {
        table.insertRows("1,a", "1,b", "2,b");

        tableSync.setMode(Mode.MERGE).setPrimaryKey("value").run().assertSucceeded();
        assertRows("1,a", "2,b");
    }

    @Test
    void mergesByKeyOfSourceBeforeKeyOfDestination() {
        destination.createTable(List.of("value"), Column.of("id", Scalar.INT64), Column.of("value", Scalar.STRING));
        table.insertRows("1,a", "1,b", "2,c");

        tableSync.setMode(Mode.MERGE).run().assertSucceeded();
        assertRows("1,b", "2,c");
    }

    @Test
    void mergesByKeyOfDestinationIfThereIsNoOther() {
        files.putFile("a.csv", "id,value", "1,a", "1,b");
        fileSync.setMode(Mode.MERGE).run().assertFailed(ErrorCode.PRIMARY_KEY_MISSING);

        destination.createTable(List.of("id"), Column.of("id", Scalar.INT64), Column.of("value", Scalar.STRING));
        fileSync.run().assertSucceeded();
        assertRows("1,b");
    }

    @Test
    void rejectsUnknownKeyColumn() {
        files.putFile("a.csv", "id", "1");

        fileSync.setMode(Mode.MERGE)
                .setPrimaryKey("missing")
                .run()
                .assertFailed(ErrorCode.KEY_COLUMN_NOT_FOUND, "spec.primaryKey names 'missing'");
        assertThat(destination.getCommitCount()).isZero();
    }
}
