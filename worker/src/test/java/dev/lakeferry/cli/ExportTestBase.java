package dev.lakeferry.cli;

import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;

/** Runs Syncs between the PostgreSQL database {@code db} and the directories {@code in} and {@code out}. */
@IntegrationTest
abstract class ExportTestBase {
    final Postgres postgres = Postgres.getShared();
    final String database = postgres.createUniqueDatabase();

    @TempDir
    Path tempDirectory;

    final CliResult executeSync(
            String connection, String streamFields, String destination, String syncFields, Object... arguments) {
        Path manifests = new TestDirectory(tempDirectory)
                .write(
                        UUID.randomUUID() + ".yaml",
                        Manifests.formatPostgresConnection("db", postgres, database)
                                + Manifests.formatLocalConnection("in", tempDirectory.resolve("in"))
                                + Manifests.formatLocalConnection("out", tempDirectory.resolve("out"))
                                + Manifests.formatResource("Connection", "duck", "duckdb: {path: a.duckdb}")
                                + Manifests.formatStream("t", connection, streamFields)
                                + Manifests.formatResource(
                                        "Sync",
                                        "t",
                                        "streams: [{name: t}], destination: {%s}, %s"
                                                .formatted(destination, syncFields)));
        return CliResult.run(Stream.concat(Stream.of("run", "-f", manifests, "-o", "json"), Stream.of(arguments))
                .toArray());
    }

    /** Returns a destination spec that writes files to {@code out/t}. */
    static String formatFilesDestination(String fields) {
        return "connectionRef: {name: out}, files: {path: ., %s}".formatted(fields);
    }

    final void putFile(String name, String content) {
        new TestDirectory(tempDirectory).write("in/" + name, content);
    }

    final void execute(String sql) {
        postgres.execute(database, sql);
    }

    final List<String> query(String sql) {
        return postgres.query(database, sql).stream()
                .map(row -> String.join("|", row))
                .toList();
    }

    final List<Path> listOutputFiles() throws IOException {
        if (!Files.exists(tempDirectory.resolve("out"))) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(tempDirectory.resolve("out"))) {
            return all.filter(file ->
                            Files.isRegularFile(file) && !file.toString().contains("/_lakeferry/"))
                    .sorted()
                    .toList();
        }
    }

    final List<String> readOutputLines() throws IOException {
        List<String> lines = new ArrayList<>();
        for (Path file : listOutputFiles()) {
            lines.addAll(Files.readAllLines(file));
        }
        return lines;
    }

    /** Returns a quoted glob of the output Parquet files, for a DuckDB FROM clause. */
    final String formatOutputGlob() {
        return formatOutputGlob("parquet");
    }

    final String formatOutputGlob(String extension) {
        return "'%s/out/t/*.%s'".formatted(tempDirectory, extension);
    }
}
