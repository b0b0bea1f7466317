package dev.lakeferry.io.storage.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.Request;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DataLakeStoreTest extends EmulatedStoreContract {
    @AutoClose
    private static final FakeDataLakeServer LAKE = FakeDataLakeServer.start(Azurite.getShared());

    @Override
    String getEndpoint() {
        return LAKE.getEndpoint();
    }

    @Test
    void listsOnlyDirectoriesMatchingPrefix() {
        putObject("t/y=2026/a.csv", "x");
        putObject("t/y=2027/m=1/a.csv", "x");
        assertThat(listObjects("t/y=2027")).extracting(StoredObject::path).containsExactly("t/y=2027/m=1/a.csv");
        assertThat(getListRequests())
                .allMatch(Request::isDataLake)
                .map(request ->
                        request.query().get("directory") + " " + request.query().get("recursive"))
                .containsExactly("t false", "t/y=2027 true");
    }

    @Test
    void fallsBackToBlobServiceWhenAccountInfoIsDenied() {
        putObject("a.csv", "x");
        proxy.injectAlways(
                request -> "account".equals(request.query().get("restype")), Fault.reject(403, "AuthorizationFailure"));
        ObjectStore store = ObjectStoreFixtures.openStore(
                proxy.getEndpoint(), getContainer().getBlobContainerName());
        assertThat(store.list("", 1).next()).hasSize(1);
        assertThat(getListRequests()).noneMatch(Request::isDataLake);
    }

    @Test
    void suggestsBlobServiceWhenDataLakeEndpointFails() {
        proxy.injectAlways(Request::isDataLake, Fault.reject(409, "EndpointUnsupportedAccountFeatures"));
        assertThatThrownBy(() -> listObjects("")).hasMessageContaining("set spec.azure.hierarchicalNamespace to false");
    }

    private ObjectStore openBlobStore() {
        return ObjectStoreFixtures.openBlobStore(
                LAKE.getEndpoint(), getContainer().getBlobContainerName());
    }

    private StagedFile stageText(String content) {
        return stageText(getStore(), content);
    }

    private static StagedFile stageText(ObjectStore store, String content) {
        try (Upload upload = store.startUpload("t/a", "work/")) {
            upload.write(content.getBytes(UTF_8));
            return upload.finish();
        }
    }

    @Test
    void identifiesFileWriterThroughEitherService() {
        StagedFile loser = stageText("one");
        StagedFile winner = stageText("two");
        assertThat(getStore().publish(winner)).isEqualTo(ObjectStore.PublishResult.DONE);
        getStore().delete(loser.resolveWorkPath());

        assertThat(getStore().publish(loser)).isEqualTo(ObjectStore.PublishResult.PATH_TAKEN);
        assertThat(openBlobStore().publish(winner)).isEqualTo(ObjectStore.PublishResult.DONE);
    }

    @Test
    void publishesFileStagedThroughBlobService() {
        StagedFile staged = stageText(openBlobStore(), "one");

        assertThat(getStore().publish(staged)).isEqualTo(ObjectStore.PublishResult.DONE);
        assertThat(read(listObjects("t/").getFirst(), 0, 3)).isEqualTo("one");
    }

    @Test
    void neverPublishesFileThatBlobServiceReportedAsLost() {
        StagedFile staged = stageText("one");

        assertThat(openBlobStore().publish(staged)).isEqualTo(ObjectStore.PublishResult.LOST);
        assertThat(getStore().publish(staged)).isEqualTo(ObjectStore.PublishResult.LOST);
    }

    @Test
    void reportsDeletedUploadAsTransient() {
        try (Upload upload = getStore().startUpload("t/a", "work/")) {
            listObjects("work/").forEach(file -> getStore().delete(file.path()));
            upload.write('x');

            assertThatThrownBy(upload::finish)
                    .isInstanceOf(Failure.Transient.class)
                    .hasMessageContaining("was removed");
        }
    }
}
