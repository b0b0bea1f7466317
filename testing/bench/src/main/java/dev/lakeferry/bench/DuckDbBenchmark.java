package dev.lakeferry.bench;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;

/** Measures loading files into a new table of a new DuckDB file, compared with DuckDB's own reader. */
record DuckDbBenchmark(BenchmarkEnvironment environment) {
    TextTable run(String workload, String format) throws IOException, InterruptedException, SQLException {
        return environment.runComparison((comparison, files, size) ->
                compare(comparison, workload, files, files.getOrWriteFormat(format), size));
    }

    private void compare(BenchmarkComparison comparison, String workload, FormatFiles files, Path file, String size)
            throws IOException, InterruptedException {
        Command lakeferryCommand = BenchmarkRunner.createRunCommand(
                environment.directory(),
                SampleFiles.formatSourceConnection(files)
                        + Manifests.formatResource("Connection", "target", "duckdb: {path: out.duckdb}"),
                "files: {path: %s}".formatted(file.getFileName()),
                "table: {}",
                "Replace");
        Command baselineCommand =
                PeerCommands.createDuckDbCommand("out.duckdb", "CREATE TABLE rows AS FROM '%s'".formatted(file));
        comparison.run(
                workload,
                files.generator(),
                size,
                createRunner(lakeferryCommand, files.generator()),
                new BenchmarkComparison.Baseline("DuckDB", createRunner(baselineCommand, files.generator())));
    }

    private BenchmarkComparison.Runner createRunner(Command command, TableGenerator generator) {
        Path file = environment.directory().resolve("out.duckdb");
        return () -> {
            Files.deleteIfExists(file);
            return new BenchmarkComparison.TimedRun(
                    environment.measure(command),
                    () -> RowChecksum.compute(generator, "read_duckdb('%s', table_name = 'rows')".formatted(file)));
        };
    }
}
