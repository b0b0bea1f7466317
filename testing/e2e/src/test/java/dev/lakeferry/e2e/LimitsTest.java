package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProcessMemory;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads large or highly compressed files through the launcher, with the heap of a 512 MiB pod. */
class LimitsTest {
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @TempDir
    Path tempDirectory;

    private Command.Result load(String file) throws IOException {
        Files.writeString(
                tempDirectory.resolve("m.yaml"),
                Manifests.formatLocalConnection("source", tempDirectory)
                        + Manifests.formatPostgresConnection("target", postgres, database)
                        + Manifests.formatStream("t", "source", "files: {path: %s}".formatted(file))
                        + Manifests.formatSync("t", "target", "addSourceFile: false"));
        return Command.ofLakeferry("run", "-f", "m.yaml")
                .withWorkingDirectory(tempDirectory)
                .withEnvironment("JAVA_OPTS", "-Xmx256m")
                .withTimeout(Duration.ofMinutes(3))
                .run();
    }

    private List<String> loadAndAggregate(String file, String aggregates) throws IOException {
        Command.Result result = load(file);
        assertThat(result.exitStatus()).as(result.err()).isZero();
        List<String> row = postgres.query(database, "SELECT %s FROM t".formatted(aggregates))
                .getFirst();
        postgres.execute(database, "DROP TABLE t");
        return row;
    }

    private void assertRejected(String file, String message) throws IOException {
        Command.Result result = load(file);
        assertThat(result.err()).contains(file, message);
        assertThat(result.exitStatus()).isEqualTo(3);
    }

    private void writeParquet(String query, String options) throws SQLException {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement()) {
            statement.execute("COPY (%s) TO '%s' (FORMAT parquet, %s)"
                    .formatted(query, tempDirectory.resolve("a.parquet"), options));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            a.csv => k,v~1,"
            a.json => [{"k":"
            a.jsonl => {"k":1}~{"k":"
            """)
    void rejectsQuoteUnclosedForFiveGigabytes(String name, String start) throws IOException {
        try (RandomAccessFile file =
                new RandomAccessFile(tempDirectory.resolve(name).toFile(), "rw")) {
            file.writeBytes(start.replace('~', '\n'));
            file.setLength(5_000_000_000L);
        }
        assertRejected(name, "the record is longer than 64 MiB");
    }

    @Test
    void loadsJsonRecordsJustUnderSizeLimit() throws IOException {
        Files.writeString(
                tempDirectory.resolve("a.jsonl"),
                "{\"s\":\"%s\"}\n".formatted("x".repeat(63 << 20)).repeat(2));
        assertThat(loadAndAggregate("a.jsonl", "count(*), min(length(s))"))
                .containsExactly("2", Integer.toString(63 << 20));
    }

    @Test
    void loadsTwentyMillionConstantParquetRows() throws IOException, SQLException {
        writeParquet("SELECT 7 AS n, 'same' AS s FROM range(20000000)", "ROW_GROUP_SIZE 20000000");
        assertThat(loadAndAggregate("a.parquet", "count(*), sum(n)")).containsExactly("20000000", "140000000");
    }

    @Test
    void loadsLongDictionaryEncodedValue() throws IOException, SQLException {
        writeParquet("SELECT repeat('x', 500000) AS s FROM range(1000)", "COMPRESSION zstd");
        assertThat(loadAndAggregate("a.parquet", "count(*), sum(length(s))")).containsExactly("1000", "500000000");
    }

    @Test
    void loadsLargestDuckDbPages() throws IOException, SQLException {
        writeParquet("SELECT range || repeat(md5(range::text), 32) AS s FROM range(250000)", "COMPRESSION snappy");
        assertThat(loadAndAggregate("a.parquet", "count(*), min(length(s))")).containsExactly("250000", "1025");
    }

    @Test
    void exportsTenMillionRowsToAzure() throws IOException {
        postgres.execute(
                database,
                "CREATE VIEW t AS SELECT n, n % 1000 AS k, md5(n::text) AS s FROM (SELECT generate_series(1, 10000000) AS n) AS numbers");
        Azurite azurite = Azurite.getShared();
        String container = azurite.createContainer();
        Path manifests = Files.writeString(
                tempDirectory.resolve("m.yaml"),
                Manifests.formatPostgresConnection("source", postgres, database)
                        + Manifests.formatAzureConnection("target", azurite)
                        + Manifests.formatStream("t", "source", "table: {name: t}")
                        + Manifests.formatResource(
                                "Sync",
                                "t",
                                "streams: [{name: t}], destination: {connectionRef: {name: target}, files: {path: %s}}, mode: Replace"
                                        .formatted(container)));
        assertThat(Command.ofLakeferry("run", "-f", manifests.toString())
                        .withEnvironment("JAVA_OPTS", "-Xmx256m")
                        .runForOutput())
                .contains("loaded 10,000,000 rows");
        assertThat(azurite.getOrCreateContainer(container).listBlobsByHierarchy("t/"))
                .singleElement()
                .satisfies(blob ->
                        assertThat(blob.getProperties().getContentLength()).isGreaterThan(256L << 20));
    }

    @Test
    void copiesLongRowsThroughDuckDbWithinMemoryLimit() throws Exception {
        writeParquet(
                "SELECT range AS id, range || repeat(md5(range::text), 90) AS s FROM range(250000)",
                "ROW_GROUP_SIZE 2048");

        assertCopiesWithinMemoryLimit(250_000, "file://" + tempDirectory, "a.parquet", "duckdb:///t.duckdb", "main.t");
        assertCopiesWithinMemoryLimit(
                250_000,
                "file://" + tempDirectory,
                "a.parquet",
                "duckdb:///t.duckdb",
                "main.t",
                "--incremental-strategy=merge",
                "--primary-key=id");
        assertCopiesWithinMemoryLimit(250_000, "duckdb:///t.duckdb", "main.t", "file://" + tempDirectory, "out");
    }

    /** DuckDB's smallest row group has 2,048 rows, and it commits fewer rows in another way. */
    @ParameterizedTest
    @ValueSource(ints = {2_047, 2_500})
    void loadsRowsOf100KilobytesIntoDuckDb(int rowCount) throws Exception {
        NumberedRows.write(tempDirectory.resolve("a.csv"), 1, rowCount, 100_000);
        assertCopiesWithinMemoryLimit(rowCount, "file://" + tempDirectory, "a.csv", "duckdb:///t.duckdb", "main.t");
    }

    /**
     * Asserts that anonymous memory stays within 512 MiB. Memory-mapped files are excluded, because the kernel can
     * evict them.
     */
    private void assertCopiesWithinMemoryLimit(
            int rowCount,
            String source,
            String sourceTable,
            String destination,
            String destinationTable,
            String... options)
            throws Exception {
        Path log = Files.createTempFile(tempDirectory, "", ".log");
        String[] copy = {
            "ingest",
            "--source-uri",
            source,
            "--source-table",
            sourceTable,
            "--dest-uri",
            destination,
            "--dest-table",
            destinationTable
        };
        Process worker = Command.ofLakeferry(
                        Stream.of(copy, options).flatMap(Stream::of).toArray(String[]::new))
                .withWorkingDirectory(tempDirectory)
                .withEnvironment("JAVA_OPTS", "-Xmx256m -XX:ActiveProcessorCount=2")
                .start(log);

        long peak = 0;
        while (!worker.waitFor(20, TimeUnit.MILLISECONDS)) {
            peak = Math.max(peak, ProcessMemory.readKibibytes(worker.toHandle(), "RssAnon"));
        }

        assertThat(log).content().contains(String.format(Locale.ROOT, "loaded %,d rows", rowCount));
        assertThat(peak / 1024).isBetween(100L, 512L);
    }

    @Test
    void rejectsParquetPageExceedingMemoryLimit() throws IOException, SQLException {
        writeParquet("SELECT repeat('x', 300000000) AS s", "COMPRESSION zstd");
        assertRejected("a.parquet", "this worker's limit. Raise spec.pod.resources.limits.memory");
    }

    @ParameterizedTest
    @CsvSource({"parquet, read_parquet, 0", "jsonl, read_json, 0", "parquet, read_parquet, 1500000"})
    void writesRecordsJustUnderSizeLimit(String format, String reader, int shortRowCount)
            throws IOException, SQLException {
        // Short rows at the start make the file splittable, so that other tasks hold memory too.
        Files.writeString(
                tempDirectory.resolve("a.csv"),
                "id,text\n" + "1,x\n".repeat(shortRowCount) + ("2," + "x".repeat(63 << 20) + "\n").repeat(2));
        Path manifests = Files.writeString(
                tempDirectory.resolve("m.yaml"),
                Manifests.formatLocalConnection("here", tempDirectory)
                        + Manifests.formatStream("t", "here", "files: {path: a.csv}")
                        + Manifests.formatSync("t", "here", "")
                                .replace("table: {}", "files: {path: out, format: %s}".formatted(format)));

        Command.ofLakeferry("run", "-f", manifests.toString())
                .withEnvironment("JAVA_OPTS", "-Xmx256m")
                .runForOutput();

        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement();
                ResultSet rows = statement.executeQuery("SELECT sum(length(text)) FROM %s('%s/out/t/*'%s)"
                        .formatted(
                                reader,
                                tempDirectory,
                                format.equals("jsonl") ? ", maximum_object_size = 70000000" : ""))) {
            rows.next();
            assertThat(rows.getLong(1)).isEqualTo(2L * (63 << 20) + shortRowCount);
        }
    }
}
