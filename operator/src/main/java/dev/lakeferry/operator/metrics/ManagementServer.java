package dev.lakeferry.operator.metrics;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** The HTTP server for {@code /metrics} and the probes {@code /healthz} and {@code /readyz}. */
public final class ManagementServer implements AutoCloseable {
    private final HttpServer server;

    public ManagementServer(InetSocketAddress address, OperatorMetrics metrics, BooleanSupplier isReady)
            throws IOException {
        server = HttpServer.create(address, 0);
        server.createContext("/healthz", exchange -> exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, -1));
        server.createContext(
                "/readyz",
                exchange -> exchange.sendResponseHeaders(
                        isReady.getAsBoolean() ? HttpURLConnection.HTTP_OK : HttpURLConnection.HTTP_UNAVAILABLE, -1));
        server.createContext("/metrics", exchange -> serveMetrics(metrics, exchange));
        server.setExecutor(Executors.newVirtualThreadPerTaskExecutor());
        server.start();
    }

    private static void serveMetrics(OperatorMetrics metrics, HttpExchange exchange) throws IOException {
        exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
        exchange.sendResponseHeaders(HttpURLConnection.HTTP_OK, 0);
        try (OutputStream body = new BufferedOutputStream(exchange.getResponseBody())) {
            metrics.writeTo(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
