package dev.lakeferry.api.connection;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.auth.ResolvedConnection;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value =
                "!has(self.auth) || self.auth != 'Entra' || !has(self.sslMode) || self.sslMode in ['require', 'verify-ca', 'verify-full']",
        message = PostgresSpec.TLS_REQUIRED_MESSAGE)
@ValidationRule(
        value = "(has(self.auth) && self.auth == 'Entra') || !(has(self.authorityHost) || has(self.clientId))",
        message = PostgresSpec.ENTRA_REQUIRED_MESSAGE)
@ValidationRule(
        value = "!(has(self.authorityHost) && has(self.clientId))",
        message = EntraSettings.IDENTITY_CONFLICT_MESSAGE)
public record PostgresSpec(
        @JsonPropertyDescription("The server's name or address. Not needed if the Secret has a uri.") @Nullable
        String host,

        @JsonPropertyDescription("The server's port. Default: 5432.") @Min(1) @Max(65535) @Nullable
        Integer port,

        @JsonPropertyDescription("The database. Not needed if the Secret has a uri.") @Nullable
        String database,

        @JsonPropertyDescription(
                "How to use TLS, as in libpq. Default: verify-full, or prefer on loopback with a password.")
        @Nullable
        SslMode sslMode,

        @JsonPropertyDescription(
                "Password uses the Secret's password. Entra uses a Microsoft Entra token of the Secret's service principal, "
                        + "or else of the pod's identity, and requires TLS. Default: Password.")
        @Nullable
        Auth auth,

        @JsonPropertyDescription("The database role. Default: the Secret's username.")
        @Size(min = 1, max = 255)
        @Nullable
        String username,

        @JsonPropertyDescription(
                "With auth Entra, the authority host that authenticates a service principal. Default: the Microsoft Entra host of the server's cloud.")
        @Nullable
        String authorityHost,

        @JsonPropertyDescription(
                "With auth Entra and no service principal, the client ID of the managed identity to use. Default: the identity configured in the environment.")
        @Nullable
        String clientId)
        implements StoreSpec {

    public static final String TLS_REQUIRED_MESSAGE =
            "auth Entra sends a token, so sslMode must be require, verify-ca or verify-full";
    static final String ENTRA_REQUIRED_MESSAGE = "authorityHost and clientId need auth Entra";

    public enum Auth {
        @JsonProperty("Password")
        PASSWORD,
        @JsonProperty("Entra")
        ENTRA
    }

    public enum SslMode {
        @JsonProperty("disable")
        DISABLE,
        @JsonProperty("allow")
        ALLOW,
        @JsonProperty("prefer")
        PREFER,
        @JsonProperty("require")
        REQUIRE,
        @JsonProperty("verify-ca")
        VERIFY_CA,
        @JsonProperty("verify-full")
        VERIFY_FULL;

        public boolean requiresTls() {
            return this == REQUIRE || this == VERIFY_CA || this == VERIFY_FULL;
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    public boolean usesEntra() {
        return auth == Auth.ENTRA;
    }

    @Override
    public boolean usesSecretKey(SecretKey key) {
        return switch (key) {
            case PASSWORD -> !usesEntra();
            case TENANT_ID, CLIENT_ID, CLIENT_SECRET -> usesEntra();
            default -> true;
        };
    }

    @Override
    public ResolvedConnection resolve(Credentials credentials) {
        return PostgresServer.resolve(this, credentials);
    }

    @Override
    public void validate(String field, ValidationErrors errors) {
        // The driver pastes the host into a URL, where other characters would set its options.
        if (host != null && !host.matches("[\\w.-]+|[0-9A-Fa-f]*:[0-9A-Fa-f]*:[0-9A-Fa-f:.]*")) {
            errors.add(field + ".host", "must be a host name or an IP address, with no scheme or port");
        }
        errors.checkRange(field + ".port", port, 1, 65535);
        errors.checkNotEmpty(field + ".database", database);
        errors.checkNotEmpty(field + ".username", username);
        if (usesEntra() && sslMode != null && !sslMode.requiresTls()) {
            errors.add(field, TLS_REQUIRED_MESSAGE);
        }
        if (!usesEntra() && (authorityHost != null || clientId != null)) {
            errors.add(field, ENTRA_REQUIRED_MESSAGE);
        }
        EntraSettings.validate(field, authorityHost, clientId, errors);
    }
}
