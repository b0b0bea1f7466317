package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.LoopbackTls;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeDataLakeServer;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.FaultProxy;
import dev.lakeferry.testkit.azure.Request;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests an identity that has only data roles, which do not allow Get Account Information. */
@IntegrationTest
class EntraNamespaceDetectionTest {
    private final Azurite azurite = Azurite.getSharedSecure();
    private final String container = azurite.createContainer();

    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    @AutoClose
    private final FakeDataLakeServer dataLake = FakeDataLakeServer.start(azurite);

    @AutoClose
    private final FaultProxy proxy = FaultProxy.startHttps(dataLake.getEndpoint());

    private Path manifests;

    @BeforeEach
    void writeManifests(@TempDir Path tempDirectory) {
        azurite.upload(container, "in/a.csv", "id\n1\n".getBytes(UTF_8));
        FakeEntraServer.Principal principal = entra.registerPrincipal();
        String connection = Manifests.formatConnection(
                "lake",
                "azure: {accountName: %s, endpoint: '%s', authorityHost: '%s'}"
                        .formatted(azurite.getAccountName(), proxy.getEndpoint(), entra.getAuthorityHost()),
                entra.formatSecretData(principal) + ", "
                        + LoopbackTls.getShared().formatSecretData());
        String stream = Manifests.formatStream("t", "lake", "files: {path: '%s/in/*.csv'}".formatted(container));
        String sync = Manifests.formatSync("t", "lake", "")
                .replace("table: {}", "delta: {basePath: %s/out}".formatted(container));
        manifests = new TestDirectory(tempDirectory).write("m.yaml", connection + stream + sync);
    }

    private String runCheck() {
        CliResult check = CliResult.run("check", "-f", manifests, "-o", "json");
        assertThat(check.status()).as(check.err()).isZero();
        return check.out();
    }

    private CliResult assertPreviewUsesBlobService() {
        CliResult preview = CliResult.run("preview", "-f", manifests, "-o", "jsonl");
        assertThat(preview.out()).as(preview.err()).isEqualTo("{\"id\":1}\n");
        assertThat(proxy.getRequests())
                .filteredOn(Request::isListing)
                .isNotEmpty()
                .noneMatch(Request::isDataLake);
        return preview;
    }

    @Test
    void detectsHierarchicalAccount() {
        proxy.injectTimes(1, Request::isDataLake, Fault.reject(503, "ServerBusy"));

        CliResult.run("run", "-f", manifests, "-o", "json").assertSucceeded();

        assertThat(proxy.getRequests())
                .anyMatch(request -> request.headers().containsKey("x-ms-rename-source"))
                .filteredOn(Request::isListing)
                .isNotEmpty()
                .allMatch(Request::isDataLake);
        assertThat(runCheck()).contains("\"hierarchicalNamespace\":true");
    }

    @ParameterizedTest
    @CsvSource({"400, HierarchicalNamespaceNotEnabled", "409, EndpointUnsupportedAccountFeatures"})
    void detectsFlatAccount(int status, String code) {
        proxy.injectAlways(Request::isDataLake, Fault.reject(status, code));

        assertPreviewUsesBlobService();
        assertThat(runCheck()).contains("\"hierarchicalNamespace\":false");
    }

    @Test
    void usesBlobServiceWhenFirewallRejectsDataLakeRequests() {
        proxy.injectAlways(Request::isDataLake, Fault.reject(403, "AuthorizationFailure"));

        assertPreviewUsesBlobService();
        assertThat(runCheck()).doesNotContain("hierarchicalNamespace");
    }

    @Test
    void warnsAndUsesBlobServiceWhenDataLakeHostIsUnreachable() {
        proxy.injectAlways(Request::isDataLake, Fault.disconnectBeforeForwarding());

        assertThat(assertPreviewUsesBlobService().err()).contains("set spec.azure.hierarchicalNamespace to false");
    }
}
