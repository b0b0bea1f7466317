package dev.lakeferry.connector.delta;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.util.stream.Collectors.joining;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.models.BlobItem;
import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.connector.DuckDbFixture;
import dev.lakeferry.connector.delta.log.ReaderVersionPolicy;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.azure.ObjectStoreFixtures;
import dev.lakeferry.io.storage.local.LocalStore;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Spark;
import dev.lakeferry.testkit.TestAccount;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.commons.io.FileUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/**
 * Delta tables in a local directory or a container, with two readers that share no code with Lakeferry: Spark and a
 * minimal log replay.
 */
public final class DeltaTableFixture implements DestinationFixture {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The directory of the tables, or a local copy if they are in a container. */
    private final Path localDirectory;

    private final BlobContainerClient container;

    /** The manifest of the container's Connection. */
    private final String accountManifest;

    private DeltaTableFixture(Path directory, BlobContainerClient container, String accountManifest) {
        this.accountManifest = accountManifest;
        this.localDirectory = directory.resolve("the lake");
        this.container = container;
        localDirectory.toFile().mkdirs();
    }

    public static DeltaTableFixture createLocal(Path directory) {
        return new DeltaTableFixture(directory, null, null);
    }

    public static DeltaTableFixture createInAzurite(Path directory) {
        return new DeltaTableFixture(
                directory,
                Azurite.getShared().getOrCreateContainer(Azurite.getShared().createContainer()),
                Manifests.formatAzureConnection("target", Azurite.getShared()));
    }

    /** Creates a fixture for an {@link dev.lakeferry.testkit.AccountTest}, which must not call {@link #openStore}. */
    public static DeltaTableFixture createInTestAccount(Path directory) {
        TestAccount account = TestAccount.getShared();
        return new DeltaTableFixture(directory, account.createContainer(), account.formatConnection("target"));
    }

    @Override
    public String getConnectionManifest() {
        return container == null ? Manifests.formatLocalConnection("target", localDirectory) : accountManifest;
    }

    public String getBasePath() {
        return container == null ? "." : container.getBlobContainerName();
    }

    /** Replaces the {@code table} destination in {@code manifests} with a Delta destination in this fixture. */
    @Override
    public String adaptManifests(String manifests) {
        return manifests.replace("table: {", "delta: {basePath: %s, ".formatted(getBasePath()));
    }

    public ObjectStore openStore() {
        return container == null
                ? new LocalStore(localDirectory, "lake", localDirectory, WORKER_CONTEXT.executor())
                : openStoreAt(Azurite.getShared().getEndpoint());
    }

    /** Opens the container through the proxy or fake server at {@code endpoint}. */
    public ObjectStore openStoreAt(String endpoint) {
        return ObjectStoreFixtures.openStore(endpoint, container.getBlobContainerName());
    }

    /** Opens the table {@code t} as a destination. */
    public Destination openDestination(ObjectStore objectStore) {
        return new DeltaDestination(
                new TableLocation(objectStore, "t/", _ -> Optional.empty()),
                List.of(),
                new DeltaDestination.IfMissing.Create(),
                ReaderVersionPolicy.UNLIMITED,
                WORKER_CONTEXT);
    }

    public Path resolvePath(String relativePath) {
        download();
        return localDirectory.resolve(relativePath);
    }

    private void download() {
        if (container != null) {
            container.listBlobs().forEach(blob -> {
                Path copy = localDirectory.resolve(blob.getName());
                if (!Files.exists(copy) && blob.getProperties().getContentLength() > 0) {
                    copy.getParent().toFile().mkdirs();
                    container.getBlobClient(blob.getName()).downloadToFile(copy.toString());
                }
            });
        }
    }

    private void upload() {
        if (container != null) {
            for (Path file : listFiles(localDirectory)) {
                var blob =
                        container.getBlobClient(localDirectory.relativize(file).toString());
                if (!blob.exists()) {
                    blob.uploadFromFile(file.toString());
                }
            }
        }
    }

    private static List<Path> listFiles(Path directory) {
        return FileUtils.listFiles(directory.toFile(), null, true).stream()
                .map(File::toPath)
                .sorted()
                .toList();
    }

    /**
     * Runs {@code statements} with {@code $t} replaced by the table {@code t}, and returns the rows of the last one.
     */
    public List<String> runSparkSql(String... statements) {
        String table = "delta.`%s`".formatted(resolvePath("t"));
        List<String> rows = List.of();
        for (String statement : statements) {
            rows = Spark.getShared().executeSql(statement.replace("$t", table));
        }
        upload();
        return rows;
    }

    /** Translates {@code sql} to Spark SQL and runs it. Supports only the statements that the contract tests use. */
    @Override
    public void execute(String sql) {
        if (sql.equals("DROP TABLE t")) {
            FileUtils.deleteQuietly(localDirectory.resolve("t").toFile());
            if (container != null) {
                // A hierarchical account deletes a directory only after its contents.
                container.listBlobs().stream()
                        .map(BlobItem::getName)
                        .sorted(Comparator.reverseOrder())
                        .forEach(name -> container.getBlobClient(name).delete());
            }
            return;
        }
        runSparkSql(sql.replaceFirst("(TABLE|UPDATE) t\\b", "$1 \\$t")
                        .replace(" text", " string")
                        .replace("timestamptz", "timestamp")
                        .replace("integer[]", "array<int>")
                        .replace("bytea", "binary")
                + (sql.startsWith("CREATE") ? " USING delta" : ""));
    }

    /** Returns the actions of type {@code kind} in the log of {@code t}, oldest first. */
    public List<JsonNode> readActions(String kind) {
        return readAllActions(resolvePath("t")).stream()
                .filter(action -> action.has(kind))
                .map(action -> action.get(kind))
                .toList();
    }

    private static List<JsonNode> readAllActions(Path table) {
        List<JsonNode> actions = new ArrayList<>();
        for (Path commit : listFiles(table.resolve("_delta_log"))) {
            if (commit.getFileName().toString().matches("\\d+\\.json")) {
                try (var lines = JSON.readerFor(JsonNode.class).<JsonNode>readValues(commit.toFile())) {
                    lines.readAll(actions);
                }
            }
        }
        return actions;
    }

    /**
     * Returns a DuckDB connection with a copy of each table. Partitions and deletion vectors are not supported. The
     * parent directory of a table is its schema.
     */
    @Override
    public Connection connect() throws SQLException {
        Connection duckdb = DuckDbFixture.openDatabase("");
        try (Statement sql = duckdb.createStatement()) {
            for (Path file : listFiles(resolvePath(""))) {
                if (file.endsWith("_delta_log/00000000000000000000.json")) {
                    copyToDuckDb(file.getParent().getParent(), sql);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return duckdb;
    }

    private void copyToDuckDb(Path table, Statement sql) throws IOException, SQLException {
        Set<String> activeFiles = new LinkedHashSet<>();
        JsonNode schema = null;
        for (JsonNode action : readAllActions(table)) {
            activeFiles.remove(action.at("/remove/path").asString());
            if (action.has("add")) {
                activeFiles.add(action.at("/add/path").asString());
            } else if (action.has("metaData")) {
                schema = JSON.readTree(action.at("/metaData/schemaString").asString());
            }
        }
        String namespace = quoteIdentifier(
                table.getParent().equals(localDirectory)
                        ? "main"
                        : table.getParent().getFileName().toString());
        String name = namespace + "." + quoteIdentifier(table.getFileName().toString());
        sql.execute("CREATE SCHEMA IF NOT EXISTS %s; CREATE TABLE %s (%s)"
                .formatted(namespace, name, formatFields(schema, "/metadata/delta.columnMapping.physicalName")));
        for (String file : activeFiles) {
            // DuckDB would take a question mark in the table's name for a wildcard.
            Path dataFileCopy = Files.copy(
                    table.resolve(file),
                    localDirectory.resolveSibling("copy.parquet"),
                    StandardCopyOption.REPLACE_EXISTING);
            sql.execute("INSERT INTO %s BY NAME FROM '%s'".formatted(name, dataFileCopy));
        }
        for (JsonNode field : schema.get("fields")) {
            JsonNode physical = field.at("/metadata/delta.columnMapping.physicalName");
            if (physical.isString()) {
                sql.execute("ALTER TABLE %s RENAME %s TO %s"
                        .formatted(
                                name,
                                quoteIdentifier(physical.asString()),
                                quoteIdentifier(field.get("name").asString())));
            }
        }
    }

    private static String formatFields(JsonNode struct, String namePointer) {
        return struct.get("fields")
                .valueStream()
                .map(field -> quoteIdentifier(
                                field.at(namePointer).asString(field.get("name").asString())) + " "
                        + toDuckDbType(field.get("type")))
                .collect(joining(", "));
    }

    private static String toDuckDbType(JsonNode type) {
        return switch ((type.isObject() ? type.path("type") : type).asString()) {
            case "struct" -> "STRUCT(" + formatFields(type, "/name") + ")";
            case "array" -> toDuckDbType(type.get("elementType")) + "[]";
            case "map" ->
                "MAP(%s, %s)".formatted(toDuckDbType(type.get("keyType")), toDuckDbType(type.get("valueType")));
            case "timestamp" -> "timestamptz";
            case "timestamp_ntz" -> "timestamp";
            default -> type.asString();
        };
    }

    private static String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
