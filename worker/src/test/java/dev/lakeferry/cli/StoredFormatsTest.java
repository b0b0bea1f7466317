package dev.lakeferry.cli;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.lakeferry.cli.SampleWorkspace.Store;
import dev.lakeferry.common.Json;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.connector.VolumePath;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.runtime.ConnectorRegistry;
import dev.lakeferry.runtime.SyncRunner;
import dev.lakeferry.runtime.WorkerAssignment;
import dev.lakeferry.runtime.manifest.ManifestSet;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.ProjectPaths;
import dev.lakeferry.testkit.TestDirectory;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Continues loading from what a released build has stored. {@link SampleGenerator} writes the archives in {@code jobs};
 * the other samples come from the {@code run} command. A sample never changes: a new format gets its own directory.
 */
@IntegrationTest
class StoredFormatsTest {
    private static final Path SAMPLES = ProjectPaths.getRoot().resolve("worker/src/test/resources/stored/v1");

    private final Postgres postgres = Postgres.getShared();

    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            postgres | table: {}
            duckdb   | table: {}
            local    | files: {path: files}
            local    | delta: {basePath: delta}
            """)
    void continuesFromCommandSample(String connection, String destination) throws Exception {
        String database = postgres.createUniqueDatabase();
        FileUtils.copyDirectory(SAMPLES.toFile(), tempDirectory.toFile());
        restoreDump(database, tempDirectory.resolve("postgres.sql"));
        try (InputStream compressed = new GZIPInputStream(Files.newInputStream(tempDirectory.resolve("t.duckdb.gz")))) {
            Files.copy(compressed, tempDirectory.resolve("t.duckdb"));
        }
        TestDirectory testDirectory = new TestDirectory(tempDirectory);
        testDirectory.write("in/a.csv", "id\n1\n2\n");
        testDirectory.write("in/b.csv", "id\n3\n");
        try (Connection origin = DriverManager.getConnection("jdbc:duckdb:" + tempDirectory.resolve("origin.duckdb"));
                Statement statement = origin.createStatement()) {
            statement.execute(
                    "CREATE TABLE events AS FROM (VALUES (1, 1), (2, 2), (3, 2), (4, 3)) AS input_rows (id, seq)");
        }

        RunReport report = runSync(testDirectory.write(
                "m.yaml",
                Manifests.formatResource("Connection", "in", "local: {path: in}")
                        + Manifests.formatResource("Connection", "origin", "duckdb: {path: origin.duckdb}")
                        + Manifests.formatPostgresConnection("postgres", postgres, database)
                        + Manifests.formatResource("Connection", "duckdb", "duckdb: {path: t.duckdb}")
                        + Manifests.formatResource("Connection", "local", "local: {path: .}")
                        + Manifests.formatStream("blobs", "in", "files: {path: '*.csv'}")
                        + Manifests.formatStream("events", "origin", "table: {name: events}, cursor: {column: seq}")
                        + Manifests.formatResource(
                                "Sync",
                                "sample",
                                "streams: [{name: blobs}, {name: events}], mode: Append, onBadFile: Skip, destination: {connectionRef: {name: %s}, %s}"
                                        .formatted(connection, destination))));
        assertThat(report.message()).isNull();
        assertThat(report.streams())
                .extracting(StreamReport::rowsWritten, StreamReport::filesSkipped)
                .containsExactly(tuple(1L, 1L), tuple(2L, 0L));
    }

    @ParameterizedTest
    @EnumSource
    void continuesFromJobSample(Store store) throws Exception {
        SampleWorkspace workspace = new SampleWorkspace(tempDirectory);
        extractSample(store, workspace.getOutputDirectory());
        if (store == Store.POSTGRES) {
            restoreDump(workspace.getDatabase(), workspace.getOutputDirectory().resolve("postgres.sql"));
        }
        assertThat(readStoredRejection(workspace, store).message()).contains("bad-0.csv", "4 fields");
        workspace.writeInput("orders/bad-0.csv", SampleWorkspace.BAD_CONTENT);
        workspace.writeInput("orders/b.csv", "id,zip,price\n3,20095,3.5\n");
        workspace.writeInput("report.csv", "id\n4\n5\n6\n");
        workspace.appendToBlob("3\n");
        workspace.executeInSource("INSERT INTO events VALUES (3, 2), (4, 3); INSERT INTO ties VALUES (100002, 1, '1')");

        assertThat(runJob(workspace, store, "sample", 3))
                .extracting(StreamReport::name, StreamReport::rowsWritten, StreamReport::filesFailed)
                .containsExactly(
                        tuple("orders", 1L, 1L),
                        tuple("log", 1L, 0L),
                        tuple("events", 2L, 0L),
                        tuple("queried", 2L, 0L),
                        tuple("report", 3L, 0L));
        assertThat(runJob(workspace, store, "ties", 2))
                .extracting(StreamReport::rowsWritten, StreamReport::rowsRejected)
                .containsExactly(tuple(1L, 0L));

        // This content is valid and has the version of the rejected file, so only the rejection keeps it out.
        workspace.writeInput("orders/bad-0.csv", "id,zip,price\n9,9,9.5\n");
        assertThat(runJob(workspace, store, "sample", 4).getFirst().filesFailed())
                .isEqualTo(1);

        assertThat(readIds(workspace, store, "orders")).containsExactlyInAnyOrder(1L, 2L, 3L);
        assertThat(readIds(workspace, store, "log")).containsExactlyInAnyOrder(1L, 2L, 3L);
        assertThat(readIds(workspace, store, "events")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        assertThat(readIds(workspace, store, "queried")).containsExactlyInAnyOrder(1L, 2L, 3L, 4L);
        assertThat(readIds(workspace, store, "report")).containsExactlyInAnyOrder(4L, 5L, 6L);
        assertThat(readIds(workspace, store, "ties")).containsExactlyInAnyOrder(1L, 2L, 100_002L);
    }

    /** A DuckDB file has one worker and therefore no "undivided". SQL ledgers store a bookmark in two columns. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POSTGRES | "undivided":true "greatestKey":"100001" "digests" "queryDigest" ends-crc32c ["id","zip","price"]
            DUCKDB   | "greatestKey":"100001" "digests" "queryDigest" ends-crc32c ["id","zip","price"]
            FILES    | "bookmark" "removed" "rejected" "greatestKey":"100001" "digests" "queryDigest" "inferred":true /snapshots/
            DELTA    | "bookmark" "undivided":true "rejected" "greatestKey":"100001" "digests" "queryDigest" "inferred":true /progress-000000000020.
            """)
    void containsEveryStoredField(Store store, String expectedFragments) throws IOException {
        extractSample(store, tempDirectory);
        StringBuilder namesAndContents = new StringBuilder();
        for (File file : FileUtils.listFiles(tempDirectory.toFile(), null, /* recursive= */ true)) {
            // A journal stores a cursor as JSON within a JSON string, where its quotes are escaped.
            namesAndContents
                    .append(file)
                    .append(Files.readString(file.toPath(), ISO_8859_1).replace("\\", ""));
        }

        assertThat(expectedFragments.split(" ")).allMatch(fragment -> namesAndContents.indexOf(fragment) >= 0);
    }

    private static void extractSample(Store store, Path directory) throws IOException {
        try (FileSystem zip = FileSystems.newFileSystem(SAMPLES.resolve("jobs").resolve(store.getArchiveName()))) {
            PathUtils.copyDirectory(zip.getPath("/"), directory);
        }
    }

    /** An upgrade keeps the object id of each table, so the ledger is given the ids that the restored tables have. */
    private void restoreDump(String database, Path dump) throws IOException {
        postgres.execute(database, Files.readString(dump));
        postgres.execute(database, "UPDATE _lakeferry_state SET table_identity = table_name::regclass::oid::text");
    }

    private static RejectedFile readStoredRejection(SampleWorkspace workspace, Store store) {
        RunPlan plan = workspace.createPlan(store, "sample");
        SourceItem file = new SourceItem("data/in/orders/bad-0.csv", "", 0, Instant.EPOCH);
        try (DestinationFactory destinations = new ConnectorRegistry(WORKER_CONTEXT)
                        .openDestinations(plan, connection -> workspace.getAccess(plan, connection));
                Destination orders =
                        destinations.createDestination(plan.spec().streams().getFirst())) {
            orders.loadTableState();
            Map<String, RejectedFile> rejections = orders.getLedger().findRejectedFiles(List.of(file.name()));
            assertThat(rejections).containsOnlyKeys(file.name());
            return rejections.values().iterator().next();
        }
    }

    private static List<StreamReport> runJob(SampleWorkspace workspace, Store store, String sync, long ordinal)
            throws IOException {
        CliResult job =
                CliResult.run(workspace.createJobArguments(store, sync, ordinal).toArray());
        assertThat(job.status()).as(job.err()).isZero();
        return Json.read(job.out().lines().toList().getLast(), RunReport.class).streams();
    }

    private List<Long> readIds(SampleWorkspace workspace, Store store, String table) throws IOException {
        Path output = workspace.getOutputDirectory();
        String connection = switch (store) {
            case POSTGRES -> Manifests.formatPostgresConnection("out", postgres, workspace.getDatabase());
            case DUCKDB ->
                Manifests.formatResource(
                        "Connection", "out", "duckdb: {path: '%s'}".formatted(output.resolve("t.duckdb")));
            case FILES, DELTA -> Manifests.formatLocalConnection("out", output);
        };
        String source = switch (store) {
            case POSTGRES, DUCKDB -> "table: {name: %s}".formatted(table);
            case FILES -> "files: {path: 'files/%s/*.parquet'}".formatted(table);
            case DELTA -> "delta: {path: delta/%s}".formatted(table);
        };
        Path manifests = new TestDirectory(tempDirectory)
                .write("read.yaml", connection + Manifests.formatStream("read", "out", source));
        CliResult preview = CliResult.run("preview", "-f", manifests, "-o", "jsonl");
        assertThat(preview.status()).as(preview.err()).isZero();
        List<Long> ids = new ArrayList<>();
        for (String row : preview.out().lines().toList()) {
            ids.add(Json.read(row, JsonNode.class).required("id").asLong());
        }
        return ids;
    }

    /** Identifies directories by relative path, as in a pod, so that the samples are independent of the machine. */
    private RunReport runSync(Path file) {
        ManifestSet manifests = ManifestSet.read(List.of(file));
        return new SyncRunner("sample", RunIdentity.forCommandLine(), WorkerAssignment.SINGLE, WORKER_CONTEXT)
                .execute(
                        () -> manifests.resolveRunPlan(
                                manifests.selectSyncs(null).getFirst()),
                        name -> new ConnectionContext(
                                manifests.getConnection("", name).spec(),
                                manifests.resolveConnection(manifests.getConnection("", name)),
                                volume -> new VolumePath(
                                        tempDirectory.resolve(volume.path()), volume.path(), tempDirectory.getRoot())));
    }
}
