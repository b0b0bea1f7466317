package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@IntegrationTest
class DeletionCountsTest {
    @TempDir
    Path directory;

    private String connection = "";
    private String destinationField = "";
    private boolean hasDataFiles;

    private void useDestination(String kind) {
        hasDataFiles = kind.equals("files") || kind.equals("delta");
        connection = switch (kind) {
            case "postgres" ->
                Manifests.formatPostgresConnection(
                        "target", Postgres.getShared(), Postgres.getShared().createUniqueDatabase());
            case "duckdb" -> Manifests.formatResource("Connection", "target", "duckdb: {path: t.duckdb}");
            default -> Manifests.formatLocalConnection("target", directory);
        };
        destinationField = switch (kind) {
            case "files" -> "files: {path: out}";
            case "delta" -> "delta: {basePath: out}";
            default -> "table: {}";
        };
    }

    private void writeInput(String name, String content) {
        new TestDirectory(directory).write("in/" + name, content);
    }

    private CliResult runSync(String syncFields, String... arguments) {
        Path manifests = new TestDirectory(directory)
                .write(
                        "m.yaml",
                        connection
                                + Manifests.formatLocalConnection("source", directory.resolve("in"))
                                + Manifests.formatStream(
                                        "t",
                                        "source",
                                        "files: {path: '*.csv'}"
                                                + (syncFields.contains("Merge") ? ", primaryKey: [id]" : ""))
                                + Manifests.formatResource(
                                        "Sync",
                                        "t",
                                        "streams: [{name: t}], destination: {connectionRef: {name: target}, %s}, %s"
                                                .formatted(destinationField, syncFields)));
        return CliResult.run(Stream.concat(Stream.of("run", "-f", manifests, "-o", "json"), Stream.of(arguments))
                .toArray());
    }

    private void assertDeletions(CliResult run, long expectedRows, long expectedFiles) {
        assertThat(run.assertSucceeded())
                .extracting(StreamReport::rowsDeleted, StreamReport::filesDeleted)
                .containsExactly(expectedRows, hasDataFiles ? expectedFiles : 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "duckdb", "files", "delta"})
    void countsRowsOfReplaceAndFullRefresh(String destination) {
        useDestination(destination);
        writeInput("a.csv", "id\n1\n2\n");
        assertDeletions(runSync("mode: Append"), 0, 0);
        assertDeletions(runSync("mode: Append, incremental: false"), 0, 0);
        writeInput("a.csv", "id\n1\n2\n3\n");
        assertDeletions(runSync("mode: Append", "--full-refresh"), 4, 2);
        assertDeletions(runSync("mode: Replace"), 3, 1);

        writeInput("a.csv", "id\n1\n2,ragged\n");
        RunReport failed = runSync("mode: Replace")
                .assertFailed(3, ErrorCode.MALFORMED_RECORD, "a.csv")
                .parseReport();
        StreamReport stream = failed.streams().getFirst();
        assertThat(stream.rowsDeleted()).isZero();
        assertThat(failed.errorCode())
                .isNotNull()
                .isNotEqualTo(ErrorCode.INTERNAL_ERROR)
                .isEqualTo(stream.errorCode());
    }

    @ParameterizedTest
    @ValueSource(strings = {"postgres", "duckdb", "delta"})
    void countsRowsOfReplaceRowsButNotOfMerge(String destination) {
        useDestination(destination);
        writeInput("a.csv", "id\n1\n2\n");
        writeInput("b.csv", "id\n3\n");
        runSync("mode: Append").assertSucceeded();
        writeInput("a.csv", "id\n10\n");
        assertDeletions(runSync("mode: Append, onFileChange: ReplaceRows"), 2, 1);

        writeInput("c.csv", "id\n3\n");
        assertDeletions(runSync("mode: Merge"), 0, 0);
    }

    @Test
    void countsRowsOfDeltaFileWithoutStatistics() throws IOException {
        useDestination("delta");
        writeInput("a.csv", "id\n1\n2\n");
        runSync("mode: Replace").assertSucceeded();
        Path commit = directory.resolve("out/t/_delta_log/00000000000000000000.json");
        String actions = Files.readString(commit);
        assertThat(actions).contains("\"stats\":");
        Files.writeString(commit, actions.replace("\"stats\":", "\"unknownField\":"));

        assertDeletions(runSync("mode: Replace"), 2, 1);
    }
}
