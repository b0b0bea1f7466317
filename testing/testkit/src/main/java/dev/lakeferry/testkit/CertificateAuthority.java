package dev.lakeferry.testkit;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A certificate authority that stores its files in a directory and signs with {@code openssl}. */
public final class CertificateAuthority {
    private final TestDirectory directory;
    private final Identity caIdentity;

    /** A certificate and its private key, as PEM files. */
    public record Identity(Path certificate, Path key) {}

    public CertificateAuthority(TestDirectory directory) {
        this.directory = directory;
        this.caIdentity = resolveIdentity("ca");
        createRequestCommand(caIdentity, "/CN=Lakeferry test authority")
                .addArguments(
                        "-addext", "basicConstraints=critical,CA:TRUE", "-addext", "keyUsage=critical,keyCertSign")
                .runForOutput();
    }

    public Path getCertificate() {
        return caIdentity.certificate();
    }

    /**
     * Issues a certificate, good for servers and clients, into {@code NAME.crt} and {@code NAME.key}.
     *
     * @param subject such as {@code /CN=localhost}
     * @param alternativeName such as {@code DNS:localhost} or {@code IP:127.0.0.1}
     */
    public Identity issue(String name, String subject, String alternativeName) {
        Identity issued = resolveIdentity(name);
        createRequestCommand(issued, subject)
                .addArguments(
                        "-CA",
                        caIdentity.certificate().toString(),
                        "-CAkey",
                        caIdentity.key().toString())
                .addArguments("-addext", "subjectAltName=" + alternativeName)
                .runForOutput();
        return issued;
    }

    /** Creates a server context that presents {@code identity}. */
    public SSLContext createSslContext(Identity identity) {
        Path bundle = directory.resolve("bundle.p12");
        String password = "unimportant";
        Command.ofTool("openssl", "pkcs12", "-export", "-passout", "pass:" + password, "-out", bundle.toString())
                .addArguments(
                        "-in",
                        identity.certificate().toString(),
                        "-inkey",
                        identity.key().toString())
                .runForOutput();
        try {
            var keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
            keys.init(KeyStore.getInstance(bundle.toFile(), password.toCharArray()), password.toCharArray());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys.getKeyManagers(), null, null);
            return context;
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot load " + bundle, e);
        }
    }

    private Identity resolveIdentity(String name) {
        return new Identity(directory.resolve(name + ".crt"), directory.resolve(name + ".key"));
    }

    private static Command createRequestCommand(Identity identity, String subject) {
        // An empty config prevents the system OpenSSL configuration from adding extensions.
        return Command.ofTool("openssl", "req", "-config", "/dev/null", "-x509", "-days", "365", "-subj", subject)
                .addArguments("-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-noenc")
                .addArguments("-keyout", identity.key().toString())
                .addArguments("-out", identity.certificate().toString());
    }
}
