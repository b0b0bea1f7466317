package dev.lakeferry.io.http;

import dev.lakeferry.common.net.CaCertificates;
import dev.lakeferry.common.net.HttpProxy;
import dev.lakeferry.common.net.ProxySettings;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Configures the HTTP clients of one Connection. They use the proxy variables, and trust the JVM's authorities, those
 * of {@link CaCertificates#BUNDLE_VARIABLE} and those of the Connection. They follow no redirects.
 */
public final class HttpClientFactory {
    /** The fix for a server certificate that fails verification. */
    public static final String UNTRUSTED_CERTIFICATE_HINT =
            "Correct the address, or add its certificate authority to the Connection's Secret as ca.crt, or to the file of "
                    + CaCertificates.BUNDLE_VARIABLE + " (worker.caBundle in the chart)";

    private static final int PROXY_AUTHENTICATION_REQUIRED = 407;

    private final ProxySettings proxySettings = ProxySettings.loadFromEnvironment();
    private final CaCertificates caCertificates;
    private final Duration timeout;

    /**
     * Creates a factory.
     *
     * @param caCertificates the authorities in the Connection's Secret
     * @param timeout the maximum wait for a connection, a response, or the next bytes of a response
     */
    public HttpClientFactory(CaCertificates caCertificates, Duration timeout) {
        this.caCertificates = caCertificates.withBundle();
        this.timeout = timeout;
    }

    public Duration getTimeout() {
        return timeout;
    }

    /** Returns a builder whose client must call {@link #addProxyAuthorization} and {@link #checkProxyResponse}. */
    public HttpClient.Builder createBuilder() {
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .proxy(proxySettings);
        return caCertificates.isEmpty()
                ? builder
                : builder.sslContext(caCertificates.withJvmAuthorities().createSslContext());
    }

    /**
     * Passes the credentials for the proxy of {@code url}, if there are any, to {@code headerSetter}. The JDK sends this
     * header only to the proxy. An {@link java.net.Authenticator} is not used, because it converts a server's 401
     * response without a challenge to an exception.
     */
    public void addProxyAuthorization(URI url, BiConsumer<String, String> headerSetter) {
        proxySettings
                .findProxy(url)
                .map(HttpProxy::authorization)
                .ifPresent(authorization -> headerSetter.accept("Proxy-Authorization", authorization.reveal()));
    }

    /** Throws a failure if {@code status} shows that the proxy of {@code url} rejected the request's credentials. */
    public void checkProxyResponse(URI url, int status) {
        Optional<HttpProxy> proxy = proxySettings.findProxy(url);
        if (proxy.isPresent() && status == PROXY_AUTHENTICATION_REQUIRED) {
            throw proxy.get().createAuthenticationFailure();
        }
    }

    /** Returns {@code url} and its proxy, if it has one, for an error message. */
    public String describeRoute(URI url) {
        return proxySettings.describeRoute(url);
    }
}
