package dev.lakeferry.io.entra;

import com.azure.core.credential.AccessToken;
import com.azure.core.credential.TokenCredential;
import com.azure.core.credential.TokenRequestContext;
import com.azure.core.util.Configuration;
import com.azure.core.util.ConfigurationBuilder;
import com.azure.identity.AzureAuthorityHosts;
import com.azure.identity.ChainedTokenCredentialBuilder;
import com.azure.identity.ClientSecretCredentialBuilder;
import com.azure.identity.DefaultAzureCredentialBuilder;
import dev.lakeferry.common.auth.AzureAuth;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.http.AzureHttpClient;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Acquires tokens for one scope. It ignores the scope of a request, because the SDK would let a server's challenge
 * select the audience. It caches no token, and is thread-safe.
 */
public final class EntraTokenCredential implements TokenCredential {
    /** The variable by which Azure's default chain is restricted to one credential or one group. */
    private static final String SELECTION_VARIABLE = "AZURE_TOKEN_CREDENTIALS";

    private final AzureAuth.Entra auth;
    private final String scope;
    private final String authority;
    private final AzureHttpClient http;
    private final TaskExecutor taskExecutor;

    /**
     * Creates a credential without network access.
     *
     * @param scope the scope of all tokens, such as {@code https://storage.azure.com/.default}
     * @param resourceHost the host that receives the tokens, whose cloud determines the default authority
     */
    public EntraTokenCredential(
            AzureAuth.Entra auth, String scope, String resourceHost, AzureHttpClient http, TaskExecutor taskExecutor) {
        this.auth = auth;
        this.scope = scope;
        this.http = http;
        this.taskExecutor = taskExecutor;
        this.authority = auth instanceof AzureAuth.ServicePrincipal principal && principal.authorityHost() != null
                ? principal.authorityHost()
                : Objects.toString(
                        Configuration.getGlobalConfiguration().get(Configuration.PROPERTY_AZURE_AUTHORITY_HOST),
                        getDefaultAuthority(resourceHost));
    }

    static String getDefaultAuthority(String resourceHost) {
        if (resourceHost.endsWith(".chinacloudapi.cn")) {
            return AzureAuthorityHosts.AZURE_CHINA;
        }
        return resourceHost.endsWith(".usgovcloudapi.net")
                ? AzureAuthorityHosts.AZURE_GOVERNMENT
                : AzureAuthorityHosts.AZURE_PUBLIC_CLOUD;
    }

    /**
     * Requests a new token.
     *
     * @throws Failure if no identity is available, or Entra rejects it or is unreachable
     */
    public AccessToken acquireToken() {
        try {
            return createCredential().getTokenSync(new TokenRequestContext().addScopes(scope));
        } catch (RuntimeException e) {
            throw AuthenticationErrorClassifier.classifyError(auth, http.describeRoute(URI.create(authority)), e);
        }
    }

    @Override
    public Mono<AccessToken> getToken(TokenRequestContext ignored) {
        return Mono.fromCallable(this::acquireToken).subscribeOn(Schedulers.boundedElastic());
    }

    @Override
    public AccessToken getTokenSync(TokenRequestContext ignored) {
        return acquireToken();
    }

    /** Instance discovery is disabled, because it would query Microsoft's public login host even from another cloud. */
    private TokenCredential createCredential() {
        return switch (auth) {
            case AzureAuth.ServicePrincipal principal ->
                new ClientSecretCredentialBuilder()
                        .tenantId(principal.tenantId())
                        .clientId(principal.clientId())
                        .clientSecret(principal.clientSecret().reveal())
                        .authorityHost(authority)
                        .disableInstanceDiscovery()
                        .httpClient(http)
                        .executorService(taskExecutor.createIoExecutor())
                        .build();
            case AzureAuth.DefaultCredential identity
            when identity.excludesManagedIdentity() -> createChainWithoutManagedIdentity();
            case AzureAuth.DefaultCredential identity ->
                createDefaultChainBuilder(Configuration.getGlobalConfiguration())
                        .managedIdentityClientId(identity.clientId())
                        .build();
        };
    }

    /** Returns the default chain without the managed identity, unless {@link #SELECTION_VARIABLE} selects only that. */
    private TokenCredential createChainWithoutManagedIdentity() {
        String selection = Configuration.getGlobalConfiguration().get(SELECTION_VARIABLE, "");
        List<String> credentialNames = switch (selection.strip().toLowerCase(Locale.ROOT)) {
            case "" -> List.of("EnvironmentCredential", "WorkloadIdentityCredential", "dev");
            case "prod" -> List.of("EnvironmentCredential", "WorkloadIdentityCredential");
            default -> List.of(selection);
        };
        ChainedTokenCredentialBuilder chain = new ChainedTokenCredentialBuilder();
        for (String name : credentialNames) {
            chain.addLast(createDefaultChainBuilder(createConfiguration(name)).build());
        }
        return chain.build();
    }

    /** Copies the environment, because {@link ConfigurationBuilder#putProperty} would change the global configuration. */
    private static Configuration createConfiguration(String credentialName) {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.put(SELECTION_VARIABLE, credentialName);
        return new ConfigurationBuilder(_ -> Map.of(), _ -> Map.of(), _ -> environment).build();
    }

    /** Sets {@code configuration} first, because that resets the authority host. */
    private DefaultAzureCredentialBuilder createDefaultChainBuilder(Configuration configuration) {
        return new DefaultAzureCredentialBuilder()
                .configuration(configuration)
                .authorityHost(authority)
                .disableInstanceDiscovery()
                .httpClient(http)
                .executorService(taskExecutor.createIoExecutor());
    }
}
