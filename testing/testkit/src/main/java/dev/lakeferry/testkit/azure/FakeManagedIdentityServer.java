package dev.lakeferry.testkit.azure;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** A fake token endpoint of the instance metadata service, for a machine with a system-assigned identity. */
public final class FakeManagedIdentityServer implements AutoCloseable {
    /** The value in {@link #requests} for a request without a client id. */
    public static final String SYSTEM_ASSIGNED = "";

    private final String tenantId = UUID.randomUUID().toString();
    private final String systemClientId = UUID.randomUUID().toString();
    private final Set<String> assigned = ConcurrentHashMap.newKeySet();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Server server = Server.startHttp(rawRequest -> handleRequest(rawRequest.decodeRequest()));

    private FakeManagedIdentityServer() {}

    public static FakeManagedIdentityServer start() {
        return new FakeManagedIdentityServer();
    }

    public String getAddress() {
        return server.getAddress();
    }

    /** Adds a user-assigned identity. */
    public void assignIdentity(String clientId) {
        assigned.add(clientId);
    }

    /**
     * Returns the environment variables that make the default credential of a new process use only this server. MSAL
     * ignores system properties.
     */
    public Map<String, String> getEnvironment() {
        return Map.of(
                "AZURE_TOKEN_CREDENTIALS",
                "ManagedIdentityCredential",
                "AZURE_POD_IDENTITY_AUTHORITY_HOST",
                getAddress());
    }

    /** Returns the client id of each request for a token, granted or not. */
    public List<String> getRequests() {
        return List.copyOf(requests);
    }

    @Override
    public void close() {
        server.close();
    }

    private RawHttpResponse handleRequest(Request request) {
        // MSAL doubles the first slash.
        if (!request.path().matches("/+metadata/identity/oauth2/token/?")) {
            return RawHttpResponse.empty(404);
        }
        // The SDK's availability probe omits the header and treats this error as proof that the endpoint exists.
        if (!request.getHeader("Metadata").equals("true")) {
            return createErrorResponse("invalid_request", "Required metadata header not specified");
        }
        String clientId = request.getParameter("client_id");
        requests.add(clientId);
        if (!clientId.equals(SYSTEM_ASSIGNED) && !assigned.contains(clientId)) {
            return createErrorResponse("invalid_request", "Identity not found");
        }
        String resource = request.getParameter("resource");
        if (!resource.equals(Jwt.STORAGE_AUDIENCE) && !resource.equals(Jwt.STORAGE_AUDIENCE + "/")) {
            return createErrorResponse(
                    "invalid_resource",
                    "AADSTS500011: The resource principal named " + resource + " was not found in the tenant.");
        }
        return issueToken(clientId.equals(SYSTEM_ASSIGNED) ? systemClientId : clientId, resource);
    }

    private RawHttpResponse issueToken(String clientId, String resource) {
        return RawHttpResponse.ofJson(
                200,
                Map.of(
                        "access_token",
                        Jwt.createStorageToken(tenantId, clientId),
                        "client_id",
                        clientId,
                        "expires_in",
                        Long.toString(Jwt.LIFETIME.toSeconds()),
                        "expires_on",
                        Long.toString(Instant.now().plus(Jwt.LIFETIME).getEpochSecond()),
                        "resource",
                        resource,
                        "token_type",
                        "Bearer"));
    }

    private static RawHttpResponse createErrorResponse(String error, String description) {
        return RawHttpResponse.ofJson(400, Map.of("error", error, "error_description", description));
    }
}
