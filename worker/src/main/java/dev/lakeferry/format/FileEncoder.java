package dev.lakeferry.format;

import dev.lakeferry.io.RowRange;
import java.io.IOException;
import java.io.OutputStream;
import java.util.OptionalLong;

/**
 * Encodes rows of one schema into files of one format.
 *
 * @param <C> a chunk of rows, encoded as far as is possible independently of its file
 */
public interface FileEncoder<C> {
    /**
     * Creates a builder for one thread. Any thread can call this.
     *
     * @param maxChunkBytes the approximate limit on the stored size of a chunk
     */
    ChunkBuilder<C> createChunkBuilder(long maxChunkBytes);

    /** Returns how many bytes of source data a builder should get before it is flushed, or empty if that does not affect the file. */
    default OptionalLong getPreferredInputBytes() {
        return OptionalLong.empty();
    }

    /** Starts a file. The stream is not closed. */
    Output<C> open(OutputStream out) throws IOException;

    /** Encodes rows into chunks that do not refer to those rows. Not thread-safe. */
    interface ChunkBuilder<C> {
        /** Encodes {@code rows}, or buffers them for a later chunk. */
        void append(RowRange rows, ChunkSink<C> sink) throws IOException;

        /** Encodes the buffered rows, if there are any. */
        default void flush(ChunkSink<C> sink) throws IOException {}
    }

    @FunctionalInterface
    interface ChunkSink<C> {
        void add(C chunk, long retainedBytes) throws IOException;
    }

    /** Writes one file. Closing it releases its resources without finishing the file. Not thread-safe. */
    interface Output<C> extends AutoCloseable {
        void write(C chunk) throws IOException;

        /** Returns whether the file would have approximately {@code size} bytes or more if it were finished now. */
        boolean hasReachedSize(long size) throws IOException;

        void finish() throws IOException;

        @Override
        default void close() {}
    }
}
