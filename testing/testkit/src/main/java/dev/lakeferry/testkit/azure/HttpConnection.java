package dev.lakeferry.testkit.azure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.util.Map;
import java.util.TreeMap;

/**
 * One end of an HTTP/1.1 connection. The JDK server and client are unsuitable: they add, drop and change the case of
 * headers that Shared Key signs, and hide the socket that a fault must close or monitor.
 */
final class HttpConnection implements AutoCloseable {
    private final Socket socket;
    private final InputStream in;
    private final OutputStream out;

    HttpConnection(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        in = new BufferedInputStream(socket.getInputStream());
        out = new BufferedOutputStream(socket.getOutputStream());
    }

    /** Returns a mutable copy of {@code initial} with case-insensitive keys. */
    static Map<String, String> copyHeaders(Map<String, String> initial) {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.putAll(initial);
        return headers;
    }

    String readLine() throws IOException {
        var line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException("The other end closed the connection.");
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    Map<String, String> readHeaders() throws IOException {
        Map<String, String> headers = copyHeaders(Map.of());
        for (String line = readLine(); !line.isEmpty(); line = readLine()) {
            int colon = line.indexOf(':');
            headers.merge(line.substring(0, colon), line.substring(colon + 1).strip(), (a, b) -> a + "," + b);
        }
        return headers;
    }

    /**
     * Returns the message body. Only listings and errors are chunked, so a chunked body is buffered and its
     * Content-Length added to {@code headers}.
     */
    HttpBody readBody(Map<String, String> headers) throws IOException {
        if (headers.remove("Transfer-Encoding") == null) {
            return new HttpBody(in, Long.parseLong(headers.getOrDefault("Content-Length", "0")));
        }
        var content = new ByteArrayOutputStream();
        for (int size = readChunkSize(); size > 0; size = readChunkSize()) {
            content.write(in.readNBytes(size));
            readLine();
        }
        readHeaders();
        headers.put("Content-Length", Integer.toString(content.size()));
        return HttpBody.of(content.toByteArray());
    }

    /** Sends a message, with {@code count} bytes of its body. */
    void write(String firstLine, Map<String, String> headers, HttpBody body, long count) throws IOException {
        var head = new StringBuilder(firstLine).append("\r\n");
        headers.forEach(
                (name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
        out.write(head.append("\r\n").toString().getBytes(ISO_8859_1));
        body.copyTo(out, count);
        out.flush();
    }

    /** Copies all input to {@code target} without buffering, and closes {@code target} when either connection ends. */
    void relayTo(HttpConnection target) {
        try (target) {
            in.transferTo(target.socket.getOutputStream());
        } catch (IOException _) {
            // One of the connections was closed.
        }
    }

    /** Blocks until either end closes the connection. */
    void awaitClose() throws IOException {
        in.transferTo(OutputStream.nullOutputStream());
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException _) {
            // The connection is already unusable, so the failure can be ignored.
        }
    }

    private int readChunkSize() throws IOException {
        return Integer.parseInt(readLine().split(";", 2)[0], 16);
    }
}
