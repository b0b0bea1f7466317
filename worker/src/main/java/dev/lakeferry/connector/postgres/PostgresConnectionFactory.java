package dev.lakeferry.connector.postgres;

import dev.lakeferry.api.connection.PostgresSpec.SslMode;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.TempDirectoryFailures;
import dev.lakeferry.common.net.CaCertificates;
import dev.lakeferry.io.context.WorkerContext;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;
import org.postgresql.ssl.DefaultJavaSSLFactory;
import org.postgresql.util.PSQLState;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens authenticated connections to one database, and finds the locks that they wait for. It is thread-safe. */
public final class PostgresConnectionFactory {
    private static final Logger LOG = LoggerFactory.getLogger(PostgresConnectionFactory.class);

    private final PostgresServer server;
    private final WorkerContext workerContext;
    private final @Nullable PostgresTokenCache tokenCache;
    private final Map<Socket, LockWaitQuery.Session> sessions = new ConcurrentHashMap<>();
    private volatile Optional<String> lastLockWait = Optional.empty();

    public PostgresConnectionFactory(PostgresServer server, WorkerContext workerContext) {
        this.server = server;
        this.workerContext = workerContext;
        this.tokenCache = server.entra() == null ? null : new PostgresTokenCache(server, server.entra(), workerContext);
    }

    PostgresServer getServer() {
        return server;
    }

    Connection openConnection(String applicationName) throws SQLException {
        Connection connection = connect(applicationName);
        sessions.keySet().removeIf(Socket::isClosed);
        sessions.put(
                CopyInput.getStream(connection).getSocket(),
                new LockWaitQuery.Session(connection.unwrap(PGConnection.class).getBackendPID(), applicationName));
        return connection;
    }

    /**
     * Describes a lock for which one of the open connections is waiting. This opens another connection, and returns empty if
     * the server does not accept it.
     */
    Optional<String> findLockWait() {
        sessions.keySet().removeIf(Socket::isClosed);
        if (sessions.isEmpty()) {
            return Optional.empty();
        }
        try (Connection connection = connect("lakeferry monitor")) {
            lastLockWait = LockWaitQuery.findLockWait(connection, List.copyOf(sessions.values()));
        } catch (SQLException | Failure e) {
            LOG.debug(
                    "cannot query the locks of PostgreSQL at {}:{} ({})",
                    server.host(),
                    server.port(),
                    e.getClass().getSimpleName());
            lastLockWait = Optional.empty();
        }
        return lastLockWait.map(wait -> "PostgreSQL at %s:%d: %s".formatted(server.host(), server.port(), wait));
    }

    /** Returns the wait that the latest query of the server's locks found. */
    Optional<String> getLastLockWait() {
        return lastLockWait;
    }

    private Connection connect(String applicationName) throws SQLException {
        PGSimpleDataSource dataSource = new PGSimpleDataSource();
        dataSource.setServerNames(new String[] {server.formatUrlHost()});
        dataSource.setPortNumbers(new int[] {server.port()});
        dataSource.setDatabaseName(server.database());
        dataSource.setUser(server.username());
        if (tokenCache != null) {
            dataSource.setPassword(tokenCache.getToken());
        } else if (server.password() != null) {
            dataSource.setPassword(server.password().reveal());
        }
        dataSource.setApplicationName(applicationName);
        dataSource.setTcpKeepAlive(true);
        dataSource.setConnectTimeout(20);
        dataSource.setLoginTimeout(DeadPeerDetector.TIMEOUT_SECONDS);
        // Named statements break behind a pooler in transaction mode.
        dataSource.setPrepareThreshold(0);
        dataSource.setSslMode(server.sslMode().toString());
        Connection connection = connectWithAuthorities(dataSource);
        try {
            DeadPeerDetector.monitorSocket(CopyInput.getStream(connection).getSocket(), workerContext.executor());
        } catch (IOException e) {
            connection.close();
            throw new SQLException("Cannot enable TCP keepalive", PSQLState.CONNECTION_FAILURE.getState(), e);
        }
        return connection;
    }

    private Connection connectWithAuthorities(PGSimpleDataSource dataSource) throws SQLException {
        if (server.sslMode() != SslMode.VERIFY_FULL && server.sslMode() != SslMode.VERIFY_CA) {
            return dataSource.getConnection();
        }
        CaCertificates authorities = server.caCertificates();
        // Without a check of the host name, any customer of a public authority could impersonate the server.
        if (server.sslMode() == SslMode.VERIFY_FULL || authorities.isEmpty()) {
            authorities = authorities.withBundle();
            if (authorities.isEmpty()) {
                // The driver would look for ~/.postgresql/root.crt, not at the public authorities that Java trusts.
                dataSource.setSslfactory(DefaultJavaSSLFactory.class.getName());
                return dataSource.getConnection();
            }
            authorities = authorities.withJvmAuthorities();
        }
        try {
            // The driver takes certificates only from a file.
            Path file = Files.writeString(workerContext.tempStorage().createEmptyFile(".crt"), authorities.formatPem());
            try {
                dataSource.setSslRootCert(file.toString());
                return dataSource.getConnection();
            } finally {
                Files.delete(file);
            }
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }
}
