package dev.lakeferry.bench;

import com.azure.storage.blob.BlobClient;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Measures a CSV load into an existing PostgreSQL table and the export of that table, compared with {@code psql \copy}.
 */
record PostgresBenchmark(BenchmarkEnvironment environment) {
    void compareCsv(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException {
        BenchTable table = createTable(files);
        comparison.run(
                "CSV to PostgreSQL",
                files.generator(),
                size,
                table.createLoadRunner(table.createRunCommand(SampleFiles.formatSourceConnection(files), "rows.csv")),
                new BenchmarkComparison.Baseline(
                        "psql", table.createLoadRunner(createCopyCommand(table, List.of(quote(files.csv()))))));
    }

    /** psql copies the files in sequence, on one connection. */
    void compareCsvParts(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException, SQLException {
        BenchTable table = createTable(files);
        try (Stream<Path> parts = Files.list(files.getOrWriteCsvParts())) {
            comparison.run(
                    FormatFiles.PART_COUNT + " CSV files to PostgreSQL",
                    files.generator(),
                    size,
                    table.createLoadRunner(
                            table.createRunCommand(SampleFiles.formatSourceConnection(files), "'parts/*.csv'")),
                    new BenchmarkComparison.Baseline(
                            "psql",
                            table.createLoadRunner(createCopyCommand(
                                    table,
                                    parts.sorted().map(PostgresBenchmark::quote).toList()))));
        }
    }

    void compareExport(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException {
        BenchTable table = createTable(files);
        table.measureLoad(createCopyCommand(table, List.of(quote(files.csv()))));
        new ParquetBenchmark(environment).compareTable(comparison, table, size);
    }

    void compareAzurite(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException {
        BenchTable table = createTable(files);
        String container = environment.azurite().createContainer();
        environment.azurite().upload(container, "rows.csv", files.csv());
        BlobClient blob = environment.azurite().getOrCreateContainer(container).getBlobClient("rows.csv");
        Command baselineCommand = createCopyCommand(table, List.of("PROGRAM 'curl --silent --fail \"$BLOB\"'"))
                .withEnvironment(
                        "BLOB", blob.getBlobUrl() + "?" + environment.azurite().generateContainerSas(container, "r"));
        comparison.run(
                "Azurite CSV to PostgreSQL",
                files.generator(),
                size,
                table.createLoadRunner(table.createRunCommand(
                        Manifests.formatAzureConnection("source", environment.azurite()), container + "/rows.csv")),
                new BenchmarkComparison.Baseline("curl and psql", table.createLoadRunner(baselineCommand)));
        blob.delete();
    }

    private BenchTable createTable(FormatFiles files) {
        return new BenchTable(
                environment.postgres(), environment.database(), files.generator(), environment.directory());
    }

    private Command createCopyCommand(BenchTable table, List<String> sources) {
        Command psql = environment.postgres().createPsqlCommand(table.database(), "--single-transaction");
        sources.forEach(
                source -> psql.addArguments("-c", "\\copy rows FROM %s (FORMAT csv, HEADER)".formatted(source)));
        return psql;
    }

    private static String quote(Path file) {
        return "'" + file + "'";
    }
}
