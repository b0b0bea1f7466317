package dev.lakeferry.e2e.soak;

import com.azure.storage.blob.BlobContainerClient;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.DeltaLogs;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Reads a destination with readers that share no code with Lakeferry. */
record DestinationVerifier(SoakConfiguration configuration, SoakEnvironment environment) {

    String formatManifests(int postgresPort) {
        String connection = switch (configuration.destination()) {
            case POSTGRES -> environment.postgres("target", postgresPort);
            case DUCKDB -> Manifests.formatResource("Connection", "target", "duckdb: {path: target.duckdb}");
            case DELTA, BLOBS -> environment.formatAzureConnection("target", environment.blobs());
            case DATA_LAKE -> environment.formatAzureConnection("target", environment.dataLake());
            case LOCAL ->
                Manifests.formatLocalConnection(
                        "target", environment.directory().path());
        };
        String destination = switch (configuration.destination()) {
            case POSTGRES, DUCKDB -> "table: {}";
            case DELTA -> "delta: {basePath: %s/out}".formatted(environment.container());
            case BLOBS, DATA_LAKE -> "files: {path: %s/out, targetFileSize: 16Ki}".formatted(environment.container());
            case LOCAL -> "files: {path: out, targetFileSize: 16Ki}";
        };
        boolean replacesChangedRows = configuration.readsFiles()
                && !configuration.writesFiles()
                && configuration.mode().equals("Append");
        return connection
                + Manifests.formatResource(
                        "Sync",
                        "t",
                        "streams: [{name: t}], mode: %s, destination: {connectionRef: {name: target}, %s}%s"
                                .formatted(
                                        configuration.mode(),
                                        destination,
                                        replacesChangedRows ? ", onFileChange: ReplaceRows" : ""));
    }

    /** Returns each row as {@code id:revision}, ordered by id. */
    List<String> readRows() throws SQLException, IOException {
        String select = "SELECT id || ':' || revision FROM %s ORDER BY id";
        try (Connection database = configuration.destination() == SoakConfiguration.DestinationType.POSTGRES
                ? environment.postgres().connect(environment.database())
                : environment.connectToDuckDb(
                        configuration.destination() == SoakConfiguration.DestinationType.DUCKDB
                                ? "target.duckdb"
                                : "")) {
            if (configuration.destination() == SoakConfiguration.DestinationType.POSTGRES
                    || configuration.destination() == SoakConfiguration.DestinationType.DUCKDB) {
                return queryColumn(database, "SELECT 1 FROM information_schema.tables WHERE table_name = 't'")
                                .isEmpty()
                        ? List.of()
                        : queryColumn(database, select.formatted("t"));
            }
            List<String> allFiles = listFiles();
            List<String> dataFiles = configuration.destination() != SoakConfiguration.DestinationType.DELTA
                    ? allFiles.stream().filter(file -> file.contains("/out/t/")).toList()
                    : allFiles.stream().noneMatch(file -> file.matches(".*/_delta_log/\\d+.json"))
                            ? List.of()
                            : queryColumn(
                                    database,
                                    DeltaLogs.buildActiveFilesQuery(
                                            environment.directory().resolve("out/t")));
            return dataFiles.isEmpty()
                    ? List.of()
                    : queryColumn(
                            database,
                            select.formatted("read_parquet(['%s'])".formatted(String.join("','", dataFiles))));
        }
    }

    /**
     * Returns the staged files left by crashed runs. Delta destinations are excluded, because they delete such files
     * only after one day.
     */
    List<String> listOrphanedFiles() throws IOException {
        return configuration.writesFiles()
                ? listFiles().stream().filter(file -> file.contains("/work/")).toList()
                : List.of();
    }

    private List<String> listFiles() throws IOException {
        Path out = environment.directory().resolve("out");
        if (configuration.destination() != SoakConfiguration.DestinationType.LOCAL) {
            download(out);
        }
        try (Stream<Path> tree = Files.walk(Files.createDirectories(out))) {
            return tree.filter(Files::isRegularFile).map(Path::toString).toList();
        }
    }

    private void download(Path out) throws IOException {
        new TestDirectory(out).close();
        BlobContainerClient container = Azurite.getShared().getOrCreateContainer(environment.container());
        for (var blob : container.listBlobs()) {
            String name = blob.getName();
            if (name.startsWith("out/") && blob.getProperties().getContentLength() > 0) {
                Path copy = environment.directory().resolve(name);
                Files.createDirectories(copy.getParent());
                Files.write(
                        copy,
                        name.contains("/_lakeferry/")
                                ? new byte[0]
                                : container
                                        .getBlobClient(name)
                                        .downloadContent()
                                        .toBytes());
            }
        }
    }

    private static List<String> queryColumn(Connection database, String query) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet result = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                values.add(result.getString(1));
            }
            return values;
        }
    }
}
