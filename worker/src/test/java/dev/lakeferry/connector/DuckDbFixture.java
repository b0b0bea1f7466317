package dev.lakeferry.connector;

import dev.lakeferry.testkit.Manifests;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A DuckDB file as a destination. */
public class DuckDbFixture implements DestinationFixture {
    private final Path directory;
    private final String file;

    /** The manifests must be in {@code directory}, because the Connection has the relative path {@code file}. */
    public DuckDbFixture(Path directory, String file) {
        this.directory = directory;
        this.file = file;
    }

    /** Opens the file {@code database}, or an in-memory database if it is empty, in UTC and without downloads. */
    public static Connection openDatabase(String database) throws SQLException {
        Connection connection = DriverManager.getConnection("jdbc:duckdb:" + database);
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
        }
        return connection;
    }

    @Override
    public String getConnectionManifest() {
        return Manifests.formatResource("Connection", "target", "duckdb: {path: \"%s\"}".formatted(file));
    }

    @Override
    public Connection connect() throws SQLException {
        return openDatabase(directory.resolve(file).toString());
    }
}
