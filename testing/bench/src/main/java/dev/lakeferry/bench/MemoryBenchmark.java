package dev.lakeferry.bench;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProcessMemory;
import dev.lakeferry.testkit.RuncContainer;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Loads files that are many times the heap size, in a container that enforces a worker pod's memory limit. */
final class MemoryBenchmark {
    /** Long rows make the file of every format as large as the CSV file. */
    private static final TableGenerator GENERATOR = TableGenerator.LONG_ROWS;

    private static final long CSV_BYTES = 2_050_000_000L;
    private static final Duration SAMPLING_INTERVAL = Duration.ofMillis(20);
    private static final String INPUT_PATH = "/input";
    private static final String OUTPUT_PATH = "/output";

    private final Postgres postgres;
    private final TestDirectory directory;
    private final TextTable results = new TextTable();

    MemoryBenchmark(BenchmarkEnvironment environment) {
        postgres = environment.postgres();
        directory = environment.directory();
    }

    /** Measures every route. Throws if a run fails, is killed, or loads other rows than the CSV file has. */
    TextTable run() throws IOException, InterruptedException, SQLException {
        Optional<String> unavailabilityReason = RuncContainer.findUnavailabilityReason();
        if (unavailabilityReason.isPresent()) {
            return TextTable.createNotRun(unavailabilityReason.get());
        }
        results.add("file", "size", "destination", "time", "peak resident memory", "peak anonymous memory");
        Path csv = Files.createDirectories(directory.resolve("memory")).resolve("rows.csv");
        FormatFiles files = FormatFiles.generate(GENERATOR, csv, CSV_BYTES);
        String local = Manifests.formatLocalConnection("target", Path.of(OUTPUT_PATH));
        String duckDb = Manifests.formatResource(
                "Connection", "target", "duckdb: {path: %s/rows.duckdb}".formatted(OUTPUT_PATH));
        measureRoute(files, csv, "Parquet", local, "files: {path: out}");
        measureRoute(files, csv, "Delta Lake", local, "delta: {basePath: out}");
        measureRoute(files, csv, "DuckDB", duckDb, "table: {}");
        measurePostgresRoutes(files);
        Files.delete(csv);
        return results;
    }

    private void measurePostgresRoutes(FormatFiles files) throws IOException, InterruptedException, SQLException {
        BenchTable table = new BenchTable(postgres, postgres.createUniqueDatabase(), GENERATOR, directory);
        String target = Manifests.formatPostgresConnection("target", postgres, table.database());
        Set<Object> checksums = new HashSet<>();
        for (String format : FormatFiles.FORMATS) {
            Path plainFile = files.getOrWriteFormat(format);
            for (Path file : List.of(plainFile, FormatFiles.compressGzip(plainFile))) {
                table.recreate();
                measureRoute(files, file, "PostgreSQL", target, "table: {}");
                if (checksums.add(table.computeChecksum()) && checksums.size() > 1) {
                    throw new IllegalStateException("the checksum of " + file + " differs from that of the CSV file");
                }
                if (!file.equals(files.csv())) {
                    Files.delete(file);
                }
            }
        }
    }

    private void measureRoute(FormatFiles files, Path file, String destinationName, String target, String destination)
            throws IOException, InterruptedException {
        String inputPath = INPUT_PATH + "/" + file.getFileName();
        try (TestDirectory output = TestDirectory.create("output");
                TestDirectory scratch = TestDirectory.create("scratch");
                var container = new RuncContainer(RuncContainer.WORKER_MEMORY_BYTES)) {
            Path manifests = BenchmarkRunner.writeManifests(
                    output,
                    Manifests.formatLocalConnection("source", Path.of(INPUT_PATH)) + target,
                    "files: {path: %s}".formatted(file.getFileName()),
                    destination,
                    "Append");
            Path log = output.resolve("log");
            long start = System.nanoTime();
            Process runc = container
                    .mountReadOnly(inputPath, file)
                    .mountWritable(OUTPUT_PATH, output.path())
                    .mountWritable("/tmp", scratch.path())
                    .createCommand(List.of(
                            RuncContainer.LAUNCHER_PATH, "run", "-f", OUTPUT_PATH + "/" + manifests.getFileName()))
                    .start(log);
            MemoryPeaks peaks = sampleUntilExit(runc);
            if (runc.exitValue() != 0
                    || !Files.readString(log)
                            .contains(BenchmarkRunner.format("loaded %,.0f row", (double) files.rowCount()))) {
                throw new IllegalStateException(
                        "%s to %s ended with exit status %d (%d is an out-of-memory kill):%n%s%nEarlier routes:%n%s"
                                .formatted(
                                        file.getFileName(),
                                        destinationName,
                                        runc.exitValue(),
                                        RuncContainer.KILLED_EXIT_STATUS,
                                        Files.readString(log),
                                        results));
            }
            results.endRow();
            results.add(
                    file.getFileName(),
                    Files.size(file) / 1_000_000 + " MB",
                    destinationName,
                    BenchmarkRunner.format("%.1f s", (System.nanoTime() - start) / 1e9),
                    peaks.residentKibibytes() / 1024 + " MiB",
                    peaks.anonymousKibibytes() / 1024 + " MiB");
            System.err.printf("measured %s to %s: %s%n", file.getFileName(), destinationName, peaks);
        }
    }

    /** Resident memory includes mapped files, which the kernel can reclaim. It cannot reclaim anonymous memory. */
    private record MemoryPeaks(long residentKibibytes, long anonymousKibibytes) {}

    private static MemoryPeaks sampleUntilExit(Process runc) throws InterruptedException {
        Optional<ProcessHandle> worker = Optional.empty();
        var peaks = new MemoryPeaks(0, 0);
        while (!runc.waitFor(SAMPLING_INTERVAL)) {
            worker = worker.or(() -> RuncContainer.findContainerProcess(runc.toHandle()));
            if (worker.isPresent()) {
                peaks = new MemoryPeaks(
                        Math.max(peaks.residentKibibytes(), Measurement.readPeakKibibytes(worker.get())),
                        Math.max(peaks.anonymousKibibytes(), ProcessMemory.readKibibytes(worker.get(), "RssAnon")));
            }
        }
        return peaks;
    }
}
