package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SyncDependenciesTest {
    @TempDir
    Path directory;

    @BeforeEach
    void writeSourceFiles() {
        new TestDirectory(directory).write("valid.csv", "k\n1\n");
        new TestDirectory(directory).write("ragged.csv", "k\n1\n2,3\n");
    }

    /** Returns a Sync and a Stream that copy the files {@code sourcePath} to the directory {@code out/NAME}. */
    private static String formatCopy(String name, String sourcePath, String syncFields) {
        return Manifests.formatStream(name, "local", "files: {path: '%s'}".formatted(sourcePath))
                + Manifests.formatSync(name, "local", syncFields)
                        .replace("table: {}", "files: {path: out, format: csv}");
    }

    private Path writeManifests(String... resources) {
        return new TestDirectory(directory)
                .write("m.yaml", Manifests.formatLocalConnection("local", directory) + String.join("", resources));
    }

    private static List<String> listReportedSyncs(CliResult result) {
        return result.out()
                .lines()
                .map(line -> Json.read(line, RunReport.class).sync())
                .toList();
    }

    @Test
    void runsDependencyBeforeDependentSync() {
        Path manifests = writeManifests(
                formatCopy("second", "out/first/*.csv", "dependsOn: [{name: first}]"),
                formatCopy("first", "valid.csv", ""));

        CliResult result = CliResult.run("run", "-f", manifests);

        assertThat(result.status()).as(result.err()).isZero();
        assertThat(directory.resolve("out/second")).isDirectoryContaining("glob:**.csv");
    }

    @Test
    void skipsTransitiveDependentsOfFailedSync() {
        Path manifests = writeManifests(
                formatCopy("third", "valid.csv", "dependsOn: [{name: second}]"),
                formatCopy("second", "valid.csv", "dependsOn: [{name: first}]"),
                formatCopy("first", "ragged.csv", ""),
                formatCopy("suspended", "valid.csv", "suspend: true"),
                formatCopy("other", "valid.csv", "dependsOn: [{name: suspended}]"));

        CliResult result = CliResult.run("run", "-f", manifests, "-o", "json")
                .assertFailed(3, "Sync 'third' was skipped, because its dependency 'second' did not succeed");

        assertThat(listReportedSyncs(result)).containsExactly("first", "other");
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "validate"})
    void rejectsCycle(String command) {
        Path manifests = writeManifests(
                formatCopy("other", "valid.csv", ""),
                formatCopy("a", "valid.csv", "dependsOn: [{name: b}]"),
                formatCopy("b", "valid.csv", "dependsOn: [{name: a}]"));

        CliResult.run(command, "-f", manifests).assertFailed(2, ErrorCode.DEPENDENCY_CYCLE, "Sync 'a'", "a -> b -> a");

        assertThat(directory.resolve("out")).doesNotExist();
    }

    @Test
    void requiresDependencyUnlessSyncIsSelected() {
        Path manifests = writeManifests(formatCopy("a", "valid.csv", "dependsOn: [{name: missing}]"));

        for (String command : List.of("run", "validate")) {
            CliResult.run(command, "-f", manifests).assertFailed(2, ErrorCode.RESOURCE_NOT_FOUND, "Sync 'missing'");
        }
        assertThat(CliResult.run("run", "-f", manifests, "--sync", "a", "-o", "json")
                        .assertSucceeded()
                        .rowsWritten())
                .isEqualTo(1);
    }
}
