package dev.lakeferry.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Local Spark with delta-spark, in a JVM of its own. */
public final class Spark {
    private static final ObjectMapper JSON = new ObjectMapper();

    private static @Nullable Spark shared;

    private final TestDirectory testDirectory = TestDirectory.create("spark");
    private final Process process;

    private Spark() {
        // Tests' tables are tiny, and Spark's defaults would split each step into dozens of tasks.
        process = createCommand(testDirectory)
                .addArguments(
                        "spark.sql.shuffle.partitions=1",
                        "spark.databricks.delta.snapshotPartitions=1",
                        "spark.sql.sources.parallelPartitionDiscovery.parallelism=1",
                        "spark.databricks.delta.retentionDurationCheck.enabled=false")
                .withEnvironment("SPARK_JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=400m")
                .startInteractive(testDirectory.resolve("log"));
    }

    /** Returns the instance shared by the JVM, which kills it on exit. */
    public static synchronized Spark getShared() {
        ServiceGuard.checkAccess("Spark");
        if (shared == null) {
            Spark started = new Spark();
            ResourceCloser closer = new ResourceCloser();
            closer.add(started.testDirectory);
            closer.add(() -> ProcessTerminator.kill(started.process));
            shared = started;
        }
        return shared;
    }

    /** Creates a command that runs Spark with default settings, executes each input line and exits. */
    public static Command createCommand(TestDirectory testDirectory) {
        return Command.ofTool(
                        "spark-lines",
                        "spark.local.dir=" + testDirectory.resolve("local"),
                        "spark.sql.warehouse.dir=" + testDirectory.resolve("warehouse"))
                .withWorkingDirectory(testDirectory.resolve(""));
    }

    /** Returns each row as its values joined by {@code |}. Throws if Spark rejects {@code statement}. */
    public synchronized List<String> executeSql(String statement) {
        try {
            BufferedWriter input = process.outputWriter(UTF_8);
            input.write(statement.replace('\n', ' ') + "\n");
            input.flush();
            String response = process.inputReader(UTF_8).readLine();
            if (response == null) {
                throw new IllegalStateException("Spark has ended:\n" + Command.readFile(testDirectory.resolve("log")));
            }
            return parseRows(response);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads one line of Spark's output. */
    public static List<String> parseRows(String response) {
        JsonNode parsed = JSON.readTree(response);
        if (parsed.has("error")) {
            throw new IllegalStateException(parsed.path("error").asString(""));
        }
        return parsed.path("rows").valueStream().map(JsonNode::asString).toList();
    }
}
