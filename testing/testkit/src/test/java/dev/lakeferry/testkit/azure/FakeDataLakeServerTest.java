package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.http.HttpHeaderName;
import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.file.datalake.DataLakeFileClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClient;
import com.azure.storage.file.datalake.DataLakeFileSystemClientBuilder;
import com.azure.storage.file.datalake.models.DataLakeRequestConditions;
import com.azure.storage.file.datalake.models.DataLakeStorageException;
import com.azure.storage.file.datalake.models.ListPathsOptions;
import com.azure.storage.file.datalake.models.PathItem;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
@IntegrationTest
class FakeDataLakeServerTest {
    private final Azurite azurite = Azurite.getShared();
    private final String container = azurite.createContainer();
    private final StorageSharedKeyCredential key =
            new StorageSharedKeyCredential(azurite.getAccountName(), azurite.getAccountKey());

    @AutoClose
    private final FakeDataLakeServer lake = FakeDataLakeServer.start(azurite);

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(lake.getEndpoint());

    private final DataLakeFileSystemClient files =
            createClientBuilder(container).credential(key).buildClient();

    @Test
    void reportsHierarchicalNamespace() {
        upload("a/b");
        var service = new BlobServiceClientBuilder()
                .endpoint(lake.getEndpoint())
                .credential(key)
                .buildClient();
        var properties = service.getBlobContainerClient(container).getPropertiesWithResponse(null, null, null);

        assertThat(service.getAccountInfo().isHierarchicalNamespaceEnabled()).isTrue();
        assertThat(properties.getHeaders().getValue(HttpHeaderName.fromString("x-ms-is-hns-enabled")))
                .isEqualTo("true");
        assertThat(files.getDirectoryClient("a").getProperties().isDirectory()).isTrue();
        assertThat(files.getDirectoryClient("z").exists()).isFalse();
        assertThat(lake.getRequests()).noneMatch(Request::isDataLake);
    }

    @Test
    void listsEachDirectoryBeforeItsContents() {
        upload("a-1", "a/b/c", "a/d");
        files.createDirectory("e");
        proxy.withPageSize(2).injectTimes(1, Request::isListing, Fault.returnEmptyPage());

        assertThat(listRecursively("")).containsExactly("a/", "a/b/", "a/b/c", "a/d", "a-1", "e/");
        assertThat(proxy.getRequests()).filteredOn(Request::isListing).hasSize(4);
        assertThat(listPathNames(files, new ListPathsOptions())).containsExactly("a/", "a-1", "e/");
        assertThat(listPathNames(files, new ListPathsOptions().setPath("a"))).containsExactly("a/b/", "a/d");
        assertThat(listRecursively("a/d")).containsExactly("a/d");
        assertThat(listRecursively("e")).isEmpty();
        assertRejected(() -> listRecursively("a/x"), 404, "PathNotFound");
        assertRejected(
                () -> listPathNames(
                        createClientBuilder("missing").credential(key).buildClient(), new ListPathsOptions()),
                404,
                "FilesystemNotFound");
    }

    @Test
    void exposesAppendedDataOnlyAfterFlush() {
        DataLakeFileClient file = files.createFile("a/ü +.csv");
        file.append(BinaryData.fromString("cd"), 2);
        assertRejected(() -> file.flush(4, true), 400, "InvalidFlushPosition");
        file.append(BinaryData.fromString("ab"), 0);
        assertThat(file.getProperties().getFileSize()).isZero();
        file.flush(4, true);

        var blob = azurite.getOrCreateContainer(container).getBlobClient("a/ü +.csv");
        assertThat(blob.downloadContent()).hasToString("abcd");
        assertThat(files.listPaths(new ListPathsOptions().setPath("a"), null))
                .singleElement()
                .satisfies(listed -> {
                    assertThat(listed.getETag()).isEqualTo(blob.getProperties().getETag());
                    assertThat(listed.getContentLength()).isEqualTo(4);
                });
        assertRejected(() -> files.createFile("a/ü +.csv"), 409, "PathAlreadyExists");
    }

    @Test
    void renamesFilesAndDirectories() {
        upload("in/ü +1", "in/2", "out/taken");
        var ifAbsent = new DataLakeRequestConditions().setIfNoneMatch("*");
        DataLakeFileClient file = files.getFileClient("in/ü +1");

        assertRejected(
                () -> file.renameWithResponse(null, "out/taken", null, ifAbsent, null, null), 409, "PathAlreadyExists");
        assertRejected(() -> file.rename(null, "nowhere/1"), 404, "RenameDestinationParentPathNotFound");
        file.rename(null, "out/1");
        assertRejected(() -> file.rename(null, "out/1"), 404, "SourcePathNotFound");
        files.createDirectory("in/empty");
        files.getDirectoryClient("in").rename(null, "out/in");

        assertThat(listRecursively(""))
                .containsExactly("out/", "out/1", "out/in/", "out/in/2", "out/in/empty/", "out/taken");
        assertThat(azurite.getOrCreateContainer(container)
                        .getBlobClient("out/1")
                        .downloadContent())
                .hasToString("in/ü +1");
    }

    @Test
    void keepsDirectoryAfterLastFileIsDeleted() {
        upload("a/1", "b/1");

        files.deleteFile("a/1");
        assertRejected(() -> files.deleteFile("a/1"), 404, "PathNotFound");
        assertRejected(() -> files.deleteDirectory("b"), 409, "DirectoryNotEmpty");
        files.getDirectoryClient("b").deleteRecursively();

        assertThat(listRecursively("")).containsExactly("a/");
    }

    @Test
    void checksCredentials() {
        upload("a");
        var reader = createClientBuilder(container)
                .sasToken(azurite.generateContainerSas(container, "rl"))
                .buildClient();
        var writer = createClientBuilder(container)
                .sasToken(azurite.generateContainerSas(container, "w"))
                .buildClient();
        var expired = createClientBuilder(container)
                .sasToken(azurite.generateExpiredSas(container))
                .buildClient();
        var wrongKey = new StorageSharedKeyCredential(
                azurite.getAccountName(), azurite.getSecondAccount().getAccountKey());

        writer.getFileClient("b").upload(BinaryData.fromString("x"));
        writer.getFileClient("b").rename(null, "c");
        assertThat(listPathNames(reader, new ListPathsOptions())).containsExactly("a", "c");
        assertRejected(() -> reader.createFile("d"), 403, "AuthorizationPermissionMismatch");
        assertRejected(() -> listPathNames(expired, new ListPathsOptions()), 403, "AuthenticationFailed");
        assertRejected(
                () -> createClientBuilder(container)
                        .credential(wrongKey)
                        .buildClient()
                        .createFile("d"),
                403,
                "AuthenticationFailed");
    }

    private static void assertRejected(ThrowingCallable call, int status, String code) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        DataLakeStorageException.class,
                        e -> assertThat(e.getStatusCode() + " " + e.getErrorCode())
                                .isEqualTo(status + " " + code));
    }

    private void upload(String... names) {
        List.of(names).forEach(name -> azurite.upload(container, name, name.getBytes(UTF_8)));
    }

    private List<String> listRecursively(String directory) {
        return listPathNames(files, new ListPathsOptions().setPath(directory).setRecursive(true));
    }

    private static List<String> listPathNames(DataLakeFileSystemClient client, ListPathsOptions options) {
        return client.listPaths(options, null).stream()
                .map(FakeDataLakeServerTest::formatPathName)
                .toList();
    }

    private static String formatPathName(PathItem path) {
        return path.isDirectory() ? path.getName() + "/" : path.getName();
    }

    private DataLakeFileSystemClientBuilder createClientBuilder(String fileSystem) {
        return new DataLakeFileSystemClientBuilder()
                .endpoint(proxy.getEndpoint())
                .fileSystemName(fileSystem);
    }
}
