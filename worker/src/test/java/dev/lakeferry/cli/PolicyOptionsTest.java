package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Tests policies that depend on a manifest's fields and on real files, but not on the kind of destination. */
@IntegrationTest
class PolicyOptionsTest extends TableDestinationTestBase {
    private static final String ALL_FILES = "files: {path: '*'}";

    @Override
    DestinationFixture createDestination() {
        return new DuckDbFixture(tempDirectory, "a.duckdb");
    }

    @Test
    void ignoresTouchedFileAndAppliesOnFileChange() throws Exception {
        Path file = putFile("a.csv", "id\n1\n");
        runLoad().assertSucceeded();
        Files.setLastModifiedTime(file, FileTime.from(Instant.EPOCH));
        assertThat(runLoad().assertSucceeded())
                .extracting(StreamReport::filesLoaded, StreamReport::filesSkipped)
                .containsExactly(0L, 1L);
        putFile("a.csv", "id\n2\n");
        runLoad().assertFailed(3, ErrorCode.LOADED_FILE_CHANGED, "a.csv has changed", "AppendAgain", "Ignore");
        assertThat(runLoad("files: {path: a.csv}", "onFileChange: Ignore")
                        .assertSucceeded()
                        .filesLoaded())
                .isZero();
        assertThat(runLoad("files: {path: a.csv}", "onFileChange: AppendAgain")
                        .assertSucceeded()
                        .filesLoaded())
                .isEqualTo(1);
        assertThat(runLoad().assertSucceeded().filesLoaded()).isZero();
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("1", "2");
    }

    @Test
    void failsOnMissingPathAndWarnsOnUnmatchedGlob() throws Exception {
        runLoad("files: {path: a.csv}", "").assertFailed(2, ErrorCode.PATH_NOT_FOUND, "there is no file", "a.csv");
        assertThat(runLoad().assertSucceeded().warnings())
                .singleElement()
                .asString()
                .contains("no file");
    }

    @Test
    void failsOrSkipsInvalidJsonLine() throws Exception {
        putFile("a.jsonl", "{\"id\":1}\n{\"stray\":2,\n{\"id\":3}\n");
        runLoad(ALL_FILES, "").assertFailed(3, ErrorCode.MALFORMED_RECORD, "a.jsonl, line 2: the JSON is not valid");

        StreamReport report =
                runLoad(ALL_FILES, "onBadRecord: Skip, addSourceFile: false").assertSucceeded();
        assertThat(report)
                .extracting(StreamReport::rowsWritten, StreamReport::rowsRejected)
                .containsExactly(2L, 1L);
        assertThat(report.badRecords()).singleElement().asString().contains("a.jsonl, line 2");
        assertThat(query("SELECT * FROM t ORDER BY id")).containsExactly("1", "3");
    }

    @Test
    void failsOnUnbalancedMultiLineQuoteDespiteSkip() throws Exception {
        putFile("a.csv", "id,s\n1,\"open\n2,x\n3,\"y\"\n");
        runLoad(ALL_FILES, "onBadRecord: Skip").assertFailed(3, ErrorCode.MALFORMED_RECORD, "files.csv.multiLine");
        assertThat(runLoad("files: {path: '*', csv: {multiLine: false}}", "onBadRecord: Skip")
                        .assertSucceeded()
                        .rowsRejected())
                .isEqualTo(1);
        assertThat(query("SELECT id FROM t ORDER BY id")).containsExactly("2", "3");
    }

    @Test
    void excludesBadRecordsFromTypeInference() throws Exception {
        putFile("a.csv", "id,n\n1,1\nshifted,by,one\n");
        runLoad(ALL_FILES, "onBadRecord: Rescue, corruptRecordColumn: raw").assertSucceeded();
        assertThat(query("SELECT id + n, raw FROM t ORDER BY id NULLS LAST"))
                .containsExactly("2|null", "null|shifted,by,one");
    }

    @Test
    void rejectsLatestByOnInferredStringColumn() throws Exception {
        String manifests = Manifests.formatStream("t", "source", ALL_FILES + ", primaryKey: [id], latestBy: n")
                + Manifests.formatSync("t", "target", "").replace("mode: Append", "mode: Merge");
        putFile("a.csv", "id,n\n1,\n");
        runManifests(manifests).assertFailed(2, ErrorCode.LATEST_BY_TYPE_UNDECLARED, "9 is greater than 10");
        putFile("b.csv", "id,n\n1,10\n1,9\n");
        runManifests(manifests).assertSucceeded();
        assertThat(query("SELECT * FROM t")).containsExactly("1|10");
    }

    @Test
    void rejectsNewColumnOnFreezeAndDropsItOnDiscard() throws Exception {
        putFile("a.csv", "id,v\n1,a\n");
        runLoad(ALL_FILES, "onSchemaChange: Freeze, addSourceFile: false").assertSucceeded();
        putFile("b.csv", "id,extra\n2,x\n");
        runLoad(ALL_FILES, "onSchemaChange: Freeze")
                .assertFailed(3, ErrorCode.SCHEMA_FROZEN, "b.csv has the new column 'extra'", "Freeze");
        assertThat(runLoad(ALL_FILES, "onSchemaChange: Discard")
                        .assertSucceeded()
                        .warnings())
                .singleElement()
                .asString()
                .contains("[extra]", "Discard");
        assertThat(query("SELECT * FROM t ORDER BY id")).containsExactly("1|a", "2|null");
    }
}
