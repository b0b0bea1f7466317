package dev.lakeferry.bench;

import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Measures loading the same rows in each format, plain and gzipped, from a local directory into an existing PostgreSQL
 * table.
 */
record FormatBenchmark(Postgres postgres, TestDirectory directory) {
    TextTable measureSpeed(long megabytes, int runCount) throws IOException, InterruptedException, SQLException {
        TableGenerator generator = TableGenerator.ORDERS;
        BenchTable table = new BenchTable(postgres, postgres.createUniqueDatabase(), generator, directory);
        FormatFiles files = FormatFiles.generate(generator, directory.resolve("rows.csv"), megabytes * 1_000_000);
        TextTable results = new TextTable();
        results.add("file", "size", "Lakeferry", "ratio to plain CSV", "peak memory");
        List<Measurement> summaries = new ArrayList<>();
        Set<Object> checksums = new HashSet<>();
        for (String format : FormatFiles.FORMATS) {
            Path plain = files.getOrWriteFormat(format);
            for (Path file : List.of(plain, FormatFiles.compressGzip(plain))) {
                System.err.printf("timing %s%n", file.getFileName());
                List<Measurement> times = new ArrayList<>();
                for (int round = 0; round < runCount; round++) {
                    times.add(table.measureLoad(table.createRunCommand(
                            Manifests.formatLocalConnection("source", directory.path()),
                            file.getFileName().toString())));
                }
                checksums.add(table.computeChecksum());
                if (checksums.size() > 1) {
                    throw new IllegalStateException(file + " gave other rows than the CSV");
                }
                summaries.add(Measurement.summarize(times));
                results.endRow();
                results.add(
                        file.getFileName(),
                        Files.size(file) / 1_000_000 + " MB",
                        BenchmarkRunner.format("%.2f s", summaries.getLast().seconds()),
                        BenchmarkRunner.format(
                                "%.2f",
                                summaries.getFirst().seconds()
                                        / summaries.getLast().seconds()),
                        summaries.getLast().peakMebibytes() + " MiB");
                if (!file.equals(files.csv())) {
                    Files.delete(file);
                }
            }
        }
        return results;
    }
}
