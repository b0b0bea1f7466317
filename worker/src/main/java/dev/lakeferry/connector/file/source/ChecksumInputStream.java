package dev.lakeferry.connector.file.source;

import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.storage.ObjectStore.Appendability;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Streams the next file of a {@link BlockPrefetcher} and updates checksums with its bytes. It can skip the request's gap
 * without fetching it.
 */
final class ChecksumInputStream extends InputStream {
    private final BlockPrefetcher prefetcher;
    private final BlockPrefetcher.RangeRequest request;
    private final List<ContentChecksum> checksums;
    private final Consumer<ByteBuffer> lastBlockCheck;
    private ByteBuffer block = ByteBuffer.allocate(0);
    private long nextOffset;
    private boolean isCompressed;
    private Appendability appendability = Appendability.NONE;

    ChecksumInputStream(BlockPrefetcher prefetcher, List<ContentChecksum> checksums) {
        this(prefetcher, checksums, _ -> {});
    }

    /** {@code lastBlockCheck} gets the last block before the reader does, unless the file is compressed or an open append blob. */
    ChecksumInputStream(
            BlockPrefetcher prefetcher, List<ContentChecksum> checksums, Consumer<ByteBuffer> lastBlockCheck) {
        this.lastBlockCheck = lastBlockCheck;
        this.prefetcher = prefetcher;
        this.request = prefetcher.nextFile();
        this.checksums = checksums;
        this.nextOffset = request.start();
    }

    /**
     * Returns whether the file is appendable. Waits for the first block, because only a download identifies an append
     * blob in every store.
     */
    Appendability getAppendability() {
        fillBuffer();
        return appendability;
    }

    /** Returns whether the file starts like gzip or zstd data. */
    boolean isCompressed() {
        fillBuffer();
        return isCompressed;
    }

    @Override
    public int read() {
        return fillBuffer() ? block.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        if (length > 0 && !fillBuffer()) {
            return -1;
        }
        int count = Math.min(length, block.remaining());
        block.get(buffer, offset, count);
        return count;
    }

    @Override
    public long skip(long requested) {
        if (!block.hasRemaining() && request.isInGap(nextOffset)) {
            long skipped = Math.clamp(requested, 0, request.gapEnd() - nextOffset);
            nextOffset += skipped;
            return skipped;
        }
        int count = fillBuffer() ? Math.clamp(requested, 0, block.remaining()) : 0;
        block.position(block.position() + count);
        return count;
    }

    /** Returns all requested bytes, which must fit in one block. */
    byte[] readSingleBlock() {
        fillBuffer();
        byte[] bytes = new byte[block.remaining()];
        block.get(bytes);
        return bytes;
    }

    /** Passes the bytes before {@code offset} to the checksums, and discards those that are unread. */
    void skipTo(long offset) {
        while (nextOffset < offset) {
            block.position(block.limit());
            fillBuffer();
        }
    }

    /** Consumes the remaining bytes, so that the checksums are complete. */
    void skipToEnd() {
        while (skip(Long.MAX_VALUE) > 0) {}
    }

    private boolean fillBuffer() {
        if (block.hasRemaining() || nextOffset == request.end()) {
            return block.hasRemaining();
        }
        prefetcher.recycleBlock(block);
        block = ByteBuffer.allocate(0);
        BlockPrefetcher.Block next = prefetcher.readBlockAt(nextOffset);
        appendability = nextOffset == 0 ? next.appendability() : appendability;
        block = next.bytes();
        checksums.forEach(checksum -> checksum.update(nextOffset, block));
        if (nextOffset == 0) {
            byte[] magic = new byte[Math.min(InputDecoder.MAGIC_BYTES, block.limit())];
            block.get(0, magic);
            isCompressed = InputDecoder.isCompressed(magic);
        }
        nextOffset += block.limit();
        if (nextOffset == request.end() && appendability == Appendability.NONE && !isCompressed) {
            lastBlockCheck.accept(block);
        }
        return true;
    }
}
