package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import dev.lakeferry.testkit.AccountTest;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestAccount;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs the distribution with both the source and the destination in a given account. */
@AccountTest
@EnabledIfEnvironmentVariable(named = TestAccount.VARIABLE, matches = ".+")
class StorageAccountTest {
    private final TestAccount account = TestAccount.getShared();
    private final BlobContainerClient container = account.createContainer();

    @TempDir
    Path tempDirectory;

    /** Runs a command on {@code manifests}, in which {@code CONTAINER} stands for the container's name. */
    private String runCommand(String manifests, String... arguments) {
        Path file = new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        account.formatConnection("lake")
                                + manifests.replace("CONTAINER", container.getBlobContainerName()));
        return Command.ofLakeferry(arguments)
                .addArguments("-f", file.toString())
                .runForOutput();
    }

    private void putBlob(String path, String content) {
        container.getBlobClient(path).upload(BinaryData.fromString(content));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            delta: {basePath: CONTAINER/out} | delta: {path: CONTAINER/out/t}
            files: {path: CONTAINER/out}     | files: {path: 'CONTAINER/out/t/**/*.parquet'}
            """)
    void loadsEachBlobOnce(String destination, String resultSource) {
        String pipeline = Manifests.formatStream("t", "lake", "files: {path: 'CONTAINER/in/**/*.csv'}")
                + Manifests.formatSync("t", "lake", "").replace("table: {}", destination);
        putBlob("in/a.csv", "id\n1\n2\n");

        assertThat(runCommand(pipeline, "check")).contains("authenticated to the account");
        assertThat(runCommand(pipeline, "run", "-o", "json")).contains("\"rowsWritten\":2");
        putBlob("in/2027/b c.csv", "id\n3\n");
        assertThat(runCommand(pipeline, "run", "-o", "json")).contains("\"rowsWritten\":1");

        assertThat(runCommand(Manifests.formatStream("result", "lake", resultSource), "preview", "-o", "jsonl")
                        .lines()
                        .map(row -> row.split("[,}]", 2)[0]))
                .containsExactlyInAnyOrder("{\"id\":1", "{\"id\":2", "{\"id\":3");
    }
}
