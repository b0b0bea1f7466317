package dev.lakeferry.common.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An authentication method for Azure Storage requests. */
public sealed interface AzureAuth {
    /** Returns the values that must be redacted from all output. */
    List<SecretValue> getSecrets();

    /** Returns the value of {@code status.authMode}, which is part of the public API. */
    String getModeName();

    record AccountKey(SecretValue key) implements AzureAuth {
        static AccountKey of(String key) {
            try {
                if (Base64.getDecoder().decode(key.strip()).length > 0) {
                    return new AccountKey(new SecretValue(key.strip()));
                }
            } catch (IllegalArgumentException e) {
                throw new Failure.Misconfigured(
                        ErrorCode.MALFORMED_CREDENTIAL,
                        "the account key is not base64; copy it as the Azure portal shows it, without URL-encoding");
            }
            throw new Failure.Misconfigured(ErrorCode.MALFORMED_CREDENTIAL, "the account key is empty");
        }

        @Override
        public String getModeName() {
            return "AccountKey";
        }

        @Override
        public List<SecretValue> getSecrets() {
            return List.of(key);
        }
    }

    record SasToken(SecretValue query) implements AzureAuth {
        private static final String MALFORMED_MESSAGE =
                "the SAS token must be a query string with a sig parameter, such as sv=...&sig=..., not a whole URL";

        /**
         * Parses {@code token} and URL-encodes each value again. An already decoded token can contain {@code +}, which
         * the service would read as a space.
         */
        public static SasToken of(String token) {
            String query = token.strip().replaceFirst("^\\?", "");
            if (!query.matches("([^?\\s]*&)?sig=[^?\\s]+")) {
                throw new Failure.Misconfigured(ErrorCode.MALFORMED_CREDENTIAL, MALFORMED_MESSAGE);
            }
            return new SasToken(new SecretValue(QueryString.parse(query, MALFORMED_MESSAGE).stream()
                    .map(parameter -> parameter.name() + "=" + URLEncoder.encode(parameter.value(), UTF_8))
                    .collect(joining("&"))));
        }

        /**
         * Returns the token's parameter {@code name}, such as {@code se} for the expiry time. Only {@code sig} is
         * secret.
         */
        public Optional<String> findParameter(String name) {
            return QueryString.parse(query.reveal(), MALFORMED_MESSAGE).stream()
                    .filter(parameter -> parameter.name().equals(name))
                    .map(QueryString.Parameter::value)
                    .findFirst();
        }

        @Override
        public String getModeName() {
            return "SasToken";
        }

        @Override
        public List<SecretValue> getSecrets() {
            return List.of(query, new SecretValue(findParameter("sig").orElseThrow()));
        }
    }

    /** Microsoft Entra authentication. Its bearer token must only be sent over HTTPS. */
    sealed interface Entra extends AzureAuth {}

    record ServicePrincipal(
            String tenantId,
            String clientId,
            SecretValue clientSecret,
            @Nullable String authorityHost) implements Entra {
        static ServicePrincipal of(String tenantId, String clientId, String secret, @Nullable String authorityHost) {
            if (!tenantId.strip().matches("[A-Za-z0-9][A-Za-z0-9.-]*")) {
                throw new Failure.Misconfigured(
                        ErrorCode.MALFORMED_CREDENTIAL, "tenant_id must be the directory's id or one of its domains");
            }
            if (clientId.isBlank() || secret.isBlank()) {
                throw new Failure.Misconfigured(
                        ErrorCode.MALFORMED_CREDENTIAL,
                        (clientId.isBlank() ? "client_id" : "client_secret") + " is empty");
            }
            return new ServicePrincipal(tenantId.strip(), clientId.strip(), new SecretValue(secret), authorityHost);
        }

        @Override
        public String getModeName() {
            return "ServicePrincipal";
        }

        @Override
        public List<SecretValue> getSecrets() {
            return List.of(clientSecret);
        }
    }

    /**
     * The identity that the environment provides, such as a workload identity or a managed identity.
     *
     * @param hasServiceAccount whether the Connection names a ServiceAccount, and so requests a workload identity
     */
    record DefaultCredential(@Nullable String clientId, boolean hasServiceAccount) implements Entra {
        /** Returns whether the node's managed identity must not be used: only {@code clientId} requests it explicitly. */
        public boolean excludesManagedIdentity() {
            return hasServiceAccount && clientId == null;
        }

        @Override
        public String getModeName() {
            return "DefaultCredential";
        }

        @Override
        public List<SecretValue> getSecrets() {
            return List.of();
        }
    }
}
