package dev.lakeferry.common.auth;

import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.api.connection.UnityCatalogSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.net.CaCertificates;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A Unity Catalog server.
 *
 * @param apiRoot the root of its REST API, which ends with a slash
 */
public record UnityCatalogServer(URI apiRoot, @Nullable SecretValue token, CaCertificates caCertificates)
        implements ResolvedConnection {
    private static final String API_PATH = "/api/2.1/unity-catalog";

    public static UnityCatalogServer resolve(UnityCatalogSpec spec, Credentials credentials) {
        URI apiRoot = URI.create(spec.url().replaceFirst("(" + Pattern.quote(API_PATH) + ")?/*$", API_PATH + "/"));
        Optional<String> token = credentials.get(SecretKey.TOKEN);
        if (apiRoot.getHost() == null) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_ENDPOINT, "spec.unityCatalog.url: the host name is invalid");
        }
        if (token.filter(text -> !text.matches("\\p{Graph}+")).isPresent()) {
            throw new Failure.Misconfigured(
                    ErrorCode.MALFORMED_CREDENTIAL,
                    "the Secret's token is empty, or contains whitespace or other invalid characters");
        }
        if (token.isPresent()
                && !apiRoot.getScheme().equalsIgnoreCase("https")
                && !Hosts.isLoopback(apiRoot.getHost())) {
            throw new Failure.Misconfigured(
                    ErrorCode.INSECURE_ENDPOINT,
                    "spec.unityCatalog.url must start with https://, or the token would be sent unencrypted");
        }
        return new UnityCatalogServer(
                apiRoot, token.map(SecretValue::new).orElse(null), credentials.parseCaCertificates());
    }

    @Override
    public String authMode() {
        return token == null ? "None" : "Token";
    }

    @Override
    public List<SecretValue> getSecrets() {
        return token == null ? List.of() : List.of(token);
    }
}
