package dev.lakeferry.testkit;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A new PostgreSQL server with default durability and one superuser with password authentication. Its TLS certificate
 * names only {@code localhost}, so {@code verify-full} fails on {@code 127.0.0.1}.
 */
public final class Postgres implements AutoCloseable {
    private static final String USERNAME = "lakeferry";

    private static @Nullable Postgres shared;

    private final ResourceCloser closer;
    private final PostgresServer server;
    private final int port = Loopback.findFreePort();
    private final String password;
    private final AtomicInteger databaseCount = new AtomicInteger();

    private Postgres(ResourceCloser closer, @Nullable Postgres primary) {
        this.closer = closer;
        password = primary == null ? UUID.randomUUID().toString() : primary.password;
        server = new PostgresServer(closer);
        server.start(port, USERNAME, password, primary == null ? null : primary.port);
    }

    public static Postgres start() {
        return ResourceCloser.createOrClose(resources -> new Postgres(resources, null));
    }

    /** Starts a streaming standby of this server. It copies every database, so do not use the shared server. */
    public Postgres startStandby() {
        return ResourceCloser.createOrClose(resources -> new Postgres(resources, this));
    }

    /** Returns the server shared by the JVM, which stops it on exit. Do not close it. */
    public static synchronized Postgres getShared() {
        ServiceGuard.checkAccess("Postgres");
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** Ends every session at once, as a crash does, and returns when the server has recovered. */
    public void restart() {
        server.restart();
    }

    public int getPort() {
        return port;
    }

    public String getUsername() {
        return USERNAME;
    }

    public String getPassword() {
        return password;
    }

    /** Returns the PEM certificate of the CA that signed the server certificate. */
    public Path getCaCertificate() {
        return server.getCaCertificate();
    }

    /** Creates a database with a unique name, and returns the name. */
    public String createUniqueDatabase() {
        String name = "test_" + databaseCount.incrementAndGet();
        createDatabase(name);
        return name;
    }

    public void createDatabase(String name) {
        execute("postgres", "CREATE DATABASE \"" + name.replace("\"", "\"\"") + "\"");
    }

    /** Opens a session in the time zone UTC. */
    public Connection connect(String database) {
        String url = "jdbc:postgresql://%s:%d/%s".formatted(Loopback.HOST, port, database);
        try {
            Connection connection = DriverManager.getConnection(url, USERNAME, password);
            // The driver starts every session in the JVM's time zone.
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET TIME ZONE 'UTC'");
            }
            return connection;
        } catch (SQLException e) {
            throw new IllegalStateException("Cannot connect to the database " + database, e);
        }
    }

    public void execute(String database, String sql) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql + " failed: " + e.getMessage(), e);
        }
    }

    /** Returns the rows, with each value as PostgreSQL prints it. */
    public List<List<@Nullable String>> query(String database, String sql) {
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<@Nullable String>> rows = new ArrayList<>();
            while (result.next()) {
                List<@Nullable String> row = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    row.add(result.getString(column));
                }
                rows.add(row);
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(sql + " failed: " + e.getMessage(), e);
        }
    }

    /** Creates a {@code psql} command that connects to {@code database} and stops at the first error. */
    public Command createPsqlCommand(String database, String... args) {
        return Command.ofTool("psql", "--no-psqlrc", "--set=ON_ERROR_STOP=1")
                .addArguments(args)
                .withCleanEnvironment()
                .withEnvironment("PGHOST", Loopback.HOST)
                .withEnvironment("PGPORT", Integer.toString(port))
                .withEnvironment("PGUSER", USERNAME)
                .withEnvironment("PGPASSWORD", password)
                .withEnvironment("PGDATABASE", database);
    }

    @Override
    public void close() {
        closer.close();
    }
}
