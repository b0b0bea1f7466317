package dev.lakeferry.format.parquet.write;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Holds the encoded pages of one row group until they are written. Most bytes are in segments that later row groups reuse, because the
 * garbage collector would stop all threads to copy each page that waits in the queue. Not thread-safe.
 */
final class PageStore {
    private static final int SEGMENT_BYTES = 64 * 1024;

    /** The free segments of one encoder. It never has more than the row groups in progress have held at once. Thread-safe. */
    static final class SegmentPool {
        private final Queue<byte[]> freeSegments = new ConcurrentLinkedQueue<>();
    }

    private final SegmentPool pool;
    private final List<ByteBuffer> parts = new ArrayList<>();
    private final List<byte[]> segments = new ArrayList<>();

    PageStore(SegmentPool pool) {
        this.pool = pool;
    }

    /** Appends a copy of the first {@code length} bytes. The rest after the last whole segment gets an array of its exact size. */
    void appendCopy(byte[] bytes, int length) {
        int offset = 0;
        for (; length - offset >= SEGMENT_BYTES; offset += SEGMENT_BYTES) {
            byte[] freeSegment = pool.freeSegments.poll();
            byte[] segment = freeSegment == null ? new byte[SEGMENT_BYTES] : freeSegment;
            System.arraycopy(bytes, offset, segment, 0, SEGMENT_BYTES);
            segments.add(segment);
            parts.add(ByteBuffer.wrap(segment));
        }
        appendReference(ByteBuffer.wrap(Arrays.copyOfRange(bytes, offset, length)));
    }

    /** Appends {@code bytes} without copying. They must not change afterwards. */
    void appendReference(ByteBuffer bytes) {
        if (bytes.hasRemaining()) {
            parts.add(bytes);
        }
    }

    /** Writes all bytes, and returns the segments to the pool. The store is empty afterwards. */
    void drainTo(OutputStream out) throws IOException {
        for (ByteBuffer part : parts) {
            out.write(part.array(), part.arrayOffset() + part.position(), part.remaining());
        }
        parts.clear();
        pool.freeSegments.addAll(segments);
        segments.clear();
    }
}
