package dev.lakeferry.e2e;

import static dev.lakeferry.testkit.azure.ForwardProxy.toProxiedUrl;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.FakeUnityCatalog;
import dev.lakeferry.testkit.LoopbackTls;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.TestDirectory;
import dev.lakeferry.testkit.azure.FakeEntraServer;
import dev.lakeferry.testkit.azure.FaultProxy;
import dev.lakeferry.testkit.azure.ForwardProxy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests servers whose certificates have a private authority, and whose host names only a proxy can reach. */
class CorporateNetworkTest {
    private final Azurite azurite = Azurite.getSharedSecure();
    private final Postgres postgres = Postgres.getShared();
    private final String database = postgres.createUniqueDatabase();
    private final String caCertificate = LoopbackTls.getShared().formatSecretData();

    @AutoClose
    private final FakeEntraServer entra = FakeEntraServer.start();

    @AutoClose
    private final FakeUnityCatalog catalog = new FakeUnityCatalog();

    @AutoClose
    private final FaultProxy secureCatalog = FaultProxy.startHttps(catalog.getUrl());

    @AutoClose
    private final ForwardProxy proxy = ForwardProxy.start();

    @TempDir
    Path tempDirectory;

    CorporateNetworkTest() throws IOException {}

    /** The empty hosts file replaces DNS, so a request that bypasses the proxy fails without a lookup. */
    private Command createCommand(String subcommand, String manifests) {
        TestDirectory directory = new TestDirectory(tempDirectory);
        return Command.ofLakeferry(
                        subcommand, "-f", directory.write("m.yaml", manifests).toString())
                .withCleanEnvironment()
                .withEnvironment(
                        "JAVA_OPTS", "-Djdk.net.hosts.file=" + directory.write("hosts", "127.0.0.1 localhost\n"));
    }

    private String formatProxiedEndpoint(Azurite account) {
        return toProxiedUrl(account.getEndpoint(), account.getAccountName() + ".blob")
                .replaceFirst("/\\w+$", "");
    }

    private String formatAccountKeyConnection(String name, String endpoint, String extraSecretData) {
        return Manifests.formatConnection(
                name,
                "azure: {accountName: %s, endpoint: '%s'}".formatted(azurite.getAccountName(), endpoint),
                "account_key: '%s', %s".formatted(azurite.getAccountKey(), extraSecretData));
    }

    private String formatPrincipalConnection(String name, String extraSecretData) {
        return Manifests.formatConnection(
                name,
                "azure: {accountName: %s, endpoint: '%s', authorityHost: '%s'}"
                        .formatted(
                                azurite.getAccountName(),
                                formatProxiedEndpoint(azurite),
                                toProxiedUrl(entra.getAuthorityHost(), "login")),
                entra.formatSecretData(entra.registerPrincipal()) + ", " + extraSecretData);
    }

    private String formatCatalogConnection(String name, String extraSecretData) {
        return Manifests.formatConnection(
                name,
                "unityCatalog: {url: '%s'}".formatted(toProxiedUrl(secureCatalog.getEndpoint(), "catalog")),
                "token: %s, %s".formatted(FakeUnityCatalog.TOKEN, extraSecretData));
    }

    /** Returns the Connections {@code key}, {@code principal} and {@code catalog}, with {@code prefix} before each name. */
    private String formatHttpsConnections(String prefix, String extraSecretData) {
        return formatAccountKeyConnection(prefix + "key", formatProxiedEndpoint(azurite), extraSecretData)
                + formatPrincipalConnection(prefix + "principal", extraSecretData)
                + formatCatalogConnection(prefix + "catalog", extraSecretData);
    }

    private static void assertFailed(Command.Result result, String errorCode, List<String> connections) {
        assertThat(result.exitStatus()).as(result.err()).isEqualTo(2);
        assertThat(result.out().lines().filter(line -> line.endsWith(": failed")))
                .as(result.err())
                .containsExactlyInAnyOrderElementsOf(
                        connections.stream().map(name -> name + ": failed").toList());
        assertThat(result.err().lines().filter(line -> line.contains(errorCode)))
                .as(result.err())
                .hasSameSizeAs(connections);
    }

    @Test
    void loadsThroughProxyWithPrivateAuthority() {
        String container = azurite.createContainer();
        azurite.upload(container, "a.csv", "id\n1\n2\n".getBytes(UTF_8));
        String manifests = formatPrincipalConnection("lake", caCertificate)
                + Manifests.formatPostgresConnection("target", postgres, database)
                + Manifests.formatStream("t", "lake", "files: {path: '%s/*.csv'}".formatted(container))
                + Manifests.formatSync("t", "target", "");

        createCommand("run", manifests)
                .withEnvironment("https_proxy", proxy.formatUrl(ForwardProxy.PASSWORD))
                .runForOutput();

        assertThat(postgres.query(database, "SELECT id FROM t ORDER BY id"))
                .containsExactly(List.of("1"), List.of("2"));
        assertThat(proxy.getRequestedHosts())
                .containsExactlyInAnyOrder("login.lakeferry.test", "devstoreaccount1.blob.lakeferry.test");
    }

    @Test
    void trustsAuthorityOnlyForItsConnection() {
        Command.Result result = createCommand(
                        "check", formatHttpsConnections("with-ca-", caCertificate) + formatHttpsConnections("", ""))
                .withEnvironment("HTTPS_PROXY", proxy.formatUrl(ForwardProxy.PASSWORD))
                .run();

        assertFailed(result, "TLS_VERIFICATION_FAILED", List.of("key", "principal", "catalog"));
        assertThat(result.err()).contains("as ca.crt", "through the proxy").doesNotContain("marker");
        assertThat(secureCatalog.getRequests())
                .isNotEmpty()
                .noneMatch(request -> request.headers().containsKey("Proxy-Authorization"));
    }

    @Test
    void addsBundleToEveryConnection() throws IOException {
        String postgresAuthority = Files.readString(postgres.getCaCertificate());
        Path bundle = new TestDirectory(tempDirectory)
                .write("bundle.pem", Files.readString(LoopbackTls.getShared().getCaCertificate()) + postgresAuthority);
        String manifests = formatHttpsConnections("", "")
                + formatCatalogConnection("other-ca", Manifests.formatCaCertificate(postgresAuthority))
                + formatAccountKeyConnection("plain-http", formatProxiedEndpoint(Azurite.getShared()), "")
                + formatAccountKeyConnection("loopback", azurite.getEndpoint(), "")
                + Manifests.formatPostgresConnection("database", postgres, database)
                        .replace("host: 127.0.0.1", "host: localhost, sslMode: verify-full");

        String output = createCommand("check", manifests)
                .withEnvironment("LAKEFERRY_CA_BUNDLE", bundle.toString())
                .withEnvironment("HTTPS_PROXY", proxy.formatUrl(ForwardProxy.PASSWORD))
                .withEnvironment("HTTP_PROXY", proxy.formatUrl(ForwardProxy.PASSWORD))
                .runForOutput();

        assertThat(output.lines()).hasSize(7).allMatch(line -> line.contains("authenticated"));
        assertThat(proxy.getRequestedHosts()).allMatch(host -> host.endsWith(LoopbackTls.PROXIED_DOMAIN));
    }

    @Test
    void reportsRejectedProxyCredentialsWithoutShowingThem() {
        Command.Result result = createCommand("check", formatHttpsConnections("", caCertificate))
                .addArguments("--verbose")
                .withEnvironment("HTTPS_PROXY", proxy.formatUrl("wrong-marker"))
                .run();

        assertFailed(result, "PROXY_MISCONFIGURED", List.of("key", "principal", "catalog"));
        assertThat(result.toString()).contains("rejected the credentials (407)").doesNotContain("marker", "Basic Z");
    }
}
