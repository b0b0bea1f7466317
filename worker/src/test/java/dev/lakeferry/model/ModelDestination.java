package dev.lakeferry.model;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.math.NumberUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** The destination table of a history. It is read without any code of Lakeferry. */
final class ModelDestination {
    enum Kind {
        POSTGRES,
        DUCKDB,
        DELTA,
        FILES
    }

    private static final ObjectMapper JSON = new ObjectMapper();

    private final Kind kind;
    private final Path directory;
    private final ModelDatabase database;
    private final Connection parquetReader;
    private final String schema;
    private String table = "t";
    private String column = "code";
    private boolean usesHostName;

    ModelDestination(Kind kind, Path directory, ModelDatabase database, Connection parquetReader, String schema) {
        this.kind = kind;
        this.directory = directory;
        this.database = database;
        this.parquetReader = parquetReader;
        this.schema = schema;
    }

    boolean isSql() {
        return kind == Kind.POSTGRES || kind == Kind.DUCKDB;
    }

    boolean isTable() {
        return kind != Kind.FILES;
    }

    String getTable() {
        return table;
    }

    String getColumn() {
        return column;
    }

    String getConnectionManifest() {
        return switch (kind) {
            case POSTGRES -> database.getConnectionManifest("target", usesHostName);
            case DUCKDB ->
                Manifests.formatResource(
                        "Connection", "target", "duckdb: {path: '%s'}".formatted(directory.resolve("a.duckdb")));
            case DELTA, FILES -> Manifests.formatLocalConnection("target", directory);
        };
    }

    String getDestinationFields() {
        return switch (kind) {
            case POSTGRES, DUCKDB -> "table: {schema: %s}".formatted(schema);
            case DELTA -> "delta: {basePath: .}";
            case FILES -> "files: {path: ., format: csv}";
        };
    }

    void changeAddress() {
        usesHostName = !usesHostName;
    }

    void renameTable() throws IOException, SQLException {
        if (isSql()) {
            alterTable("RENAME TO " + table + "_x");
        } else {
            Files.move(directory.resolve(table), directory.resolve(table + "_x"));
        }
        table += "_x";
    }

    void renameColumn() throws SQLException {
        alterTable("RENAME COLUMN %s TO %1$s_x".formatted(column));
        column += "_x";
    }

    void changeColumnType(String type) throws SQLException {
        alterTable("ALTER COLUMN %s TYPE %s USING CAST(%1$s AS %2$s)".formatted(column, type));
    }

    private void alterTable(String action) throws SQLException {
        try (Connection duckDb = openDuckDb();
                Statement statement =
                        requireNonNullElse(duckDb, database.getConnection()).createStatement()) {
            statement.execute("ALTER TABLE %s.%s %s".formatted(schema, table, action));
        }
    }

    private Connection openDuckDb() throws SQLException {
        return kind == Kind.DUCKDB ? DriverManager.getConnection("jdbc:duckdb:" + directory.resolve("a.duckdb")) : null;
    }

    /** Returns the rows in the order of their ids. A row without an id has the id 0. */
    List<SourceItem.Row> readRows() throws IOException, SQLException {
        List<SourceItem.Row> rows = switch (kind) {
            case POSTGRES, DUCKDB -> {
                try (Connection duckDb = openDuckDb()) {
                    yield queryRows(requireNonNullElse(duckDb, database.getConnection()), schema + "." + table);
                }
            }
            case DELTA ->
                queryRows(
                        parquetReader,
                        "read_parquet([%s], union_by_name = true)".formatted(String.join(", ", listDeltaFiles())));
            case FILES -> readCsvFiles();
        };
        return rows.stream()
                .sorted(Comparator.comparingLong(SourceItem.Row::id))
                .toList();
    }

    private List<SourceItem.Row> queryRows(Connection connection, String relation) throws SQLException {
        List<SourceItem.Row> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(
                        "SELECT id, coalesce(CAST(%s AS text), '') FROM %s".formatted(column, relation))) {
            while (result.next()) {
                rows.add(new SourceItem.Row(result.getLong(1), result.getString(2)));
            }
        }
        return rows;
    }

    private Set<String> listDeltaFiles() throws IOException {
        Set<String> files = new TreeSet<>();
        for (Path commit : listFiles(directory.resolve(table).resolve("_delta_log"), ".json")) {
            for (String line : Files.readAllLines(commit)) {
                JsonNode action = JSON.readTree(line);
                files.remove("'%s/%s/%s'"
                        .formatted(directory, table, action.at("/remove/path").asString()));
                if (action.has("add")) {
                    files.add("'%s/%s/%s'"
                            .formatted(directory, table, action.at("/add/path").asString()));
                }
            }
        }
        return files;
    }

    private List<SourceItem.Row> readCsvFiles() throws IOException {
        List<SourceItem.Row> rows = new ArrayList<>();
        for (Path file : listFiles(directory.resolve(table), ".csv")) {
            List<String> lines = Files.readAllLines(file);
            for (String line : lines.subList(1, lines.size())) {
                String[] fields = (line + ",").split(",", -1);
                rows.add(new SourceItem.Row(NumberUtils.toLong(fields[0]), fields[1]));
            }
        }
        return rows;
    }

    private static List<Path> listFiles(Path parent, String suffix) throws IOException {
        try (Stream<Path> files = Files.list(parent)) {
            return files.filter(file -> file.toString().endsWith(suffix))
                    .sorted()
                    .toList();
        }
    }
}
