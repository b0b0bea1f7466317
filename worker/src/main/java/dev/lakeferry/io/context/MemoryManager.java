package dev.lakeferry.io.context;

/**
 * Divides the worker's memory among its uses. The launcher gives the heap half of the pod's memory.
 *
 * <p>A load runs at most {@link #getMaxTaskCount} tasks, each with one row group, and leaves a quarter of the heap for sorting,
 * uploads and the ledger. The limits for single blocks and pages are larger than a task's share. Only one task at a time can reach
 * them, because the others wait at their {@code AllocationGate}.
 */
public record MemoryManager(long heapBytes) {
    /** What a task holds besides its row group: prefetched input, batches and queued fragments. */
    private static final long TASK_OVERHEAD_BYTES = 24 << 20;

    public long getPodBytes() {
        return 2 * heapBytes;
    }

    public int getMaxTaskCount() {
        return (int) Math.max(1, heapBytes * 3 / 4 / (getRowGroupBytes() + TASK_OVERHEAD_BYTES));
    }

    /** Returns the limit on the values that one task buffers for a row group. */
    public long getRowGroupBytes() {
        return Math.min(heapBytes / 8, 32 << 20);
    }

    /** Returns the size above which a column chunk is stored uncompressed, since compression needs three more copies of it. */
    public long getMaxCompressibleBytes() {
        return heapBytes / 8;
    }

    /** Returns the size at which one sorter writes a run to disk. A merge has up to four sorters. */
    public int getSortRunBytes() {
        return (int) Math.min(heapBytes / 16, 64 << 20);
    }

    /** Returns the limit on the decompressed size of a Parquet footer or an Avro block. */
    public int getMaxBlockBytes() {
        return (int) Math.min(heapBytes / 3, 1 << 30);
    }

    /** Returns the limit on the current pages of all columns of a Parquet file. It admits pages of 100 MB in a pod of 512 MiB. */
    public long getMaxPageBytes() {
        return heapBytes / 2;
    }

    /**
     * Returns the size of the Parquet pages that each of {@code taskCount} tasks can hold without waiting for the others.
     *
     * @param unusedOverheadBytes the part of a task's overhead that its input does not need for prefetching
     */
    public long getTaskPageBytes(int taskCount, long unusedOverheadBytes) {
        long spareBytes = heapBytes * 3 / 4 / taskCount - getRowGroupBytes() - TASK_OVERHEAD_BYTES;
        return Math.max(
                heapBytes / 6 / taskCount, Math.min(spareBytes, heapBytes / 4 / taskCount) + unusedOverheadBytes);
    }

    /** Returns the limit on the current pages together with the stored bytes of the page that is being decompressed. */
    public long getMaxDecompressionBytes() {
        return heapBytes * 7 / 10;
    }

    /** Returns the native memory that an embedded database can use outside the heap, which is a third of the pod. */
    public long getEmbeddedDatabaseBytes() {
        return heapBytes / 3 * 2;
    }
}
