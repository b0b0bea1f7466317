package dev.lakeferry.testkit.cluster;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.ExecutableLocator;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.ResourceCloser;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** {@code ./dev cluster}: a cluster with the operator, Azurite and PostgreSQL, until a signal ends the JVM. */
public final class LocalCluster {
    private static final String DATABASE = "dw";

    private LocalCluster() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        try (var closer = new ResourceCloser()) {
            IO.println("Starting Azurite and PostgreSQL");
            Azurite azurite = closer.add(Azurite.start());
            azurite.uploadAll(ProjectPaths.getRoot().resolve("examples/quickstart/blobs"));
            Postgres postgres = closer.add(Postgres.start());
            postgres.createDatabase(DATABASE);

            IO.println("Starting the control plane");
            Cluster cluster = closer.add(Cluster.start());
            IO.println("Installing the chart");
            cluster.installChart();

            Path connections = writeAtomically(
                    closer,
                    "connections.yaml",
                    Manifests.formatAzureConnection("lake", azurite)
                            + Manifests.formatPostgresConnection("warehouse", postgres, DATABASE));
            Path environment = writeAtomically(closer, "cluster.env", formatEnvironment(cluster, azurite, postgres));
            IO.println("""
                    The cluster is ready. Ctrl-C stops and deletes it. In another shell:
                      source %s
                      kubectl apply -f %s""".formatted(environment, connections));
            Thread.currentThread().join();
        }
    }

    private static String formatEnvironment(Cluster cluster, Azurite azurite, Postgres postgres) {
        String toolDirectories = Stream.of("kubectl", "helm")
                .map(tool -> quote(requireNonNull(ExecutableLocator.find(tool).getParent())))
                .distinct()
                .collect(joining(":"));
        return "export PATH=" + toolDirectories + ":\"$PATH\"\n"
                + formatExport("KUBECONFIG", cluster.getKubeconfig())
                + formatExport("AZURITE_ENDPOINT", azurite.getEndpoint())
                + formatExport("AZURITE_CONNECTION_STRING", azurite.getConnectionString())
                + formatExport("PGHOST", Loopback.HOST)
                + formatExport("PGPORT", postgres.getPort())
                + formatExport("PGUSER", postgres.getUsername())
                + formatExport("PGPASSWORD", postgres.getPassword())
                + formatExport("PGDATABASE", DATABASE);
    }

    private static String formatExport(String name, Object value) {
        return "export " + name + "=" + quote(value) + "\n";
    }

    private static String quote(Object value) {
        return "'" + value.toString().replace("'", "'\\''") + "'";
    }

    /** Writes the file atomically, because scripts poll for it. Only its owner can read it. */
    private static Path writeAtomically(ResourceCloser closer, String name, String text) throws IOException {
        Path directory = Files.createDirectories(ProjectPaths.getRoot().resolve(".dev"));
        Path file = directory.resolve(name);
        closer.add(() -> Files.deleteIfExists(file));
        return Files.move(Files.writeString(Files.createTempFile(directory, name, ".part"), text), file, ATOMIC_MOVE);
    }
}
