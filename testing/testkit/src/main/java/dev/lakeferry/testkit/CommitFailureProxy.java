package dev.lakeferry.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A proxy for PostgreSQL that breaks the connection once, at the first COMMIT after a COPY. */
public final class CommitFailureProxy implements AutoCloseable {
    public enum DroppedMessage {
        REQUEST,
        RESPONSE
    }

    private final ServerSocket listener = new ServerSocket(0, 10, Loopback.ADDRESS);
    private final DroppedMessage droppedMessage;
    private volatile boolean sawCopy;
    private volatile boolean disconnected;

    public CommitFailureProxy(int serverPort, DroppedMessage droppedMessage) throws IOException {
        this.droppedMessage = droppedMessage;
        runInBackground(() -> {
            while (true) {
                Socket client = listener.accept();
                Socket server = new Socket(Loopback.ADDRESS, serverPort);
                runInBackground(() -> server.getInputStream().transferTo(client.getOutputStream()));
                runInBackground(() -> forwardRequests(client, server));
            }
        });
    }

    private boolean forwardRequests(Socket client, Socket server) throws IOException {
        try (client;
                server) {
            byte[] buffer = new byte[1 << 16];
            for (int count; (count = client.getInputStream().read(buffer)) > 0; ) {
                String request = new String(buffer, 0, count, ISO_8859_1);
                sawCopy |= request.contains("COPY ");
                if (sawCopy && !disconnected && request.contains("COMMIT\0")) {
                    disconnected = true;
                    client.close();
                    if (droppedMessage == DroppedMessage.REQUEST) {
                        return true;
                    }
                }
                server.getOutputStream().write(buffer, 0, count);
            }
            return true;
        }
    }

    /** The task ends when one of its sockets is closed. */
    private static void runInBackground(Callable<?> task) {
        Thread.startVirtualThread(new FutureTask<>(task));
    }

    public int getPort() {
        return listener.getLocalPort();
    }

    public boolean hasDisconnected() {
        return disconnected;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
