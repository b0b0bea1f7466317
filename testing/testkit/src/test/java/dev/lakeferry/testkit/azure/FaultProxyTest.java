package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobContainerClientBuilder;
import com.azure.storage.blob.models.BlobHttpHeaders;
import com.azure.storage.blob.models.BlobItem;
import com.azure.storage.blob.models.BlobListDetails;
import com.azure.storage.blob.models.BlobStorageException;
import com.azure.storage.blob.models.ListBlobsOptions;
import com.azure.storage.common.StorageSharedKeyCredential;
import com.azure.storage.common.policy.RequestRetryOptions;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
@IntegrationTest
class FaultProxyTest {
    private final Azurite azurite = Azurite.getShared();
    private final String container = azurite.createContainer();

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(azurite);

    private final BlobContainerClient client = createClient(azurite.getAccountKey());
    private final BlobClient digits = client.getBlobClient("in/digits");

    @BeforeEach
    void upload() {
        azurite.upload(container, "in/digits", "0123456789".getBytes(UTF_8));
    }

    @Test
    void forwardsSignedRequestsUnchanged() {
        byte[] content = new byte[3 << 20];
        new Random(1).nextBytes(content);
        BlobClient blob = client.getBlobClient("ü +%/a.gz");
        blob.upload(BinaryData.fromBytes(content));
        blob.setHttpHeaders(new BlobHttpHeaders().setContentEncoding("gzip"));

        assertThat(blob.downloadContent().toBytes()).isEqualTo(content);
        assertThat(blob.getProperties().getContentEncoding()).isEqualTo("gzip");
        assertThat(proxy.getPeakConcurrency()).isOne();
        assertThat(proxy.getRequests())
                .filteredOn(Request::isDownload)
                .singleElement()
                .satisfies(request -> {
                    assertThat(request.path()).isEqualTo("/devstoreaccount1/" + container + "/ü +%/a.gz");
                    assertThat(request.headers().get("AUTHORIZATION")).startsWith("SharedKey");
                });
    }

    @Test
    void returnsAzureErrorResponses() {
        proxy.injectTimes(2, _ -> true, Fault.reject(403, "AuthenticationFailed", "Signature <expired>"))
                .injectTimes(1, Request::isDownload, Fault.throttle(Duration.ofSeconds(2)));

        assertThatThrownBy(digits::downloadContent).hasMessageContaining("<AuthenticationErrorDetail>Signature &lt;");
        assertThatThrownBy(digits::getProperties)
                .isInstanceOfSatisfying(
                        BlobStorageException.class,
                        e -> assertThat(e.getErrorCode()).hasToString("AuthenticationFailed"));
        assertThatThrownBy(digits::downloadContent)
                .isInstanceOfSatisfying(
                        BlobStorageException.class,
                        e -> assertThat(e.getResponse().getHeaders().toMap()).containsEntry("retry-after", "2"));
        assertThat(digits.downloadContent()).hasToString("0123456789");
        assertThat(proxy.getInjectedFaultCount()).isEqualTo(3);
    }

    @Test
    void appliesWriteOnlyWhenResponseIsDropped() {
        proxy.injectAlways(request -> request.getBlobName().equals("cut"), Fault.disconnectBeforeForwarding())
                .injectAlways(_ -> true, Fault.dropResponse());

        for (String name : List.of("cut", "lost")) {
            assertThatThrownBy(() -> client.getBlobClient(name).upload(BinaryData.fromString("x")))
                    .hasRootCauseInstanceOf(IOException.class);
        }

        assertThat(azurite.getOrCreateContainer(container).listBlobs())
                .map(BlobItem::getName)
                .containsExactly("in/digits", "lost");
    }

    @Test
    void truncatesStallsOrHangsResponse() throws IOException {
        proxy.injectTimes(1, _ -> true, Fault.truncateBody())
                .injectTimes(1, _ -> true, Fault.stallBody())
                .injectAlways(_ -> true, Fault.hang());

        var truncated = openDownload().getInputStream();
        assertThat(truncated.readNBytes(5)).asString(UTF_8).isEqualTo("01234");
        assertThatThrownBy(truncated::readAllBytes).hasMessageContaining("Premature EOF");
        var stalled = openDownload().getInputStream();
        assertThat(stalled.readNBytes(5)).asString(UTF_8).isEqualTo("01234");
        assertThatThrownBy(stalled::read).isInstanceOf(SocketTimeoutException.class);
        assertThatThrownBy(openDownload()::getResponseCode).isInstanceOf(SocketTimeoutException.class);
    }

    @Test
    void letsSdkResumeTruncatedDownload() {
        proxy.injectTimes(1, Request::isDownload, Fault.truncateBody());

        assertThat(digits.downloadContent()).hasToString("0123456789");
        assertThat(proxy.getRequests()).hasSize(2);
    }

    @Test
    void listsAllBlobsDespiteSmallAndEmptyPages() {
        List.of("in/a b", "in/b,+", "in/ü").forEach(name -> azurite.upload(container, name, new byte[1]));
        proxy.withPageSize(3)
                .injectTimes(2, Request::isListing, Fault.returnEmptyPage())
                .injectTimes(
                        1,
                        request -> request.getParameter("marker").matches("(?!after-empty-page).+"),
                        Fault.returnEmptyPage());

        assertThat(listBlobNames(client, "in/")).containsExactly("in/a b", "in/b,+", "in/digits", "in/ü");
        assertThat(proxy.getRequests()).hasSize(5);
        assertThatThrownBy(() ->
                        listBlobNames(createClient(azurite.getSecondAccount().getAccountKey()), "in/"))
                .hasMessageContaining("403");
    }

    @Test
    void restrictsClientToPrefix() {
        proxy.restrictToPrefix(container, "in/");

        assertThat(listBlobNames(client, "in/")).containsExactly("in/digits");
        assertThat(digits.exists()).isTrue();
        assertThatThrownBy(() -> listBlobNames(client, "i")).hasMessageContaining("AuthorizationPermissionMismatch");
        assertThatThrownBy(client::getProperties).hasMessageContaining("403");
        assertThatThrownBy(client.getBlobClient("out")::downloadContent).hasMessageContaining("403");
    }

    @Test
    void runsAnActionBeforeForwarding() {
        proxy.runOnceBefore(Request::isDownload, () -> azurite.upload(container, "in/digits", "new".getBytes(UTF_8)));

        assertThat(digits.downloadContent()).hasToString("new");
    }

    @Test
    void injectsSameFaultsForSameSeed() {
        assertThat(runSeededRequests()).contains(true, false).isEqualTo(runSeededRequests());
    }

    @Test
    void servesConcurrentRequests() throws Exception {
        var arrived = new CountDownLatch(128);
        proxy.withDelay(Duration.ofMillis(10))
                .injectAlways(_ -> waitForAll(arrived), Fault.disconnectBeforeForwarding());
        Callable<String> read = () -> digits.downloadContent().toString();

        try (var executor = Executors.newCachedThreadPool()) {
            for (var result : executor.invokeAll(Collections.nCopies(128, read))) {
                assertThat(result.get()).isEqualTo("0123456789");
            }
        }
        assertThat(proxy.getPeakConcurrency()).isEqualTo(128);
    }

    private static boolean waitForAll(CountDownLatch arrived) {
        arrived.countDown();
        try {
            arrived.await();
            return false;
        } catch (InterruptedException e) {
            return true;
        }
    }

    private List<Boolean> runSeededRequests() {
        proxy.reset().injectRandomly(3, 7, Fault.reject(404, "BlobNotFound"));
        return IntStream.range(0, 12).mapToObj(_ -> digits.exists()).toList();
    }

    private HttpURLConnection openDownload() throws IOException {
        var connection = (HttpURLConnection) URI.create(digits.getBlobUrl() + "?" + azurite.generateAccountSas())
                .toURL()
                .openConnection();
        connection.setReadTimeout(1000);
        return connection;
    }

    private static List<String> listBlobNames(BlobContainerClient client, String prefix) {
        var details = new BlobListDetails().setRetrieveMetadata(true).setRetrieveCopy(true);
        return client.listBlobs(new ListBlobsOptions().setPrefix(prefix).setDetails(details), null).stream()
                .map(BlobItem::getName)
                .toList();
    }

    private BlobContainerClient createClient(String key) {
        return new BlobContainerClientBuilder()
                .endpoint(proxy.getEndpoint() + "/" + container)
                .credential(new StorageSharedKeyCredential(azurite.getAccountName(), key))
                .retryOptions(new RequestRetryOptions(null, 1, (Duration) null, null, null, null))
                .buildClient();
    }
}
