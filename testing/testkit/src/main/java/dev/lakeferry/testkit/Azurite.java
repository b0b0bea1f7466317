package dev.lakeferry.testkit;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.models.ParallelTransferOptions;
import com.azure.storage.blob.options.BlobUploadFromFileOptions;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.sas.AccountSasPermission;
import com.azure.storage.common.sas.AccountSasResourceType;
import com.azure.storage.common.sas.AccountSasService;
import com.azure.storage.common.sas.AccountSasSignatureValues;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One account in the Blob service of Azurite, Microsoft's storage emulator. It starts empty. */
public final class Azurite implements AutoCloseable {
    private static final long BLOCK_SIZE = 8 << 20;

    private static @Nullable Azurite shared;
    private static @Nullable Azurite sharedSecure;

    private final AzuriteServer server;
    private final AzuriteAccount account;
    private final BlobServiceClient service;

    private Azurite(AzuriteServer server, AzuriteAccount account) {
        this.server = server;
        this.account = account;
        service = new BlobServiceClientBuilder()
                .connectionString(getConnectionString())
                .httpClient(server.createHttpClient())
                .buildClient();
    }

    public static Azurite start() {
        return start(Loopback.findFreePort());
    }

    public static Azurite start(int port) {
        return new Azurite(AzuriteServer.startHttp(port), AzuriteAccount.FIRST);
    }

    /** Returns the server shared by the JVM, which stops it on exit. Do not close it. */
    public static synchronized Azurite getShared() {
        ServiceGuard.checkAccess("Azurite");
        if (shared == null) {
            shared = start();
        }
        return shared;
    }

    /** Like {@link #shared}, but another server, which uses {@link LoopbackTls} and also accepts Entra tokens. */
    public static synchronized Azurite getSharedSecure() {
        ServiceGuard.checkAccess("Azurite");
        if (sharedSecure == null) {
            sharedSecure = new Azurite(AzuriteServer.startHttps(), AzuriteAccount.FIRST);
        }
        return sharedSecure;
    }

    /** Returns the second account of this server, which has its own key. Closing it does nothing. */
    public Azurite getSecondAccount() {
        return new Azurite(server, AzuriteAccount.SECOND);
    }

    public String getAccountName() {
        return account.name();
    }

    public String getAccountKey() {
        return account.key();
    }

    public int getPort() {
        return server.port();
    }

    public String getEndpoint() {
        return "%s://%s:%d/%s".formatted(server.scheme(), Loopback.HOST, getPort(), getAccountName());
    }

    public String getConnectionString() {
        return "DefaultEndpointsProtocol=%s;AccountName=%s;AccountKey=%s;BlobEndpoint=%s"
                .formatted(server.scheme(), getAccountName(), getAccountKey(), getEndpoint());
    }

    /** Returns a SAS that can read, list and write in the whole account, without a leading {@code ?}. */
    public String generateAccountSas() {
        return service.generateAccountSas(new AccountSasSignatureValues(
                addDaysToNow(1),
                AccountSasPermission.parse("rwl"),
                AccountSasService.parse("b"),
                AccountSasResourceType.parse("sco")));
    }

    /** Returns a SAS for {@code container} with {@code permissions} such as {@code rl}. */
    public String generateContainerSas(String container, String permissions) {
        return generateContainerSas(container, permissions, addDaysToNow(1));
    }

    /** Returns a read and list SAS for {@code container} that expired one day ago. */
    public String generateExpiredSas(String container) {
        return generateContainerSas(container, "rl", addDaysToNow(-1));
    }

    /** Returns a client authenticated with the account key. */
    public BlobServiceClient getServiceClient() {
        return service;
    }

    /** Creates a container with a unique name, and returns the name. */
    public String createContainer() {
        return getOrCreateContainer("test-" + UUID.randomUUID()).getBlobContainerName();
    }

    /** Returns a client for the container, which is created if it is missing. */
    public BlobContainerClient getOrCreateContainer(String name) {
        return service.createBlobContainerIfNotExists(name);
    }

    /** Creates or overwrites a blob. */
    public void upload(String container, String path, byte[] content) {
        getOrCreateContainer(container)
                .getBlobClient(path)
                .upload(BinaryData.fromBytes(content), /* overwrite= */ true);
    }

    /** Creates or overwrites a blob, a few blocks at a time, so the file may be larger than the heap. */
    public void upload(String container, String path, Path file) {
        var transferOptions = new ParallelTransferOptions()
                .setMaxSingleUploadSizeLong(BLOCK_SIZE)
                .setBlockSizeLong(BLOCK_SIZE)
                .setMaxConcurrency(2);
        var options = new BlobUploadFromFileOptions(file.toString()).setParallelTransferOptions(transferOptions);
        getOrCreateContainer(container).getBlobClient(path).uploadFromFileWithResponse(options, null, null);
    }

    /** Uploads each file {@code CONTAINER/PATH} under {@code directory} as a blob, and returns those relative paths. */
    public List<Path> uploadAll(Path directory) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            List<Path> names = files.filter(Files::isRegularFile)
                    .map(directory::relativize)
                    .sorted()
                    .toList();
            names.forEach(name -> upload(
                    name.getName(0).toString(),
                    name.subpath(1, name.getNameCount()).toString(),
                    directory.resolve(name)));
            return names;
        }
    }

    @Override
    public void close() {
        if (account.equals(AzuriteAccount.FIRST)) {
            server.close();
        }
    }

    private String generateContainerSas(String container, String permissions, OffsetDateTime expiry) {
        return service.getBlobContainerClient(container)
                .generateSas(new BlobServiceSasSignatureValues(expiry, BlobContainerSasPermission.parse(permissions)));
    }

    private static OffsetDateTime addDaysToNow(int days) {
        return OffsetDateTime.now(ZoneOffset.UTC).plusDays(days);
    }
}
