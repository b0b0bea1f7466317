package dev.lakeferry.common.auth;

import dev.lakeferry.api.connection.EntraSettings;
import dev.lakeferry.api.connection.PostgresSpec;
import dev.lakeferry.api.connection.PostgresSpec.SslMode;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.net.CaCertificates;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A PostgreSQL database with its address, TLS settings and credentials.
 *
 * @param entra the identity whose token replaces {@code password}; null for password authentication
 */
public record PostgresServer(
        String host,
        int port,
        String database,
        SslMode sslMode,
        String username,
        @Nullable SecretValue password,
        CaCertificates caCertificates,
        AzureAuth.@Nullable Entra entra)
        implements ResolvedConnection {
    static final String URI_SCHEME = "postgresql";

    private static final int DEFAULT_PORT = 5432;
    private static final List<SecretKey> SERVICE_PRINCIPAL_KEYS =
            List.of(SecretKey.TENANT_ID, SecretKey.CLIENT_ID, SecretKey.CLIENT_SECRET);

    /**
     * Resolves each setting from {@code spec} first, then from the Secret's individual keys, then from the Secret's
     * {@code uri}.
     */
    public static PostgresServer resolve(PostgresSpec spec, Credentials credentials) {
        PostgresUri uri = credentials.get(SecretKey.URI).map(PostgresUri::parse).orElse(PostgresUri.EMPTY);
        String host = Optional.ofNullable(spec.host())
                .or(() -> uri.findComponent("host"))
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.INCOMPLETE_CONNECTION, "set spec.postgres.host, or give a uri in the Secret"));
        int port = Optional.ofNullable(spec.port())
                .or(() -> uri.findComponent("port").map(Integer::valueOf))
                .orElse(DEFAULT_PORT);
        String database = Optional.ofNullable(spec.database())
                .or(() -> uri.findComponent("dbname"))
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.INCOMPLETE_CONNECTION, "set spec.postgres.database, or give a uri in the Secret"));
        SslMode sslMode = Optional.ofNullable(spec.sslMode())
                .or(uri::findSslMode)
                .orElse(Hosts.isLoopback(host) && !spec.usesEntra() ? SslMode.PREFER : SslMode.VERIFY_FULL);
        if (spec.usesEntra() && !sslMode.requiresTls()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INSECURE_ENDPOINT,
                    "the uri has sslmode=%s, but %s".formatted(sslMode, PostgresSpec.TLS_REQUIRED_MESSAGE));
        }
        String username = Optional.ofNullable(spec.username())
                .or(() -> credentials.get(SecretKey.USERNAME))
                .or(() -> uri.findComponent("user"))
                .orElseThrow(
                        () -> new Failure.Misconfigured(
                                ErrorCode.INCOMPLETE_CONNECTION,
                                spec.usesEntra()
                                        ? "set spec.postgres.username to the database role of the Entra identity"
                                        : "set spec.secretRef to a Secret with username and password, or with a uri that has them"));
        SecretValue password = credentials
                .get(SecretKey.PASSWORD)
                .or(() -> uri.findComponent("password"))
                .map(SecretValue::new)
                .orElse(null);
        return new PostgresServer(
                host,
                port,
                database,
                sslMode,
                username,
                password,
                credentials.parseCaCertificates(),
                spec.usesEntra() ? resolveIdentity(spec, credentials) : null);
    }

    private static AzureAuth.Entra resolveIdentity(PostgresSpec spec, Credentials credentials) {
        List<SecretKey> missingKeys = SERVICE_PRINCIPAL_KEYS.stream()
                .filter(key -> credentials.get(key).isEmpty())
                .toList();
        boolean hasPrincipal = missingKeys.size() < SERVICE_PRINCIPAL_KEYS.size();
        if (hasPrincipal ? spec.clientId() != null : spec.authorityHost() != null) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    hasPrincipal
                            ? "spec.postgres.clientId selects a managed identity, but the Secret has a service principal. Remove one of them"
                            : "spec.postgres.authorityHost needs a Secret with %s. For the pod's identity, set AZURE_AUTHORITY_HOST"
                                    .formatted(SERVICE_PRINCIPAL_KEYS));
        }
        if (!hasPrincipal) {
            return new AzureAuth.DefaultCredential(spec.clientId(), /* hasServiceAccount= */ false);
        }
        if (!missingKeys.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INCOMPLETE_CONNECTION,
                    "a service principal needs %s, but the Secret lacks %s"
                            .formatted(SERVICE_PRINCIPAL_KEYS, missingKeys));
        }
        return AzureAuth.ServicePrincipal.of(
                credentials.get(SecretKey.TENANT_ID).orElseThrow(),
                credentials.get(SecretKey.CLIENT_ID).orElseThrow(),
                credentials.get(SecretKey.CLIENT_SECRET).orElseThrow(),
                EntraSettings.toAuthorityUrl(spec.authorityHost()));
    }

    @Override
    public PostgresServer withServiceAccount() {
        if (!(entra instanceof AzureAuth.DefaultCredential identity)) {
            return this;
        }
        return new PostgresServer(
                host,
                port,
                database,
                sslMode,
                username,
                password,
                caCertificates,
                new AzureAuth.DefaultCredential(identity.clientId(), /* hasServiceAccount= */ true));
    }

    /** Returns the host as a URL has it, with an IPv6 address in brackets. */
    public String formatUrlHost() {
        return host.contains(":") ? "[" + host + "]" : host;
    }

    @Override
    public List<URI> getWorkloadIdentityEndpoints() {
        return entra instanceof AzureAuth.DefaultCredential
                ? List.of(URI.create(URI_SCHEME + "://" + formatUrlHost()))
                : List.of();
    }

    @Override
    public String authMode() {
        if (entra != null) {
            return entra.getModeName();
        }
        return password == null ? "None" : "Password";
    }

    @Override
    public List<SecretValue> getSecrets() {
        return Stream.concat(Stream.ofNullable(password), entra == null ? Stream.empty() : entra.getSecrets().stream())
                .toList();
    }
}
