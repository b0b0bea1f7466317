package dev.lakeferry.connector.postgres;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.cli.CliResult;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.auth.PostgresServer;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.runtime.ConnectionContexts;
import dev.lakeferry.runtime.manifest.ManifestSet;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.LoopbackTls;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests {@code auth: Entra} on a server whose role has the current token of a service principal as its password. */
@IntegrationTest
class PostgresEntraTest {
    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    private final FakeEntraServer.Principal principal = entra.registerPrincipal();
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();
    private final String role = database + "_identity";

    @TempDir
    Path tempDirectory;

    @BeforeEach
    void createRole() {
        postgres.execute(database, "CREATE ROLE %1$s LOGIN; GRANT ALL ON SCHEMA public TO %1$s".formatted(role));
        acceptCurrentToken();
    }

    private void acceptCurrentToken() {
        postgres.execute(
                database, "ALTER ROLE %s PASSWORD '%s'".formatted(role, entra.getPostgresToken(principal.clientId())));
    }

    private Path writeManifests(String postgresFields) throws IOException {
        TestDirectory directory = new TestDirectory(tempDirectory);
        directory.write("a.csv", "id\n1\n");
        return directory.write(
                "m.yaml",
                Manifests.formatConnection(
                                "pg",
                                "postgres: {host: localhost, port: %d, database: %s, auth: Entra, username: %s, authorityHost: '%s', %s}"
                                        .formatted(
                                                postgres.getPort(),
                                                database,
                                                role,
                                                entra.getAuthorityHost(),
                                                postgresFields),
                                "tenant_id: %s, client_id: %s, client_secret: '%s', ca.crt: %s"
                                        .formatted(
                                                entra.getTenantId(),
                                                principal.clientId(),
                                                principal.clientSecret(),
                                                Json.write(Files.readString(postgres.getCaCertificate())
                                                        + Files.readString(LoopbackTls.getShared()
                                                                .getCaCertificate()))))
                        + Manifests.formatLocalConnection("files", tempDirectory)
                        + Manifests.formatStream("t", "files", "files: {path: a.csv}")
                        + Manifests.formatSync("t", "pg", ""));
    }

    @Test
    void loadsAndChecksWithoutShowingCredentials() throws IOException {
        Path manifests = writeManifests("");
        String token = entra.getPostgresToken(principal.clientId());

        CliResult load = CliResult.run("run", "-f", manifests, "-o", "json", "--verbose");
        assertThat(load.assertSucceeded().rowsWritten()).isEqualTo(1);
        assertThat(CliResult.run("check", "-f", manifests).out()).contains("authenticated to the database");

        entra.rotatePostgresTokens();
        CliResult rejected = CliResult.run("check", "-f", manifests)
                .assertFailed(2, ErrorCode.DATABASE_AUTHENTICATION_FAILED, "rejected the Entra token");
        entra.expireSecret(principal.clientId());
        CliResult.run("check", "-f", manifests).assertFailed(2, ErrorCode.ENTRA_AUTHENTICATION_FAILED, "has expired");
        assertThat(load + " " + rejected)
                .doesNotContain(token, entra.getPostgresToken(principal.clientId()), principal.clientSecret());
    }

    @Test
    void renewsTokenForLaterConnections() throws IOException, SQLException {
        PostgresServer server = (PostgresServer)
                ConnectionContexts.fromManifests(ManifestSet.read(List.of(writeManifests(""))), "default", "pg")
                        .resolvedConnection();
        AtomicReference<Instant> now = new AtomicReference<>(Instant.now());
        PostgresConnectionFactory connections = new PostgresConnectionFactory(
                server,
                new WorkerContext(
                        WORKER_CONTEXT.memory(),
                        WORKER_CONTEXT.executor(),
                        now::get,
                        WORKER_CONTEXT.tempStorage(),
                        WORKER_CONTEXT.sizeLimits()));
        connections.openConnection("first").close();
        connections.openConnection("second").close();
        assertThat(entra.getRequests()).hasSize(1);

        now.set(now.get().plus(Duration.ofMinutes(57)));
        entra.rotatePostgresTokens();
        acceptCurrentToken();
        connections.openConnection("third").close();
        assertThat(entra.getRequests()).hasSize(2);
    }

    @Test
    void rejectsOptionalTls() throws IOException {
        CliResult.run("validate", "-f", writeManifests("sslMode: prefer"))
                .assertFailed(2, ErrorCode.INVALID_SPEC, "sslMode must be");
    }

    @ParameterizedTest
    @CsvSource({
        "dw.postgres.database.azure.com, https://ossrdbms-aad.database.windows.net/.default",
        "dw.postgres.database.chinacloudapi.cn, https://ossrdbms-aad.database.chinacloudapi.cn/.default",
        "dw.postgres.database.usgovcloudapi.net, https://ossrdbms-aad.database.usgovcloudapi.net/.default"
    })
    void selectsScopeOfServerCloud(String host, String expectedScope) {
        assertThat(PostgresTokenCache.getScope(host)).isEqualTo(expectedScope);
    }
}
