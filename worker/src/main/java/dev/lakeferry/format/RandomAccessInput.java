package dev.lakeferry.format;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.IntFunction;

/** A file with random access. Declaring ranges with {@link #prefetchRange} lets a slow store prefetch them. */
public interface RandomAccessInput {
    long getSize();

    /** Reads a range immediately, regardless of the prefetched ranges. */
    byte[] fetch(long offset, int length);

    /** Declares a range that will be read. Must not be called after the first {@link #read}. */
    default void prefetchRange(long offset, long length) {}

    /**
     * Reads a range that was declared with {@link #prefetchRange} and has not been released. The result is backed by an
     * array, must not be modified, and is valid until the range is released.
     */
    default ByteBuffer read(long offset, int length) {
        return ByteBuffer.wrap(fetch(offset, length));
    }

    /** Like {@link #read(long, int)}. If the input needs an array of at least {@code length} bytes, it may get that from {@code allocator}. */
    default ByteBuffer read(long offset, int length, IntFunction<byte[]> allocator) {
        return read(offset, length);
    }

    /** Returns how much of a task's memory for prefetching this input does not need, so that its reader can use it. */
    default long getUnusedBufferBytes() {
        return 0;
    }

    /** Declares that no byte before {@code offset} will be read again. */
    default void releaseBefore(long offset) {}

    static RandomAccessInput of(byte[] bytes) {
        return new RandomAccessInput() {
            @Override
            public long getSize() {
                return bytes.length;
            }

            @Override
            public byte[] fetch(long offset, int length) {
                return Arrays.copyOfRange(bytes, (int) offset, (int) offset + length);
            }

            @Override
            public ByteBuffer read(long offset, int length) {
                return ByteBuffer.wrap(bytes).slice((int) offset, length);
            }
        };
    }
}
