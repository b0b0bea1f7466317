package dev.lakeferry.connector.local;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.CheckResult;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.ConnectorFactory;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.io.context.WorkerContext;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

/** Connects to a directory on a volume. */
public final class LocalConnectorFactory implements ConnectorFactory {
    private final List<StorageHandler> handlers;

    public LocalConnectorFactory(List<StorageHandler> handlers) {
        this.handlers = handlers;
    }

    @Override
    public ConnectionType getConnectionType() {
        return ConnectionType.LOCAL;
    }

    @Override
    public CheckResult checkConnection(
            ConnectionContext connection, List<FileSelection> selections, WorkerContext workerContext) {
        if (selections.isEmpty() && Files.notExists(connection.resolveVolume().path())) {
            return new CheckResult(false, "the directory does not exist yet, and no Stream reads files from it", null);
        }
        new LocalConnector(connection, handlers, workerContext.executor())
                .openStore("")
                .list("", 1);
        return CheckResult.verified("the directory can be read");
    }

    @Override
    public Connector openConnector(ConnectionContext connection, WorkerContext workerContext) {
        return new LocalConnector(connection, handlers, workerContext.executor());
    }

    @Override
    public Optional<ConnectionImporter> createImporter() {
        return Optional.of(new LocalImporter());
    }
}
