package dev.lakeferry.e2e.soak;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.LongStream;

/** Generates source data and tracks the rows expected in the destination: the latest revision of each id. */
final class SourceGenerator {
    private final SoakConfiguration configuration;
    private final SoakEnvironment environment;
    private final Random random;
    private final Map<Long, Long> rows = new TreeMap<>();
    private final Map<Long, Long> lastFileRows = new TreeMap<>();
    private String lastFileName = "";
    private long revision;
    private int fileCount;

    SourceGenerator(SoakConfiguration configuration, SoakEnvironment environment, Random random) {
        this.configuration = configuration;
        this.environment = environment;
        this.random = random;
    }

    Map<Long, Long> getExpectedRows() {
        return rows;
    }

    String formatManifests() {
        String table = "table: {name: origin}"
                + (configuration.mode().equals("Replace") ? "" : ", cursor: {column: revision}");
        String connection = switch (configuration.source()) {
            case BLOBS, DELTA -> environment.formatAzureConnection("source", environment.blobs());
            case LOCAL ->
                Manifests.formatLocalConnection(
                        "source", environment.directory().path());
            case POSTGRES ->
                environment.postgres("source", environment.postgres().getPort());
            case DUCKDB -> Manifests.formatResource("Connection", "source", "duckdb: {path: origin.duckdb}");
        };
        String selection = switch (configuration.source()) {
            case BLOBS -> "files: {path: '%s/in/*'}".formatted(environment.container());
            case LOCAL -> "files: {path: 'in/*'}";
            case POSTGRES, DUCKDB -> table;
            case DELTA -> "delta: {path: %s/origin/t}".formatted(environment.container());
        };
        return connection + Manifests.formatStream("t", "source", selection + ", primaryKey: [id]");
    }

    /** Adds rows, and for a merge changes some. */
    void addRows() throws SQLException, IOException {
        revision++;
        Map<Long, Long> changes = new TreeMap<>();
        rows.keySet().stream()
                .filter(_ -> configuration.isMerge() && random.nextInt(5) == 0)
                .forEach(id -> changes.put(id, revision));
        LongStream.range(rows.size(), rows.size() + random.nextLong(1000, 8000))
                .forEach(id -> changes.put(id, revision));
        rows.putAll(changes);
        switch (configuration.source()) {
            case POSTGRES -> insert(environment.postgres().connect(environment.database()), changes);
            case DUCKDB -> insert(environment.connectToDuckDb("origin.duckdb"), changes);
            case DELTA -> replaceDeltaTable();
            case BLOBS, LOCAL -> {
                for (int part = 0; part < 4; part++) {
                    lastFileName = "in/%03d.%s"
                            .formatted(
                                    fileCount++,
                                    SourceFiles.EXTENSIONS.get(random.nextInt(SourceFiles.EXTENSIONS.size())));
                    lastFileRows.clear();
                    int remainder = part;
                    changes.keySet().stream()
                            .filter(id -> id % 4 == remainder)
                            .forEach(id -> lastFileRows.put(id, revision));
                    saveLastFile();
                }
            }
        }
    }

    /**
     * Adds rows to the last file. A files destination cannot replace rows, so in that case the file is rewritten
     * unchanged.
     */
    void changeLastFile() throws IOException, SQLException {
        for (int added = 0; added < 10 && !configuration.writesFiles(); added++) {
            lastFileRows.put((long) rows.size(), revision);
            rows.put((long) rows.size(), revision);
        }
        saveLastFile();
    }

    private void saveLastFile() throws IOException, SQLException {
        byte[] bytes = SourceFiles.encode(lastFileName, lastFileRows, environment);
        if (configuration.source() == SoakConfiguration.SourceType.BLOBS) {
            Azurite.getShared().upload(environment.container(), lastFileName, bytes);
        } else {
            Files.createDirectories(environment.directory().resolve("in"));
            Files.move(
                    Files.write(environment.directory().resolve("next"), bytes),
                    environment.directory().resolve(lastFileName),
                    StandardCopyOption.ATOMIC_MOVE);
        }
    }

    private static void insert(Connection database, Map<Long, Long> changes) throws SQLException {
        try (database;
                Statement statement = database.createStatement()) {
            statement.execute("CREATE TABLE IF NOT EXISTS origin (id bigint PRIMARY KEY, revision bigint)");
            statement.execute(SourceFiles.formatRows(changes, "INSERT INTO origin VALUES ", "(%d,%d)", ",")
                    + " ON CONFLICT (id) DO UPDATE SET revision = excluded.revision");
        }
    }

    private void replaceDeltaTable() {
        environment.directory().write("origin.csv", SourceFiles.formatCsv(rows));
        String manifests = Manifests.formatLocalConnection(
                        "source", environment.directory().path())
                + Manifests.formatAzureConnection("target", Azurite.getShared())
                + Manifests.formatStream("t", "source", "files: {path: origin.csv}")
                + Manifests.formatResource(
                        "Sync",
                        "t",
                        "streams: [{name: t}], mode: Replace, destination: {connectionRef: {name: target}, delta: {basePath: %s/origin}}"
                                .formatted(environment.container()));
        Command.ofLakeferry(
                        "run",
                        "-f",
                        environment.directory().write("origin.yaml", manifests).toString())
                .runForOutput();
    }
}
