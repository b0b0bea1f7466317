package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.specialized.BlobLeaseClient;
import com.azure.storage.blob.specialized.BlobLeaseClientBuilder;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.Fault;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StorageErrorsTest extends AzureSourceTestBase {
    private CliResult writeFiles(String syncFields) {
        return runSync(new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        formatAccountKeyConnection(proxy.getEndpoint())
                                + Manifests.formatLocalConnection("input", tempDirectory)
                                + Manifests.formatStream("t", "input", "files: {path: '*.csv'}")
                                + Manifests.formatResource(
                                        "Sync",
                                        "t",
                                        "streams: [{name: t}], destination: {connectionRef: {name: lake}, files: {path: %s/out}}, %s"
                                                .formatted(container, syncFields))));
    }

    private List<String> listDataFiles() {
        return azurite.getOrCreateContainer(container).listBlobs().stream()
                .map(BlobItem::getName)
                .filter(name -> name.startsWith("out/t/"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            409 | ContainerBeingDeleted       | 1 | CONTAINER_BEING_DELETED     | is being deleted
            409 | BlobImmutableDueToPolicy    | 2 | BLOB_IMMUTABLE              | immutability policy
            409 | BlobImmutableDueToLegalHold | 2 | BLOB_IMMUTABLE              | legal hold
            412 | LeaseIdMissing              | 2 | BLOB_LEASED                 | break the lease
            400 | InvalidHeaderValue          | 2 | STORAGE_REQUEST_UNSUPPORTED | x-ms-version
            409 | SnapshotsPresent            | 2 | INVALID_CONFIGURATION       | does not allow this operation
            """)
    void diagnosesErrorResponse(
            int httpStatus, String azureCode, int exitStatus, ErrorCode expectedCode, String expectedAdvice) {
        new TestDirectory(tempDirectory).write("a.csv", "id\n1\n");
        proxy.injectAlways(request -> request.method().equals("PUT"), Fault.reject(httpStatus, azureCode));

        CliResult result = writeFiles("mode: Append")
                .assertFailed(exitStatus, azureCode, expectedAdvice, "[" + expectedCode + "]");

        assertThat(result.err()).doesNotContain("account name");
    }

    @Test
    void continuesLoadingAndReportsUndeletableFileUntilItIsDeleted() {
        TestDirectory input = new TestDirectory(tempDirectory);
        input.write("a.csv", "id\n1\n");
        writeFiles("mode: Append").assertSucceeded();
        input.write("b.csv", "id\n2\n");
        writeFiles("mode: Append").assertSucceeded();
        List<String> oldFiles = listDataFiles();
        String leasedFile = oldFiles.getFirst();
        BlobLeaseClient lease = new BlobLeaseClientBuilder()
                .blobClient(azurite.getOrCreateContainer(container).getBlobClient(leasedFile))
                .buildClient();
        lease.acquireLease(-1);

        writeFiles("mode: Replace").assertFailed(2, ErrorCode.REPLACED_FILE_NOT_DELETED, leasedFile, "break the lease");
        assertThat(listDataFiles()).hasSize(2).contains(leasedFile).doesNotContain(oldFiles.getLast());

        // Each bad file is a commit, so the journal gets a snapshot that is newer than the incomplete replacement.
        IntStream.range(0, 20).forEach(i -> input.write("bad" + i + ".csv", "id\n1,2\n"));
        writeFiles("mode: Append, onBadFile: Skip").assertSucceeded();
        input.write("c.csv", "id\n3\n");
        var later = writeFiles("mode: Append, onBadFile: Skip").assertSucceeded();
        assertThat(later.rowsWritten()).isEqualTo(1);
        assertThat(later.warnings()).singleElement().asString().contains("obsolete rows", leasedFile);

        lease.releaseLease();
        assertThat(writeFiles("mode: Append, onBadFile: Skip").assertSucceeded().warnings())
                .isEmpty();
        assertThat(listDataFiles()).hasSize(2).doesNotContain(leasedFile);
    }

    /** The JVM reads {@code java.io.tmpdir} once, so this needs a new process. */
    @Test
    void diagnosesUnusableTempDirectory() {
        TestDirectory directory = new TestDirectory(tempDirectory);
        directory.write("a.csv", "id\n1\n");
        Command.Result result = Command.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Djava.io.tmpdir=" + directory.write("not-a-directory", ""),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Lakeferry.class.getName(),
                        "ingest",
                        "--source-uri=file://" + tempDirectory,
                        "--source-table=a.csv",
                        "--dest-uri=file://" + tempDirectory.resolve("out"),
                        "--dest-table=t")
                .run();

        assertThat(result.err()).contains("not-a-directory is not writable", "[TEMP_DIRECTORY_NOT_WRITABLE]");
        assertThat(result.exitStatus()).isEqualTo(2);
    }
}
