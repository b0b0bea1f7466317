package dev.lakeferry.testkit.azure;

import dev.lakeferry.testkit.Loopback;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Checks the credential of a Data Lake request, which Azurite never sees. */
record DataLakeAccess(Upstream azurite) {
    private static final String BEARER_PREFIX = "Bearer ";
    private static final Set<String> SAS_PARAMETERS =
            Set.of("sv", "ss", "srt", "sr", "sp", "st", "se", "spr", "sip", "si", "sig");

    /** Throws a {@link StorageError} unless the request has a storage token, a valid Shared Key signature or a SAS that permits it. */
    void checkAuthorization(RawHttpRequest rawRequest) throws IOException {
        Request request = rawRequest.decodeRequest();
        if (hasBearerToken(request)) {
            String audience = Jwt.parseClaims(request.getHeader("Authorization").substring(BEARER_PREFIX.length()))
                    .path("aud")
                    .asString("");
            if (!audience.equals(Jwt.STORAGE_AUDIENCE)) {
                throw new StorageError(401, "InvalidAuthenticationInfo");
            }
        } else if (request.headers().containsKey("Authorization")) {
            if (!SharedKey.isValid(rawRequest)) {
                throw new StorageError(403, "AuthenticationFailed");
            }
        } else if (!request.query().containsKey("sig")) {
            throw new StorageError(401, "NoAuthenticationInformation");
        } else if (!isValidSas(request)) {
            throw new StorageError(403, "AuthenticationFailed");
        } else if (getSufficientPermissions(request)
                .chars()
                .noneMatch(letter -> request.getParameter("sp").indexOf(letter) >= 0)) {
            throw new StorageError(403, "AuthorizationPermissionMismatch");
        }
    }

    /**
     * Validates the SAS with a list request to Azurite, which checks the signature and dates before the permissions.
     */
    private boolean isValidSas(Request request) throws IOException {
        var query = new LinkedHashMap<>(request.query());
        query.keySet().retainAll(SAS_PARAMETERS);
        query.putAll(Map.of("restype", "container", "comp", "list", "maxresults", "1"));
        String path = "/" + request.getAccount() + "/" + UrlEncoding.encode(request.getContainer());
        RawHttpResponse response = azurite.handle(new RawHttpRequest(
                "GET", path, UrlEncoding.encodePairs(query), Map.of("Host", Loopback.HOST), HttpBody.empty()));
        response.body().discard();
        return response.status() != 403
                || "AuthorizationPermissionMismatch".equals(response.headers().get("x-ms-error-code"));
    }

    static boolean hasBearerToken(Request request) {
        return request.getHeader("Authorization").startsWith(BEARER_PREFIX);
    }

    private static String getSufficientPermissions(Request request) {
        return switch (request.method()) {
            case "GET" -> "l";
            case "HEAD" -> "r";
            case "DELETE" -> "d";
            case "PATCH" -> "aw";
            default -> RenameSource.of(request).isPresent() ? "mw" : "cw";
        };
    }
}
