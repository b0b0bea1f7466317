package dev.lakeferry.io.storage;

import java.io.OutputStream;

/**
 * The output stream of a file that is being staged. Errors are thrown as {@link Failure}. Closing it before {@link
 * #finish} aborts the upload. Not thread-safe.
 */
public abstract class Upload extends OutputStream {
    /** Blocks until all bytes are durably stored. */
    public abstract StagedFile finish();

    @Override
    public abstract void write(byte[] bytes, int from, int length);

    @Override
    public final void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public final void write(int b) {
        write(new byte[] {(byte) b});
    }

    @Override
    public abstract void close();
}
