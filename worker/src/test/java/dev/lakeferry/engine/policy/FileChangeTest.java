package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.protocol.StreamReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class FileChangeTest extends PolicyTestBase {
    @Test
    void failsAtChangedFileAfterLoadingEarlierFiles() {
        loadFirstFile("id", "1");
        files.putFile("0.csv", "id", "0");
        files.putFile("a.csv", "id", "2");
        files.putFile("b.csv", "id", "3");

        fileSync.run()
                .assertFailed(
                        ErrorCode.LOADED_FILE_CHANGED, "a.csv has changed", "ReplaceRows", "AppendAgain", "Ignore");
        assertRows("1", "0");
    }

    @ParameterizedTest
    @CsvSource({"IGNORE, 1 2 3", "APPEND_AGAIN, 1 2 3 10", "REPLACE_ROWS, 3 10"})
    void appliesPolicyOnceToChangedFile(OnFileChange policy, String expectedRows) {
        files.putFile("b.csv", "id", "3");
        loadFirstFile("id", "1", "2");
        files.putFile("a.csv", "id", "10");

        fileSync.setOnFileChange(policy).run().assertSucceeded();
        assertThat(fileSync.run().assertSucceeded().filesLoaded()).isZero();
        assertRows(expectedRows.split(" "));
    }

    @ParameterizedTest
    @EnumSource
    void skipsNewVersionWithSameContent(OnFileChange policy) {
        loadFirstFile("id", "1");
        files.putFile("a.csv", "id", "1");

        assertThat(fileSync.setOnFileChange(policy).run().assertSucceeded())
                .extracting(StreamReport::filesLoaded, StreamReport::filesSkipped)
                .containsExactly(0L, 1L);
        assertRows("1");
    }

    @ParameterizedTest
    @EnumSource
    void loadsChangedFileThatHadNoRows(OnFileChange policy) {
        files.putFile("b.csv", "id");
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2");

        fileSync.setOnFileChange(policy).run().assertSucceeded();
        assertRows("1", "2");
    }

    @Test
    void mergesChangedFileDespitePolicy() {
        fileSync.setMode(Mode.MERGE).setPrimaryKey("id");
        loadFirstFile("id,value", "1,old", "2,old");
        files.putFile("a.csv", "id,value", "1,new");

        fileSync.run().assertSucceeded();
        assertRows("1,new", "2,old");
    }

    @Test
    void replacesRowsWithNoRowsOnlyIfAllowed() {
        loadFirstFile("id", "1");
        files.putFile("a.csv", "id");

        fileSync.setOnFileChange(OnFileChange.REPLACE_ROWS).run().assertFailed(ErrorCode.EMPTY_CORRECTION);
        assertRows("1");
        assertThat(fileSync.setAllowEmpty(true).run().assertSucceeded().rowsDeleted())
                .isEqualTo(1);
        assertRows();
    }

    @Test
    void replacesEarlierRowsAfterEmptyVersionWasAppended() {
        loadFirstFile("id", "1", "2");
        files.putFile("a.csv", "id");
        fileSync.setOnFileChange(OnFileChange.APPEND_AGAIN).run().assertSucceeded();
        files.putFile("a.csv", "id", "3");

        fileSync.setOnFileChange(OnFileChange.REPLACE_ROWS).run().assertSucceeded();
        assertRows("3");
    }

    @Test
    void requiresSourceFileColumnToReplaceRows() {
        fileSync.setAddSourceFile(false).setOnFileChange(OnFileChange.REPLACE_ROWS);
        loadFirstFile("id", "1");
        files.putFile("a.csv", "id", "2");

        fileSync.run().assertFailed(ErrorCode.SOURCE_FILE_COLUMN_MISSING);
        assertRows("1");
    }

    @Test
    void defersFileThatChangesAfterListing() {
        destination.createTable(List.of(), Column.of("id", Scalar.INT64));
        putNumberedFiles(1, 4);
        files.runBeforeNextRead(() -> files.putFile("0002.csv", "id", "20"));

        assertThat(fileSync.run().assertSucceeded().warnings())
                .containsExactly("in/0002.csv changed while it was being read, and is deferred to the next run");
        assertRows("1", "3");
        fileSync.run().assertSucceeded();
        assertRows("1", "3", "20");
    }

    @Test
    void loadsOnlyNewVersionOfFileThatChangesDuringInference() {
        putNumberedFiles(1, 4);
        files.runBeforeNextRead(() -> files.putFile("0002.csv", "id", "20"));

        fileSync.run().assertSucceeded();
        assertRows("1", "20", "3");
    }
}
