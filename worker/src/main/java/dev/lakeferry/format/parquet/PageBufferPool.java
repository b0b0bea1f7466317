package dev.lakeferry.format.parquet;

import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the buffers of consumed pages for later pages of the same file. Pages live long enough to be copied by the
 * garbage collector, so allocating each costs about as much as decoding it. This class is thread-safe.
 */
final class PageBufferPool {
    private static final int MIN_BUFFER_BYTES = 16 << 10;
    private static final int MAX_BUFFER_BYTES = 8 << 20;
    private static final int MAX_POOLED_BYTES = 16 << 20;

    private final List<byte[]> buffers = new ArrayList<>();
    private int pooledBytes;

    /** Returns a buffer with undefined contents, which exceeds {@code size} by at most a quarter. */
    byte[] acquire(int size) {
        if (!isPooledSize(size)) {
            return new byte[size];
        }
        synchronized (this) {
            for (int i = buffers.size() - 1; i >= 0; i--) {
                int length = buffers.get(i).length;
                if (length >= size && length <= size + size / 4) {
                    pooledBytes -= length;
                    return buffers.remove(i);
                }
            }
        }
        // The pages of a column differ slightly in size.
        return new byte[size + size / 32];
    }

    synchronized void release(byte[] buffer) {
        if (isPooledSize(buffer.length)) {
            buffers.add(buffer);
            pooledBytes += buffer.length;
            while (pooledBytes > MAX_POOLED_BYTES) {
                pooledBytes -= buffers.removeFirst().length;
            }
        }
    }

    synchronized void clear() {
        buffers.clear();
        pooledBytes = 0;
    }

    private static boolean isPooledSize(int size) {
        return size >= MIN_BUFFER_BYTES && size <= MAX_BUFFER_BYTES;
    }
}
