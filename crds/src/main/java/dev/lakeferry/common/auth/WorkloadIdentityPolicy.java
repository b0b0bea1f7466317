package dev.lakeferry.common.auth;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.net.URI;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Restricts the use of {@code DefaultCredential} in a cluster. Without this policy, anyone who can write a Connection
 * could send the token of a node or ServiceAccount identity to an arbitrary server.
 *
 * @param tokenHosts hosts that may receive a token in addition to Azure's own; {@code *.example.com} matches all
 *     subdomains
 */
public record WorkloadIdentityPolicy(List<String> tokenHosts) {
    private static final Pattern AZURE_STORAGE_HOST = Pattern.compile(".+\\.(blob|dfs)\\.(core\\.windows\\.net"
            + "|core\\.chinacloudapi\\.cn|core\\.usgovcloudapi\\.net|storage\\.azure\\.net|fabric\\.microsoft\\.com)"
            + "|(.+-)?api\\.onelake\\.fabric\\.microsoft\\.com");

    private static final Pattern AZURE_POSTGRES_HOST =
            Pattern.compile("(?i).+\\.postgres\\.database\\.(azure\\.com|chinacloudapi\\.cn|usgovcloudapi\\.net)");

    public static boolean appliesTo(ResolvedConnection connection) {
        return !connection.getWorkloadIdentityEndpoints().isEmpty();
    }

    public void enforce(ConnectionSpec spec, ResolvedConnection connection) {
        if (!appliesTo(connection)) {
            return;
        }
        if (spec.serviceAccountName() == null) {
            throw new Failure.Misconfigured(
                    ErrorCode.INCOMPLETE_CONNECTION,
                    "set spec.secretRef to a Secret with credentials, "
                            + "or spec.serviceAccountName to a ServiceAccount that has an Azure identity");
        }
        for (URI address : connection.getWorkloadIdentityEndpoints()) {
            // A host name with an underscore is parsed only as an authority.
            String host = requireNonNullElse(address.getHost(), address.getAuthority());
            boolean isPostgres = address.getScheme().equals(PostgresServer.URI_SCHEME);
            if (!(isPostgres ? AZURE_POSTGRES_HOST : AZURE_STORAGE_HOST)
                            .matcher(host)
                            .matches()
                    && !isTokenHost(host)) {
                throw new Failure.Misconfigured(
                        ErrorCode.INSECURE_ENDPOINT,
                        ("the token of DefaultCredential goes only to Azure %s hosts, which %s is not; "
                                        + "correct the endpoint, or add the host to worker.tokenHosts in the chart's values")
                                .formatted(isPostgres ? "PostgreSQL" : "storage", host));
            }
        }
    }

    private boolean isTokenHost(String host) {
        return tokenHosts.stream()
                .anyMatch(hostPattern -> hostPattern.startsWith("*.")
                        ? host.endsWith(hostPattern.substring(1))
                        : host.equalsIgnoreCase(hostPattern));
    }
}
