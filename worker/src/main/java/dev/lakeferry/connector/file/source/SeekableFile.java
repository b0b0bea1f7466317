package dev.lakeferry.connector.file.source;

import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import java.nio.ByteBuffer;
import java.util.BitSet;

/** A stored file that supports random access. */
public interface SeekableFile extends AutoCloseable {
    RandomAccessInput getInput();

    /** Returns the checksum of the stored bytes. Call it after they have been read. */
    String computeChecksum();

    @Override
    void close();

    /** Returns the range to prefetch: all of a small file, or enough of a large one to detect compression. */
    static BlockPrefetcher.RangeRequest createPrefetchRequest(StoredObject object) {
        return BlockPrefetcher.RangeRequest.ofFileWithGap(
                object, 0, 0, object.size() <= BlockPrefetcher.BLOCK_SIZE ? object.size() : InputDecoder.MAGIC_BYTES);
    }

    /** Opens a file that is known not to be compressed as a whole. */
    static SeekableFile open(ObjectStore store, StoredObject object, WorkerContext workerContext) {
        SpooledSeekableFile ranges =
                new SpooledSeekableFile(store, object, new SegmentBitmap(object.size(), new BitSet()), workerContext);
        return object.size() <= BlockPrefetcher.BLOCK_SIZE
                ? new InMemory(ranges.fetch(0, (int) object.size()))
                : ranges;
    }

    static SeekableFile open(ObjectStore store, StoredObject object, byte[] firstBytes, WorkerContext workerContext) {

        if (InputDecoder.isCompressed(firstBytes)) {
            return new DecompressedSeekableFile(store, object, workerContext);
        }
        return firstBytes.length == object.size()
                ? new InMemory(firstBytes)
                : new SpooledSeekableFile(store, object, new SegmentBitmap(object.size(), new BitSet()), workerContext);
    }

    final class InMemory implements SeekableFile {
        private final byte[] bytes;

        InMemory(byte[] bytes) {
            this.bytes = bytes;
        }

        @Override
        public RandomAccessInput getInput() {
            return RandomAccessInput.of(bytes);
        }

        @Override
        public String computeChecksum() {
            ContentChecksum whole = ContentChecksum.ofWhole(bytes.length);
            whole.update(0, ByteBuffer.wrap(bytes));
            return whole.toLedgerText();
        }

        @Override
        public void close() {}
    }
}
