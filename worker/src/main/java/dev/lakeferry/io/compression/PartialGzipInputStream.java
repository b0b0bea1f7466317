package dev.lakeferry.io.compression;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses the available part of a gzip stream that is still being written. */
final class PartialGzipInputStream extends InputStream {
    private final InputStream compressedInput;
    private @Nullable GzipCompressorInputStream gzipInput;
    private long bytesBeforeRead;
    private boolean isAtEnd;

    PartialGzipInputStream(InputStream compressedInput) {
        this.compressedInput = compressedInput;
    }

    @Override
    public int read() throws IOException {
        byte[] one = readNBytes(1);
        return one.length == 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] output, int offset, int length) throws IOException {
        if (isAtEnd) {
            return -1;
        }
        try {
            gzipInput = gzipInput == null ? InputDecoder.gunzip(compressedInput) : gzipInput;
            bytesBeforeRead = gzipInput.getBytesRead();
            return gzipInput.read(output, offset, length);
        } catch (EOFException e) {
            // The read that reached the end of the input may have partly filled the array.
            isAtEnd = true;
            long partialCount = gzipInput == null ? 0 : gzipInput.getBytesRead() - bytesBeforeRead;
            return partialCount == 0 ? -1 : (int) partialCount;
        }
    }

    @Override
    public void close() throws IOException {
        if (gzipInput != null) {
            gzipInput.close();
        }
    }
}
