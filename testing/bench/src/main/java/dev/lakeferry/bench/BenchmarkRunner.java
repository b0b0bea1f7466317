package dev.lakeferry.bench;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Locale;

/** Runs the scenarios that {@link BenchmarkOptions} selects, and prints a Markdown table for each. */
public final class BenchmarkRunner {
    private BenchmarkRunner() {}

    public static void main(String[] args) throws IOException, InterruptedException, SQLException {
        BenchmarkOptions options = BenchmarkOptions.parseOrExit(args);
        System.out.printf(
                "Medians of %d whole processes, on %d %s cores. A ratio is the peer's time over Lakeferry's.%n",
                options.repetitionCount, Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"));
        try (Postgres postgres = Postgres.start();
                Azurite azurite = Azurite.start();
                TestDirectory directory = TestDirectory.create("bench")) {
            BenchmarkEnvironment environment =
                    new BenchmarkEnvironment(postgres, postgres.createUniqueDatabase(), azurite, directory, options);
            for (Scenario scenario : options.scenarios) {
                System.out.printf("%n%s%n%s", scenario, scenario.run(environment));
            }
        }
    }

    /** Appends a Stream of the Connection {@code source} to the table {@code rows} of the Connection {@code target}. */
    static Command createRunCommand(TestDirectory directory, String connections, String streamFields) {
        return createRunCommand(directory, connections, streamFields, "table: {}", "Append");
    }

    static Command createRunCommand(
            TestDirectory directory, String connections, String streamFields, String destination, String mode) {
        Path manifests = writeManifests(directory, connections, streamFields, destination, mode);
        // The heap of a pod with 512 MiB.
        return Command.ofLakeferry("run", "-f", manifests.toString()).withEnvironment("JAVA_OPTS", "-XX:MaxRAM=512m");
    }

    static Path writeManifests(
            TestDirectory directory, String connections, String streamFields, String destination, String mode) {
        return directory.write(
                "lakeferry.yaml",
                connections
                        + Manifests.formatStream("rows", "source", streamFields)
                        + Manifests.formatResource(
                                "Sync",
                                "rows",
                                "streams: [{name: rows}], destination: {connectionRef: {name: target}, %s}, mode: %s"
                                        .formatted(destination, mode)));
    }

    static Command createWorkerJvmCommand(Class<?> main) {
        return Command.of(
                System.getProperty("java.home") + "/bin/java",
                "-XX:MaxRAM=512m",
                "-XX:+UseSerialGC",
                "--enable-native-access=ALL-UNNAMED",
                "-Djava.library.path=" + ProjectPaths.getDistributionDirectory().resolve("lib/native"),
                "-cp",
                ProjectPaths.getRoot().resolve("testing/bench/target/classes") + ":"
                        + ProjectPaths.getDistributionDirectory().resolve("lib/lakeferry-worker/lakeferry-worker.jar"),
                main.getName());
    }

    static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
