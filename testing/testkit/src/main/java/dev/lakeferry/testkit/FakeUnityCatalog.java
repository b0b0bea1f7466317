package dev.lakeferry.testkit;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.ObjectMapper;

/** A fake of the two Unity Catalog REST endpoints that get a table and list catalogs. */
public final class FakeUnityCatalog implements AutoCloseable {
    public static final String TOKEN = "dapi-marker-0123456789";

    private static final String API_PATH = "/api/2.1/unity-catalog/";

    private final Map<String, Map<String, String>> tables = new ConcurrentHashMap<>();
    private final AtomicInteger throttledRequestCount = new AtomicInteger();
    private volatile Instant throttledUntil = Instant.MIN;
    private volatile String retryAfter = "";
    private final HttpServer server;

    public FakeUnityCatalog() throws IOException {
        server = HttpServer.create(new InetSocketAddress(Loopback.ADDRESS, 0), 0, API_PATH, this::handleRequest);
        server.start();
    }

    public String getUrl() {
        return "http://" + Loopback.HOST + ":" + server.getAddress().getPort();
    }

    /**
     * Registers a table. {@code type} is {@code EXTERNAL}, {@code MANAGED} or {@code VIEW}, and {@code format} is for
     * example {@code DELTA}.
     */
    public void register(String fullName, String type, String format, String location) {
        tables.put(fullName, Map.of("table_type", type, "data_source_format", format, "storage_location", location));
    }

    /** Responds with HTTP 429 and the header {@code Retry-After: retryAfterHeader} until {@code endTime}. */
    public void throttleUntil(Instant endTime, String retryAfterHeader) {
        retryAfter = retryAfterHeader;
        throttledUntil = endTime;
    }

    public int getThrottledRequestCount() {
        return throttledRequestCount.get();
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath().substring(API_PATH.length());
        Map<String, String> table = tables.get(path.replaceFirst("^tables/", ""));
        if (Instant.now().isBefore(throttledUntil)) {
            throttledRequestCount.incrementAndGet();
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
            sendResponse(exchange, 429, Map.of("error_code", "RESOURCE_EXHAUSTED", "message", "Too many requests."));
        } else if (!("Bearer " + TOKEN).equals(exchange.getRequestHeaders().getFirst("Authorization"))) {
            sendResponse(exchange, 401, Map.of("error_code", "UNAUTHENTICATED", "message", "Invalid access token."));
        } else if (path.equals("catalogs")) {
            sendResponse(exchange, 200, Map.of("catalogs", List.of()));
        } else if (table == null) {
            sendResponse(exchange, 404, Map.of("error_code", "NOT_FOUND", "message", "Table not found."));
        } else {
            sendResponse(exchange, 200, table);
        }
    }

    private static void sendResponse(HttpExchange exchange, int status, Object content) throws IOException {
        try (exchange) {
            byte[] body = new ObjectMapper().writeValueAsBytes(content);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
