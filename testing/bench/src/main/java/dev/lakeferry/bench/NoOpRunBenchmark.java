package dev.lakeferry.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Measures a run whose blobs are all loaded already, compared with a JVM with the same jars that only lists them. */
record NoOpRunBenchmark(BenchmarkEnvironment environment) {
    private static final int BLOB_COUNT = 100;
    private static final Pattern COUNT = Pattern.compile("(\\d+) (listed|already loaded)");

    TextTable run() throws IOException, InterruptedException {
        Azurite azurite = environment.azurite();
        String container = azurite.createContainer();
        IntStream.range(0, BLOB_COUNT)
                .forEach(i -> azurite.upload(container, i + ".csv", ("id\n" + i).getBytes(UTF_8)));
        Command lakeferryCommand = BenchmarkRunner.createRunCommand(
                environment.directory(),
                Manifests.formatAzureConnection("source", azurite)
                        + Manifests.formatPostgresConnection(
                                "target",
                                environment.postgres(),
                                environment.postgres().createUniqueDatabase()),
                "files: {path: '%s/*.csv'}".formatted(container));
        environment.measure(lakeferryCommand);
        Command baselineCommand = BenchmarkRunner.createWorkerJvmCommand(ListContainer.class)
                .addArguments(azurite.getConnectionString(), container);
        BenchmarkComparison comparison = new BenchmarkComparison(environment.options().repetitionCount);
        comparison.run(
                "Nothing new, Azurite to PostgreSQL",
                "",
                BLOB_COUNT + " blobs",
                createCountingRunner(lakeferryCommand),
                new BenchmarkComparison.Baseline("a JVM that lists", createCountingRunner(baselineCommand)));
        return comparison.getResults();
    }

    private BenchmarkComparison.Runner createCountingRunner(Command command) {
        Path log = environment.directory().resolve("log");
        return () -> new BenchmarkComparison.TimedRun(
                environment.measure(command),
                () -> COUNT.matcher(Files.readString(log))
                        .results()
                        .findAny()
                        .orElseThrow()
                        .group(1));
    }
}
