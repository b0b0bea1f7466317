package dev.lakeferry.io.storage.azure;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;

import dev.lakeferry.api.connection.StorageEndpoints;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.auth.SecretValue;
import dev.lakeferry.common.net.CaCertificates;
import dev.lakeferry.io.retry.RetryPolicy;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.testkit.Azurite;
import java.time.Duration;

/** Creates stores on the shared Azurite account, with a short timeout and no retry backoff. */
public final class ObjectStoreFixtures {
    static final RetryPolicy FAST_RETRY_POLICY = new RetryPolicy(Duration.ofSeconds(5), Duration.ZERO, 12);

    private ObjectStoreFixtures() {}

    static AzureAuth createAccountKeyAuth() {
        return new AzureAuth.AccountKey(new SecretValue(Azurite.getShared().getAccountKey()));
    }

    public static ObjectStore openStore(String endpoint, String container) {
        return openStore(endpoint, createAccountKeyAuth(), container, FAST_RETRY_POLICY);
    }

    /** Opens {@code container} through the Blob service, whatever the account's namespace. */
    public static ObjectStore openBlobStore(String endpoint, String container) {
        return openStore(endpoint, createAccountKeyAuth(), false, container, FAST_RETRY_POLICY);
    }

    static ObjectStore openStore(String endpoint, AzureAuth auth, String container, RetryPolicy retryPolicy) {
        return openStore(endpoint, auth, null, container, retryPolicy);
    }

    private static ObjectStore openStore(
            String endpoint, AzureAuth auth, Boolean hierarchical, String container, RetryPolicy retryPolicy) {
        AzureAccount account = new AzureAccount(
                Azurite.getShared().getAccountName(),
                StorageEndpoints.fromAddress(endpoint),
                auth,
                "",
                hierarchical,
                CaCertificates.NONE);
        return new AzureStorage(account, retryPolicy, WORKER_CONTEXT).openContainer(container);
    }
}
