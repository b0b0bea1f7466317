package dev.lakeferry.testkit.cluster;

import java.nio.file.Path;

/** The URL and CA certificate of the API server. */
record ApiEndpoint(String url, Path certificateAuthority) {
    String formatKubeconfig(String namespace, String token) {
        return """
                apiVersion: v1
                kind: Config
                current-context: lakeferry
                contexts:
                  - name: lakeferry
                    context: {cluster: lakeferry, user: lakeferry, namespace: "%s"}
                clusters:
                  - name: lakeferry
                    cluster: {server: "%s", certificate-authority: "%s"}
                users:
                  - name: lakeferry
                    user: {token: "%s"}
                """.formatted(namespace, url, certificateAuthority, token);
    }
}
