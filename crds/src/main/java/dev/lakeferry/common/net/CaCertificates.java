package dev.lakeferry.common.net;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;

/** An immutable list of trusted certificate authorities. */
public record CaCertificates(List<Certificate> certificates) {
    public static final CaCertificates NONE = new CaCertificates(List.of());

    /** Names a PEM file of authorities that every Connection trusts. */
    public static final String BUNDLE_VARIABLE = "LAKEFERRY_CA_BUNDLE";

    private static final Pattern PEM_BLOCK =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*(-----END CERTIFICATE-----)?");

    /**
     * Parses the certificates in {@code pem}, and ignores the text between them.
     *
     * @param sourceName the location of {@code pem}, for the error message
     * @throws Failure.Misconfigured if {@code pem} has no certificate or a malformed one
     */
    public static CaCertificates parse(String sourceName, String pem) {
        List<Certificate> certificates = new ArrayList<>();
        for (String block :
                PEM_BLOCK.matcher(pem).results().map(MatchResult::group).toList()) {
            try {
                certificates.add(CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(block.getBytes(ISO_8859_1))));
            } catch (CertificateException _) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_CA_CERTIFICATE,
                        "certificate %d in %s is malformed. Copy it again, including its BEGIN and END lines"
                                .formatted(certificates.size() + 1, sourceName));
            }
        }
        if (certificates.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CA_CERTIFICATE,
                    "%s contains no certificate. Use the PEM format, which starts with -----BEGIN CERTIFICATE-----"
                            .formatted(sourceName));
        }
        return new CaCertificates(List.copyOf(certificates));
    }

    /** Adds the authorities in the file that {@link #BUNDLE_VARIABLE} names, if that variable is set. */
    public CaCertificates withBundle() {
        String path = System.getenv().getOrDefault(BUNDLE_VARIABLE, "");
        if (path.isEmpty()) {
            return this;
        }
        String sourceName = "the file %s of %s".formatted(path, BUNDLE_VARIABLE);
        try {
            return concat(parse(sourceName, Files.readString(Path.of(path), ISO_8859_1)).certificates);
        } catch (IOException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CA_CERTIFICATE,
                    "cannot read %s (%s). Correct the path, or unset the variable"
                            .formatted(sourceName, e.getClass().getSimpleName()),
                    e);
        }
    }

    /** Adds the authorities in the JVM's trust store. */
    public CaCertificates withJvmAuthorities() {
        try {
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init((KeyStore) null);
            return concat(List.of(((X509TrustManager) factory.getTrustManagers()[0]).getAcceptedIssuers()));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot load the JVM's trust store", e);
        }
    }

    private CaCertificates concat(List<Certificate> others) {
        return new CaCertificates(
                Stream.concat(certificates.stream(), others.stream()).toList());
    }

    public boolean isEmpty() {
        return certificates.isEmpty();
    }

    /** Returns these authorities as the content of a PEM file. */
    public String formatPem() {
        StringBuilder pem = new StringBuilder();
        try {
            for (Certificate certificate : certificates) {
                pem.append("-----BEGIN CERTIFICATE-----\n")
                        .append(Base64.getMimeEncoder().encodeToString(certificate.getEncoded()))
                        .append("\n-----END CERTIFICATE-----\n");
            }
        } catch (CertificateException e) {
            throw new IllegalStateException("Cannot encode a parsed certificate", e);
        }
        return pem.toString();
    }

    /** Creates a client context that trusts exactly these authorities. */
    public SSLContext createSslContext() {
        try {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (int i = 0; i < certificates.size(); i++) {
                store.setCertificateEntry(Integer.toString(i), certificates.get(i));
            }
            TrustManagerFactory factory = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            factory.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, factory.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot create a TLS context", e);
        }
    }
}
