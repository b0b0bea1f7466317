package dev.lakeferry.testkit.azure;

import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.models.BlobErrorCode;
import com.azure.storage.blob.models.BlobStorageException;
import dev.lakeferry.testkit.Azurite;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

/**
 * A fake storage account with a hierarchical namespace. It serves HTTPS if its Azurite does, and then treats an Entra identity as a Storage Blob Data Contributor. One port serves both APIs, because an IP
 * address has no {@code .dfs.} host name. Blob requests are forwarded to Azurite, and Data Lake requests operate on the
 * same blobs.
 */
public final class FakeDataLakeServer implements AutoCloseable {
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    /** A Data Lake write is several Blob calls, and excludes all other calls so that it looks atomic. */
    private final ReadWriteLock namespaceLock = new ReentrantReadWriteLock();

    private final BlobServiceClient service;
    private final Upstream blobService;
    private final DataLakeAccess access;
    private final DataLakeWriteHandler writeHandler;
    private final Server server;

    private FakeDataLakeServer(Azurite azurite) {
        service = azurite.getServiceClient();
        blobService = new Upstream(azurite.getEndpoint());
        access = new DataLakeAccess(blobService);
        writeHandler = new DataLakeWriteHandler(service);
        server = azurite.getEndpoint().startsWith("https:")
                ? Server.startHttps(this::handleRequest)
                : Server.startHttp(this::handleRequest);
    }

    public static FakeDataLakeServer start(Azurite azurite) {
        return new FakeDataLakeServer(azurite);
    }

    public String getEndpoint() {
        return server.getAddress() + blobService.getPath();
    }

    /** Returns every request so far, in order of arrival. */
    public List<Request> getRequests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.close();
        blobService.close();
    }

    private RawHttpResponse handleRequest(RawHttpRequest rawRequest) throws IOException, InterruptedException {
        Request request = rawRequest.decodeRequest();
        requests.add(request);
        byte[] content = request.isDataLake() ? rawRequest.body().readAll() : new byte[0];
        Lock lock = request.isDataLake() && !request.isListing() ? namespaceLock.writeLock() : namespaceLock.readLock();
        lock.lockInterruptibly();
        try {
            return request.isDataLake() ? handleDataLakeRequest(rawRequest, content) : handleBlobRequest(rawRequest);
        } catch (StorageError e) {
            return e.toResponse(request);
        } catch (BlobStorageException e) {
            boolean noContainer = BlobErrorCode.CONTAINER_NOT_FOUND.equals(e.getErrorCode());
            String code = noContainer ? "FilesystemNotFound" : String.valueOf(e.getErrorCode());
            return new StorageError(e.getStatusCode(), code).toResponse(request);
        } finally {
            lock.unlock();
        }
    }

    private RawHttpResponse handleDataLakeRequest(RawHttpRequest rawRequest, byte[] content) throws IOException {
        Request request = rawRequest.decodeRequest();
        if (!request.getAccount().equals(service.getAccountName())) {
            throw new StorageError(400, "InvalidUri");
        }
        access.checkAuthorization(rawRequest);
        if (request.method().equals("HEAD") && request.getParameter("action").equals("getAccessControl")) {
            return getAccessControl(request);
        }
        return request.isListing()
                ? ListPaths.handleRequest(request, getPathTree(request))
                : writeHandler.apply(request, content);
    }

    private RawHttpResponse getAccessControl(Request request) {
        String path = request.getBlobName().replaceFirst("^/", "");
        if (!service.getBlobContainerClient(request.getContainer()).exists()) {
            throw new StorageError(404, "FilesystemNotFound");
        }
        if (!path.isEmpty() && getPathTree(request).find(path).isEmpty()) {
            throw new StorageError(404, "PathNotFound");
        }
        return RawHttpResponse.empty(200)
                .withHeader("x-ms-owner", "$superuser")
                .withHeader("x-ms-group", "$superuser")
                .withHeader("x-ms-permissions", "rwxr-x---")
                .withHeader("x-ms-acl", "user::rwx,group::r-x,other::---");
    }

    /** Rejects the Blob requests that Azurite accepts and a real account does not. */
    private void checkBlobRequest(Request request) {
        if (request.getParameter("restype").equals("account") && DataLakeAccess.hasBearerToken(request)) {
            throw new StorageError(403, "AuthorizationPermissionMismatch");
        }
        if (request.method().equals("PUT")
                && request.getParameter("comp").matches("block|blocklist")
                && writeHandler.isDataLakeFile(request)) {
            throw new StorageError(409, "BlobOperationNotSupported");
        }
    }

    private RawHttpResponse handleBlobRequest(RawHttpRequest rawRequest) throws IOException {
        Request request = rawRequest.decodeRequest();
        checkBlobRequest(request);
        RawHttpResponse response = blobService.handle(rawRequest);
        boolean isRead = request.method().equals("GET") || request.method().equals("HEAD");
        boolean isPropertiesRequest =
                isRead && !request.isDownload() && !request.query().containsKey("comp");
        if (isPropertiesRequest && !request.getBlobName().isEmpty()) {
            response = addPathProperties(request, response);
        }
        if (response.status() == 200
                && (isPropertiesRequest || request.getParameter("restype").equals("account"))) {
            response.withHeader("x-ms-is-hns-enabled", "true");
        }
        return response;
    }

    /** Adds the kind of path to a blob's properties, and gives properties to a directory that is only implied. */
    private RawHttpResponse addPathProperties(Request request, RawHttpResponse properties) {
        Optional<PathEntry> implied = "BlobNotFound".equals(properties.headers().get("x-ms-error-code"))
                ? getPathTree(request).find(request.getBlobName()).filter(PathEntry::isDirectory)
                : Optional.empty();
        RawHttpResponse response = properties;
        String directoryHeader = "x-ms-meta-" + PathEntry.DIRECTORY_METADATA_KEY;
        if (implied.isPresent()) {
            properties.body().release();
            response = implied.get()
                    .toResponse(200)
                    .withHeader("x-ms-blob-type", "BlockBlob")
                    .withHeader(directoryHeader, "true");
        }
        boolean directory = Boolean.parseBoolean(response.headers().get(directoryHeader));
        return response.status() == 200
                ? response.withHeader("x-ms-resource-type", directory ? "directory" : "file")
                : response;
    }

    private PathTree getPathTree(Request request) {
        return new PathTree(service.getBlobContainerClient(request.getContainer()));
    }
}
