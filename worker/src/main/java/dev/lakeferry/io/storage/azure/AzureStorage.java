package dev.lakeferry.io.storage.azure;

import com.azure.core.util.Context;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.BlobContainerItem;
import com.azure.storage.blob.models.ListBlobContainersOptions;
import dev.lakeferry.common.auth.AzureAccount;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.http.AzureHttpClient;
import dev.lakeferry.io.http.HttpClientFactory;
import dev.lakeferry.io.retry.RetryPolicy;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.azure.NamespaceDetector.Namespace;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A storage account, authenticated once for all its containers. Not thread-safe, but the stores that it returns are.
 */
public final class AzureStorage {

    private final AzureAccount account;
    private final RetryPolicy retryPolicy;
    private final AzureHttpClient http;
    private final BlobServiceClient service;
    private final RequestExecutor requestExecutor;
    private final WorkerContext workerContext;
    private final NamespaceDetector namespaceDetector;

    public AzureStorage(AzureAccount account, RetryPolicy retryPolicy, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.account = account;
        this.retryPolicy = retryPolicy;
        http = new AzureHttpClient(new HttpClientFactory(account.caCertificates(), retryPolicy.timeout()));
        service = AzureClientFactory.createBlobClient(account, http, workerContext.executor());
        requestExecutor = new RequestExecutor(
                account,
                http.describeRoute(account.endpoints().blob()),
                retryPolicy,
                new ErrorHints(account.auth(), ErrorHints.Service.BLOB, workerContext.clock()));
        namespaceDetector = new NamespaceDetector(account, service, requestExecutor);
    }

    /**
     * Opens the container {@code name}. If the account kind cannot be determined, uses the Blob service, which reads
     * both kinds.
     */
    public ObjectStore openContainer(String name) {
        BlobContainerClient container = service.getBlobContainerClient(name);
        BlobStore blobs = new BlobStore(account.name(), container, requestExecutor, workerContext.executor());
        if (namespaceDetector.detectNamespace(name) != Namespace.HIERARCHICAL) {
            return blobs;
        }
        ErrorHints errorHints = new ErrorHints(account.auth(), ErrorHints.Service.DATA_LAKE, workerContext.clock());
        return new DataLakeStore(
                blobs,
                AzureClientFactory.createDataLakeClient(account, service).getFileSystemClient(name),
                new RequestExecutor(
                        account, http.describeRoute(account.endpoints().dataLake()), retryPolicy, errorHints),
                workerContext.executor());
    }

    /**
     * Like {@link #openContainer}, but first creates a missing container. A 403 is ignored, since the credential may still
     * allow writing.
     */
    public ObjectStore openOrCreateContainer(String name) {
        if (!account.endpoints().isOneLake()) {
            requestExecutor.execute(
                    "create the container '%s'".formatted(name),
                    () -> service.getBlobContainerClient(name).createWithResponse(null, null, null, Context.NONE)
                            != null,
                    errorResponse -> errorResponse.hasCode("ContainerAlreadyExists") || errorResponse.status() == 403
                            ? Optional.of(false)
                            : Optional.empty());
        }
        return openContainer(name);
    }

    /**
     * Returns the names of at most one container. Returns empty for an error response that matches {@code isTolerated},
     * and throws for any other.
     */
    Optional<List<String>> listFirstContainer(Predicate<ErrorResponse> isTolerated) {
        ListBlobContainersOptions singleResultOptions = new ListBlobContainersOptions().setMaxResultsPerPage(1);
        return requestExecutor.execute(
                "list the containers",
                () -> Optional.of(
                        PageIterator.fetchPage(service.listBlobContainers(singleResultOptions, null), null)
                                .getValue()
                                .stream()
                                .map(BlobContainerItem::getName)
                                .toList()),
                errorResponse -> isTolerated.test(errorResponse) ? Optional.of(Optional.empty()) : Optional.empty());
    }

    NamespaceDetector getNamespaceDetector() {
        return namespaceDetector;
    }
}
