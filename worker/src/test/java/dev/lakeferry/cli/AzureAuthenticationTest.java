package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.LoopbackTls;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Tests the authentication modes that use a Secret. The default credential chain reads environment variables and is
 * tested end to end.
 */
@IntegrationTest
class AzureAuthenticationTest extends AzureSourceTestBase {
    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    private final FakeEntraServer.Principal principal = entra.registerPrincipal();

    @BeforeAll
    static void trustLoopbackCertificate() {
        LoopbackTls.getShared().trustInThisJvm();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?"})
    void acceptsAndRedactsSasTokenWithPlusSign(String prefix) {
        String token = Stream.generate(azurite::createContainer)
                .map(name -> name + " " + azurite.generateContainerSas(name, "rl"))
                .filter(candidate -> candidate.contains("%2B"))
                .findFirst()
                .orElseThrow();
        String[] parts = token.split(" ", 2);
        azurite.upload(parts[0], "a.csv", "id\n1\n".getBytes(UTF_8));
        for (String tokenVariant : List.of(parts[1], parts[1].replace("%2B", "+"))) {
            CliResult preview = CliResult.run(
                    "preview",
                    "-o",
                    "jsonl",
                    "-f",
                    new TestDirectory(tempDirectory)
                            .write(
                                    "m.yaml",
                                    formatAzureConnection(
                                                    azurite.getEndpoint(),
                                                    "",
                                                    "sas_token: '%s%s'".formatted(prefix, tokenVariant))
                                            + Manifests.formatStream(
                                                    "t", "lake", "files: {path: '%s/*.csv'}".formatted(parts[0]))));
            assertThat(preview.out()).as(preview.err()).isEqualTo("{\"id\":1}\n");
        }
        assertThat(runSync(
                                formatAzureConnection(azurite.getEndpoint(), "", "sas_token: '%s'".formatted(parts[1])),
                                "*.csv")
                        .assertFailed(2, ErrorCode.STORAGE_ACCESS_DENIED, "403")
                        .toString())
                .doesNotContain(parts[1].replaceFirst(".*sig=", "").substring(0, 8));
    }

    @Test
    void loadsNamedFileWithReadOnlyToken() {
        putBlob("a.csv", "id\n1\n");
        runSync(
                        formatAzureConnection(
                                azurite.getEndpoint(),
                                "",
                                "sas_token: '%s'".formatted(azurite.generateContainerSas(container, "r"))),
                        "a.csv")
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"az://?account_key", "adls://?sas_token", "abfss://?connection_string"})
    void readsEndpointAndCredentialFromUri(String prefix) {
        putBlob("a.csv", "id\n1\n");
        String address = "&account_name=%s&account_host=%s"
                .formatted(azurite.getAccountName(), urlEncode(azurite.getEndpoint()));
        String rest = prefix.endsWith("key")
                ? urlEncode(azurite.getAccountKey()) + address
                : prefix.endsWith("token")
                        ? urlEncode(azurite.generateAccountSas()) + address
                        : urlEncode(azurite.getConnectionString());
        runSync(Manifests.formatConnection("lake", "azure: {}", "uri: '%s=%s'".formatted(prefix, rest)), "*.csv")
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1");
    }

    private static String urlEncode(String value) {
        return URLEncoder.encode(value, UTF_8);
    }

    @Test
    void rejectsAndRedactsWrongAccountKey() {
        String wrongKey = Base64.getEncoder().encodeToString("not the account's key".getBytes(UTF_8));
        CliResult run = runSync(formatAzureConnection(azurite.getEndpoint(), "", "account_key: " + wrongKey), "*")
                .assertFailed(2, ErrorCode.STORAGE_ACCESS_DENIED, "403", "Check the account key");
        assertThat(run.toString()).doesNotContain(wrongKey);
        assertThat(run.parseReport().reason()).isEqualTo("Misconfigured");
    }

    @Test
    void retriesAndCachesServicePrincipalToken() {
        List.of(1, 2, 3)
                .forEach(id -> Azurite.getSharedSecure().upload(container, id + ".csv", ("id\n" + id).getBytes(UTF_8)));
        entra.failNext(1);
        runSync(
                        formatServicePrincipalConnection(
                                entra.getTenantId(), principal.clientId(), principal.clientSecret()),
                        "*.csv")
                .assertSucceeded();
        assertThat(queryIds()).containsExactly("1", "2", "3");
        assertThat(entra.getRequests())
                .hasSizeBetween(1, 2)
                .allMatch(request -> request.scope().equals("https://storage.azure.com/.default"));
    }

    @Test
    void reportsInvalidSecretKeyForEachEntraError() {
        String unknown = "00000000-0000-0000-0000-000000000001";
        assertThat(runSync(
                                formatServicePrincipalConnection(
                                        entra.getTenantId(), principal.clientId(), "the-wrong-secret"),
                                "*")
                        .assertFailed(
                                2,
                                ErrorCode.ENTRA_AUTHENTICATION_FAILED,
                                "AADSTS7000215",
                                "the secret's value, not its id")
                        .toString())
                .doesNotContain("the-wrong-secret");
        runSync(formatServicePrincipalConnection(entra.getTenantId(), unknown, "x"), "*")
                .assertFailed(2, ErrorCode.ENTRA_AUTHENTICATION_FAILED, "no application with this client id");
        runSync(formatServicePrincipalConnection(unknown, principal.clientId(), "x"), "*")
                .assertFailed(2, ErrorCode.ENTRA_AUTHENTICATION_FAILED, "no such tenant");
        entra.expireSecret(principal.clientId());
        runSync(
                        formatServicePrincipalConnection(
                                entra.getTenantId(), principal.clientId(), principal.clientSecret()),
                        "*")
                .assertFailed(2, ErrorCode.ENTRA_AUTHENTICATION_FAILED, "client_secret has expired");
    }

    @Test
    void reportsUnavailableAuthorityAsTransient() {
        entra.failNext(100);
        runSync(
                        formatServicePrincipalConnection(
                                entra.getTenantId(), principal.clientId(), principal.clientSecret()),
                        "*")
                .assertFailed(1, ErrorCode.SERVICE_UNAVAILABLE, "no token from " + entra.getAuthorityHost());
    }

    private String formatServicePrincipalConnection(String tenantId, String clientId, String secret) {
        return formatAzureConnection(
                Azurite.getSharedSecure().getEndpoint(),
                "authorityHost: '%s'".formatted(entra.getAuthorityHost()),
                "tenant_id: '%s', client_id: '%s', client_secret: '%s'".formatted(tenantId, clientId, secret));
    }
}
