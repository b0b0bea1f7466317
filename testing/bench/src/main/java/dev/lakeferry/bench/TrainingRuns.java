package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Command lines that together take every common path of the worker. */
final class TrainingRuns {
    private static final String TRIGGER = """
            {"series": "training", "ordinal": 1, "spec": "training", "undivided": false}""";

    private final TestDirectory directory;
    private final StringBuilder manifests = new StringBuilder();
    private int syncCount;

    TrainingRuns(TestDirectory directory) {
        this.directory = directory;
    }

    /** Writes the input of {@code lakeferry batch}, and the files that its command lines refer to. */
    Path writeBatch(Postgres postgres, Azurite azurite) throws IOException {
        TableGenerator.ORDERS.write(directory.resolve("small.csv"), 100_000);
        return directory.write(
                "batch.jsonl",
                formatBatchLine("run", "-f", writeManifests(postgres, azurite).toString(), "-o", "json")
                        + formatBatchLine(
                                "ingest",
                                "--source-uri=file://" + directory.resolve("small.csv"),
                                "--source-table=small",
                                "--dest-uri=file://" + directory.resolve("ingest"),
                                "--dest-table=small")
                        + formatBatchLine(
                                "job",
                                "--plan=" + directory.write("plan.json", formatPlan()),
                                "--trigger=" + TRIGGER,
                                "--secrets=" + directory.resolve("secrets"),
                                "--claims=" + directory.path().getParent(),
                                "--termination-log=" + directory.resolve("termination-log")));
    }

    /** Returns the plan of a Job whose volume is the training directory. */
    private String formatPlan() {
        return """
            {"sync": "job",
             "spec": {"mode": "Append", "streams": [{"name": "small"}],
                      "destination": {"connectionRef": {"name": "volume"}, "files": {"path": "job"}}},
             "streams": {"small": {"connectionRef": {"name": "volume"}, "files": {"path": "small.csv"}}},
             "connections": {"volume": {"local": {"claimName": "%s", "path": "."}}}}""".formatted(directory.path().getFileName());
    }

    /** Formats {@code arguments}, which must not contain backslashes or control characters, as a JSON array. */
    static String formatBatchLine(String... arguments) {
        return Stream.of(arguments)
                .map(argument -> argument.replace("\"", "\\\""))
                .collect(joining("\", \"", "[\"", "\"]\n"));
    }

    /** Each Sync reads what an earlier one wrote. */
    private Path writeManifests(Postgres postgres, Azurite azurite) throws IOException {
        for (TableGenerator dataset :
                List.of(TableGenerator.ORDERS, TableGenerator.NUMBERS, TableGenerator.TEXT, TableGenerator.NESTED)) {
            dataset.write(directory.resolve(dataset.name() + ".csv"), 8_000_000);
        }
        manifests
                .append(Manifests.formatLocalConnection("local", directory.path()))
                .append(Manifests.formatAzureConnection("lake", azurite))
                .append(Manifests.formatPostgresConnection("pg", postgres, postgres.createUniqueDatabase()))
                .append(Manifests.formatResource("Connection", "duck", "duckdb: {path: a.duckdb}"));
        for (String dataset : List.of("ORDERS", "NUMBERS", "TEXT", "NESTED")) {
            addSync(
                    "local",
                    "files: {path: %s.csv}".formatted(dataset),
                    "local",
                    "files: {path: parquet}",
                    dataset,
                    "Append");
            addSync("local", "files: {path: %s.csv}".formatted(dataset), "pg", "table: {}", dataset, "Append");
            addSync(
                    "pg",
                    "table: {name: %s}, cursor: {column: id}".formatted(dataset),
                    "local",
                    "files: {path: jsonl, format: jsonl}",
                    dataset,
                    "Append");
            addSync(
                    "local",
                    "files: {path: 'jsonl/%s/*'}".formatted(dataset),
                    "lake",
                    "files: {path: box}",
                    dataset,
                    "Replace");
        }
        addSync(
                "lake",
                "files: {path: 'box/ORDERS/*'}",
                "local",
                "files: {path: avro, format: avro}",
                "ORDERS",
                "Append");
        addSync(
                "local",
                "files: {path: 'avro/**'}",
                "lake",
                "files: {path: box/csv, format: csv, compression: gzip}",
                "ORDERS",
                "Append");
        addSync("lake", "files: {path: 'box/csv/**/*.gz'}, primaryKey: [id]", "pg", "table: {}", "ORDERS", "Merge");
        addSync("lake", "files: {path: 'box/ORDERS/*.parquet'}", "duck", "table: {}", "ORDERS", "Replace");
        addSync("local", "files: {path: ORDERS.csv}", "duck", "table: {}", "APPENDED", "Append");
        addSync("pg", "table: {name: NUMBERS}", "local", "files: {path: exported}", "NUMBERS", "Replace");
        addSync("local", "files: {path: 'parquet/ORDERS/*'}", "local", "files: {path: copied}", "ORDERS", "Append");
        // Inference selects none of these types.
        String declaredColumns = "columns: [{name: price, type: 'decimal(10,2)'}, {name: quantity, type: int32}]";
        addSync("local", "files: {path: ORDERS.csv}, " + declaredColumns, "pg", "table: {}", "DECLARED", "Append");
        addSync("pg", "table: {name: DECLARED}", "local", "files: {path: declared}", "DECLARED", "Replace");
        addSync(
                "local",
                "files: {path: 'declared/DECLARED/*'}",
                "local",
                "files: {path: copied}",
                "DECLARED",
                "Replace");
        addSync(
                "local",
                "files: {path: NESTED.csv}, columns: [{name: payload, type: json}]",
                "pg",
                "table: {}",
                "JSON",
                "Append");
        addSync("duck", "table: {name: ORDERS}", "pg", "table: {}", "ORDERS", "Replace");
        addSync("local", "files: {path: ORDERS.csv}", "lake", "delta: {basePath: box/delta}", "ORDERS", "Append");
        addSync(
                "lake",
                "files: {path: 'box/ORDERS/*'}, primaryKey: [id]",
                "lake",
                "delta: {basePath: box/delta}",
                "ORDERS",
                "Merge");
        // Enough commits for a checkpoint, which the last one reads.
        directory.write("few.csv", "id,p\n1,2\n");
        for (int version = 0; version < 12; version++) {
            addSync(
                    "local",
                    "files: {path: few.csv}",
                    "local",
                    "delta: {basePath: delta, partitionBy: [p]}",
                    "FEW",
                    "Replace");
        }
        addSync("lake", "delta: {path: box/delta/ORDERS}", "pg", "table: {}", "ORDERS", "Replace");
        return directory.write("lakeferry.yaml", manifests.toString());
    }

    private void addSync(String source, String stream, String target, String destination, String table, String mode) {
        String name = "s" + syncCount++;
        manifests
                .append(Manifests.formatStream(name, source, stream))
                .append(Manifests.formatResource(
                        "Sync",
                        name,
                        "streams: [{name: %s, as: %s}], destination: {connectionRef: {name: %s}, %s}, mode: %s, replaceSharedTable: true"
                                .formatted(name, table, target, destination, mode)));
    }
}
