package dev.lakeferry.format;

import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.compression.CompressionType;
import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.apache.commons.io.output.CountingOutputStream;

/** Writes a file as the concatenation of its chunks, optionally compressed as one stream. */
public final class SequentialOutput implements FileEncoder.Output<ByteArrayBuilder> {
    private final CountingOutputStream countingOutput;
    private final OutputStream compressingOutput;

    public SequentialOutput(OutputStream out, CompressionType codec) throws IOException {
        countingOutput = new CountingOutputStream(CloseShieldOutputStream.wrap(out));
        compressingOutput = codec.createCompressingStream(countingOutput);
    }

    @Override
    public void write(ByteArrayBuilder chunk) throws IOException {
        chunk.writeTo(compressingOutput);
    }

    @Override
    public boolean hasReachedSize(long size) throws IOException {
        compressingOutput.flush();
        return countingOutput.getByteCount() >= size;
    }

    @Override
    public void finish() throws IOException {
        compressingOutput.close();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(compressingOutput);
    }
}
