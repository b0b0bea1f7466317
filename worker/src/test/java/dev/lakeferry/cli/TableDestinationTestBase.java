package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.connector.DestinationFixture;
import dev.lakeferry.testkit.Manifests;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Runs Syncs that load the files in {@code in/} into the table {@code t}. */
abstract class TableDestinationTestBase {
    @TempDir
    Path tempDirectory;

    DestinationFixture destination;

    /** The manifest of the destination's Connection, which a test may change between runs. */
    String connectionManifest;

    abstract DestinationFixture createDestination();

    @BeforeEach
    void createSourceAndDestination() throws IOException {
        Files.createDirectory(tempDirectory.resolve("in"));
        destination = createDestination();
        connectionManifest = destination.getConnectionManifest();
    }

    final Path putFile(String name, String content) throws IOException {
        return Files.writeString(tempDirectory.resolve("in").resolve(name), content);
    }

    final CliResult runLoad() throws IOException {
        return runLoad("files: {path: '*.csv'}", "");
    }

    final CliResult runLoad(String streamFields, String syncFields) throws IOException {
        return runManifests(
                Manifests.formatStream("t", "source", streamFields) + Manifests.formatSync("t", "target", syncFields));
    }

    final CliResult runManifests(String manifests, String... arguments) throws IOException {
        Path file = Files.writeString(
                Files.createTempFile(tempDirectory, "m", ".yaml"),
                Manifests.formatLocalConnection("source", tempDirectory.resolve("in"))
                        + connectionManifest
                        + destination.adaptManifests(manifests));
        return CliResult.run(Stream.concat(Stream.of("run", "-f", file, "-o", "json"), Stream.of(arguments))
                .toArray());
    }

    final void execute(String sql) throws SQLException {
        destination.execute(sql);
    }

    /** Returns each row as its values joined by {@code |}. */
    final List<String> query(String sql) throws SQLException {
        try (Connection connection = destination.connect();
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return formatRows(rows);
        }
    }

    public static List<String> formatRows(ResultSet rows) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            StringJoiner line = new StringJoiner("|");
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                line.add(rows.getString(i));
            }
            lines.add(line.toString());
        }
        return lines;
    }

    static String generateNumberedCsv(String header, int rowCount, String suffix) {
        return IntStream.rangeClosed(1, rowCount).mapToObj(i -> i + suffix).collect(joining("\n", header + "\n", "\n"));
    }
}
