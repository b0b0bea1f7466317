package dev.lakeferry.connector.file.source;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectChangedException;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.temp.TempFile;
import dev.lakeferry.spi.source.FileChangedException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Downloads the expected ranges of a file sequentially in large requests, for a reader that accesses them out of order.
 * Unreleased blocks are cached in memory, and on disk beyond a few blocks. A local file is read directly instead.
 */
final class SpooledSeekableFile implements SeekableFile, RandomAccessInput {
    private static final int MAX_MEMORY_BYTES = 3 * BlockPrefetcher.BLOCK_SIZE;

    /** The least size of a direct read, so that one read covers a page header and several small pages. */
    private static final int DIRECT_READ_BYTES = 16 << 10;

    private sealed interface CachedBlock {
        int length();

        record InMemory(ByteBuffer bytes, int length) implements CachedBlock {}

        record OnDisk(long position, int length) implements CachedBlock {}
    }

    private final ObjectStore store;
    private final StoredObject object;
    private final SegmentBitmap segments;
    private final NavigableMap<Long, CachedBlock> cachedBlocks = new TreeMap<>();
    private final Deque<Long> freePositions = new ArrayDeque<>();
    private final WorkerContext workerContext;
    private @Nullable SequentialDownload download;
    private @Nullable TempFile tempFile;
    private long tempFileSize;
    private long memoryBytes;
    private ByteBuffer lastRead = ByteBuffer.allocate(0);
    private long lastReadOffset;

    /** Iterates over the blocks of the expected segments in file order. */
    private final class SequentialDownload {
        private final BlockPrefetcher prefetcher;
        private final ContentChecksum checksum;
        private int remainingRanges;
        private long rangeEnd;
        private long downloadOffset;

        SequentialDownload(long from, long to, ContentChecksum checksum) {
            this.checksum = checksum;
            List<BlockPrefetcher.RangeRequest> requests = segments.toRangeRequests(object, from, to);
            prefetcher = new BlockPrefetcher(store, requests, workerContext.executor());
            remainingRanges = requests.size();
        }

        boolean hasNext() {
            return downloadOffset < rangeEnd || remainingRanges > 0;
        }

        ByteBuffer next() {
            if (downloadOffset == rangeEnd) {
                BlockPrefetcher.RangeRequest request = prefetcher.nextFile();
                remainingRanges--;
                downloadOffset = request.gapEnd();
                rangeEnd = request.end();
            }
            ByteBuffer block = prefetcher.readBlockAt(downloadOffset).bytes();
            checksum.update(downloadOffset, block);
            downloadOffset += block.limit();
            return block;
        }
    }

    SpooledSeekableFile(ObjectStore store, StoredObject object, SegmentBitmap segments, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.store = store;
        this.object = object;
        this.segments = segments;
    }

    @Override
    public RandomAccessInput getInput() {
        return this;
    }

    @Override
    public long getSize() {
        return object.size();
    }

    @Override
    public byte[] fetch(long offset, int length) {
        return fetchInto(new byte[length], offset, length);
    }

    private byte[] fetchInto(byte[] bytes, long offset, int length) {
        try {
            store.read(object, offset, bytes, length);
        } catch (ObjectChangedException e) {
            throw new FileChangedException(store.getRoot() + object.path());
        }
        return bytes;
    }

    @Override
    public void prefetchRange(long offset, long length) {
        segments.addRange(offset, length);
    }

    @Override
    public long getUnusedBufferBytes() {
        return store.hasReadAhead() ? MAX_MEMORY_BYTES + BlockPrefetcher.WINDOW_BYTES : 0;
    }

    @Override
    public ByteBuffer read(long offset, int length) {
        return read(offset, length, byte[]::new);
    }

    @Override
    public ByteBuffer read(long offset, int length, IntFunction<byte[]> allocator) {
        return store.hasReadAhead() ? readDirectly(offset, length, allocator) : readFromDownload(offset, length);
    }

    /** Every read verifies the version of the file, so the checksum can be computed in a pass of its own. */
    private ByteBuffer readDirectly(long offset, int length, IntFunction<byte[]> allocator) {
        if (length >= DIRECT_READ_BYTES) {
            return ByteBuffer.wrap(fetchInto(allocator.apply(length), offset, length), 0, length);
        }
        if (offset < lastReadOffset || offset + length > lastReadOffset + lastRead.limit()) {
            lastRead = ByteBuffer.wrap(fetch(offset, (int) Math.min(DIRECT_READ_BYTES, object.size() - offset)));
            lastReadOffset = offset;
        }
        return lastRead.slice((int) (offset - lastReadOffset), length);
    }

    private ByteBuffer readFromDownload(long offset, int length) {
        SequentialDownload source = getOrStartDownload();
        while (source.downloadOffset < offset + length) {
            ByteBuffer block = source.next();
            cachedBlocks.put(source.downloadOffset - block.limit(), cacheBlock(block));
        }
        Map.Entry<Long, CachedBlock> first = cachedBlocks.floorEntry(offset);
        if (first != null
                && first.getValue() instanceof CachedBlock.InMemory cached
                && offset + length <= first.getKey() + cached.length) {
            return cached.bytes.slice((int) (offset - first.getKey()), length);
        }
        ByteBuffer output = ByteBuffer.allocate(length);
        while (output.position() < length) {
            long readOffset = offset + output.position();
            Map.Entry<Long, CachedBlock> entry = requireNonNull(cachedBlocks.floorEntry(readOffset));
            int offsetInBlock = Objects.checkIndex(
                    (int) (readOffset - entry.getKey()), entry.getValue().length());
            output.limit(Math.min(length, output.position() + entry.getValue().length() - offsetInBlock));
            switch (entry.getValue()) {
                case CachedBlock.InMemory cached -> output.put(cached.bytes.slice(offsetInBlock, output.remaining()));
                case CachedBlock.OnDisk cached ->
                    requireNonNull(tempFile).read(cached.position + offsetInBlock, output);
            }
        }
        return output.flip();
    }

    /** Restricts this instance to the selected bytes from {@code from} to {@code to}, and starts to prefetch them. */
    void startDownload(long from, long to, ContentChecksum checksum) {
        download = new SequentialDownload(from, to, checksum);
    }

    private SequentialDownload getOrStartDownload() {
        download = download == null ? new SequentialDownload(0, object.size(), segments.createChecksum()) : download;
        return download;
    }

    private CachedBlock cacheBlock(ByteBuffer block) {
        if (memoryBytes + block.limit() <= MAX_MEMORY_BYTES) {
            memoryBytes += block.limit();
            return new CachedBlock.InMemory(block, block.limit());
        }
        if (freePositions.isEmpty()) {
            freePositions.push(tempFileSize);
            tempFileSize += BlockPrefetcher.BLOCK_SIZE;
        }
        CachedBlock.OnDisk cached = new CachedBlock.OnDisk(freePositions.pop(), block.limit());
        tempFile = tempFile == null ? workerContext.tempStorage().createFile() : tempFile;
        tempFile.write(cached.position, block);
        getOrStartDownload().prefetcher.recycleBlock(block);
        return cached;
    }

    @Override
    public void releaseBefore(long offset) {
        while (!cachedBlocks.isEmpty()
                && cachedBlocks.firstKey()
                                + cachedBlocks.firstEntry().getValue().length()
                        <= offset) {
            switch (cachedBlocks.pollFirstEntry().getValue()) {
                case CachedBlock.OnDisk cached -> freePositions.push(cached.position);
                case CachedBlock.InMemory cached -> {
                    memoryBytes -= cached.length;
                    getOrStartDownload().prefetcher.recycleBlock(cached.bytes);
                }
            }
        }
    }

    /** Covers just the parts that were expected: a change elsewhere would give the same rows. */
    @Override
    public String computeChecksum() {
        return finishDownload().toLedgerText();
    }

    /** Downloads the remaining bytes, and returns the complete checksum. */
    ContentChecksum finishDownload() {
        SequentialDownload source = getOrStartDownload();
        while (source.hasNext()) {
            source.prefetcher.recycleBlock(source.next());
        }
        return source.checksum;
    }

    @Override
    public void close() {
        if (download != null) {
            download.prefetcher.close();
        }
        if (tempFile != null) {
            tempFile.close();
        }
    }
}
