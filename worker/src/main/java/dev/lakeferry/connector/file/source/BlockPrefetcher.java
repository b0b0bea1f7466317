package dev.lakeferry.connector.file.source;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.spi.source.FileChangedException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;

/**
 * Prefetches files in blocks within a fixed window, which covers either one large file over several connections or many
 * small files. Not thread-safe.
 */
final class BlockPrefetcher implements AutoCloseable {
    /** Just over 4 MiB, because Azurite reads each range of up to that size twice to compute its MD5 hash. */
    static final int BLOCK_SIZE = (4 << 20) + 4096;

    static final int WINDOW_BYTES = 2 * BLOCK_SIZE;
    private static final int WINDOW_BLOCKS = 32;

    /** The size of a read that is not prefetched. It fits in the processor's cache. */
    private static final int DIRECT_READ_BYTES = 512 << 10;

    /**
     * A request for the bytes of {@code object} from {@code start} to {@code end}, except for a gap that its reader is likely to skip.
     * The bytes of the gap are downloaded only if they are read.
     */
    record RangeRequest(StoredObject object, long start, long gapStart, long gapEnd, long end) {
        /** Covers the rest of the file from {@code start}, and prefetches the bytes before {@code prefetchEnd}. */
        static RangeRequest ofSuffix(StoredObject object, long start, long prefetchEnd) {
            return new RangeRequest(object, start, Math.min(prefetchEnd, object.size()), object.size(), object.size());
        }

        static RangeRequest ofWholeFile(StoredObject object) {
            return new RangeRequest(object, 0, 0, 0, object.size());
        }

        /** The gap is empty if its end is not past its start. */
        static RangeRequest ofFileWithGap(StoredObject object, long gapStart, long gapEnd, long end) {
            return gapStart < gapEnd
                    ? new RangeRequest(object, 0, gapStart, gapEnd, end)
                    : new RangeRequest(object, 0, 0, 0, end);
        }

        /** Returns the first of the gap's two boundaries and the end of the request that is after {@code offset}. */
        long getSegmentEnd(long offset) {
            return offset < gapStart ? gapStart : offset < gapEnd ? gapEnd : end;
        }

        boolean isInGap(long offset) {
            return offset >= gapStart && offset < gapEnd;
        }
    }

    record Block(ByteBuffer bytes, ObjectStore.Appendability appendability) {}

    private record PendingBlock(int file, int length, Future<Block> block) {}

    // Not the common pool, on which the Azure SDK's blocking calls can hang.
    private final ExecutorService downloads;
    private final Deque<PendingBlock> window = new ArrayDeque<>();
    private final Deque<byte[]> bufferPool = new ArrayDeque<>();
    private final ObjectStore store;
    private final List<RangeRequest> requests;
    private int windowBytes;
    private int fetchFileIndex;
    private long fetchOffset;
    private int readFileIndex = -1;

    BlockPrefetcher(ObjectStore store, List<RangeRequest> requests, TaskExecutor taskExecutor) {
        this.downloads = taskExecutor.createIoExecutor();
        this.store = store;
        this.requests = requests;
        fillWindow();
    }

    /** Advances to the next file, and cancels the remaining downloads of the previous one. */
    RangeRequest nextFile() {
        readFileIndex++;
        while (!window.isEmpty() && window.element().file < readFileIndex) {
            PendingBlock dropped = window.remove();
            windowBytes -= dropped.length;
            dropped.block.cancel(true);
        }
        if (fetchFileIndex < readFileIndex) {
            fetchFileIndex = readFileIndex;
            fetchOffset = 0;
        }
        fillWindow();
        return requests.get(readFileIndex);
    }

    /**
     * Returns the block of the current file that starts at {@code offset}. Outside the gap, every block must be
     * requested, in order.
     */
    Block readBlockAt(long offset) {
        RangeRequest file = requests.get(readFileIndex);
        if (isReadDirectly(file)) {
            return readBlock(
                    file.object,
                    offset,
                    acquireBuffer(Math.min(DIRECT_READ_BYTES, file.getSegmentEnd(offset) - offset)));
        }
        if (file.isInGap(offset)) {
            // Downloads in a gap start small, since a split usually needs only the end of one record.
            long length = Math.clamp(offset - file.gapStart, DIRECT_READ_BYTES, BLOCK_SIZE);
            return readBlock(file.object, offset, acquireBuffer(Math.min(length, file.gapEnd - offset)));
        }
        PendingBlock next = window.remove();
        windowBytes -= next.length;
        fillWindow();
        return Futures.await(next.block);
    }

    private boolean isReadDirectly(RangeRequest file) {
        return store.hasReadAhead() && file.end - file.start > BLOCK_SIZE;
    }

    private Block readBlock(StoredObject object, long offset, byte[] buffer) {
        try {
            return new Block(ByteBuffer.wrap(buffer), store.read(object, offset, buffer, buffer.length));
        } catch (ObjectChangedException e) {
            throw new FileChangedException(store.getRoot() + e.getMessage());
        }
    }

    private byte[] acquireBuffer(long length) {
        return !bufferPool.isEmpty() && bufferPool.element().length == length
                ? bufferPool.pop()
                : new byte[(int) length];
    }

    /** Returns the buffer of a consumed block to the pool. */
    @SuppressWarnings("ByteBufferBackingArray") // Each block wraps a whole array.
    void recycleBlock(ByteBuffer block) {
        if (block.capacity() == (store.hasReadAhead() ? DIRECT_READ_BYTES : BLOCK_SIZE)) {
            bufferPool.push(block.array());
        }
    }

    private void fillWindow() {
        while (fetchFileIndex < requests.size() && window.size() < WINDOW_BLOCKS && windowBytes < WINDOW_BYTES) {
            RangeRequest file = requests.get(fetchFileIndex);
            if (fetchOffset == file.end || isReadDirectly(file)) {
                fetchFileIndex++;
                fetchOffset = 0;
            } else if (fetchOffset < file.start) {
                fetchOffset = file.start;
            } else if (file.isInGap(fetchOffset)) {
                fetchOffset = file.gapEnd;
            } else {
                PendingBlock pendingBlock = startDownload(fetchFileIndex, fetchOffset, file.getSegmentEnd(fetchOffset));
                window.add(pendingBlock);
                windowBytes += pendingBlock.length;
                fetchOffset += pendingBlock.length;
            }
        }
    }

    private PendingBlock startDownload(int file, long offset, long limit) {
        int length = (int) Math.min(BLOCK_SIZE, limit - offset);
        byte[] buffer = acquireBuffer(length);
        StoredObject object = requests.get(file).object;
        return new PendingBlock(file, length, downloads.submit(() -> readBlock(object, offset, buffer)));
    }

    @Override
    public void close() {
        downloads.shutdownNow();
    }
}
