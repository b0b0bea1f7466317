package dev.lakeferry.connector.azure;

import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.connector.CheckResult;
import dev.lakeferry.connector.ConnectionContext;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.Connector;
import dev.lakeferry.connector.ConnectorFactory;
import dev.lakeferry.connector.storage.StorageHandler;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.retry.RetryPolicy;
import dev.lakeferry.io.storage.azure.AccountAccessChecker;
import dev.lakeferry.io.storage.azure.AzureStorage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Connects to an Azure storage account. */
public final class AzureConnectorFactory implements ConnectorFactory {
    private final List<StorageHandler> handlers;
    /** All sources and destinations of one account share its token and HTTP connections. */
    private final Map<AzureAccount, AzureStorage> storageByAccount = new HashMap<>();

    public AzureConnectorFactory(List<StorageHandler> handlers) {
        this.handlers = handlers;
    }

    @Override
    public ConnectionType getConnectionType() {
        return ConnectionType.AZURE;
    }

    @Override
    public CheckResult checkConnection(
            ConnectionContext connection, List<FileSelection> selections, WorkerContext workerContext) {
        AzureAccount account = (AzureAccount) connection.resolvedConnection();
        AccountAccessChecker.CheckResult result =
                new AccountAccessChecker(account, RetryPolicy.CHECK, workerContext).checkAccess(selections);
        String message = result.access()
                .map(access -> "authenticated to the account '%s' with %s, and %s"
                        .formatted(account.name(), account.authMode(), access))
                .orElse(
                        "the account '%s' is reachable, but the credential is scoped to a container or path, and no Stream specifies one to check"
                                .formatted(account.name()));
        return new CheckResult(result.access().isPresent(), message, result.hierarchical());
    }

    @Override
    public Connector openConnector(ConnectionContext connection, WorkerContext workerContext) {
        AzureAccount account = (AzureAccount) connection.resolvedConnection();
        AzureStorage storage = storageByAccount.computeIfAbsent(
                account, _ -> new AzureStorage(account, RetryPolicy.LOAD, workerContext));
        return new AzureConnector(connection.spec(), handlers, account.name(), storage);
    }

    @Override
    public Optional<ConnectionImporter> createImporter() {
        return Optional.of(new AzureImporter());
    }
}
