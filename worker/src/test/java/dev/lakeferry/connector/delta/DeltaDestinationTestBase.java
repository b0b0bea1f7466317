package dev.lakeferry.connector.delta;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs Syncs that load the files in {@code in/} into the Delta table {@code t}. */
@IntegrationTest
abstract class DeltaDestinationTestBase {
    static final String PRIMARY_KEY = "primaryKey: [id]";

    @TempDir
    Path tempDirectory;

    DeltaTableFixture lake;

    @BeforeEach
    void createFixture() throws IOException {
        lake = DeltaTableFixture.createLocal(tempDirectory);
        Files.createDirectory(tempDirectory.resolve("in"));
    }

    final void putFile(String name, String content) {
        new TestDirectory(tempDirectory).write("in/" + name, content);
    }

    final CliResult runAppend() {
        return runSync("Append", "", "", "addSourceFile: false");
    }

    final CliResult runMerge() {
        return runSync("Merge", PRIMARY_KEY, "", "");
    }

    final CliResult runSync(String mode, String streamFields, String deltaFields, String syncFields) {
        return runManifests(Manifests.formatStream("t", "source", "files: {path: '*'}, " + streamFields)
                + lake.adaptManifests(Manifests.formatSync("t", "target", syncFields)
                                .replace("table: {}", "table: {" + deltaFields + "}"))
                        .replace("mode: Append", "mode: " + mode));
    }

    final CliResult runManifests(String manifests) {
        return CliResult.run("run", "-f", writeManifests(manifests), "-o", "json");
    }

    final Path writeManifests(String extraManifests) {
        return new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        Manifests.formatLocalConnection("source", tempDirectory.resolve("in"))
                                + lake.getConnectionManifest()
                                + extraManifests);
    }

    final List<String> queryRows() {
        return lake.runSparkSql("SELECT * FROM $t ORDER BY 1");
    }

    final String readProtocol() {
        return lake.readActions("protocol").getLast().toString();
    }
}
