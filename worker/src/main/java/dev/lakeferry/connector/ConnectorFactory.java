package dev.lakeferry.connector;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.io.context.WorkerContext;
import java.util.List;
import java.util.Optional;

/**
 * The entry point of a connector. Each {@link ConnectionType} has one implementation, which {@code ConnectorRegistry}
 * lists.
 *
 * <p>Every run instantiates every factory, and uses it from one thread. An implementation therefore loads its driver or
 * SDK only in the methods that take a connection.
 */
public interface ConnectorFactory {
    ConnectionType getConnectionType();

    /**
     * Verifies that the store is reachable and accepts the credentials. It writes nothing.
     *
     * @param selections some of the files that Streams read from the store, for testing a credential with limited scope
     * @throws Failure if the check fails
     */
    CheckResult checkConnection(
            ConnectionContext connection, List<FileSelection> selections, WorkerContext workerContext);

    /** Returns a connector for the store, without accessing it. */
    Connector openConnector(ConnectionContext connection, WorkerContext workerContext);

    /** Returns the importer for {@code lakeferry ingest} and {@code lakeferry import}, if they support this type. */
    default Optional<ConnectionImporter> createImporter() {
        return Optional.empty();
    }
}
