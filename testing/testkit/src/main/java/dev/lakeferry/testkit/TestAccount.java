package dev.lakeferry.testkit;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.BlobServiceVersion;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * The storage account of an {@link AccountTest}: the one whose connection string is in {@link #VARIABLE}, or otherwise
 * the shared {@link Azurite}. It gives access only to the containers that it creates. Not thread-safe.
 */
public final class TestAccount {
    public static final String VARIABLE = "LAKEFERRY_TEST_ACCOUNT";

    private static @Nullable TestAccount shared;

    private final String connectionString;
    private final BlobServiceClient service;
    private final Deque<BlobContainerClient> createdContainers = new ArrayDeque<>();

    private TestAccount(String connectionString) {
        this.connectionString = connectionString;
        service = new BlobServiceClientBuilder()
                .connectionString(connectionString)
                .serviceVersion(BlobServiceVersion.V2025_01_05)
                .buildClient();
    }

    public static TestAccount getShared() {
        ServiceGuard.checkAccess("a storage account");
        if (shared == null) {
            String connectionString = System.getenv().getOrDefault(VARIABLE, "");
            shared = new TestAccount(
                    connectionString.isEmpty() ? Azurite.getShared().getConnectionString() : connectionString);
        }
        return shared;
    }

    public String getConnectionString() {
        return connectionString;
    }

    /** Returns a Connection to this account, and its Secret {@code NAME-credentials}. */
    public String formatConnection(String name) {
        return Manifests.formatConnection(
                name, "azure: {}", "connection_string: '%s'".formatted(connectionString.replace("'", "''")));
    }

    /** Creates a container with a unique name, which is deleted after the running test. */
    public BlobContainerClient createContainer() {
        BlobContainerClient container = service.createBlobContainer("lakeferry-test-" + UUID.randomUUID());
        createdContainers.add(container);
        return container;
    }

    /** Deletes the containers that a test created. */
    static final class Cleanup implements AfterEachCallback {
        @Override
        public void afterEach(ExtensionContext context) {
            while (shared != null && !shared.createdContainers.isEmpty()) {
                shared.createdContainers.remove().deleteIfExists();
            }
        }
    }
}
