package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * A fake single-tenant Entra token endpoint over HTTPS. A client must trust {@link dev.lakeferry.testkit.LoopbackTls}
 * and disable instance discovery, or MSAL queries Microsoft about this host.
 */
public final class FakeEntraServer implements AutoCloseable {
    /** The audience of a token that is exchanged for one of Entra's. */
    public static final String EXCHANGE_AUDIENCE = "api://AzureADTokenExchange";

    private static final Set<String> OPENID_SCOPES = Set.of("openid", "profile", "offline_access");
    private static final Set<String> STORAGE_SCOPES =
            Set.of(Jwt.STORAGE_AUDIENCE + "/.default", Jwt.STORAGE_AUDIENCE + "//.default");

    private static final String POSTGRES_AUDIENCE = "https://ossrdbms-aad.database.windows.net";

    private final Map<String, String> postgresTokens = new ConcurrentHashMap<>();
    private final String tenantId = UUID.randomUUID().toString();
    private final Map<String, String> secrets = new ConcurrentHashMap<>();
    private final Set<String> expiredClientIds = ConcurrentHashMap.newKeySet();
    /** Every known client has an entry. */
    private final Map<String, Predicate<String>> federations = new ConcurrentHashMap<>();

    private final AtomicInteger remainingFailures = new AtomicInteger();
    private final List<TokenRequest> requests = new CopyOnWriteArrayList<>();
    private final Server server = Server.startHttps(this::handleRequest);

    /** An application that can authenticate with its secret or its federated token. */
    public record Principal(String clientId, String clientSecret, String federatedToken) {}

    /** The type of credential that a client presented. */
    public enum GrantType {
        SECRET,
        ASSERTION
    }

    /** A request for a token, granted or not. Its scope omits the OpenID scopes that MSAL always adds. */
    public record TokenRequest(String clientId, GrantType grant, String scope) {}

    private FakeEntraServer() {}

    public static FakeEntraServer start() {
        return new FakeEntraServer();
    }

    /** Returns the authority URL with a trailing slash, like those of Azure. */
    public String getAuthorityHost() {
        return server.getAddress() + "/";
    }

    public String getTenantId() {
        return tenantId;
    }

    public Principal registerPrincipal() {
        String clientId = UUID.randomUUID().toString();
        String token = Jwt.createUnsignedToken(Map.of("sub", "federated:" + clientId, "aud", EXCHANGE_AUDIENCE));
        var principal = new Principal(clientId, "secret~" + UUID.randomUUID(), token);
        secrets.put(clientId, principal.clientSecret());
        trustAssertions(clientId, token::equals);
        return principal;
    }

    /**
     * Registers {@code clientId} if it is new, and also accepts the federated tokens that match {@code
     * acceptsAssertion}.
     */
    public void trustAssertions(String clientId, Predicate<String> acceptsAssertion) {
        federations.merge(clientId, acceptsAssertion, Predicate::or);
    }

    /** Registers {@code clientId} if it is new, and accepts the tokens of the ServiceAccount for it. */
    public void federate(String clientId, String namespace, String serviceAccount) {
        String subject = "system:serviceaccount:" + namespace + ":" + serviceAccount;
        trustAssertions(clientId, assertion -> {
            JsonNode claims = Jwt.parseClaims(assertion);
            JsonNode audience = claims.path("aud");
            return claims.path("sub").asString("").equals(subject)
                    && (audience.isArray() ? audience.path(0) : audience)
                            .asString("")
                            .equals(EXCHANGE_AUDIENCE);
        });
    }

    /** Returns the Secret entries that authenticate as {@code principal}, in YAML flow style. */
    public String formatSecretData(Principal principal) {
        return "tenant_id: '%s', client_id: '%s', client_secret: '%s'"
                .formatted(tenantId, principal.clientId(), principal.clientSecret());
    }

    /** Returns what {@code az account get-access-token} prints for Azure Storage. */
    public String formatAzureCliToken() {
        return Json.write(Map.of(
                "accessToken",
                Jwt.createStorageToken(tenantId, "azure-cli"),
                "expires_on",
                Instant.now().plus(Jwt.LIFETIME).getEpochSecond(),
                "tenant",
                tenantId,
                "tokenType",
                "Bearer"));
    }

    /**
     * Returns the token that the client receives for Azure Database for PostgreSQL, until {@link #rotatePostgresTokens}. A local
     * server accepts it as the password of a role.
     */
    public String getPostgresToken(String clientId) {
        return postgresTokens.computeIfAbsent(
                clientId,
                _ -> Jwt.createUnsignedToken(Map.of(
                        "aud",
                        POSTGRES_AUDIENCE,
                        "tid",
                        tenantId,
                        "appid",
                        clientId,
                        "uti",
                        UUID.randomUUID().toString())));
    }

    public void rotatePostgresTokens() {
        postgresTokens.clear();
    }

    /** Expires the client's secret. */
    public void expireSecret(String clientId) {
        expiredClientIds.add(clientId);
    }

    /** Responds with HTTP 503 to the next {@code count} token requests. */
    public void failNext(int count) {
        remainingFailures.set(count);
    }

    public List<TokenRequest> getRequests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.close();
    }

    /**
     * Serves only the token endpoint, because MSAL requests no OpenID configuration for the client credentials flow.
     */
    private RawHttpResponse handleRequest(RawHttpRequest rawRequest) throws IOException {
        String[] path = rawRequest.decodeRequest().path().split("/+", 3);
        if (!rawRequest.method().equals("POST") || path.length < 3 || !path[2].equals("oauth2/v2.0/token")) {
            return RawHttpResponse.empty(404);
        }
        Map<String, String> form =
                UrlEncoding.decodePairs(new String(rawRequest.body().readAll(), UTF_8));
        List<String> scopes = Stream.of(form.getOrDefault("scope", "").split(" ", -1))
                .filter(scope -> !OPENID_SCOPES.contains(scope))
                .toList();
        var request = new TokenRequest(
                form.getOrDefault("client_id", ""),
                form.containsKey("client_assertion") ? GrantType.ASSERTION : GrantType.SECRET,
                String.join(" ", scopes));
        requests.add(request);
        if (remainingFailures.getAndUpdate(remaining -> Math.max(0, remaining - 1)) > 0) {
            return EntraError.UNAVAILABLE.toResponse("");
        }
        return path[1].equals(tenantId) ? authenticate(request, form) : EntraError.UNKNOWN_TENANT.toResponse(path[1]);
    }

    private RawHttpResponse authenticate(TokenRequest request, Map<String, String> form) {
        String grantType = form.getOrDefault("grant_type", "");
        if (!grantType.equals("client_credentials")) {
            return EntraError.UNSUPPORTED_GRANT.toResponse(grantType);
        }
        String clientId = request.clientId();
        Predicate<String> federation = federations.get(clientId);
        if (federation == null) {
            return EntraError.UNKNOWN_CLIENT.toResponse(clientId);
        }
        if (request.grant() == GrantType.ASSERTION) {
            String assertion = form.getOrDefault("client_assertion", "");
            if (!federation.test(assertion)) {
                return EntraError.UNMATCHED_ASSERTION.toResponse(
                        Jwt.parseClaims(assertion).path("sub").asString(""));
            }
        } else if (!form.getOrDefault("client_secret", "").equals(secrets.get(clientId))) {
            return EntraError.WRONG_SECRET.toResponse(clientId);
        } else if (expiredClientIds.contains(clientId)) {
            return EntraError.EXPIRED_SECRET.toResponse(clientId);
        }
        boolean isForPostgres = request.scope().equals(POSTGRES_AUDIENCE + "/.default");
        if (!isForPostgres && !STORAGE_SCOPES.contains(request.scope())) {
            return EntraError.UNKNOWN_SCOPE.toResponse(request.scope());
        }
        return RawHttpResponse.ofJson(
                200,
                Map.of(
                        "token_type",
                        "Bearer",
                        "expires_in",
                        Jwt.LIFETIME.toSeconds(),
                        "ext_expires_in",
                        Jwt.LIFETIME.toSeconds(),
                        "access_token",
                        isForPostgres ? getPostgresToken(clientId) : Jwt.createStorageToken(tenantId, clientId)));
    }
}
