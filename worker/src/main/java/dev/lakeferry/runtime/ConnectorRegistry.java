package dev.lakeferry.runtime;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.ConnectorFactory;
import dev.lakeferry.connector.DestinationFactory;
import dev.lakeferry.connector.azure.AzureConnectorFactory;
import dev.lakeferry.connector.delta.DeltaStorageHandler;
import dev.lakeferry.connector.duckdb.DuckDbConnectorFactory;
import dev.lakeferry.connector.file.FileStorageHandler;
import dev.lakeferry.connector.local.LocalConnectorFactory;
import dev.lakeferry.connector.postgres.PostgresConnectorFactory;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.connector.unitycatalog.UnityCatalogConnectorFactory;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.spi.source.Source;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** The connectors that the worker supports. An instance serves one run, and only {@link #findLockWait} is thread-safe. */
public final class ConnectorRegistry {
    private final List<ConnectorFactory> factories;
    private final WorkerContext workerContext;
    private final Queue<Connector> openedConnectors = new ConcurrentLinkedQueue<>();

    public ConnectorRegistry(WorkerContext workerContext) {
        this.workerContext = workerContext;
        List<StorageHandler> storageHandlers =
                List.of(new FileStorageHandler(workerContext), new DeltaStorageHandler(workerContext));
        factories = List.of(
                new AzureConnectorFactory(storageHandlers),
                new PostgresConnectorFactory(),
                new DuckDbConnectorFactory(),
                new LocalConnectorFactory(storageHandlers),
                new UnityCatalogConnectorFactory());
    }

    public ConnectorFactory getFactory(ConnectionType type) {
        return factories.stream()
                .filter(factory -> factory.getConnectionType() == type)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("No ConnectorFactory is registered for " + type));
    }

    public Connector openConnector(ConnectionContext connection) {
        Connector connector = getFactory(connection.spec().resolveType()).openConnector(connection, workerContext);
        openedConnectors.add(connector);
        return connector;
    }

    /** Returns the first result of {@link Connector#findLockWait} among the connectors that have been opened. */
    Optional<String> findLockWait() {
        return openedConnectors.stream()
                .flatMap(connector -> connector.findLockWait().stream())
                .findFirst();
    }

    /** Opens the destinations of {@code plan}. The caller closes the result. */
    public DestinationFactory openDestinations(RunPlan plan, Function<LocalReference, ConnectionContext> connections) {
        Function<LocalReference, Connector> connectors = connections.andThen(this::openConnector);
        return connectors.apply(plan.spec().destination().connectionRef()).openDestinations(plan, connectors);
    }

    /** Creates a source for the files in {@code store}, which no Connection describes. */
    static Source createFileSource(
            FilesSpec files, FileSelection selection, ObjectStore store, WorkerContext workerContext) {
        return FileStorageHandler.createSource(files, selection, store, workerContext);
    }

    public List<ConnectionImporter> createImporters() {
        return factories.stream()
                .flatMap(factory -> factory.createImporter().stream())
                .toList();
    }
}
