package dev.lakeferry.format.parquet;

import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.context.MemoryManager;

/** Limits the total memory of the columns of one reader, each of which retains a data page and a dictionary. */
final class PageMemory {
    private final MemoryManager limits;
    private final long ungatedBytes;
    private final AllocationGate gate;
    private final PageBufferPool pool;
    private long retainedBytes;

    /** The reader waits at {@code gate} only for pages of more than {@code ungatedBytes} in all. */
    PageMemory(MemoryManager limits, long ungatedBytes, AllocationGate gate, PageBufferPool pool) {
        this.limits = limits;
        this.ungatedBytes = ungatedBytes;
        this.gate = gate;
        this.pool = pool;
    }

    /** Blocks until a page of {@code size} bytes may be retained, and {@code temporaryBytes} used to decompress it. */
    void reserve(int size, int temporaryBytes) {
        retainedBytes += size;
        if (retainedBytes > limits.getMaxPageBytes()) {
            throw FormatLimits.createMemoryLimitError(
                    "the Parquet pages of its columns together have", limits.getMaxPageBytes());
        }
        if (retainedBytes + temporaryBytes > limits.getMaxDecompressionBytes()) {
            throw FormatLimits.createMemoryLimitError(
                    "decompressing a Parquet page requires", limits.getMaxDecompressionBytes());
        }
        awaitMemory(retainedBytes + temporaryBytes);
        if (needsPoolMemory()) {
            pool.clear();
        }
    }

    /** Blocks until the reader may hold pages of {@code totalBytes}. */
    void awaitMemory(long totalBytes) {
        if (totalBytes > ungatedBytes) {
            gate.awaitMemory(totalBytes);
        }
    }

    void release(long size) {
        retainedBytes -= size;
    }

    /** Returns a buffer of at least {@code size} bytes, which must be reserved. */
    byte[] acquireBuffer(int size) {
        return needsPoolMemory() ? new byte[size] : pool.acquire(size);
    }

    void releaseBuffer(byte[] buffer) {
        if (!needsPoolMemory()) {
            pool.release(buffer);
        }
    }

    /** Returns whether the pages are so large that they may need the memory that the pool would hold. */
    private boolean needsPoolMemory() {
        return retainedBytes > limits.getMaxPageBytes() / 2;
    }
}
