package dev.lakeferry.cli;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.lakeferry.connector.delta.DeltaTableFixture;
import dev.lakeferry.connector.duckdb.DuckDbConnectionFactory;
import dev.lakeferry.connector.duckdb.DuckDbDialect;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.Spark;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs on public test files in the directory {@code LAKEFERRY_CORPUS}, by default {@code .dev/corpus}, and is skipped
 * if it is absent. Its subdirectories hold the files of these projects: {@code csv-spectrum} of
 * max-mapper/csv-spectrum, {@code json} of nst/JSONTestSuite, {@code parquet} of apache/parquet-testing, {@code avro}
 * of apache/avro and apache/arrow-testing, {@code delta} of delta-io/delta, and {@code open-data} of vega/vega-datasets
 * and fivethirtyeight/data.
 */
@IntegrationTest
class CorpusTest {
    private static final Path CORPUS =
            ProjectPaths.getRoot().resolve(System.getenv().getOrDefault("LAKEFERRY_CORPUS", ".dev/corpus"));
    private static final ObjectMapper JSON = JsonMapper.builderWithJackson2Defaults()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    /** Maps a file that DuckDB cannot read to a readable file with the same values. */
    private static final Map<String, String> EQUIVALENT_FILES =
            Map.of("hadoop_lz4_compressed_larger.parquet", "lz4_raw_compressed_larger.parquet");

    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    @TempDir
    Path tempDirectory;

    @BeforeEach
    void assumeCorpusExists() {
        assumeTrue(Files.isDirectory(CORPUS), "no corpus at " + CORPUS);
    }

    private static Stream<DynamicTest> createTestPerFile(String dataset, String extension, ThrowingConsumer<Path> test)
            throws IOException {
        try (Stream<Path> files = Files.list(CORPUS.resolve(dataset))) {
            List<Path> found = files.filter(file -> file.toString().endsWith(extension))
                    .sorted()
                    .toList();
            assertThat(found).isNotEmpty();
            return DynamicTest.stream(found.stream(), file -> file.getFileName().toString(), test);
        }
    }

    @TestFactory
    Stream<DynamicTest> readsCsvSpectrum() throws IOException {
        return createTestPerFile("csv-spectrum/csvs", ".csv", csv -> {
            Path published = CORPUS.resolve(
                    "csv-spectrum/json/" + csv.getFileName().toString().replace(".csv", ".json"));
            List<JsonNode> rows = loadAndPreview(csv, "inferTypes: false");
            if (Files.exists(published)) {
                assertThat(rows).containsExactlyElementsOf(JSON.readTree(published.toFile()));
            } else {
                assertThat(rows).hasSize(Files.readAllLines(csv).size() - 1);
            }
        });
    }

    @ParameterizedTest
    @CsvSource({
        "seattle-weather.csv,UTF-8,1461",
        "unemployment.tsv,UTF-8,3218",
        "penguins.json,UTF-8,344",
        "avengers.csv,ISO-8859-1,173"
    })
    void loadsOpenData(String file, String encoding, int count) throws Exception {
        assertThat(loadAndPreview(CORPUS.resolve("open-data/" + file), "encoding: " + encoding))
                .hasSize(count);
    }

    @ParameterizedTest
    @CsvSource({
        "data-reader-primitives,11",
        "data-reader-partition-values,3",
        "data-reader-nested-struct,10",
        "basic-decimal-table,4",
        "data-reader-timestamp_ntz,9",
        "basic-with-inserts-deletes-checkpoint,41",
        "table-with-columnmapping-mode-name,6",
        "dv-partitioned-with-checkpoint,35"
    })
    void readsSameDeltaRowsAsSpark(String name, long rows) {
        String source = Manifests.formatLocalConnection("in", CORPUS.resolve("delta"))
                + Manifests.formatStream("t", "in", "delta: {path: %s}".formatted(name));
        DeltaTableFixture lake = DeltaTableFixture.createLocal(tempDirectory);
        String toPostgres = Manifests.formatPostgresConnection("target", postgres, database)
                + Manifests.formatSync("t", "target", "incremental: false");
        for (String target : List.of(
                toPostgres,
                lake.getConnectionManifest()
                        + lake.adaptManifests(Manifests.formatSync("t", "target", "incremental: false")))) {
            assertThat(CliResult.run(
                                    "run",
                                    "-f",
                                    new TestDirectory(tempDirectory).write("m.yaml", source + target),
                                    "-o",
                                    "json")
                            .assertSucceeded()
                            .rowsWritten())
                    .isEqualTo(rows);
        }
        String asText = "SELECT CAST(struct(*) AS string) FROM ";
        assertThat(lake.runSparkSql(asText + "$t"))
                .containsExactlyInAnyOrderElementsOf(
                        Spark.getShared().executeSql(asText + "delta.`%s`".formatted(CORPUS.resolve("delta/" + name))));
    }

    @TestFactory
    Stream<DynamicTest> roundTripsEveryJsonValue() throws IOException {
        return createTestPerFile("json", ".json", file -> {
            Path wrapped =
                    Files.writeString(tempDirectory.resolve("a.json"), "{\"v\":%s}".formatted(Files.readString(file)));
            assertThat(loadAndPreview(wrapped, ""))
                    .singleElement()
                    .usingComparator((a, b) -> a.equals(CorpusTest::compareLeaves, b) ? 0 : 1)
                    .isEqualTo(JSON.readTree(wrapped.toFile()));
        });
    }

    private static int compareLeaves(JsonNode a, JsonNode b) {
        return a.isNumber() && b.isNumber() ? a.decimalValue().compareTo(b.decimalValue()) : a.equals(b) ? 0 : 1;
    }

    @TestFactory
    Stream<DynamicTest> readsSameParquetValuesAsDuckDb() throws IOException {
        return createTestPerFile("parquet", ".parquet", file -> {
            List<JsonNode> rows = loadAndPreview(file, "");
            String name = file.getFileName().toString();
            String referenceQuery = "SELECT * FROM read_parquet('%s')"
                    .formatted(file.resolveSibling(EQUIVALENT_FILES.getOrDefault(name, name)));
            switch (name) {
                case "non_hadoop_lz4_compressed.parquet" ->
                    assertThat(rows)
                            .extracting(row -> row.get("v11").asString())
                            .containsExactly("42", "7.7", "42.125", "7.7");
                // Each column is there twice, once in the plain encoding.
                case "byte_stream_split_extended.gzip.parquet" ->
                    assertThat(rows)
                            .hasSize(200)
                            .allSatisfy(row -> row.forEachEntry((column, value) -> assertThat(value)
                                    .isEqualTo(row.get(column.replace("_byte_stream_split", "_plain")))));
                default ->
                    assertThat(countInDuckDb("(FROM t EXCEPT ALL %s) UNION ALL (%<s EXCEPT ALL FROM t)"
                                    .formatted(referenceQuery)))
                            .isZero();
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> readsSameAvroValuesAsReferenceReader() throws IOException {
        return createTestPerFile("avro", ".avro", file -> {
            List<JsonNode> expected = new ArrayList<>();
            try (DataFileReader<Object> reader = new DataFileReader<>(file.toFile(), new GenericDatumReader<>())) {
                for (Object record : reader) {
                    expected.add(JSON.readTree(JSON.writeValueAsString(toJavaValue(reader.getSchema(), record))));
                }
            }
            assertThat(loadAndPreview(file, ""))
                    .usingElementComparator((a, b) -> a.equals(CorpusTest::compareLeaves, b) ? 0 : 1)
                    .isEqualTo(expected);
        });
    }

    private static Object toJavaValue(Schema schema, Object value) {
        if (schema.isUnion()) {
            return toJavaValue(schema.getTypes().get(GenericData.get().resolveUnion(schema, value)), value);
        }
        String logical =
                schema.getLogicalType() == null ? "" : schema.getLogicalType().getName();
        Map<String, Object> fields = new HashMap<>();
        switch (value) {
            case GenericRecord record ->
                schema.getFields()
                        .forEach(field ->
                                fields.put(field.name(), toJavaValue(field.schema(), record.get(field.pos()))));
            case Map<?, ?> map ->
                map.forEach((key, element) -> fields.put(key.toString(), toJavaValue(schema.getValueType(), element)));
            case null, default -> {
                return switch (value) {
                    case List<?> list ->
                        list.stream()
                                .map(element -> toJavaValue(schema.getElementType(), element))
                                .toList();
                    case GenericFixed fixed -> toJavaValue(schema, ByteBuffer.wrap(fixed.bytes()));
                    case ByteBuffer bytes
                    when schema.getLogicalType() instanceof LogicalTypes.Decimal type ->
                        new org.apache.avro.Conversions.DecimalConversion().fromBytes(bytes, schema, type);
                    case Long count when logical.contains("timestamp") -> formatTimestamp(logical, count);
                    case CharSequence _, GenericData.EnumSymbol _ -> value.toString();
                    case null, default -> value;
                };
            }
        }
        return fields;
    }

    private static String formatTimestamp(String logicalType, long count) {
        Instant instant = Instant.EPOCH.plus(
                count,
                ChronoUnit.valueOf(
                        logicalType.substring(logicalType.lastIndexOf('-') + 1).toUpperCase(Locale.ROOT)));
        return logicalType.startsWith("local")
                ? DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(instant.atOffset(ZoneOffset.UTC))
                : instant.toString();
    }

    /** Loads the file into both databases, and returns the rows that a preview shows. */
    private List<JsonNode> loadAndPreview(Path file, String options) throws IOException, SQLException {
        String source = Manifests.formatLocalConnection("in", file.getParent())
                + Manifests.formatStream("t", "in", "files: {path: '%s', %s}".formatted(file.getFileName(), options));
        CliResult preview = CliResult.run(
                "preview",
                "-f",
                Files.writeString(tempDirectory.resolve("m.yaml"), source),
                "--rows",
                0,
                "-o",
                "jsonl");
        assertThat(preview.status()).as(preview.err()).isZero();
        List<JsonNode> rows = new ArrayList<>();
        for (String line : preview.out().lines().toList()) {
            rows.add(JSON.readTree(line));
        }

        Files.deleteIfExists(tempDirectory.resolve("t.duckdb"));
        postgres.execute(database, "DROP TABLE IF EXISTS t");
        for (String target : List.of(
                Manifests.formatPostgresConnection("out", postgres, database),
                Manifests.formatResource("Connection", "out", "duckdb: {path: t.duckdb}"))) {
            Path manifests = Files.writeString(
                    tempDirectory.resolve("m.yaml"),
                    source + target + Manifests.formatSync("t", "out", "addSourceFile: false"));
            CliResult.run("run", "-f", manifests, "-o", "json").assertSucceeded();
        }
        assertThat(postgres.query(database, "SELECT count(*) FROM t"))
                .containsExactly(List.of(Integer.toString(rows.size())));
        assertThat(countInDuckDb("FROM t")).isEqualTo(rows.size());
        return rows;
    }

    private long countInDuckDb(String query) throws SQLException {
        try (Connection duckdb = new DuckDbDialect(
                        new DuckDbConnectionFactory(
                                tempDirectory.resolve("t.duckdb"), Duration.ZERO, _ -> {}, WORKER_CONTEXT),
                        WORKER_CONTEXT.memory())
                .connect()) {
            return new SqlExecutor(duckdb)
                    .query("SELECT count(*) FROM (%s)".formatted(query), row -> row.getLong(1))
                    .getFirst();
        }
    }
}
