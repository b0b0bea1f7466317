package dev.lakeferry.common.auth;

import static dev.lakeferry.api.connection.SecretKey.ACCOUNT_KEY;
import static dev.lakeferry.api.connection.SecretKey.CLIENT_ID;
import static dev.lakeferry.api.connection.SecretKey.CLIENT_SECRET;
import static dev.lakeferry.api.connection.SecretKey.CONNECTION_STRING;
import static dev.lakeferry.api.connection.SecretKey.SAS_TOKEN;
import static dev.lakeferry.api.connection.SecretKey.TENANT_ID;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.connection.AzureSpec;
import dev.lakeferry.api.connection.SecretKey;
import dev.lakeferry.api.connection.StorageEndpoints;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.net.CaCertificates;
import java.net.URI;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An Azure storage account with its endpoints and credentials.
 *
 * @param hierarchical whether the account has a hierarchical namespace; null if that must be queried from the service
 */
public record AzureAccount(
        String name,
        StorageEndpoints endpoints,
        AzureAuth auth,
        String authMode,
        @Nullable Boolean hierarchical,
        CaCertificates caCertificates)
        implements ResolvedConnection {
    private static final List<SecretKey> SERVICE_PRINCIPAL_KEYS = List.of(TENANT_ID, CLIENT_ID, CLIENT_SECRET);

    public static AzureAccount resolve(AzureSpec spec, Credentials credentials) {
        CaCertificates caCertificates = credentials.parseCaCertificates();
        Credentials secret = credentials.without(SecretKey.CA_CERTIFICATE);
        requireSingleAuthMode("the Secret", secret);
        AzureUri uri = secret.get(SecretKey.URI).map(AzureUri::parse).orElse(new AzureUri(null, null, secret));
        requireSingleAuthMode("the uri", uri.credentials());
        AzureAccount account = uri.credentials()
                .get(CONNECTION_STRING)
                .map(connectionString -> fromConnectionString(
                        spec, ConnectionString.parse(connectionString, spec.accountName()), caCertificates))
                .orElseGet(() -> fromSpecAndUri(spec, uri, caCertificates));
        account.validateAuthSettings(spec);
        return account;
    }

    private static void requireSingleAuthMode(String sourceName, Credentials credentials) {
        Set<SecretKey> keys = credentials.entries().keySet();
        if (keys.size() > 1 && !SERVICE_PRINCIPAL_KEYS.containsAll(keys)) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "%s is ambiguous: %s are different authentication methods; keep one".formatted(sourceName, keys));
        }
    }

    private static AzureAccount fromSpecAndUri(AzureSpec spec, AzureUri uri, CaCertificates caCertificates) {
        AzureAuth auth = createAuth(spec, uri.credentials());
        String name = Optional.ofNullable(spec.accountName())
                .or(() -> Optional.ofNullable(uri.accountName()))
                .or(() -> spec.refersToOneLake() ? Optional.of(StorageEndpoints.ONELAKE) : Optional.empty())
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.INCOMPLETE_CONNECTION,
                        "no account is named: set spec.azure.accountName, or account_name in a uri"));
        StorageEndpoints.checkAccountName(name);
        String address = spec.endpoint() != null || spec.endpointSuffix() != null ? spec.endpoint() : uri.accountHost();
        StorageEndpoints endpoints = address != null
                ? StorageEndpoints.forCustomEndpoint(name, address)
                : StorageEndpoints.forAccount("https", name, spec.endpointSuffix());
        return new AzureAccount(
                name, endpoints, auth, auth.getModeName(), spec.hierarchicalNamespace(), caCertificates);
    }

    private static AzureAuth createAuth(AzureSpec spec, Credentials credentials) {
        if (credentials.entries().isEmpty()) {
            return new AzureAuth.DefaultCredential(spec.clientId(), /* hasServiceAccount= */ false);
        }
        return credentials
                .get(ACCOUNT_KEY)
                .<AzureAuth>map(AzureAuth.AccountKey::of)
                .or(() -> credentials.get(SAS_TOKEN).map(AzureAuth.SasToken::of))
                .orElseGet(() -> createServicePrincipal(spec, credentials));
    }

    private static AzureAuth createServicePrincipal(AzureSpec spec, Credentials credentials) {
        String missingKeys = SERVICE_PRINCIPAL_KEYS.stream()
                .filter(key -> credentials.get(key).isEmpty())
                .map(SecretKey::toString)
                .collect(joining(" and "));
        if (!missingKeys.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INCOMPLETE_CONNECTION, "the service principal is missing " + missingKeys);
        }
        return AzureAuth.ServicePrincipal.of(
                credentials.get(TENANT_ID).orElseThrow(),
                credentials.get(CLIENT_ID).orElseThrow(),
                credentials.get(CLIENT_SECRET).orElseThrow(),
                spec.resolveAuthorityUrl());
    }

    /**
     * A connection string includes the account name and endpoints. {@code spec} may repeat them, but different values
     * are rejected.
     */
    private static AzureAccount fromConnectionString(
            AzureSpec spec, ConnectionString connectionString, CaCertificates caCertificates) {
        if (spec.accountName() != null && !spec.accountName().equals(connectionString.account())) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "spec.azure.accountName is '%s', but the connection string is for '%s'"
                            .formatted(spec.accountName(), connectionString.account()));
        }
        StorageEndpoints endpoints = connectionString.endpoints();
        if ((spec.endpoint() != null
                        && !StorageEndpoints.fromAddress(spec.endpoint()).blob().equals(endpoints.blob()))
                || (spec.endpointSuffix() != null && !endpoints.blob().getHost().endsWith(spec.endpointSuffix()))) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "the connection string has another address than spec.azure; remove endpoint and endpointSuffix from the spec");
        }
        return new AzureAccount(
                connectionString.account(),
                endpoints,
                connectionString.auth(),
                "ConnectionString",
                spec.hierarchicalNamespace(),
                caCertificates);
    }

    private void validateAuthSettings(AzureSpec spec) {
        if (spec.authorityHost() != null && !(auth instanceof AzureAuth.ServicePrincipal)) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "spec.azure.authorityHost is only for a service principal, but the Connection authenticates with %s; remove it"
                            .formatted(authMode));
        }
        if (spec.clientId() != null && !(auth instanceof AzureAuth.DefaultCredential)) {
            throw new Failure.Misconfigured(
                    ErrorCode.CONFLICTING_CONNECTION_SETTINGS,
                    "spec.azure.clientId chooses a managed identity, but the Connection authenticates with %s; remove it, or the secretRef"
                            .formatted(authMode));
        }
        if (auth instanceof AzureAuth.Entra && !endpoints.usesHttps()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INSECURE_ENDPOINT,
                    "%s sends a token, so the endpoint must be https; correct it, or set spec.secretRef to a Secret with a key"
                            .formatted(authMode));
        }
    }

    @Override
    public AzureAccount withServiceAccount() {
        if (!(auth instanceof AzureAuth.DefaultCredential identity)) {
            return this;
        }
        AzureAuth workloadIdentity =
                new AzureAuth.DefaultCredential(identity.clientId(), /* hasServiceAccount= */ true);
        return new AzureAccount(name, endpoints, workloadIdentity, authMode, hierarchical, caCertificates);
    }

    @Override
    public List<SecretValue> getSecrets() {
        return auth.getSecrets();
    }

    @Override
    public List<URI> getWorkloadIdentityEndpoints() {
        return auth instanceof AzureAuth.DefaultCredential
                ? List.of(endpoints.blob(), endpoints.dataLake())
                : List.of();
    }
}
