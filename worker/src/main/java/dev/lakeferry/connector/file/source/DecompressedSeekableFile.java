package dev.lakeferry.connector.file.source;

import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.temp.TempFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;

/** A file that was compressed as a whole, and so must be decompressed to disk before it can be read out of order. */
final class DecompressedSeekableFile implements SeekableFile, RandomAccessInput {
    private final TempFile tempFile;
    private final ContentChecksum checksum;
    private final long size;

    DecompressedSeekableFile(ObjectStore store, StoredObject object, WorkerContext workerContext) {
        this.tempFile = workerContext.tempStorage().createFile();
        checksum = ContentChecksum.ofWhole(object.size());
        try (BlockPrefetcher prefetcher = new BlockPrefetcher(
                store, List.of(BlockPrefetcher.RangeRequest.ofWholeFile(object)), workerContext.executor())) {
            ChecksumInputStream compressed = new ChecksumInputStream(prefetcher, List.of(checksum));
            size = InputDecoder.openReader(
                    store.getRoot() + object.path(), "gzip", compressed, ReadRange.ENTIRE_FILE, this::copyToTempFile);
            compressed.skipToEnd();
        } catch (RuntimeException e) {
            tempFile.close();
            throw e;
        }
    }

    private long copyToTempFile(InputStream decompressed) throws IOException {
        try (decompressed) {
            byte[] buffer = new byte[FormatLimits.TARGET_BATCH_BYTES];
            long copied = 0;
            for (int count = decompressed.readNBytes(buffer, 0, buffer.length);
                    count > 0;
                    count = decompressed.readNBytes(buffer, 0, buffer.length)) {
                tempFile.write(copied, ByteBuffer.wrap(buffer, 0, count));
                copied += count;
            }
            return copied;
        }
    }

    @Override
    public RandomAccessInput getInput() {
        return this;
    }

    @Override
    public long getSize() {
        return size;
    }

    @Override
    public byte[] fetch(long offset, int length) {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        tempFile.read(offset, bytes);
        return bytes.array();
    }

    @Override
    public String computeChecksum() {
        return checksum.toLedgerText();
    }

    @Override
    public void close() {
        tempFile.close();
    }
}
