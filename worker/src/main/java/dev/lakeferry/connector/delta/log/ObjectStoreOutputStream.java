package dev.lakeferry.connector.delta.log;

import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.Upload;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;

/**
 * Writes a log file that becomes visible only on {@link #publish}, because Kernel also closes a file that it failed to
 * finish.
 */
final class ObjectStoreOutputStream extends PositionOutputStream {
    private final ObjectStore store;
    private final Upload upload;
    private final OutputStream buffered;
    private long position;

    ObjectStoreOutputStream(ObjectStore store, Upload upload) {
        this.store = store;
        this.upload = upload;
        this.buffered = new BufferedOutputStream(upload);
    }

    /**
     * Publishes the file. Throws {@link FileAlreadyExistsException}, which Kernel treats as a commit conflict, if that
     * fails.
     */
    void publish() throws IOException {
        buffered.flush();
        StagedFile staged = upload.finish();
        if (store.publish(staged) != ObjectStore.PublishResult.DONE) {
            store.delete(staged.resolveWorkPath());
            throw new FileAlreadyExistsException(staged.path());
        }
    }

    @Override
    public void write(int b) throws IOException {
        buffered.write(b);
        position++;
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        buffered.write(bytes, from, length);
        position += length;
    }

    @Override
    public long getPos() {
        return position;
    }
}
