package dev.lakeferry.bench;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.DeltaLogs;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Spark;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.apache.commons.io.FileUtils;

/**
 * Measures a CSV load into a new Delta table, and a merge of a tenth as many rows, compared with local Spark. Only
 * Spark is given the column types.
 */
final class DeltaBenchmark {
    private final BenchmarkEnvironment environment;
    private final TestDirectory directory;

    DeltaBenchmark(BenchmarkEnvironment environment) {
        this.environment = environment;
        this.directory = environment.directory();
    }

    TextTable run() throws IOException, InterruptedException, SQLException {
        return environment.runComparison((comparison, files, size) -> compare(
                comparison,
                files.generator(),
                "Append",
                files.csv(),
                size,
                "CREATE TABLE %s USING delta AS TABLE given"));
    }

    TextTable runMerge() throws IOException, InterruptedException, SQLException {
        return environment.runComparison(
                List.of(TableGenerator.ORDERS), environment.options().sizes, (comparison, files, size) -> {
                    compare(
                            comparison,
                            files.generator(),
                            "Append",
                            files.csv(),
                            size,
                            "CREATE TABLE %s USING delta AS TABLE given");
                    for (String table : List.of("peer", "ours")) {
                        FileUtils.deleteQuietly(
                                directory.resolve(table + "-before").toFile());
                        Files.move(directory.resolve(table), directory.resolve(table + "-before"));
                    }
                    compare(
                            comparison,
                            files.generator(),
                            "Merge",
                            writeChanges(files.csv()),
                            "a tenth of " + size,
                            "MERGE INTO %s AS t USING given AS s ON t.id = s.id WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");
                });
    }

    /** Writes the merge input: half of its rows update rows throughout the table, and half are new. It is beside {@code rows}, because a Stream must keep its source directory. */
    private static Path writeChanges(Path rows) throws IOException {
        Path changes = rows.resolveSibling("changes.csv");
        RowChecksum.queryScalar("""
                COPY (SELECT * REPLACE (id::bigint + (id::bigint // 10 %% 2) * 1000000000 AS id, upper(note) AS note)
                  FROM read_csv('%s', all_varchar = true) WHERE id::bigint %% 10 = 0) TO '%s' (RETURN_FILES)""".formatted(rows, changes));
        return changes;
    }

    private void compare(
            BenchmarkComparison comparison, TableGenerator generator, String mode, Path file, String size, String sql)
            throws IOException, InterruptedException {
        String columns = generator
                .getColumnDefinitions()
                .replaceAll(" (text|json)", " string")
                .replace("timestamptz", "timestamp")
                .replace(" precision", "");
        // Spark can split a file between its cores only if no value has a line break.
        String view =
                "CREATE TEMPORARY VIEW given (%s) USING csv OPTIONS (path '%s', header true, escape '\"', multiLine %s)"
                        .formatted(columns, file, generator == TableGenerator.TEXT);
        Command spark = Spark.createCommand(directory)
                .withInput(view + "\n" + sql.formatted("delta.`" + directory.resolve("peer/rows") + "`"));
        Command lakeferryCommand = BenchmarkRunner.createRunCommand(
                directory,
                Manifests.formatLocalConnection("source", requireNonNull(file.getParent()))
                        + Manifests.formatLocalConnection("target", directory.path()),
                "files: {path: %s}, primaryKey: [id]".formatted(file.getFileName()),
                "delta: {basePath: ours}",
                mode);
        comparison.run(
                "CSV to Delta, " + mode,
                generator,
                size,
                () -> resetAndMeasure(lakeferryCommand, "ours", mode, generator),
                new BenchmarkComparison.Baseline("Spark", () -> resetAndMeasure(spark, "peer", mode, generator)));
    }

    private BenchmarkComparison.TimedRun resetAndMeasure(
            Command command, String output, String mode, TableGenerator generator)
            throws IOException, InterruptedException {
        FileUtils.deleteQuietly(directory.resolve(output).toFile());
        if (mode.equals("Merge")) {
            FileUtils.copyDirectory(
                    directory.resolve(output + "-before").toFile(),
                    directory.resolve(output).toFile());
        }
        Measurement measurement = Measurement.measure(command, directory.resolve("log"));
        String activeFiles = RowChecksum.queryScalar("SELECT string_agg('''' || file || '''', ',') FROM (%s)"
                .formatted(DeltaLogs.buildActiveFilesQuery(directory.resolve(output + "/rows"))));
        return new BenchmarkComparison.TimedRun(
                measurement, () -> RowChecksum.compute(generator, "read_parquet([" + activeFiles + "])"));
    }
}
