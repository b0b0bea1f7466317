package dev.lakeferry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.LoopbackTls;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.azure.Fault;
import dev.lakeferry.testkit.azure.FaultProxy;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Verifies that no command prints a credential on failure. Each credential contains a marker string that must not
 * appear in the output.
 */
@IntegrationTest
class CredentialRedactionTest {
    private static final String MARKER = "Zq7MarkerZq7MarkerZq7Mar";

    @AutoClose
    private final FaultProxy storage = FaultProxy.to(Azurite.getShared());

    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    @TempDir
    Path tempDirectory;

    @BeforeAll
    static void trustLoopbackCertificate() {
        LoopbackTls.getShared().trustInThisJvm();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "account_key: @",
                "account_key: '@ !'",
                "sas_token: 'sv=2024-01-01&sp=rl&sig=@'",
                "sas_token: '@'",
                "sas_token: 'sv=1&sig=@%'",
                "connection_string: 'AccountName=devstoreaccount1;AccountKey=@;BlobEndpoint=STORAGE'",
                "connection_string: 'BlobEndpoint=STORAGE;SharedAccessSignature=sv=1&sig=@'",
                "connection_string: '@'",
                "connection_string: '@=1;AccountName=a'",
                "connection_string: 'AccountKey=@;BlobEndpoint=@'",
                "uri: 'az://?account_name=devstoreaccount1&account_key=@&account_host=STORAGE'",
                "uri: 'az://?account_key=a&@'",
                "uri: '@://x'",
                "account_key: @, sas_token: 'sig=@'",
                "client_secret: @",
                "password: @"
            })
    void redactsAzureCredentials(String secret) {
        String data = secret.replace("@", MARKER).replace("STORAGE", storage.getEndpoint());
        String spec = data.matches("(uri|connection).*")
                ? "azure: {}"
                : "azure: {accountName: devstoreaccount1, endpoint: '%s'}".formatted(storage.getEndpoint());
        assertRedactedByEveryCommand(Manifests.formatConnection("source", spec, data), "files: {path: box/a.csv}");
        // The error response of a service can echo the request.
        for (int status : List.of(400, 403, 404, 409)) {
            storage.reset()
                    .injectAlways(
                            _ -> true,
                            Fault.reject(status, "AuthenticationFailed", "Signature did not match: sig=" + MARKER));
            assertRedactedByEveryCommand(Manifests.formatConnection("source", spec, data), "files: {path: box/a.csv}");
        }
    }

    @Test
    void redactsClientSecret() {
        assertRedactedByEveryCommand(
                Manifests.formatConnection(
                        "source",
                        "azure: {accountName: devstoreaccount1, endpoint: '%s', authorityHost: '%s'}"
                                .formatted(Azurite.getSharedSecure().getEndpoint(), entra.getAuthorityHost()),
                        "tenant_id: %s, client_id: %s, client_secret: %s"
                                .formatted(
                                        entra.getTenantId(),
                                        entra.registerPrincipal().clientId(),
                                        MARKER)),
                "files: {path: box/a.csv}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "lakeferry:$@127.0.0.1:PORT/postgres",
                "lakeferry:$@127.0.0.1:1/a",
                "u:$/x@127.0.0.1:PORT/a",
                "u:$%@127.0.0.1:PORT/a",
                "u:a@$@127.0.0.1:PORT/a",
                "u@127.0.0.1:PORT/a?password=$",
                "u:$@127.0.0.1:PORT/a?sslmode=verify-full",
                "u:$"
            })
    void redactsPostgresPassword(String address) {
        String uri = "postgresql://"
                + address.replace("PORT", Integer.toString(Postgres.getShared().getPort()))
                        .replace("$", MARKER);
        assertRedactedByEveryCommand(
                Manifests.formatConnection("source", "postgres: {}", "uri: '%s'".formatted(uri)), "table: {name: t}");
        for (String flag : List.of("--print-manifests", "--full-refresh", "--misspelt")) {
            assertRedacted(CliResult.run(
                    "ingest",
                    flag,
                    "--source-uri",
                    uri,
                    "--source-table",
                    "t",
                    "--dest-uri",
                    "file://" + tempDirectory,
                    "--dest-table",
                    "t"));
        }
    }

    private void assertRedactedByEveryCommand(String connection, String stream) {
        Path manifests = new TestDirectory(tempDirectory)
                .write(
                        "m.yaml",
                        connection
                                + Manifests.formatLocalConnection("target", tempDirectory)
                                + Manifests.formatStream("t", "source", stream)
                                + Manifests.formatResource(
                                        "Sync",
                                        "t",
                                        "streams: [{name: t}], mode: Replace, destination: {connectionRef: {name: target}, files: {path: out}}"));
        CliResult run = CliResult.run("run", "-o", "json", "-f", manifests);
        assertThat(run.status()).as(run.err()).isPositive();
        assertRedacted(run);
        Stream.of("validate", "check", "preview")
                .forEach(command -> assertRedacted(CliResult.run(command, "-f", manifests)));
        for (String format : List.of("text", "json")) {
            CliResult verbose = CliResult.run("run", "--verbose", "--log-format", format, "-f", manifests);
            assertThat(verbose.out() + verbose.err())
                    .contains("stack trace of the failure")
                    .doesNotContainIgnoringCase("Zq7Marker");
        }
    }

    private static void assertRedacted(CliResult result) {
        assertThat(result.out() + result.err())
                .doesNotContainIgnoringCase("Zq7Marker")
                .doesNotContain("\tat ");
    }
}
