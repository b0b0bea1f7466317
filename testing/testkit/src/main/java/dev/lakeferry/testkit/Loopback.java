package dev.lakeferry.testkit;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;

/** The loopback address, which is the only address that test servers listen on. */
public final class Loopback {
    public static final String HOST = "127.0.0.1";
    public static final InetAddress ADDRESS = InetAddress.ofLiteral(HOST);

    private Loopback() {}

    public static int findFreePort() {
        try (var socket = new ServerSocket(0, 1, ADDRESS)) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
