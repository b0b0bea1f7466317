package dev.lakeferry.connector.postgres;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** Reads the state of a TCP socket from Linux's {@code /proc/net/tcp} and {@code /proc/net/tcp6}. */
final class TcpSocketTable {
    private static final List<Path> TABLES = List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"));
    private static final int LOCAL_ADDRESS_FIELD = 1;
    private static final int REMOTE_ADDRESS_FIELD = 2;
    private static final int RETRANSMISSIONS_FIELD = 6;
    private static final int PROBES_FIELD = 8;

    private TcpSocketTable() {}

    /**
     * Returns the number of retransmissions and probes that {@code socket} has sent since its peer's last acknowledgement.
     * The result is 0 on other operating systems.
     */
    static int countUnansweredSegments(Socket socket) throws IOException {
        String localAddress = formatAddress(socket.getLocalAddress(), socket.getLocalPort());
        String remoteAddress = formatAddress(socket.getInetAddress(), socket.getPort());
        int count = 0;
        for (Path table : TABLES.stream().filter(Files::exists).toList()) {
            try (Stream<String> lines = Files.lines(table)) {
                // An IPv4 address is the suffix of its IPv6 form.
                count += lines.filter(line -> line.contains(localAddress))
                        .map(line -> line.strip().split(" +", -1))
                        .filter(fields -> fields[LOCAL_ADDRESS_FIELD].endsWith(localAddress)
                                && fields[REMOTE_ADDRESS_FIELD].endsWith(remoteAddress))
                        .mapToInt(fields -> Integer.parseInt(fields[RETRANSMISSIONS_FIELD], 16)
                                + Integer.parseInt(fields[PROBES_FIELD]))
                        .max()
                        .orElse(0);
            }
        }
        return count;
    }

    /** The kernel prints an address as 32-bit words in native byte order. */
    private static String formatAddress(InetAddress address, int port) {
        HexFormat hex = HexFormat.of().withUpperCase();
        ByteBuffer words = ByteBuffer.wrap(address.getAddress()).order(ByteOrder.nativeOrder());
        StringBuilder text = new StringBuilder();
        while (words.hasRemaining()) {
            text.append(hex.toHexDigits(words.getInt()));
        }
        return text + ":" + hex.toHexDigits((short) port);
    }
}
