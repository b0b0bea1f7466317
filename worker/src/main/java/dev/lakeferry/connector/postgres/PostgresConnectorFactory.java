package dev.lakeferry.connector.postgres;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.CheckResult;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.ConnectorFactory;
import dev.lakeferry.connector.jdbc.JdbcConnector;
import dev.lakeferry.connector.jdbc.SqlDatabase;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.io.context.WorkerContext;
import java.util.List;
import java.util.Optional;

/** Connects to a PostgreSQL database. */
public final class PostgresConnectorFactory implements ConnectorFactory {
    @Override
    public ConnectionType getConnectionType() {
        return ConnectionType.POSTGRES;
    }

    @Override
    public CheckResult checkConnection(
            ConnectionContext connection, List<FileSelection> selections, WorkerContext workerContext) {
        PostgresServer server = (PostgresServer) connection.resolvedConnection();
        try (SqlDatabase database =
                new SqlDatabase(new PostgresDialect(new PostgresConnectionFactory(server, workerContext)))) {
            database.connect();
        }
        return CheckResult.verified("authenticated to the database '%s'".formatted(server.database()));
    }

    @Override
    public Connector openConnector(ConnectionContext connection, WorkerContext workerContext) {
        return new PostgresConnector((PostgresServer) connection.resolvedConnection(), workerContext);
    }

    @Override
    public Optional<ConnectionImporter> createImporter() {
        return Optional.of(new PostgresImporter());
    }

    private static final class PostgresConnector extends JdbcConnector {
        private final PostgresConnectionFactory connections;
        private final WorkerContext workerContext;

        PostgresConnector(PostgresServer server, WorkerContext workerContext) {
            this.workerContext = workerContext;
            this.connections = new PostgresConnectionFactory(server, workerContext);
        }

        @Override
        protected SourceDialect createSourceDialect() {
            return new PostgresSourceDialect(connections, CONCURRENT_WRITER_TIMEOUT);
        }

        @Override
        public Optional<String> findLockWait() {
            return connections.findLockWait();
        }

        @Override
        protected SqlDatabase openDatabase() {
            return new SqlDatabase(new PostgresDialect(connections)).connectAsync(workerContext.executor());
        }
    }
}
