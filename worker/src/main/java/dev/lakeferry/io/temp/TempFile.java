package dev.lakeferry.io.temp;

import dev.lakeferry.common.error.TempDirectoryFailures;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.ProxyOutputStream;

/** A temporary file that is unlinked when it is opened, so that it is removed even if the worker is killed. */
public final class TempFile implements AutoCloseable {
    private final FileChannel channel;

    /** Takes ownership of the existing {@code file}. */
    public TempFile(Path file) {
        try {
            channel = FileChannel.open(
                    file, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }

    public long getSize() {
        try {
            return channel.size();
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }

    public void write(long position, ByteBuffer bytes) {
        try {
            for (long at = position; bytes.hasRemaining(); ) {
                at += channel.write(bytes, at);
            }
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }

    public void read(long position, ByteBuffer output) {
        try {
            IOUtils.readFully(channel.position(position), output);
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }

    /** Opens a stream that writes from the start of the file. Closing the stream leaves the file open. */
    public OutputStream openOutputStream() {
        return new BufferedOutputStream(
                new ProxyOutputStream(CloseShieldOutputStream.wrap(Channels.newOutputStream(channel))) {
                    @Override
                    protected void handleIOException(IOException e) {
                        throw TempDirectoryFailures.translateError(e);
                    }
                });
    }

    /**
     * Opens a stream that reads from the start of the file; flush the output first. Closing the stream leaves the file
     * open.
     */
    public InputStream openInputStream() throws IOException {
        return CloseShieldInputStream.wrap(Channels.newInputStream(channel.position(0)));
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(channel);
    }
}
