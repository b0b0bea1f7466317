package dev.lakeferry.bench;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** A workload that the command line selects by its name in lower case, with hyphens. */
enum Scenario {
    CSV_PARQUET,
    CSV_DIALECTS,
    CSV_FILES_PARQUET,
    JSONL_PARQUET,
    PARQUET_PARQUET,
    SMALL_FILE,
    AZURITE_PARQUET,
    CSV_POSTGRES,
    CSV_FILES_POSTGRES,
    AZURITE_POSTGRES,
    POSTGRES_PARQUET,
    POSTGRES_MERGE,
    POSTGRES_MODES,
    CSV_DUCKDB,
    PARQUET_DUCKDB,
    CSV_DELTA,
    DELTA_MERGE,
    FORMATS,
    MEMORY,
    SMALL_BLOBS,
    NOTHING_NEW,
    MANY_FILES,
    GROWTH,
    JOB,
    OPERATOR;

    TextTable run(BenchmarkEnvironment environment) throws IOException, InterruptedException, SQLException {
        ParquetBenchmark parquet = new ParquetBenchmark(environment);
        PostgresBenchmark postgres = new PostgresBenchmark(environment);
        return switch (this) {
            case CSV_PARQUET -> environment.runComparison(parquet::compareCsv);
            case CSV_DIALECTS -> environment.runComparison(parquet::compareDialects);
            case CSV_FILES_PARQUET -> environment.runComparison(parquet::compareCsvParts);
            case JSONL_PARQUET -> environment.runComparison(parquet::compareJsonLines);
            case PARQUET_PARQUET -> environment.runComparison(parquet::compareParquet);
            case SMALL_FILE ->
                environment.runComparison(environment.options().shapes, List.of(1L), parquet::compareCsv);
            case AZURITE_PARQUET -> environment.runComparison(parquet::compareAzurite);
            case CSV_POSTGRES -> environment.runComparison(postgres::compareCsv);
            case CSV_FILES_POSTGRES -> environment.runComparison(postgres::compareCsvParts);
            case AZURITE_POSTGRES -> environment.runComparison(postgres::compareAzurite);
            case POSTGRES_PARQUET -> environment.runComparison(postgres::compareExport);
            case POSTGRES_MERGE ->
                environment.runComparison(
                        (comparison, files, _) -> new SyncModeBenchmark(environment, files).compareTenth(comparison));
            case POSTGRES_MODES ->
                environment.runComparison(
                        (comparison, files, _) -> new SyncModeBenchmark(environment, files).compareAllRows(comparison));
            case CSV_DUCKDB -> new DuckDbBenchmark(environment).run("CSV to DuckDB", "csv");
            case PARQUET_DUCKDB -> new DuckDbBenchmark(environment).run("Parquet to DuckDB", "parquet");
            case CSV_DELTA -> new DeltaBenchmark(environment).run();
            case DELTA_MERGE -> new DeltaBenchmark(environment).runMerge();
            case FORMATS ->
                new FormatBenchmark(environment.postgres(), environment.directory())
                        .measureSpeed(environment.options().sizes.getLast(), environment.options().repetitionCount);
            case MEMORY -> new MemoryBenchmark(environment).run();
            case SMALL_BLOBS ->
                new SmallBlobBenchmark(environment.postgres(), environment.azurite(), environment.directory())
                        .run(environment.options().repetitionCount);
            case NOTHING_NEW -> new NoOpRunBenchmark(environment).run();
            case MANY_FILES -> new ScalingBenchmark(environment).measureFileScaling();
            case GROWTH -> new ScalingBenchmark(environment).measureTableScaling();
            case JOB -> new JobLatencyBenchmark(environment).run();
            case OPERATOR -> OperatorScaleBenchmark.run(environment.postgres(), environment.azurite());
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
