package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ExamplesTest {
    @Test
    void runsEveryExampleJob(@TempDir Path tempDirectory) throws IOException {
        Path examples = ProjectPaths.getRoot().resolve("examples");
        try (Azurite azurite = Azurite.start()) {
            azurite.uploadAll(examples.resolve("quickstart/blobs"));
            Path connections = Files.writeString(
                    tempDirectory.resolve("c.yaml"),
                    Manifests.formatAzureConnection("lake", azurite)
                            + Manifests.formatPostgresConnection(
                                    "warehouse",
                                    Postgres.getShared(),
                                    Postgres.getShared().createUniqueDatabase()));
            Command.ofLakeferry("run", "-f", connections.toString(), "kubernetes/orders.yaml")
                    .withWorkingDirectory(examples)
                    .runForOutput();
            assertThat(Command.ofLakeferry("run", "-o", "json", "-f", connections.toString(), "jobs")
                            .withWorkingDirectory(examples)
                            .runForOutput()
                            .lines())
                    .hasSize(examples.resolve("jobs").toFile().list().length)
                    .allMatch(report -> report.matches(".*\"rowsWritten\":[1-9].*"));
        }
    }
}
