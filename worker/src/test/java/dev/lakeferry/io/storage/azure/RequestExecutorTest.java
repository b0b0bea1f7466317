package dev.lakeferry.io.storage.azure;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.retry.RetryPolicy;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.FaultProxy;
import dev.lakeferry.testkit.azure.Request;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@IntegrationTest
class RequestExecutorTest {
    private final Azurite azurite = Azurite.getShared();
    private final String container = azurite.createContainer();
    private final byte[] content = new byte[1 << 20];

    @AutoClose
    private final FaultProxy proxy = FaultProxy.to(azurite);

    private ObjectStore store;
    private StoredObject blob;

    @BeforeEach
    void uploadBlob() {
        new Random(1).nextBytes(content);
        azurite.upload(container, "a.bin", content);
        store = ObjectStoreFixtures.openStore(proxy.getEndpoint(), container);
        blob = store.find("a.bin").orElseThrow();
        proxy.reset();
    }

    private byte[] download() {
        byte[] bytes = new byte[content.length];
        store.read(blob, 0, bytes, bytes.length);
        return bytes;
    }

    @ParameterizedTest
    @ValueSource(ints = {408, 429, 500, 502, 503, 504})
    void retriesTransientErrors(int status) {
        proxy.injectTimes(11, Request::isDownload, Fault.reject(status, "ServerBusy"));
        assertThat(download()).isEqualTo(content);
    }

    @Test
    void reportsTransientFailureAfterMaxAttempts() {
        proxy.injectAlways(Request::isDownload, Fault.reject(503, "ServerBusy"));
        assertThatThrownBy(this::download)
                .isInstanceOf(Failure.Transient.class)
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.SERVICE_UNAVAILABLE)
                .hasMessageContainingAll("a.bin", "503 ServerBusy, after 12 attempts");
    }

    @Test
    void honorsRetryAfter() {
        proxy.injectTimes(1, Request::isDownload, Fault.throttle(Duration.ofSeconds(1)));
        long start = System.nanoTime();
        download();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThanOrEqualTo(Duration.ofSeconds(1));
    }

    @Test
    void resumesInterruptedDownload() {
        store = ObjectStoreFixtures.openStore(
                proxy.getEndpoint(),
                ObjectStoreFixtures.createAccountKeyAuth(),
                container,
                new RetryPolicy(Duration.ofSeconds(5), Duration.ZERO, 3));
        proxy.reset().injectTimes(3, Request::isDownload, Fault.truncateBody());
        assertThat(download()).isEqualTo(content);
        List<Long> starts = proxy.getRequests().stream()
                .map(request -> Long.valueOf(request.headers().get("x-ms-range").replaceAll("bytes=|-.*", "")))
                .toList();
        assertThat(starts).hasSize(4).isSorted().startsWith(0L);
        assertThat(starts.getLast()).isGreaterThan(content.length / 2);
    }

    @Test
    void rejectsResumeFromDifferentVersion() {
        proxy.injectTimes(1, Request::isDownload, Fault.truncateBody())
                .runOnceBefore(
                        _ -> proxy.getInjectedFaultCount() == 1,
                        () -> azurite.upload(container, "a.bin", new byte[1 << 20]));
        assertThatThrownBy(this::download).isInstanceOf(ObjectChangedException.class);
    }

    @Test
    void retriesAfterReadTimeout() {
        store = ObjectStoreFixtures.openStore(
                proxy.getEndpoint(),
                ObjectStoreFixtures.createAccountKeyAuth(),
                container,
                new RetryPolicy(Duration.ofSeconds(1), Duration.ZERO, 6));
        proxy.injectTimes(1, Request::isDownload, Fault.hang())
                .injectTimes(1, Request::isDownload, Fault.stallBody())
                .injectTimes(1, Request::isListing, Fault.stallBody());
        assertThat(download()).isEqualTo(content);
        assertThat(store.list("", 1).next()).containsExactly(blob);
        assertThat(proxy.getInjectedFaultCount()).isEqualTo(3);
    }

    @Test
    void reportsUnreachableEndpoint() {
        String endpoint = "http://127.0.0.1:%d/%s".formatted(Loopback.findFreePort(), azurite.getAccountName());
        assertThatThrownBy(() -> ObjectStoreFixtures.openStore(endpoint, container))
                .isInstanceOf(Failure.Transient.class)
                .hasFieldOrPropertyWithValue("errorCode", ErrorCode.SERVICE_UNAVAILABLE)
                .hasMessageContainingAll("no response from " + endpoint, "Check the account name, the endpoint");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            409, BlobArchived, Rehydrate the blob
            403, AuthenticationFailed, Check the account key
            403, AuthorizationFailure, firewall
            403, KeyBasedAuthenticationNotPermitted, Use a service principal
            403, AccountIsDisabled, is disabled
            """)
    void reportsPermanentErrorWithHintWithoutRetry(int status, String code, String expectedHint) {
        proxy.injectAlways(Request::isDownload, Fault.reject(status, code, "Signature MARKER did not match"));
        assertThatThrownBy(this::download)
                .isInstanceOf(Failure.Misconfigured.class)
                .hasMessageContainingAll("read '%s/a.bin'".formatted(container), code, expectedHint)
                .hasMessageNotContaining("MARKER");
        assertThat(proxy.getRequests()).hasSize(1);
    }

    @Test
    void diagnosesInvalidSasToken() {
        assertThatThrownBy(() -> listWithSasToken(azurite.generateExpiredSas(container)))
                .hasMessageContaining("The SAS token expired at 20");
        assertThatThrownBy(() -> listWithSasToken(azurite.generateContainerSas(container, "r")))
                .hasMessageContaining("has the permissions 'r'");
        assertThatThrownBy(() -> listWithSasToken(azurite.generateContainerSas("other", "rl")))
                .hasMessageContaining("covers this container");
    }

    private void listWithSasToken(String token) {
        ObjectStoreFixtures.openStore(
                        azurite.getEndpoint(),
                        AzureAuth.SasToken.of(token),
                        container,
                        ObjectStoreFixtures.FAST_RETRY_POLICY)
                .list("", 1)
                .next();
    }

    @ParameterizedTest
    @CsvSource({
        "403,AuthorizationPermissionMismatch,the role Storage Blob Data Reader",
        "403,AuthorizationFailure,firewall",
        "401,InvalidAuthenticationInfo,the same tenant"
    })
    void reportsMissingPermissionOfIdentity(int status, String code, String expectedHint) {
        ErrorHints hints = new ErrorHints(
                new AzureAuth.DefaultCredential(null, true), ErrorHints.Service.BLOB, WORKER_CONTEXT.clock());
        assertThat(hints.createFailure("", new ErrorResponse(status, code, Duration.ZERO)))
                .hasMessageContaining(expectedHint);
    }
}
