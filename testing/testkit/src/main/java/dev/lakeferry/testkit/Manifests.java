package dev.lakeferry.testkit;

import java.nio.file.Path;

/** Builds YAML manifests for the test servers. The results can be concatenated with {@code +}. */
public final class Manifests {
    private Manifests() {}

    /** Returns a Connection with an account key, and its Secret {@code NAME-credentials}. */
    public static String formatAzureConnection(String name, Azurite azurite) {
        return formatConnection(
                name,
                "azure: {accountName: %s, endpoint: '%s'}".formatted(azurite.getAccountName(), azurite.getEndpoint()),
                "account_key: '%s'".formatted(azurite.getAccountKey()));
    }

    /** Returns a Connection with a password, and its Secret {@code NAME-credentials}. */
    public static String formatPostgresConnection(String name, Postgres postgres, String database) {
        return formatPostgresConnection(name, postgres, database, postgres.getPort());
    }

    /** As {@link #formatPostgresConnection(String, Postgres, String)}, through a proxy such as {@link PgBouncer} on {@code port}. */
    public static String formatPostgresConnection(String name, Postgres postgres, String database, int port) {
        return formatConnection(
                name,
                "postgres: {host: %s, port: %d, database: %s}".formatted(Loopback.HOST, port, database),
                "username: %s, password: '%s'".formatted(postgres.getUsername(), postgres.getPassword()));
    }

    public static String formatLocalConnection(String name, Path directory) {
        return formatResource("Connection", name, "local: {path: '%s'}".formatted(directory));
    }

    public static String formatConnection(String name, String store, String secretData) {
        return """
                ---
                apiVersion: v1
                kind: Secret
                metadata:
                  name: %s-credentials
                  labels: {lakeferry.dev/allow: "true"}
                stringData: {%s}
                """.formatted(name, secretData)
                + formatResource("Connection", name, "%s, secretRef: {name: %s-credentials}".formatted(store, name));
    }

    /** Returns the {@code ca.crt} entry of a Secret, in YAML flow style. */
    public static String formatCaCertificate(String pem) {
        return "ca.crt: \"%s\"".formatted(pem.replace("\n", "\\n"));
    }

    public static String formatStream(String name, String connection, String fields) {
        return formatResource("Stream", name, "connectionRef: {name: %s}, %s".formatted(connection, fields));
    }

    /** Returns a Sync that appends the Stream of the same name to a table. */
    public static String formatSync(String name, String connection, String extraFields) {
        return formatResource(
                "Sync",
                name,
                "streams: [{name: %s}], destination: {connectionRef: {name: %s}, table: {}}, mode: Append, %s"
                        .formatted(name, connection, extraFields));
    }

    /** Returns a resource whose spec is {@code fields}, a comma-separated list in YAML flow style. */
    public static String formatResource(String kind, String name, String fields) {
        return """
                ---
                apiVersion: lakeferry.dev/v1alpha1
                kind: %s
                metadata: {name: %s}
                spec: {%s}
                """.formatted(kind, name, fields);
    }
}
