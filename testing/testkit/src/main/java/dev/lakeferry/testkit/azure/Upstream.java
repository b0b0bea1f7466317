package dev.lakeferry.testkit.azure;

import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.LoopbackTls;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.Deque;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import javax.net.SocketFactory;

/** Forwards requests unchanged to a storage endpoint on loopback, over pooled connections. */
final class Upstream implements Handler, AutoCloseable {
    /** Azurite drops a connection five seconds after it last wrote to it. */
    private static final Duration MAX_IDLE_TIME = Duration.ofSeconds(3);

    private final URI endpoint;
    private final SocketFactory sockets;
    private final Deque<IdleConnection> idleConnections = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    private record IdleConnection(HttpConnection httpConnection, long lastCallNanos) {}

    Upstream(String address) {
        endpoint = URI.create(address);
        if (!Loopback.HOST.equals(endpoint.getHost())) {
            throw new IllegalArgumentException(address + " is not on " + Loopback.HOST + ".");
        }
        sockets = "https".equals(endpoint.getScheme())
                ? LoopbackTls.getShared().getClientContext().getSocketFactory()
                : SocketFactory.getDefault();
    }

    /** Returns the endpoint path, in the form {@code /ACCOUNT}. */
    String getPath() {
        return endpoint.getRawPath();
    }

    /** Forwards {@code rawRequest}. The caller must read or release the response body. */
    @Override
    public RawHttpResponse handle(RawHttpRequest rawRequest) throws IOException {
        long started = System.nanoTime();
        HttpConnection httpConnection = acquireConnection();
        try {
            String line = rawRequest.method() + " " + rawRequest.getRequestTarget() + " HTTP/1.1";
            httpConnection.write(
                    line,
                    rawRequest.headers(),
                    rawRequest.body(),
                    rawRequest.body().getRemainingBytes());
            int status = Integer.parseInt(httpConnection.readLine().split(" ", 3)[1]);
            Map<String, String> headers = httpConnection.readHeaders();
            boolean bodiless = rawRequest.method().equals("HEAD") || status == 204 || status == 304;
            HttpBody body = bodiless ? HttpBody.empty() : httpConnection.readBody(headers);
            boolean reusable = !"close".equalsIgnoreCase(headers.get("Connection"));
            body.addCompletionListener(() -> {
                if (reusable && body.getRemainingBytes() == 0 && !closed) {
                    idleConnections.push(new IdleConnection(httpConnection, started));
                } else {
                    httpConnection.close();
                }
            });
            return new RawHttpResponse(status, headers, body, RawHttpResponse.Delivery.COMPLETE);
        } catch (IOException | RuntimeException e) {
            httpConnection.close();
            throw e;
        }
    }

    @Override
    public void close() {
        closed = true;
        idleConnections.forEach(connection -> connection.httpConnection().close());
    }

    private HttpConnection acquireConnection() throws IOException {
        for (IdleConnection next = idleConnections.poll(); next != null; next = idleConnections.poll()) {
            if (System.nanoTime() - next.lastCallNanos() < MAX_IDLE_TIME.toNanos()) {
                return next.httpConnection();
            }
            next.httpConnection().close();
        }
        return new HttpConnection(sockets.createSocket(Loopback.ADDRESS, endpoint.getPort()));
    }
}
