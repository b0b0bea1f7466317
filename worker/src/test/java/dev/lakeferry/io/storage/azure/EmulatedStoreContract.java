package dev.lakeferry.io.storage.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.storage.blob.BlobContainerClient;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.FaultProxy;
import dev.lakeferry.testkit.azure.Request;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Contract tests that need a fault proxy in front of the store. */
@IntegrationTest
abstract class EmulatedStoreContract extends AzureStoreContract {
    private final BlobContainerClient container =
            Azurite.getShared().getOrCreateContainer(Azurite.getShared().createContainer());
    private ObjectStore store;
    FaultProxy proxy;

    abstract String getEndpoint();

    @BeforeEach
    void connect() {
        proxy = FaultProxy.to(getEndpoint());
        store = ObjectStoreFixtures.openStore(proxy.getEndpoint(), container.getBlobContainerName());
    }

    @AfterEach
    void disconnect() {
        proxy.close();
    }

    @Override
    protected ObjectStore getStore() {
        return store;
    }

    @Override
    BlobContainerClient getContainer() {
        return container;
    }

    @Test
    void reportsMissingContainerAsMisconfigured() {
        store = ObjectStoreFixtures.openStore(proxy.getEndpoint(), "absent");
        for (Runnable operation : List.<Runnable>of(() -> listObjects(""), () -> store.find("a.csv"))) {
            assertThatThrownBy(operation::run)
                    .isInstanceOf(Failure.Misconfigured.class)
                    .hasFieldOrPropertyWithValue("errorCode", ErrorCode.PATH_NOT_FOUND)
                    .hasMessageContainingAll("'absent/", "Create the container");
        }
    }

    @Test
    void continuesListingAfterEmptyPage() {
        List.of("a.csv", "b.csv", "c.csv").forEach(name -> putObject(name, "x"));
        for (int depth : List.of(1, Integer.MAX_VALUE)) {
            proxy.reset()
                    .withPageSize(1)
                    .injectTimes(
                            2,
                            request ->
                                    request.isListing() && proxy.getRequests().size() > 1,
                            Fault.returnEmptyPage());
            assertThat(listObjects("", depth))
                    .extracting(StoredObject::path)
                    .containsExactly("a.csv", "b.csv", "c.csv");
            assertThat(proxy.getInjectedFaultCount()).isEqualTo(2);
        }
    }

    @Test
    void retriesInterruptedListingWithoutDuplicates() {
        List<String> paths =
                IntStream.range(10, 40).mapToObj("in/d%d/a.csv"::formatted).toList();
        paths.forEach(path -> putObject(path, "x"));
        proxy.withPageSize(4)
                .injectRandomly(
                        3, 1, Fault.truncateBody(), Fault.reject(502, ""), Fault.reject(408, "OperationTimedOut"));
        assertThat(listObjects("in/")).extracting(StoredObject::path).isEqualTo(paths);
        assertThat(listObjects("in/d")).extracting(StoredObject::path).isEqualTo(paths);
        assertThat(proxy.getInjectedFaultCount()).isGreaterThan(3);
    }

    @Test
    void recognizesOwnPublishAfterLostResponse() throws IOException {
        putObject("out/other", "x");
        StagedFile staged;
        try (Upload upload = store.startUpload("out/a", "work/")) {
            upload.write(new byte[5]);
            staged = upload.finish();
        }
        proxy.injectTimes(1, request -> request.method().equals("PUT"), Fault.dropResponse());
        assertThat(store.publish(staged)).isEqualTo(ObjectStore.PublishResult.DONE);
        assertThat(proxy.getInjectedFaultCount()).isEqualTo(1);
    }

    @Test
    void sendsPinnedApiVersion() {
        store.publish(stageFile("out/a", new byte[5]));
        assertThat(read(listObjects("out/").getFirst(), 0, 5)).hasSize(5);
        store.delete("out/a");

        assertThat(proxy.getRequests())
                .map(request -> request.headers().get("x-ms-version"))
                .containsOnly("2025-01-05");
    }

    final List<Request> getListRequests() {
        return proxy.getRequests().stream().filter(Request::isListing).toList();
    }
}
