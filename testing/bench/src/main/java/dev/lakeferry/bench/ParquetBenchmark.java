package dev.lakeferry.bench;

import com.azure.storage.blob.BlobContainerClient;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;

/** Times files and a PostgreSQL table into Parquet. Every tool infers the types of files for itself. */
record ParquetBenchmark(BenchmarkEnvironment environment) {
    void compareCsv(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException {
        comparison.run(
                "CSV to Parquet",
                files.generator(),
                size,
                createFileLoadRunner(files, "rows.csv", ""),
                createDuckDbBaseline(files.generator(), files.csv()),
                createPyarrowBaseline(files.generator(), files.csv()));
    }

    /** Compares each selected dialect with DuckDB on the same file, and with Lakeferry on the plain file. */
    void compareDialects(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException, SQLException {
        BenchmarkComparison.Baseline plain = new BenchmarkComparison.Baseline(
                "Lakeferry, plain CSV",
                () -> new BenchmarkComparison.TimedRun(
                        createFileLoadRunner(files, "rows.csv", "").run().measurement(), null));
        for (CsvVariant variant : environment.options().dialects) {
            Path file = files.getOrWriteVariant(variant);
            comparison.run(
                    "CSV to Parquet, " + variant,
                    files.generator(),
                    size,
                    createFileLoadRunner(files, file.getFileName().toString(), variant.getStreamOptions()),
                    plain,
                    createDuckDbBaseline(files.generator(), file));
        }
    }

    void compareCsvParts(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException, SQLException {
        Path parts = files.getOrWriteCsvParts();
        comparison.run(
                FormatFiles.PART_COUNT + " CSV files to Parquet",
                files.generator(),
                size,
                createFileLoadRunner(files, "parts/*.csv", ""),
                createDuckDbBaseline(files.generator(), parts.resolve("*.csv")),
                createPyarrowBaseline(files.generator(), parts));
    }

    void compareJsonLines(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException, SQLException {
        Path lines = files.getOrWriteFormat("jsonl");
        comparison.run(
                "JSONL to Parquet",
                files.generator(),
                size,
                createFileLoadRunner(files, "rows.jsonl", ""),
                createDuckDbBaseline(files.generator(), lines),
                BenchmarkComparison.Baseline.ofOptionalProgram(
                        "Polars",
                        PeerCommands.POLARS_PROGRAM,
                        () -> createPeerRunner(
                                files.generator(), PeerCommands.createPolarsCommand(lines, "peer.parquet"))));
    }

    void compareParquet(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException, SQLException {
        Path file = files.getOrWriteFormat("snappy.parquet");
        comparison.run(
                "Parquet to Parquet",
                files.generator(),
                size,
                createFileLoadRunner(files, file.getFileName().toString(), ""),
                createDuckDbBaseline(files.generator(), file));
    }

    void compareAzurite(BenchmarkComparison comparison, FormatFiles files, String size)
            throws IOException, InterruptedException {
        Azurite azurite = environment.azurite();
        String source = azurite.createContainer();
        azurite.upload(source, "rows.csv", files.csv());
        Command lakeferryCommand = BenchmarkRunner.createRunCommand(
                environment.directory(),
                Manifests.formatAzureConnection("source", azurite) + Manifests.formatAzureConnection("target", azurite),
                "files: {path: %s/rows.csv}".formatted(source),
                "files: {path: out}",
                "Append");
        comparison.run(
                "Azurite CSV to Azurite Parquet",
                files.generator(),
                size,
                createUploadRunner(lakeferryCommand, files.generator()),
                BenchmarkComparison.Baseline.ofOptionalProgram(
                        "pyarrow",
                        PeerCommands.PYARROW_PROGRAM,
                        () -> createUploadRunner(
                                PeerCommands.createPyarrowCommand(
                                        PeerCommands.formatAzureFileSystem(azurite),
                                        files.generator(),
                                        source + "/rows.csv",
                                        "out/rows.parquet"),
                                files.generator())));
        azurite.getOrCreateContainer(source).delete();
    }

    private BenchmarkComparison.Runner createUploadRunner(Command command, TableGenerator generator) {
        return () -> {
            environment.azurite().getOrCreateContainer("out").delete();
            BlobContainerClient out = environment.azurite().getOrCreateContainer("out");
            return new BenchmarkComparison.TimedRun(environment.measure(command), () -> {
                try (TestDirectory copies = TestDirectory.create("blobs")) {
                    out.listBlobs().stream()
                            .map(blob -> blob.getName())
                            .filter(name -> name.endsWith(".parquet"))
                            .forEach(name -> out.getBlobClient(name)
                                    .downloadToFile(copies.resolve(name.replace('/', '-'))
                                            .toString()));
                    return RowChecksum.compute(generator, "'" + copies.resolve("*.parquet") + "'");
                }
            });
        };
    }

    /** Compares exports of the populated {@code table}. */
    void compareTable(BenchmarkComparison comparison, BenchTable table, String size)
            throws IOException, InterruptedException {
        TableGenerator generator = table.generator();
        environment.postgres().execute(table.database(), "VACUUM rows");
        environment.postgres().execute(table.database(), "CHECKPOINT");
        Command psql = environment
                .postgres()
                .createPsqlCommand(table.database(), "-c", "\\copy rows TO 'peer.csv' (FORMAT csv, HEADER)");
        comparison.run(
                "PostgreSQL to Parquet",
                generator,
                size,
                createLakeferryRunner(
                        generator,
                        Manifests.formatPostgresConnection("source", environment.postgres(), table.database()),
                        "table: {name: rows}"),
                new BenchmarkComparison.Baseline(
                        "psql, to CSV", environment.createFileRunner(psql, generator, "peer.csv", "peer.csv")));
    }

    private BenchmarkComparison.Runner createFileLoadRunner(FormatFiles files, String path, String options) {
        return createLakeferryRunner(
                files.generator(),
                SampleFiles.formatSourceConnection(files),
                "files: {path: '%s'%s}".formatted(path, options));
    }

    private BenchmarkComparison.Runner createLakeferryRunner(TableGenerator generator, String source, String stream) {
        // Runners share one manifest file, so each run writes it again.
        return () -> {
            Command command = BenchmarkRunner.createRunCommand(
                    environment.directory(),
                    source
                            + Manifests.formatLocalConnection(
                                    "target", environment.directory().resolve("out")),
                    stream,
                    "files: {path: .}",
                    "Replace");
            return environment
                    .createFileRunner(command, generator, "out", "out/rows/*.parquet")
                    .run();
        };
    }

    private BenchmarkComparison.Baseline createDuckDbBaseline(TableGenerator generator, Path files) {
        return new BenchmarkComparison.Baseline(
                "DuckDB",
                createPeerRunner(
                        generator,
                        PeerCommands.createDuckDbCommand("", "COPY (FROM '%s') TO 'peer.parquet'".formatted(files))));
    }

    private BenchmarkComparison.Baseline createPyarrowBaseline(TableGenerator generator, Path files) {
        return BenchmarkComparison.Baseline.ofOptionalProgram(
                "pyarrow",
                PeerCommands.PYARROW_PROGRAM,
                () -> createPeerRunner(
                        generator,
                        PeerCommands.createPyarrowCommand(PeerCommands.LOCAL_FILES, generator, files, "peer.parquet")));
    }

    private BenchmarkComparison.Runner createPeerRunner(TableGenerator generator, Command command) {
        return environment.createFileRunner(command, generator, "peer.parquet", "peer.parquet");
    }
}
