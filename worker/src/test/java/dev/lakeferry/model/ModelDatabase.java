package dev.lakeferry.model;

import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;

/** The PostgreSQL database of a series of histories, each of which uses its own schema. */
final class ModelDatabase implements AutoCloseable {
    private final Postgres postgres = Postgres.getShared();
    private final String name = postgres.createUniqueDatabase();
    private final Connection connection = postgres.connect(name);

    ModelDatabase() throws SQLException {
        execute("SET synchronous_commit = off; ALTER DATABASE %s SET synchronous_commit = off".formatted(name));
    }

    String getConnectionManifest(String connectionName, boolean usesHostName) {
        String manifest = Manifests.formatPostgresConnection(connectionName, postgres, name);
        return manifest.replace(
                "host: " + Loopback.HOST, "sslMode: disable, host: " + (usesHostName ? "localhost" : Loopback.HOST));
    }

    Connection getConnection() {
        return connection;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    public void close() throws SQLException {
        connection.close();
    }
}
