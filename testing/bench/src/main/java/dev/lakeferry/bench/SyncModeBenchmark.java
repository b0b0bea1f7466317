package dev.lakeferry.bench;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Measures Replace and Merge on a populated PostgreSQL table with a primary key, compared with equivalent SQL in psql.
 */
final class SyncModeBenchmark {
    private final Postgres postgres;
    private final TestDirectory directory;
    private final String database;
    private final FormatFiles files;
    private final TableGenerator generator;

    /** Loads {@code files} into the table {@code given}, from which each run's table is copied. */
    SyncModeBenchmark(BenchmarkEnvironment environment, FormatFiles files) {
        this.postgres = environment.postgres();
        this.directory = environment.directory();
        this.database = environment.database();
        this.files = files;
        this.generator = files.generator();
        createPsqlCommand(
                        "DROP TABLE IF EXISTS given",
                        "CREATE TABLE given (%s)".formatted(generator.getColumnDefinitions()),
                        formatCopy("given", files.csv()))
                .runForOutput();
    }

    /** Merges a tenth as many rows: half of them update rows throughout the table, and half are new. */
    void compareTenth(BenchmarkComparison comparison) throws IOException, InterruptedException {
        Path changes = directory.resolve("changes.csv");
        List<String> expressions = new ArrayList<>(generator.getColumnTypes().keySet());
        String lastColumn = expressions.removeLast();
        String update = switch (requireNonNull(generator.getColumnTypes().get(lastColumn))) {
            case "text", "json" -> "upper(%s::text) AS %<s";
            default -> "-%s AS %<s";
        };
        expressions.add(update.formatted(lastColumn));
        expressions.set(0, "id + (id / 10 %% 2) * %d AS id".formatted(files.rowCount()));
        createPsqlCommand("\\copy (SELECT %s FROM given WHERE id %% 10 = 0) TO '%s' (FORMAT csv, HEADER)"
                        .formatted(String.join(", ", expressions), changes))
                .runForOutput();
        compareMerge(comparison, files.rowCount() / 10, changes);
    }

    /** Replaces, and then merges, all the rows of the table. */
    void compareAllRows(BenchmarkComparison comparison) throws IOException, InterruptedException {
        compare(
                comparison,
                "Replace",
                files.rowCount(),
                files.csv(),
                "DELETE FROM rows",
                formatCopy("rows", files.csv()));
        compareMerge(comparison, files.rowCount(), files.csv());
    }

    private void compareMerge(BenchmarkComparison comparison, long rowCount, Path file)
            throws IOException, InterruptedException {
        compare(
                comparison,
                "Merge",
                rowCount,
                file,
                "CREATE TEMPORARY TABLE stage (LIKE rows)",
                formatCopy("stage", file),
                "INSERT INTO rows SELECT DISTINCT ON (id) * FROM stage ORDER BY id, ctid DESC ON CONFLICT (id) DO UPDATE SET "
                        + generator.getColumnTypes().keySet().stream()
                                .skip(1)
                                .map("%s = excluded.%<s"::formatted)
                                .collect(joining(", ")));
    }

    private static String formatCopy(String table, Path file) {
        return "\\copy %s FROM '%s' (FORMAT csv, HEADER)".formatted(table, file);
    }

    private void compare(BenchmarkComparison comparison, String mode, long rowCount, Path file, String... plainSql)
            throws IOException, InterruptedException {

        Command lakeferryCommand = BenchmarkRunner.createRunCommand(
                directory,
                Manifests.formatLocalConnection("source", requireNonNull(file.getParent()))
                        + Manifests.formatPostgresConnection("target", postgres, database),
                "files: {path: %s}".formatted(file.getFileName()),
                "table: {}",
                mode);
        comparison.run(
                mode + " in PostgreSQL",
                generator,
                String.format(Locale.ROOT, "%,d rows", rowCount),
                () -> resetAndMeasure(lakeferryCommand),
                new BenchmarkComparison.Baseline("psql", () -> resetAndMeasure(createPsqlCommand(plainSql))));
    }

    private BenchmarkComparison.TimedRun resetAndMeasure(Command command) throws IOException, InterruptedException {
        postgres.execute(database, """
                DROP TABLE IF EXISTS rows, _lakeferry_state, _lakeferry_files;
                CREATE TABLE rows WITH (autovacuum_enabled = false) AS TABLE given; ALTER TABLE rows ADD PRIMARY KEY (id)""");
        postgres.execute(database, "VACUUM ANALYZE rows");
        postgres.execute(database, "CHECKPOINT");
        return new BenchmarkComparison.TimedRun(
                Measurement.measure(command, directory.resolve("log")),
                new BenchTable(postgres, database, generator, directory)::computeChecksum);
    }

    private Command createPsqlCommand(String... commands) {
        return postgres.createPsqlCommand(database, "--single-transaction")
                .addArguments(Stream.of(commands)
                        .flatMap(command -> Stream.of("-c", command))
                        .toArray(String[]::new))
                .withTimeout(Duration.ofMinutes(10));
    }
}
