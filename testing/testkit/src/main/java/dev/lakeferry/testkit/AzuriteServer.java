package dev.lakeferry.testkit;

import static java.util.stream.Collectors.joining;

import com.azure.core.http.HttpClient;
import com.azure.core.http.jdk.httpclient.JdkHttpClientBuilder;
import dev.lakeferry.testkit.CertificateAuthority.Identity;

/** The process behind {@link Azurite}. */
record AzuriteServer(ResourceCloser closer, String scheme, int port) implements AutoCloseable {
    static AzuriteServer startHttp(int port) {
        return start("http", port);
    }

    /** Starts the server with HTTPS, which Azurite requires for OAuth tokens. */
    static AzuriteServer startHttps() {
        Identity tls = LoopbackTls.getShared().getIdentity();
        return start(
                "https",
                Loopback.findFreePort(),
                "--oauth",
                "basic",
                "--cert",
                tls.certificate().toString(),
                "--key",
                tls.key().toString());
    }

    /** Creates a client that trusts this server regardless of the JVM's default trust store. */
    HttpClient createHttpClient() {
        var client = java.net.http.HttpClient.newBuilder().version(java.net.http.HttpClient.Version.HTTP_1_1);
        if (scheme.equals("https")) {
            client.sslContext(LoopbackTls.getShared().getClientContext());
        }
        return new JdkHttpClientBuilder(client).build();
    }

    @Override
    public void close() {
        closer.close();
    }

    private static AzuriteServer start(String scheme, int port, String... options) {
        String accounts = AzuriteAccount.listAll().stream()
                .map(account -> account.name() + ":" + account.key())
                .collect(joining(";"));
        return ResourceCloser.createOrClose(closer -> {
            TestDirectory directory = closer.add(TestDirectory.create("azurite"));
            Command server = Command.ofTool("azurite-blob", "--disableTelemetry", "--skipApiVersionCheck", "--silent")
                    .addArguments("--blobHost", Loopback.HOST, "--blobPort", Integer.toString(port))
                    .addArguments("--location", directory.path().toString())
                    .addArguments(options)
                    .withCleanEnvironment()
                    .withEnvironment("AZURITE_ACCOUNTS", accounts);
            closer.add(new ServerProcess(server, directory.resolve("azurite.log")))
                    .awaitLog("successfully listens");
            return new AzuriteServer(closer, scheme, port);
        });
    }
}
