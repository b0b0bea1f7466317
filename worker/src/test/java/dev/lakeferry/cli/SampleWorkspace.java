package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.storage.blob.specialized.AppendBlobClient;
import dev.lakeferry.api.LocalReference;
import dev.lakeferry.common.Json;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.runtime.ConnectionContexts;
import dev.lakeferry.runtime.manifest.ManifestSet;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Locale;

/**
 * The sources and manifests of the stored samples, laid out as in a worker pod. Sources are named relative to a claim
 * or a container, so {@link SampleGenerator} and {@link StoredFormatsTest} use the same names on any machine.
 */
final class SampleWorkspace {
    enum Store {
        POSTGRES("postgres", "table: {}"),
        DUCKDB("duckdb", "table: {}"),
        FILES("output", "files: {path: files}"),
        DELTA("output", "delta: {basePath: delta}");

        private final String connection;
        private final String destinationField;

        Store(String connection, String destinationField) {
            this.connection = connection;
            this.destinationField = destinationField;
        }

        String getArchiveName() {
            return name().toLowerCase(Locale.ROOT) + ".zip";
        }
    }

    static final String BAD_CONTENT = "id,zip,price\n9,9,9,9\n";

    private static final String CONTAINER = "stored-samples";

    private final TestDirectory directory;
    private final Azurite azurite = Azurite.getShared();
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();

    /** Creates the sources as they are before the first run. */
    SampleWorkspace(Path path) throws IOException, SQLException {
        directory = new TestDirectory(path);
        directory.write("secrets/lake/account_key", azurite.getAccountKey());
        directory.write("secrets/postgres/username", postgres.getUsername());
        directory.write("secrets/postgres/password", postgres.getPassword());
        Files.createDirectories(getOutputDirectory());
        writeInput("orders/a.csv", "id,zip,price\n1,80331,1.5\n2,10115,2.5\n");
        writeInput("report.csv", "id\n1\n");
        getAppendBlob().create(/* overwrite= */ true);
        appendToBlob("id\n1\n2\n");
        // The 100,001 rows of "ties" share a cursor value. All but two are bad records, which keeps the sample small.
        executeInSource("""
                CREATE TABLE events AS FROM (VALUES (1, 1), (2, 2)) AS given (id, seq);
                CREATE TABLE ties AS SELECT range AS id, 1 AS seq, if(range <= 2, '1', 'x') AS amount FROM range(1, 100002)""");
    }

    String getDatabase() {
        return database;
    }

    Path getOutputDirectory() {
        return directory.resolve("claims/data/out");
    }

    /** The modification time is fixed, so the version of the file depends only on its size. */
    void writeInput(String name, String content) throws IOException {
        Files.setLastModifiedTime(directory.write("claims/data/in/" + name, content), FileTime.fromMillis(0));
    }

    void appendToBlob(String text) {
        byte[] bytes = text.getBytes(UTF_8);
        getAppendBlob().appendBlock(new ByteArrayInputStream(bytes), bytes.length);
    }

    private AppendBlobClient getAppendBlob() {
        return azurite.getOrCreateContainer(CONTAINER).getBlobClient("log.csv").getAppendBlobClient();
    }

    void executeInSource(String sql) throws SQLException {
        try (Connection source =
                        DriverManager.getConnection("jdbc:duckdb:" + directory.resolve("claims/data/source.duckdb"));
                Statement statement = source.createStatement()) {
            statement.execute(sql);
        }
    }

    /** Returns the plan of the Sync {@code sample} or {@code ties}. */
    RunPlan createPlan(Store store, String sync) {
        String destination = "mode: Append, destination: {connectionRef: {name: %s}, %s}"
                .formatted(store.connection, store.destinationField);
        ManifestSet manifests = ManifestSet.read(List.of(directory.write(
                "manifests.yaml",
                Manifests.formatAzureConnection("lake", azurite)
                        + Manifests.formatPostgresConnection("postgres", postgres, database)
                        + Manifests.formatResource("Connection", "input", "local: {claimName: data, path: in}")
                        + Manifests.formatResource(
                                "Connection", "source", "duckdb: {claimName: data, path: source.duckdb}")
                        + Manifests.formatResource(
                                "Connection", "duckdb", "duckdb: {claimName: data, path: out/t.duckdb}")
                        + Manifests.formatResource("Connection", "output", "local: {claimName: data, path: out}")
                        + Manifests.formatStream("orders", "input", "files: {path: 'orders/*.csv'}")
                        + Manifests.formatStream("log", "lake", "files: {path: %s/log.csv}".formatted(CONTAINER))
                        + Manifests.formatStream(
                                "events", "source", "table: {name: events}, cursor: {column: seq}, primaryKey: [id]")
                        + Manifests.formatStream(
                                "queried", "source", "query: {sql: 'SELECT * FROM events'}, cursor: {column: seq}")
                        + Manifests.formatStream("report", "input", "files: {path: report.csv}")
                        + Manifests.formatStream(
                                "ties",
                                "source",
                                "table: {name: ties}, cursor: {column: seq}, primaryKey: [id], columns: [{name: amount, type: int64}]")
                        + Manifests.formatResource(
                                "Sync",
                                "sample",
                                "streams: [{name: orders}, {name: log}, {name: events}, {name: queried}, {name: report, mode: Replace}], onBadFile: Skip, "
                                        + destination)
                        + Manifests.formatResource(
                                "Sync", "ties", "streams: [{name: ties}], onBadRecord: Skip, " + destination))));
        return manifests.resolveRunPlan(manifests.selectSyncs(sync).getFirst());
    }

    ConnectionContext getAccess(RunPlan plan, LocalReference connection) {
        return ConnectionContexts.fromPodMounts(
                connection.name(),
                plan.getConnection(connection),
                directory.resolve("secrets/" + connection.name()),
                directory.resolve("claims"));
    }

    /** Returns the arguments with which the operator would start run number {@code ordinal}. */
    List<String> createJobArguments(Store store, String sync, long ordinal) {
        return List.of(
                "job",
                "--plan=" + directory.write("plan.json", Json.write(createPlan(store, sync))),
                "--secrets=" + directory.resolve("secrets"),
                "--claims=" + directory.resolve("claims"),
                "--termination-log=" + directory.resolve("termination-log"),
                "--trigger=" + Json.write(new RunIdentity(sync + "-uid", ordinal, "spec", "request", "refresh")));
    }
}
