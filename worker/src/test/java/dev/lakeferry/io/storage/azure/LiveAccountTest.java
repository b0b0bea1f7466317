package dev.lakeferry.io.storage.azure;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;

import com.azure.storage.blob.BlobContainerClient;
import dev.lakeferry.api.connection.AzureSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.io.retry.RetryPolicy;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.testkit.AccountTest;
import dev.lakeferry.testkit.TestAccount;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs the contract tests against a given account. */
@AccountTest
@EnabledIfEnvironmentVariable(named = TestAccount.VARIABLE, matches = ".+")
class LiveAccountTest extends AzureStoreContract {
    private final BlobContainerClient container = TestAccount.getShared().createContainer();
    private ObjectStore store;

    @BeforeEach
    void openStore() {
        AzureSpec unnamed = new AzureSpec(null, null, null, null, null, null);
        AzureAccount account = AzureAccount.resolve(
                unnamed,
                new Credentials(Map.of(
                        SecretKey.CONNECTION_STRING,
                        Credentials.Entry.of("", TestAccount.getShared().getConnectionString()))));

        store = new AzureStorage(account, RetryPolicy.LOAD, WORKER_CONTEXT)
                .openContainer(container.getBlobContainerName());
    }

    @Override
    BlobContainerClient getContainer() {
        return container;
    }

    @Override
    protected ObjectStore getStore() {
        return store;
    }
}
