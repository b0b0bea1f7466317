package dev.lakeferry.engine.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnBadFile;
import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.StreamReport;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests {@code onBadFile}, and the bisection that finds the bad file of a commit group. */
class BadFileTest extends PolicyTestBase {
    private void rejectIds(String... ids) {
        destination.rejectRows(row -> List.of(ids).contains(row.get("id")));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, 6})
    void commitsFilesBeforeTheOneThatDestinationRejects(int badIndex) {
        putNumberedFiles(0, 7);
        rejectIds(Integer.toString(badIndex));

        assertThat(fileSync.run()
                        .assertFailed(ErrorCode.ROWS_REJECTED, "%04d.csv".formatted(badIndex))
                        .filesLoaded())
                .isEqualTo(badIndex);
        assertThat(destination.getRows()).isEqualTo(formatNumbers(0, badIndex));

        rejectIds();
        fileSync.run().assertSucceeded();
        assertThat(destination.getRows()).isEqualTo(formatNumbers(0, 7));
    }

    @Test
    void bisectsInsteadOfCommittingEachFile() {
        putNumberedFiles(0, 64);
        rejectIds("63");

        assertThat(fileSync.run().assertFailed(ErrorCode.ROWS_REJECTED).filesLoaded())
                .isEqualTo(63);
        assertThat(destination.getCommitCount()).isEqualTo(6);
    }

    @ParameterizedTest
    @EnumSource
    void takesNoRowsOrColumnsFromMalformedFile(OnBadFile policy) {
        files.putFile("a.csv", "id", "1");
        files.putFile("b.csv", "id,extra", "2,x", "3,x", "4");

        StreamReport report = fileSync.setOnBadFile(policy).run().report();
        assertThat(report.errorCode()).isEqualTo(policy == OnBadFile.FAIL ? ErrorCode.MALFORMED_RECORD : null);
        assertThat(destination.describeColumns()).containsExactly("id int64");
        assertRows("1");
    }

    @Test
    void skipsAndReportsEachBadFile() {
        putNumberedFiles(0, 6);
        files.putFile("0001.csv", "id", "1,extra");
        rejectIds("4");

        StreamReport report = fileSync.setOnBadFile(OnBadFile.SKIP).run().assertSucceeded();
        assertThat(report.filesFailed()).isEqualTo(2);
        assertThat(report.failedFiles()).extracting(FailedFile::path).containsExactlyInAnyOrder("0001.csv", "0004.csv");
        assertRows("0", "2", "3", "5");
    }

    @Test
    void readsRejectedFileAgainOnlyAfterItChanges() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2,extra");
        fileSync.setOnBadFile(OnBadFile.SKIP).run().assertSucceeded();
        files.takeReadItemNames();

        assertThat(fileSync.run().assertSucceeded().filesFailed()).isEqualTo(1);
        assertThat(files.takeReadItemNames()).isEmpty();

        files.putFile("b.csv", "id", "2");
        assertThat(fileSync.run().assertSucceeded().filesFailed()).isZero();
        assertRows("1", "2");
    }

    @Test
    void readsRejectedFileAgainAfterSettingsChange() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2", "3,extra");
        fileSync.setOnBadFile(OnBadFile.SKIP).run().assertSucceeded();
        assertRows("1");

        fileSync.setOnBadRecord(OnBadRecord.SKIP).run().assertSucceeded();
        assertRows("1", "2");
    }

    @Test
    void doesNotRejectFileForTransientFailure() {
        loadFirstFile("id", "1");
        files.putFile("b.csv", "id", "2");
        destination.runBeforeNextCommit(() -> {
            throw new Failure.Transient(ErrorCode.TRANSIENT_ERROR, "the server is restarting");
        });

        fileSync.setOnBadFile(OnBadFile.SKIP).run().assertFailed(ErrorCode.TRANSIENT_ERROR);
        fileSync.run().assertSucceeded();
        assertRows("1", "2");
    }

    @Test
    void identifiesButNeverSkipsBadFileOfReplacement() {
        fileSync.setMode(Mode.REPLACE).setOnBadFile(OnBadFile.SKIP);
        loadFirstFile("id", "100");
        putNumberedFiles(0, 4);
        rejectIds("2");

        fileSync.run().assertFailed(ErrorCode.ROWS_REJECTED, "0002.csv");
        assertRows("100");
    }

    @Test
    void neverSkipsRange() {
        table.insertRows("1,a");
        tableSync.setOnBadFile(OnBadFile.SKIP).run().assertSucceeded();
        table.insertRows("2,b", "3,c");
        rejectIds("3");

        assertThat(tableSync
                        .run()
                        .assertFailed(ErrorCode.ROWS_REJECTED)
                        .cursor()
                        .value())
                .isEqualTo("1");
        assertRows("1,a");
    }
}
