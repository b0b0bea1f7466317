package dev.lakeferry.common.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.auth.SecretValue;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An HTTP proxy.
 *
 * @param variable the name of the environment variable that specifies this proxy
 * @param authorization the value of the {@code Proxy-Authorization} header; null if the proxy URL has no credentials
 */
public record HttpProxy(
        String variable, String host, int port, @Nullable SecretValue authorization) {
    private static final int DEFAULT_PORT = 80;
    private static final int MAX_PORT = 65_535;

    /** The credentials extend to the last {@code @}, so that a password may contain unencoded delimiters. */
    private static final Pattern URL = Pattern.compile("(?i)(?:http://)?+(?!\\w+://)(?:(?<credentials>.+)@)?"
            + "(?<host>[\\w.-]+|\\[[\\p{XDigit}:.]+])(?::(?<port>\\d{1,5}))?/?");

    /** Parses {@code [http://][user[:password]@]host[:port]}. The error message does not quote {@code url}. */
    static HttpProxy parse(String variable, String url) {
        Matcher matcher = URL.matcher(url);
        if (!matcher.matches()) {
            throw createMalformedUrlFailure(variable);
        }
        int port = matcher.group("port") == null ? DEFAULT_PORT : Integer.parseInt(matcher.group("port"));
        if (port > MAX_PORT) {
            throw createMalformedUrlFailure(variable);
        }
        String credentials = matcher.group("credentials");
        return new HttpProxy(
                variable, matcher.group("host"), port, credentials == null ? null : encodeBasic(credentials));
    }

    private static Failure createMalformedUrlFailure(String variable) {
        return new Failure.Misconfigured(
                ErrorCode.PROXY_MISCONFIGURED,
                ("the environment variable %s must have the form http://HOST:PORT, with optional credentials before the host. "
                                + "Use the scheme http also for HTTPS requests: SOCKS and TLS connections to a proxy are not supported")
                        .formatted(variable));
    }

    private static SecretValue encodeBasic(String credentials) {
        // URLDecoder would convert a plus sign to a space, and reject a percent sign that starts no escape sequence.
        String escaped = credentials.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B");
        String decoded = URLDecoder.decode(credentials.contains(":") ? escaped : escaped + ":", UTF_8);
        return new SecretValue("Basic " + Base64.getEncoder().encodeToString(decoded.getBytes(UTF_8)));
    }

    /** Returns the unresolved address, so that each new connection looks up {@code host} again. */
    public InetSocketAddress getAddress() {
        return InetSocketAddress.createUnresolved(host, port);
    }

    /** Returns the failure for a response with status 407 from this proxy. */
    public Failure createAuthenticationFailure() {
        return new Failure.Misconfigured(
                ErrorCode.PROXY_MISCONFIGURED,
                "the proxy %s %s (407). Put a valid user name and password, URL-encoded, before the host in %s. Only Basic authentication is supported"
                        .formatted(
                                this,
                                authorization == null ? "requires authentication" : "rejected the credentials",
                                variable));
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }
}
