package dev.lakeferry.io.compression;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.TaskExecutor;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Reads another stream one buffer ahead on its own thread, so that decompression and parsing use two cores. Unlike the one in
 * Commons IO, it rethrows a store's failure unchanged, which must not be taken for corrupt data.
 */
final class BackgroundInputStream extends InputStream {
    private static final int BUFFER_BYTES = 1 << 20;

    /** The bytes that were read, and the error that followed them, if any. */
    private record Chunk(ByteBuffer bytes, @Nullable Exception error) {}

    private final InputStream delegate;
    private final ExecutorService thread;
    private Chunk current = new Chunk(ByteBuffer.allocate(BUFFER_BYTES).position(BUFFER_BYTES), null);
    private Future<Chunk> next;

    BackgroundInputStream(InputStream delegate, TaskExecutor executor) {
        this.delegate = delegate;
        this.thread = executor.createComputePool("decompression", 1);
        this.next = thread.submit(() -> readChunk(new byte[BUFFER_BYTES]));
    }

    private Chunk readChunk(byte[] buffer) {
        int length = 0;
        try {
            for (int count = 0; count >= 0 && length < buffer.length; length += Math.max(count, 0)) {
                count = delegate.read(buffer, length, buffer.length - length);
            }
            return new Chunk(ByteBuffer.wrap(buffer, 0, length), null);
        } catch (IOException | RuntimeException e) {
            return new Chunk(ByteBuffer.wrap(buffer, 0, length), e);
        }
    }

    @Override
    public int read() throws IOException {
        return fillBuffer() ? current.bytes.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        if (length > 0 && !fillBuffer()) {
            return -1;
        }
        int count = Math.min(length, current.bytes.remaining());
        current.bytes.get(buffer, offset, count);
        return count;
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each chunk wraps a whole array.
    private boolean fillBuffer() throws IOException {
        if (!current.bytes.hasRemaining() && isFull(current)) {
            byte[] spareBuffer = current.bytes.array();
            current = Futures.await(next);
            if (isFull(current)) {
                next = thread.submit(() -> readChunk(spareBuffer));
            }
        }
        if (current.bytes.hasRemaining()) {
            return true;
        }
        return switch (current.error) {
            case null -> false;
            case IOException e -> throw e;
            default -> throw (RuntimeException) current.error;
        };
    }

    private static boolean isFull(Chunk chunk) {
        return chunk.bytes.limit() == BUFFER_BYTES;
    }

    @Override
    public void close() throws IOException {
        thread.shutdownNow();
        thread.close();
        delegate.close();
    }
}
