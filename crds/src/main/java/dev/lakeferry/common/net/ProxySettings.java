package dev.lakeferry.common.net;

import dev.lakeferry.common.error.Failure;
import java.io.IOException;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Selects the proxy for a URL from {@code HTTP_PROXY}, {@code HTTPS_PROXY} and {@code NO_PROXY}. A variable may also
 * have a lower-case name, which is used if the upper-case one is unset or empty. It is thread-safe.
 */
public final class ProxySettings extends ProxySelector {
    private final Map<String, String> environment;
    private final ProxyExclusions exclusions;

    public ProxySettings(Map<String, String> environment) {
        this.environment = environment;
        exclusions = ProxyExclusions.parse(
                findVariable("NO_PROXY").map(environment::get).orElse(""));
    }

    /**
     * Returns the settings of this process, and enables Basic authentication for {@code CONNECT} requests, which the
     * JDK disables by default. Call it before the first HTTP client is created, because the JDK reads that option once.
     */
    public static ProxySettings loadFromEnvironment() {
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
        return new ProxySettings(System.getenv());
    }

    /**
     * Returns the proxy for {@code url}, or empty for a direct connection. Loopback and link-local addresses are always
     * direct.
     *
     * @throws Failure.Misconfigured if the variable that applies to {@code url} is malformed
     */
    public Optional<HttpProxy> findProxy(URI url) {
        boolean isHttps = url.getScheme().equalsIgnoreCase("https");
        int port = url.getPort() >= 0 ? url.getPort() : isHttps ? 443 : 80;
        return findVariable(isHttps ? "HTTPS_PROXY" : "HTTP_PROXY")
                .filter(_ -> !exclusions.contains(url.getHost(), port))
                .map(variable -> HttpProxy.parse(
                        variable, environment.getOrDefault(variable, "").strip()));
    }

    private Optional<String> findVariable(String name) {
        return Stream.of(name, name.toLowerCase(Locale.ROOT))
                .filter(variable -> !environment.getOrDefault(variable, "").isBlank())
                .findFirst();
    }

    /** Returns {@code url} and its proxy, if it has one, for an error message. */
    public String describeRoute(URI url) {
        return findProxy(url)
                .map(proxy -> "%s through the proxy %s of %s".formatted(url, proxy, proxy.variable()))
                .orElse(url.toString());
    }

    @Override
    public List<Proxy> select(URI url) {
        return List.of(findProxy(url)
                .map(proxy -> new Proxy(Proxy.Type.HTTP, proxy.getAddress()))
                .orElse(Proxy.NO_PROXY));
    }

    @Override
    public void connectFailed(URI url, SocketAddress address, IOException e) {
        // There is no alternative proxy, and the caller receives the exception.
    }
}
