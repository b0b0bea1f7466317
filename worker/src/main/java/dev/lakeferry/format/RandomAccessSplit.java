package dev.lakeferry.format;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;

/**
 * Consecutive rows of a file with random access, whose metadata is already parsed.
 *
 * @param start the offset of the first byte that the reader needs
 * @param end the offset after the last byte that the reader needs
 * @param valueBytes the approximate size of the decoded values
 */
public record RandomAccessSplit(long start, long end, long valueBytes, ReaderFactory readerFactory) {
    /** Implementations are thread-safe. */
    @FunctionalInterface
    public interface ReaderFactory {
        /** The reader declares no ranges. It reads those that were declared while the splits were planned. */
        BatchReader openReader(RandomAccessInput input, ReadOptions readOptions);
    }
}
