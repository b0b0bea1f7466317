package dev.lakeferry.testkit.azure;

import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.LoopbackTls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import javax.net.ServerSocketFactory;

/** Serves HTTP/1.1 on a free loopback port, with a virtual thread for each connection. */
final class Server implements AutoCloseable {
    private static final int BACKLOG = 1024;
    private static final List<String> HOP_HEADERS = List.of("Connection", "Keep-Alive", "Upgrade", "HTTP2-Settings");

    private final String scheme;
    private final Handler handler;
    private final ServerSocket listener;
    private final ExecutorService executor = Executors.newVirtualThreadPerTaskExecutor();

    private Server(String scheme, ServerSocketFactory sockets, Handler handler) {
        this.scheme = scheme;
        this.handler = handler;
        try {
            listener = sockets.createServerSocket(0, BACKLOG, Loopback.ADDRESS);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        executor.execute(this::acceptConnections);
    }

    static Server startHttp(Handler handler) {
        return new Server("http", ServerSocketFactory.getDefault(), handler);
    }

    static Server startHttps(Handler handler) {
        return new Server("https", LoopbackTls.getShared().getServerContext().getServerSocketFactory(), handler);
    }

    /** Returns the base URL, without a trailing slash. */
    String getAddress() {
        return scheme + "://" + Loopback.HOST + ":" + listener.getLocalPort();
    }

    @Override
    public void close() {
        // An interrupt closes the socket that a virtual thread waits on.
        executor.shutdownNow();
        try {
            listener.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void acceptConnections() {
        try {
            while (true) {
                Socket socket = listener.accept();
                try {
                    executor.execute(() -> serve(socket));
                } catch (RejectedExecutionException _) {
                    socket.close();
                }
            }
        } catch (IOException e) {
            if (!executor.isShutdown()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private void serve(Socket socket) {
        try (socket) {
            var client = new HttpConnection(socket);
            boolean open = true;
            while (open) {
                open = handleNextRequest(client);
            }
        } catch (IOException | InterruptedException _) {
            // The client or the upstream disconnected, or the server is closing.
        }
    }

    /** Serves one request and returns whether the connection can be reused. */
    private boolean handleNextRequest(HttpConnection client) throws IOException, InterruptedException {
        String[] line = client.readLine().split(" ", 3);
        Map<String, String> headers = client.readHeaders();
        boolean closeRequested = "close".equalsIgnoreCase(headers.get("Connection"));
        HOP_HEADERS.forEach(headers::remove);
        if (headers.remove("Expect") != null) {
            client.write("HTTP/1.1 100 Continue", Map.of(), HttpBody.empty(), 0);
        }
        String[] target = line[1].split("\\?", 2);
        var rawRequest = new RawHttpRequest(
                line[0], target[0], target.length == 2 ? target[1] : "", headers, client.readBody(headers));
        RawHttpResponse response = handler.handle(rawRequest);
        try {
            rawRequest.body().discard();
            if (rawRequest.method().equals("HEAD")) {
                response.body().discard();
            }
            HOP_HEADERS.forEach(response.headers()::remove);
            deliver(rawRequest, response, client);
        } finally {
            response.body().release();
        }
        return response.delivery() == RawHttpResponse.Delivery.COMPLETE && !closeRequested;
    }

    private void deliver(RawHttpRequest request, RawHttpResponse response, HttpConnection client) throws IOException {
        switch (response.delivery()) {
            case COMPLETE -> send(response, client, response.body().getRemainingBytes());
            case HALF_THEN_CLOSE -> sendHalf(response, client);
            case HALF_THEN_HANG -> {
                sendHalf(response, client);
                client.awaitClose();
            }
            case HANG -> client.awaitClose();
            case CLOSE -> {}
            case TUNNEL ->
                relayConnection(client, URI.create("//" + request.rawPath()).getPort());
        }
    }

    private void relayConnection(HttpConnection client, int port) throws IOException {
        try (var target = new HttpConnection(new Socket(Loopback.ADDRESS, port))) {
            client.write("HTTP/1.1 200 Connection established", Map.of(), HttpBody.empty(), 0);
            executor.execute(() -> target.relayTo(client));
            client.relayTo(target);
        }
    }

    private static void sendHalf(RawHttpResponse response, HttpConnection client) throws IOException {
        if (response.body().getRemainingBytes() > 0) {
            send(response, client, response.body().getRemainingBytes() / 2);
        }
    }

    private static void send(RawHttpResponse response, HttpConnection client, long count) throws IOException {
        client.write("HTTP/1.1 " + response.status() + " ", response.headers(), response.body(), count);
    }
}
