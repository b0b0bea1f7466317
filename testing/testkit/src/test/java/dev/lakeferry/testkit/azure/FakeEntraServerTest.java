package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.WorkloadIdentityCredentialBuilder;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.LoopbackTls;
import dev.lakeferry.testkit.TestDirectory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
@IntegrationTest
class FakeEntraServerTest {
    private static final String SCOPE = "https://storage.azure.com/.default";

    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    @AutoClose
    private final TestDirectory testDirectory = TestDirectory.create("entra");

    @AutoClose
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();

    private final FakeEntraServer.Principal principal = entra.registerPrincipal();

    @BeforeAll
    static void trustLoopback() {
        LoopbackTls.getShared().trustInThisJvm();
    }

    @Test
    void issuesTokensThatAzuriteAccepts() {
        Azurite azurite = Azurite.getSharedSecure();
        String container = azurite.createContainer();
        azurite.upload(container, "a", "hello".getBytes(UTF_8));
        String url = azurite.getEndpoint() + "/" + container + "/a";

        assertThat(ReadBlob.read(url, createValidCredential())).isEqualTo("hello");
        assertThat(ReadBlob.read(url, createFederatedCredential(principal.federatedToken())))
                .isEqualTo("hello");
        assertThat(entra.getRequests())
                .containsExactly(
                        new FakeEntraServer.TokenRequest(principal.clientId(), FakeEntraServer.GrantType.SECRET, SCOPE),
                        new FakeEntraServer.TokenRequest(
                                principal.clientId(), FakeEntraServer.GrantType.ASSERTION, SCOPE));
    }

    @Test
    void rejectsWithEntraErrorCodes() {
        assertRejected(
                createSecretCredential(entra.getTenantId(), principal.clientId(), "wrong"), SCOPE, "AADSTS7000215");
        assertRejected(createSecretCredential(entra.getTenantId(), "stranger", "wrong"), SCOPE, "AADSTS700016");
        assertRejected(
                createSecretCredential("elsewhere", principal.clientId(), principal.clientSecret()),
                SCOPE,
                "AADSTS90002");
        assertRejected(createFederatedCredential(entra.registerPrincipal().federatedToken()), SCOPE, "AADSTS700213");
        assertRejected(createValidCredential(), "api://other/.default", "AADSTS70011");
        entra.expireSecret(principal.clientId());
        assertRejected(createValidCredential(), SCOPE, "AADSTS7000222");
    }

    @Test
    void letsSdkRetryAfterOutage() {
        entra.failNext(1);

        createValidCredential().getTokenSync(new TokenRequestContext().addScopes(SCOPE));

        assertThat(entra.getRequests()).hasSize(2);
    }

    private static void assertRejected(TokenCredential credential, String scope, String code) {
        assertThatThrownBy(() -> credential.getTokenSync(new TokenRequestContext().addScopes(scope)))
                .hasStackTraceContaining(code);
    }

    private TokenCredential createValidCredential() {
        return createSecretCredential(entra.getTenantId(), principal.clientId(), principal.clientSecret());
    }

    private TokenCredential createSecretCredential(String tenantId, String clientId, String secret) {
        return new ClientSecretCredentialBuilder()
                .authorityHost(entra.getAuthorityHost())
                .disableInstanceDiscovery()
                .executorService(executor)
                .tenantId(tenantId)
                .clientId(clientId)
                .clientSecret(secret)
                .build();
    }

    private TokenCredential createFederatedCredential(String token) {
        return new WorkloadIdentityCredentialBuilder()
                .authorityHost(entra.getAuthorityHost())
                .disableInstanceDiscovery()
                .executorService(executor)
                .tenantId(entra.getTenantId())
                .clientId(principal.clientId())
                .tokenFilePath(testDirectory.write("token", token).toString())
                .build();
    }
}
