package dev.lakeferry.connector.unitycatalog;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.auth.UnityCatalogServer;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.CheckResult;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.ConnectorFactory;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.retry.RetryPolicy;
import java.util.List;

/** Connects to a Unity Catalog server. */
public final class UnityCatalogConnectorFactory implements ConnectorFactory {
    @Override
    public ConnectionType getConnectionType() {
        return ConnectionType.UNITY_CATALOG;
    }

    @Override
    public CheckResult checkConnection(
            ConnectionContext connection, List<FileSelection> selections, WorkerContext workerContext) {
        UnityCatalogServer server = (UnityCatalogServer) connection.resolvedConnection();
        new UnityCatalogClient(server, RetryPolicy.CHECK).verifyAuthentication();
        return CheckResult.verified(
                "authenticated to the catalog at " + server.apiRoot().getAuthority());
    }

    @Override
    public Connector openConnector(ConnectionContext connection, WorkerContext workerContext) {
        return new UnityCatalogClient((UnityCatalogServer) connection.resolvedConnection(), RetryPolicy.LOAD);
    }
}
