package dev.lakeferry.e2e.soak;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FaultProxy;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** The servers and the directory of one soak scenario. Storage is accessed through fault proxies. */
record SoakEnvironment(
        Postgres postgres,
        String database,
        String container,
        FaultProxy blobs,
        FaultProxy dataLake,
        TestDirectory directory) {
    String formatAzureConnection(String name, FaultProxy proxy) {
        return Manifests.formatAzureConnection(name, Azurite.getShared())
                .replace(Azurite.getShared().getEndpoint(), proxy.getEndpoint());
    }

    /** Without TLS, so that a proxy can see the commits. */
    String postgres(String name, int port) {
        return Manifests.formatPostgresConnection(name, postgres, database)
                .replace("port: " + postgres.getPort(), "sslMode: disable, port: " + port);
    }

    List<FaultProxy> getProxies() {
        return List.of(blobs, dataLake);
    }

    /** Connects to the DuckDB database {@code file}, or to an in-memory database if {@code file} is empty. */
    Connection connectToDuckDb(String file) throws SQLException {
        Connection connection =
                DriverManager.getConnection("jdbc:duckdb:" + (file.isEmpty() ? "" : directory.resolve(file)));
        try (Statement statement = connection.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
        }
        return connection;
    }
}
