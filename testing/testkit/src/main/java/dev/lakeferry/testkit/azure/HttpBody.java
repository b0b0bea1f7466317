package dev.lakeferry.testkit.azure;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** The content of an HTTP message: a known number of bytes, which can be read once. */
final class HttpBody {
    private static final int BUFFER_BYTES = 64 << 10;

    private final InputStream source;
    private long remaining;
    private Runnable completionListener = () -> {};

    HttpBody(InputStream source, long length) {
        this.source = source;
        this.remaining = length;
    }

    static HttpBody of(byte[] bytes) {
        return new HttpBody(new ByteArrayInputStream(bytes), bytes.length);
    }

    static HttpBody empty() {
        return of(new byte[0]);
    }

    long getRemainingBytes() {
        return remaining;
    }

    /** Runs {@code action} once: after the last byte is read but before it is forwarded, or on {@link #release}. */
    void addCompletionListener(Runnable action) {
        Runnable previousListener = completionListener;
        completionListener = () -> {
            previousListener.run();
            action.run();
        };
    }

    byte[] readAll() throws IOException {
        var bytes = new ByteArrayOutputStream();
        copyTo(bytes, remaining);
        return bytes.toByteArray();
    }

    void discard() throws IOException {
        copyTo(OutputStream.nullOutputStream(), remaining);
    }

    void copyTo(OutputStream out, long count) throws IOException {
        byte[] buffer = new byte[(int) Math.min(count, BUFFER_BYTES)];
        long bytesToCopy = count;
        do {
            int read = bytesToCopy == 0 ? 0 : source.read(buffer, 0, (int) Math.min(bytesToCopy, buffer.length));
            if (read < 0) {
                throw new EOFException("The body ended " + remaining + " bytes early.");
            }
            bytesToCopy -= read;
            remaining -= read;
            if (remaining == 0) {
                release();
            }
            out.write(buffer, 0, read);
        } while (bytesToCopy > 0);
    }

    /** Runs the completion listeners without reading the remaining bytes. */
    void release() {
        Runnable action = completionListener;
        completionListener = () -> {};
        action.run();
    }
}
