package dev.lakeferry.connector.postgres;

import dev.lakeferry.io.context.TaskExecutor;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import jdk.net.ExtendedSocketOptions;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Ends a connection whose peer no longer acknowledges TCP segments. The peer's kernel acknowledges them during a long
 * statement or a lock wait too, so those are never interrupted.
 *
 * <p>TCP keepalive covers only a connection that has nothing to send. Otherwise Linux retransmits for at least 15 minutes.
 * {@code TCP_USER_TIMEOUT} would shorten that, but it also expires while a live peer advertises a zero window, as
 * PostgreSQL does if a {@code COPY} waits for a lock. This class therefore polls the kernel's count of unanswered segments.
 */
final class DeadPeerDetector {
    /** The time without an acknowledgement after which a peer is dead. Tests lower it. */
    static final int TIMEOUT_SECONDS = Integer.getInteger("lakeferry.deadPeerTimeoutSeconds", 60);

    private static final int KEEPALIVE_IDLE_SECONDS = TIMEOUT_SECONDS / 2;
    private static final int PROBE_INTERVAL_SECONDS = TIMEOUT_SECONDS / 6;
    private static final int KEEPALIVE_COUNT = 3;

    /**
     * Makes the server end the transaction of a dead worker. These are not startup parameters, which a pooler would
     * reject.
     */
    static final String SERVER_KEEPALIVE_SETTINGS =
            "SET LOCAL tcp_keepalives_idle = %s; SET LOCAL tcp_keepalives_interval = %s; SET LOCAL tcp_keepalives_count = %s"
                    .formatted(KEEPALIVE_IDLE_SECONDS, PROBE_INTERVAL_SECONDS, KEEPALIVE_COUNT);

    /**
     * Extends {@link #SERVER_KEEPALIVE_SETTINGS} to a server that is sending a response or running a statement. A source
     * must not use it, because the worker can stop reading rows for longer than the timeout. Some other platforms reject these
     * settings.
     */
    static final String SERVER_TIMEOUT_SETTINGS = """
            SELECT set_config('tcp_user_timeout', '%ss', true), set_config('client_connection_check_interval', '%ss', true)
            WHERE current_setting('server_version_num')::int >= 140000 AND version() ~ 'linux'""".formatted(TIMEOUT_SECONDS, PROBE_INTERVAL_SECONDS);

    private static final Logger LOG = LoggerFactory.getLogger(DeadPeerDetector.class);

    private DeadPeerDetector() {}

    /** Monitors the connected {@code socket} until it is closed. */
    static void monitorSocket(Socket socket, TaskExecutor executor) throws IOException {
        socket.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, PROBE_INTERVAL_SECONDS);
        socket.setOption(ExtendedSocketOptions.TCP_KEEPCOUNT, KEEPALIVE_COUNT);
        executor.startThread(() -> {
            try {
                closeWhenPeerIsDead(socket);
            } catch (IOException | InterruptedException e) {
                LOG.debug("stopped monitoring the connection to {}: {}", socket.getRemoteSocketAddress(), e.toString());
            }
        });
    }

    private static void closeWhenPeerIsDead(Socket socket) throws IOException, InterruptedException {
        int initialCount = 0;
        int previousCount = 0;
        int unansweredSeconds = 0;
        // A count that has not grown can be one lost probe, whose successor is up to two minutes away.
        while (unansweredSeconds < TIMEOUT_SECONDS || previousCount == initialCount) {
            Thread.sleep(Duration.ofSeconds(PROBE_INTERVAL_SECONDS));
            if (socket.isClosed()) {
                return;
            }
            int count = TcpSocketTable.countUnansweredSegments(socket);
            if (previousCount == 0 || count < previousCount) {
                initialCount = count;
                unansweredSeconds = 0;
            } else {
                unansweredSeconds += PROBE_INTERVAL_SECONDS;
            }
            previousCount = count;
        }
        // With a linger time of zero, closing a TLS socket does not wait for a blocked write.
        socket.setSoLinger(true, 0);
        socket.close();
    }
}
