package dev.lakeferry.testkit.cluster;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.lakeferry.testkit.Loopback;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;

/** The kubelet's endpoint {@code /containerLogs/NAMESPACE/POD/CONTAINER}, which serves {@code pods/log}. */
final class LogServer implements AutoCloseable {
    private static final Set<String> OPTIONS = Set.of("tailLines", "limitBytes", "follow");
    private static final Duration FOLLOW_INTERVAL = Duration.ofMillis(100);

    private final BiFunction<String, String, Optional<PodLifecycle>> pods;
    private final HttpsServer server;

    LogServer(SSLContext tls, Executor executor, BiFunction<String, String, Optional<PodLifecycle>> pods) {
        this.pods = pods;
        try {
            server = HttpsServer.create(new InetSocketAddress(Loopback.ADDRESS, 0), 0, "/containerLogs/", this::serve);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setHttpsConfigurator(new HttpsConfigurator(tls));
        server.setExecutor(executor);
        server.start();
    }

    int getPort() {
        return server.getAddress().getPort();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            String[] segments = exchange.getRequestURI().getPath().split("/", -1);
            Optional<PodLifecycle> pod = segments.length == 5 ? pods.apply(segments[2], segments[3]) : Optional.empty();
            Map<String, String> options = parseOptions(exchange);
            if (pod.isEmpty()) {
                sendError(exchange, HTTP_NOT_FOUND, "the pod runner does not know this pod");
            } else if (!OPTIONS.containsAll(options.keySet())) {
                sendError(exchange, HTTP_BAD_REQUEST, "the pod runner supports only the log options " + OPTIONS);
            } else {
                exchange.sendResponseHeaders(HTTP_OK, 0);
                copyLog(pod.get(), options, exchange.getResponseBody());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void copyLog(PodLifecycle pod, Map<String, String> options, OutputStream out)
            throws IOException, InterruptedException {
        long offset = pod.getLog().findTailOffset(parseLimit(options, "tailLines"));
        long remaining = parseLimit(options, "limitBytes");
        while (true) {
            // Checked before reading, so that the last lines of a process that has just exited are not missed.
            boolean shouldFollow =
                    options.containsKey("follow") && pod.findProcess().isPresent();
            byte[] bytes = pod.getLog().readBytesFrom(offset);
            out.write(bytes, 0, (int) Math.min(bytes.length, remaining));
            out.flush();
            offset += bytes.length;
            remaining -= bytes.length;
            if (!shouldFollow || remaining <= 0) {
                return;
            }
            Thread.sleep(FOLLOW_INTERVAL);
        }
    }

    private static long parseLimit(Map<String, String> options, String name) {
        return options.containsKey(name) ? Long.parseLong(options.get(name)) : Long.MAX_VALUE;
    }

    private static Map<String, String> parseOptions(HttpExchange exchange) {
        return Stream.ofNullable(exchange.getRequestURI().getQuery())
                .flatMap(Pattern.compile("&")::splitAsStream)
                .map(option -> option.split("=", 2))
                .collect(toMap(option -> option[0], option -> option[option.length - 1]));
    }

    private static void sendError(HttpExchange exchange, int status, String reason) throws IOException {
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(reason.getBytes(UTF_8));
    }
}
