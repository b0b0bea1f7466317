package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which files count as loaded, and whose rows may be deleted, on every kind of destination. */
abstract class ProvenanceContract extends TableDestinationTestBase {
    static final String ALL_CSV = "files: {path: '*.csv'}";

    /** Writes a file that was modified {@code ageHours} ago. */
    final Path writeFile(String path, String content, int ageHours) throws IOException {
        return Files.setLastModifiedTime(
                new TestDirectory(tempDirectory).write(path, content),
                FileTime.from(Instant.now().minus(Duration.ofHours(ageHours))));
    }

    final Path writeFile(String path, String content) throws IOException {
        return writeFile(path, content, 24);
    }

    /** Returns a Stream and its Connection. */
    final String createStream(String name, String directory, String fields) {
        return Manifests.formatLocalConnection("of-" + name, tempDirectory.resolve(directory))
                + Manifests.formatStream(name, "of-" + name, fields);
    }

    /** Returns a Sync that loads {@code streams} into the table {@code t}. */
    static String createSync(String name, String fields, String... streams) {
        List<String> entries =
                List.of(streams).stream().map("{name: %s, as: t}"::formatted).toList();
        return Manifests.formatResource(
                "Sync",
                name,
                "streams: %s, destination: {connectionRef: {name: target}, table: {}}, %s"
                        .formatted(entries, fields.contains("mode:") ? fields : "mode: Append, " + fields));
    }

    /** Runs a Sync and a Stream that are both called {@code name}. */
    final CliResult runSync(String name, String directory, String streamFields, String syncFields, String... arguments)
            throws IOException {
        return runManifests(
                createStream(name, directory, streamFields) + createSync(name, syncFields, name), arguments);
    }

    final List<String> readIds() throws SQLException {
        return query("SELECT id FROM t ORDER BY id");
    }

    @Test
    void continuesInAMovedDirectory() throws Exception {
        writeFile("old/a.csv", "id\n1\n");
        runSync("s", "old", ALL_CSV, "").assertSucceeded();

        Files.createDirectories(tempDirectory.resolve("parent/new"));
        runSync("s", "parent/new", ALL_CSV, "").assertSucceeded();
        writeFile("parent/new/a.csv", "id\n1\n", 2);
        writeFile("parent/new/b.csv", "id\n2\n");
        StreamReport moved = runSync("s", "parent/new", ALL_CSV, "").assertSucceeded();
        assertThat(moved.filesSkipped()).isEqualTo(1);
        assertThat(moved.cursor().files()).isEqualTo(2);

        runSync("s", "parent", "files: {path: '**/*.csv'}", "").assertSucceeded();
        writeFile("old/b.csv", "id\n2\n");
        runSync("renamed", "old", ALL_CSV, "").assertSucceeded();
        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void stopsAtEqualFilesAtAnotherDepthUnderNewNames() throws Exception {
        writeFile("old/orders/a.csv", "id\n1\n");
        runSync("s", "old", "files: {path: 'orders/*.csv'}", "").assertSucceeded();
        Files.move(tempDirectory.resolve("old/orders"), tempDirectory.resolve("new"));
        String stream = createStream("other", "new", ALL_CSV);

        runManifests(stream + createSync("renamed", "", "other"))
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "1 are equal");
        runManifests(stream + createSync("renamed", "onSourceChange: KeepProgress", "other"))
                .assertSucceeded();
        assertThat(readIds()).containsExactly("1");
    }

    @Test
    void followsADirectoryThatMovedWithinTheRoot() throws Exception {
        String stream = "files: {path: '%s/**/*.csv'}";
        writeFile("in/old/x/a.csv", "id\n1\n");
        writeFile("in/old/y/b.csv", "id\n2\n");
        runSync("s", "in", stream.formatted("old"), "").assertSucceeded();
        runSync("s", "in", stream.formatted("new"), "").assertSucceeded();
        Files.move(tempDirectory.resolve("in/old"), tempDirectory.resolve("in/new"));
        writeFile("in/new/c.csv", "id\n3\n");

        assertThat(runSync("s", "in", stream.formatted("new"), "")
                        .assertSucceeded()
                        .filesSkipped())
                .isEqualTo(2);

        Files.move(tempDirectory.resolve("in/new"), tempDirectory.resolve("in/third"));
        writeFile("in/third/y/b.csv", "id\n22\n");
        runSync("s", "in", stream.formatted("third"), "")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "2 are equal and 1 differ", "onSourceChange");
        assertThat(readIds()).containsExactly("1", "2", "3");
    }

    @Test
    void loadsAnEqualFileOfAnotherDirectoryWhileTheFirstExists() throws Exception {
        writeFile("in/jan/a.csv", "id\n1\n");
        writeFile("in/feb/a.csv", "id\n1\n");
        runSync("s", "in", "files: {path: 'jan/*.csv'}", "").assertSucceeded();

        runSync("s", "in", "files: {path: 'feb/*.csv'}", "").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "1");
    }

    @Test
    void appliesOnSourceChangeToAnUnprovedDirectory() throws Exception {
        writeFile("eu/a.csv", "id\n1\n");
        writeFile("us/a.csv", "id\n2\n");
        runSync("s", "eu", ALL_CSV, "").assertSucceeded();

        runSync("s", "us", ALL_CSV, "")
                .assertFailed(2, ErrorCode.SOURCE_CHANGED, "onSourceChange", "KeepProgress", "LoadAsNew");
        assertThat(readIds()).containsExactly("1");

        runSync("s", "us", ALL_CSV, "onSourceChange: LoadAsNew").assertSucceeded();
        runSync("s", "us", ALL_CSV, "onSourceChange: LoadAsNew").assertSucceeded();
        runSync("s", "eu", ALL_CSV, "").assertSucceeded();
        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void stopsAtACopyOfAnotherSyncsFiles() throws Exception {
        writeFile("old/a.csv", "id\n1\n");
        runSync("s", "old", ALL_CSV, "").assertSucceeded();
        writeFile("new/a.csv", "id\n1\n");

        runSync("other", "new", ALL_CSV, "").assertFailed(2, ErrorCode.SOURCE_CHANGED, "1 are equal", "onSourceChange");
        runSync("other", "new", ALL_CSV, "onSourceChange: KeepProgress").assertSucceeded();

        assertThat(readIds()).containsExactly("1");
    }

    @Test
    void keepsTheRowsOfAnotherSync() throws Exception {
        writeFile("in/eu.csv", "id\n1\n");
        writeFile("in/us.csv", "id\n2\n");
        String us = "files: {path: 'us*'}";
        runSync("eu", "in", "files: {path: 'eu*'}", "").assertSucceeded();
        runSync("us", "in", us, "").assertSucceeded();

        runSync("us", "in", us, "", "--full-refresh")
                .assertFailed(2, ErrorCode.SHARED_TABLE, "Sync 'eu'", "replaceSharedTable");
        runSync("us", "in", us, "mode: Replace")
                .assertFailed(2, ErrorCode.SHARED_TABLE, "Sync 'eu'", "replaceSharedTable");
        assertThat(readIds()).containsExactly("1", "2");

        runSync("us", "in", us, "replaceSharedTable: true", "--full-refresh").assertSucceeded();
        runSync("us", "in", us, "", "--full-refresh").assertSucceeded();
        assertThat(readIds()).containsExactly("2");
    }

    @Test
    void keepsTheRowsOfASyncOfTheSameNameInAnotherNamespace() throws Exception {
        writeFile("in/eu.csv", "id\n1\n");
        writeFile("in/us.csv", "id\n2\n");
        runSync("s", "in", "files: {path: 'eu*'}", "").assertSucceeded();
        String us = (createStream("s", "in", "files: {path: 'us*'}") + createSync("s", "", "s"))
                .replace("metadata: {name: s}", "metadata: {name: s, namespace: us}");
        runManifests(us).assertSucceeded();

        runManifests(us, "--full-refresh").assertFailed(2, ErrorCode.SHARED_TABLE, "eu.csv", "replaceSharedTable");

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void keepsTheRowsOfASyncThatSelectsOlderFiles() throws Exception {
        writeFile("in/old.csv", "id\n1\n", 100);
        writeFile("in/new.csv", "id\n2\n", 1);
        String recent = "files: {path: '*.csv', modifiedAfter: '%s'}"
                .formatted(Instant.now().minus(Duration.ofHours(50)));
        runSync("backfill", "in", ALL_CSV, "").assertSucceeded();

        runSync("live", "in", recent, "", "--full-refresh")
                .assertFailed(2, ErrorCode.SHARED_TABLE, "old.csv", "replaceSharedTable");

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void returnsToADirectoryWhoseLoadedFilesWereDeleted() throws Exception {
        Path loaded = writeFile("eu/a.csv", "id\n1\n");
        writeFile("us/b.csv", "id\n2\n");
        runSync("s", "eu", ALL_CSV, "").assertSucceeded();
        runSync("s", "us", ALL_CSV, "onSourceChange: LoadAsNew").assertSucceeded();
        Files.delete(loaded);
        writeFile("eu/b.csv", "id\n3\n");

        runSync("s", "eu", ALL_CSV, "").assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2", "3");
    }

    @Test
    void refreshesTheRowsOfARenamedSync() throws Exception {
        writeFile("in/a.csv", "id\n1\n");
        writeFile("in/b.csv", "id\n2\n");
        runSync("old", "in", "files: {path: 'a*'}", "").assertSucceeded();
        runSync("old", "in", "files: {path: 'b*'}", "").assertSucceeded();

        assertThat(runSync("new", "in", "files: {path: 'b*'}", "")
                        .assertSucceeded()
                        .rowsWritten())
                .isZero();
        runSync("new", "in", "files: {path: 'b*'}", "", "--full-refresh").assertSucceeded();

        assertThat(readIds()).containsExactly("2");
    }

    @Test
    void stopsWhenTwoStreamsSelectDifferentColumnsOfAFile() throws Exception {
        writeFile("in/a.csv", "id,other\n1,2\n");
        String first = ALL_CSV + ", undeclaredColumns: Ignore, columns: [{name: id}]";
        String second = ALL_CSV + ", undeclaredColumns: Ignore, columns: [{name: id, from: other}]";
        String both = createStream("a", "in", first) + createStream("b", "in", second) + createSync("s", "", "a", "b");

        CliResult stopped =
                runManifests(both).assertFailed(2, ErrorCode.CONFLICTING_STREAMS, "select different columns");
        assertThat(stopped.parseReport().streams())
                .extracting(StreamReport::rowsWritten)
                .containsOnly(0L);

        runSync("a", "in", first, "").assertSucceeded();
        runSync("b", "in", second, "")
                .assertFailed(2, ErrorCode.CONFLICTING_STREAMS, "a/a and b/b select different columns");
        runManifests(both, "--full-refresh").assertFailed(2, ErrorCode.CONFLICTING_STREAMS, "select different columns");
        assertThat(readIds()).containsExactly("1");
    }

    @Test
    void stopsWhenAStreamOfTheSameNameInAnotherNamespaceSelectsOtherColumns() throws Exception {
        writeFile("in/a.csv", "id,other\n1,2\n");
        String stream = ALL_CSV + ", undeclaredColumns: Ignore, columns: [{name: id, from: %s}]";
        runSync("s", "in", stream.formatted("id"), "").assertSucceeded();

        runManifests((createStream("s", "in", stream.formatted("other")) + createSync("s", "", "s"))
                        .replace("metadata: {name: s}", "metadata: {name: s, namespace: us}"))
                .assertFailed(2, ErrorCode.CONFLICTING_STREAMS, "select different columns");
    }

    @Test
    void defersAReplaceUntilAllFilesAreOldEnough() throws Exception {
        String stream = "files: {path: '*.csv', minAge: 1h}";
        writeFile("in/a.csv", "id\n1\n");
        writeFile("in/b.csv", "id\n2\n");
        runSync("s", "in", stream, "mode: Replace").assertSucceeded();

        writeFile("in/b.csv", "id\n3\n", 0);
        assertThat(runSync("s", "in", stream, "mode: Replace").assertSucceeded().warnings())
                .anyMatch(text -> text.contains("minAge"));
        runSync("s", "in", stream, "", "--full-refresh").assertFailed(3, ErrorCode.FILES_TOO_RECENT, "b.csv", "minAge");
        assertThat(readIds()).containsExactly("1", "2");

        writeFile("in/b.csv", "id\n3\n");
        writeFile("in/c.csv", "id\n4\n", 0);
        runSync("s", "in", stream, "mode: Replace").assertSucceeded();
        assertThat(readIds()).containsExactly("1", "3");
    }

    @Test
    void retriesAFileWhoseRecordsWereAllRejected() throws Exception {
        writeFile("in/a.csv", "id,day\n1,25.03.2031\n2,26.03.2031\n");
        String stream = "columns: [{name: day, type: date}], files: {path: '*.csv', dateFormat: '%s'}";
        String skipping = "onBadRecord: Skip, onBadFile: Skip";

        runSync("s", "in", stream.formatted("yyyy/MM/dd"), "onBadRecord: Skip")
                .assertFailed(3, ErrorCode.ALL_RECORDS_REJECTED, "every record is bad", "line 2");
        assertThat(runSync("s", "in", stream.formatted("yyyy/MM/dd"), skipping)
                        .assertSucceeded()
                        .filesFailed())
                .isEqualTo(1);
        runSync("s", "in", stream.formatted("dd.MM.yyyy"), skipping).assertSucceeded();

        assertThat(readIds()).containsExactly("1", "2");
    }

    @Test
    void rejectsAFileThatSharesNoColumn() throws Exception {
        String stream = "files: {path: '**/*.csv'}";
        writeFile("in/day=1/a.csv", "message\nforbidden\n");
        writeFile("in/day=1/b.csv", "id,name\n1,x\n");
        runSync("s", "in", stream, "").assertFailed(3, ErrorCode.UNRELATED_FILE, "a.csv has the columns [message]");
        assertThat(runSync("s", "in", stream, "onBadFile: Skip")
                        .assertSucceeded()
                        .filesFailed())
                .isEqualTo(1);

        writeFile("in/day=1/a.csv", "<html><body>Forbidden</body></html>\n");
        runSync("s", "in", stream, "").assertFailed(3, ErrorCode.UNRELATED_FILE, "a.csv");
        runSync("s", "in", stream, "onSchemaChange: Discard").assertFailed(3, ErrorCode.UNRELATED_FILE, "a.csv");

        assertThat(query("SELECT * FROM t")).singleElement().asString().matches("1\\|x\\|1(\\|[^|]*b.csv)?");
    }
}
