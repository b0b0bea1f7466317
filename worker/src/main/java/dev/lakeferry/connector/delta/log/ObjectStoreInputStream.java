package dev.lakeferry.connector.delta.log;

import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import java.io.IOException;
import org.apache.commons.io.IOUtils;

/** A file of the log, fetched a block at a time. */
final class ObjectStoreInputStream extends SeekableInputStream {
    private static final int BLOCK_BYTES = 1 << 20;

    private final ObjectStore store;
    private final StoredObject file;
    private final byte[] block;
    private long blockStart;
    private int blockLength;
    private long position;

    ObjectStoreInputStream(ObjectStore store, StoredObject file) {
        this.store = store;
        this.file = file;
        this.block = new byte[(int) Math.min(BLOCK_BYTES, file.size())];
    }

    @Override
    public int read() {
        return fillBlock() ? block[(int) (position++ - blockStart)] & 0xFF : -1;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) {
        if (length == 0 || !fillBlock()) {
            return length == 0 ? 0 : -1;
        }
        int from = (int) (position - blockStart);
        int count = Math.min(length, blockLength - from);
        System.arraycopy(block, from, buffer, offset, count);
        position += count;
        return count;
    }

    private boolean fillBlock() {
        if (position < file.size() && (position < blockStart || position >= blockStart + blockLength)) {
            blockStart = position - position % BLOCK_BYTES;
            blockLength = 0;
            int length = (int) Math.min(block.length, file.size() - blockStart);
            store.read(file, blockStart, block, length);
            blockLength = length;
        }
        return position < file.size();
    }

    @Override
    public void readFully(byte[] buffer, int offset, int length) throws IOException {
        IOUtils.readFully(this, buffer, offset, length);
    }

    @Override
    public long getPos() {
        return position;
    }

    @Override
    public void seek(long newPosition) {
        position = newPosition;
    }
}
