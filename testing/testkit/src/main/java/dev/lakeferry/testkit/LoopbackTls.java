package dev.lakeferry.testkit;

import dev.lakeferry.testkit.CertificateAuthority.Identity;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A certificate for {@code 127.0.0.1}, {@code localhost} and the proxied hosts, and a trust store that contains only its issuer. */
public final class LoopbackTls {
    /** A reserved domain that does not resolve. Only {@link dev.lakeferry.testkit.azure.ForwardProxy} reaches its hosts. */
    public static final String PROXIED_DOMAIN = "lakeferry.test";

    private static final String PASSWORD = "unimportant";

    private static @Nullable LoopbackTls shared;

    private final Identity identity;
    private final Path caCertificate;
    private final Path trustStore;
    private final SSLContext serverContext;
    private final SSLContext clientContext;

    private LoopbackTls(ResourceCloser closer) {
        TestDirectory directory = closer.add(TestDirectory.create("tls"));
        var authority = new CertificateAuthority(directory);
        identity = authority.issue(
                "loopback",
                "/CN=localhost",
                "IP:%s,DNS:localhost,DNS:*.%s,DNS:*.blob.%2$s,DNS:*.dfs.%2$s".formatted(Loopback.HOST, PROXIED_DOMAIN));
        caCertificate = authority.getCertificate();
        serverContext = authority.createSslContext(identity);
        trustStore = directory.resolve("trust.p12");
        try {
            clientContext = createClientContext(writeTrustStore(caCertificate, trustStore));
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot create " + trustStore, e);
        }
    }

    /** Returns the instance shared by the JVM, which deletes its files on exit. */
    public static synchronized LoopbackTls getShared() {
        ServiceGuard.checkAccess("openssl");
        if (shared == null) {
            shared = ResourceCloser.createOrClose(LoopbackTls::new);
        }
        return shared;
    }

    /** Returns a server context that presents the certificate. */
    public SSLContext getServerContext() {
        return serverContext;
    }

    /** Returns a client context that trusts the certificate. */
    public SSLContext getClientContext() {
        return clientContext;
    }

    /** Returns the PEM file of the issuer. */
    public Path getCaCertificate() {
        return caCertificate;
    }

    /** Returns the issuer as the {@code ca.crt} entry of a Secret, in YAML flow style. */
    public String formatSecretData() {
        return Manifests.formatCaCertificate(Command.readFile(caCertificate));
    }

    /** Returns the options that make another JVM use {@link #trustStore}. */
    public String getJavaOptions() {
        return "-Djavax.net.ssl.trustStore=" + trustStore + " -Djavax.net.ssl.trustStorePassword=" + PASSWORD;
    }

    /** Replaces this JVM's default context. HTTP clients that were built earlier keep the old one. */
    public void trustInThisJvm() {
        SSLContext.setDefault(clientContext);
        HttpsURLConnection.setDefaultSSLSocketFactory(clientContext.getSocketFactory());
    }

    Identity getIdentity() {
        return identity;
    }

    private static KeyStore writeTrustStore(Path certificate, Path file) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream in = Files.newInputStream(certificate);
                OutputStream out = Files.newOutputStream(file)) {
            store.setCertificateEntry(
                    "loopback", CertificateFactory.getInstance("X.509").generateCertificate(in));
            store.store(out, PASSWORD.toCharArray());
        }
        return store;
    }

    private static SSLContext createClientContext(KeyStore store) throws GeneralSecurityException {
        var trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
