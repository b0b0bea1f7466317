package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.LoopbackTls;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.util.Base64;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * An HTTP proxy that requires Basic authentication. It connects each host in {@link LoopbackTls#PROXIED_DOMAIN} to the
 * same port on loopback, and responds with 403 for any other host. It performs no DNS lookup.
 */
public final class ForwardProxy implements AutoCloseable {
    /** Contains characters that a URL must encode. */
    public static final String PASSWORD = "proxy@p+ss:/marker";

    private static final String USERNAME = "egress";
    private static final String AUTHORIZATION =
            "Basic " + Base64.getEncoder().encodeToString((USERNAME + ":" + PASSWORD).getBytes(UTF_8));

    private final Set<String> requestedHosts = ConcurrentHashMap.newKeySet();
    private final Server server = Server.startHttp(this::handleRequest);

    private ForwardProxy() {}

    public static ForwardProxy start() {
        return new ForwardProxy();
    }

    /** Replaces the loopback address in {@code url} with the host {@code subdomain} of the proxied domain. */
    public static String toProxiedUrl(String url, String subdomain) {
        return url.replace(Loopback.HOST, subdomain + "." + LoopbackTls.PROXIED_DOMAIN);
    }

    /** Returns a value for {@code HTTPS_PROXY} or {@code HTTP_PROXY} that contains {@code password}. */
    public String formatUrl(String password) {
        return server.getAddress().replace("//", "//%s:%s@".formatted(USERNAME, URLEncoder.encode(password, UTF_8)));
    }

    /** Returns the target host of every request so far, including those that were rejected. */
    public Set<String> getRequestedHosts() {
        return Set.copyOf(requestedHosts);
    }

    @Override
    public void close() {
        server.close();
    }

    private RawHttpResponse handleRequest(RawHttpRequest request) throws IOException {
        boolean isTunnel = request.method().equals("CONNECT");
        URI target = URI.create((isTunnel ? "//" : "") + request.rawPath());
        requestedHosts.add(target.getHost());
        if (!AUTHORIZATION.equals(request.headers().remove("Proxy-Authorization"))) {
            return RawHttpResponse.empty(407).withHeader("Proxy-Authenticate", "Basic realm=\"test\"");
        }
        if (!target.getHost().endsWith("." + LoopbackTls.PROXIED_DOMAIN)) {
            return RawHttpResponse.empty(403);
        }
        if (isTunnel) {
            return RawHttpResponse.empty(200).withDelivery(RawHttpResponse.Delivery.TUNNEL);
        }
        String path = target.getRawPath().isEmpty() ? "/" : target.getRawPath();
        try (Upstream upstream = new Upstream("http://" + Loopback.HOST + ":" + target.getPort())) {
            return upstream.handle(
                    new RawHttpRequest(request.method(), path, request.rawQuery(), request.headers(), request.body()));
        }
    }
}
