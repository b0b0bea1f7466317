package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;

/** Times one run at a size and at ten times that size. */
final class ScalingBenchmark {
    private interface Workload {
        List<Measurement> measure(int size, TestDirectory directory) throws IOException, InterruptedException;
    }

    private final BenchmarkEnvironment environment;
    private final TextTable results = new TextTable();

    ScalingBenchmark(BenchmarkEnvironment environment) {
        this.environment = environment;
        results.add("work", "size", "time", "at ten times the size", "ratio", "peak memory");
    }

    TextTable measureFileScaling() throws IOException, InterruptedException {
        compare(100_000, this::measureFiles, "files loaded into PostgreSQL", "remembered files, nothing new");
        return results;
    }

    TextTable measureTableScaling() throws IOException, InterruptedException {
        compare(1000, this::measurePastRuns, "past runs into Parquet files, and one more");
        compare(500, this::measureColumns, "columns of 2,000 rows to Parquet");
        compare(200, this::measurePartitions, "Delta partitions of 500 rows");
        return results;
    }

    private void compare(int size, Workload workload, String... workloadNames)
            throws IOException, InterruptedException {
        try (TestDirectory first = TestDirectory.create("growth");
                TestDirectory second = TestDirectory.create("growth")) {
            List<Measurement> small = workload.measure(size, first);
            List<Measurement> large = workload.measure(10 * size, second);
            for (int i = 0; i < workloadNames.length; i++) {
                results.endRow();
                results.add(
                        workloadNames[i],
                        BenchmarkRunner.format("%,.0f", size),
                        BenchmarkRunner.format("%.2f s", small.get(i).seconds()),
                        BenchmarkRunner.format("%.2f s", large.get(i).seconds()),
                        BenchmarkRunner.format(
                                "%.1f", large.get(i).seconds() / small.get(i).seconds()),
                        large.get(i).peakMebibytes() + " MiB");
            }
        }
    }

    private List<Measurement> measureFiles(int count, TestDirectory directory)
            throws IOException, InterruptedException {
        IntStream.range(0, count).forEach(i -> directory.write("in/%d/%d.csv".formatted(i / 1000, i), "id\n" + i));
        Command load = BenchmarkRunner.createRunCommand(
                directory,
                Manifests.formatLocalConnection("source", directory.path())
                        + Manifests.formatPostgresConnection(
                                "target",
                                environment.postgres(),
                                environment.postgres().createUniqueDatabase()),
                "files: {path: 'in/**'}");
        return List.of(measureLoad(load, count), measureLoad(load, 0));
    }

    private List<Measurement> measurePastRuns(int count, TestDirectory directory)
            throws IOException, InterruptedException {
        directory.write("rows.csv", "id\n1\n");
        Command load = createLocalRunCommand(directory, "files: {path: out}", "Append, incremental: false");
        String commandLine = TrainingRuns.formatBatchLine(
                "run", "-f", directory.resolve("lakeferry.yaml").toString());
        environment.measure(Command.ofLakeferry(
                "batch",
                directory.write("batch.jsonl", commandLine.repeat(count)).toString()));
        return List.of(measureLoad(load, 1));
    }

    private List<Measurement> measureColumns(int count, TestDirectory directory)
            throws IOException, InterruptedException {
        directory.write(
                "rows.csv",
                IntStream.rangeClosed(0, 2000)
                        .mapToObj(row -> IntStream.range(0, count)
                                .mapToObj(column ->
                                        row == 0 ? "c" + column : (column % 2 == 0 ? "" : "x") + (row * column))
                                .collect(joining(",")))
                        .collect(joining("\n")));
        return List.of(measureLoad(createLocalRunCommand(directory, "files: {path: out}", "Append"), 2000));
    }

    private List<Measurement> measurePartitions(int count, TestDirectory directory)
            throws IOException, InterruptedException {
        directory.write(
                "rows.csv",
                IntStream.range(0, 500 * count)
                        .mapToObj(id -> id + "," + id % count)
                        .collect(joining("\n", "id,part\n", "")));
        return List.of(measureLoad(
                createLocalRunCommand(directory, "delta: {basePath: out, partitionBy: [part]}", "Append"),
                500 * count));
    }

    private static Command createLocalRunCommand(TestDirectory directory, String destination, String mode) {
        return BenchmarkRunner.createRunCommand(
                directory,
                Manifests.formatLocalConnection("source", directory.path())
                        + Manifests.formatLocalConnection("target", directory.path()),
                "files: {path: rows.csv}",
                destination,
                mode);
    }

    private Measurement measureLoad(Command command, int expectedRowCount) throws IOException, InterruptedException {
        Path log = environment.directory().resolve("log");

        Measurement measurement = environment.measure(command);
        if (!Files.readString(log).contains(BenchmarkRunner.format("loaded %,.0f row", expectedRowCount))) {
            throw new IllegalStateException(
                    "expected %d rows, but: %s".formatted(expectedRowCount, Files.readString(log)));
        }
        return measurement;
    }
}
