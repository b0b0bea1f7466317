package dev.lakeferry.spi.source;

import dev.lakeferry.data.BatchReader;

/** Reads a list of splits in order. One thread at a time can use it. */
public interface SplitSequence extends AutoCloseable {
    /** Opens the next split, and discards the unread part of the previous one. The sequence closes the reader. */
    BatchReader openNextSplit();

    /** Returns the result of the current split, whose reader must have reached its end. */
    SplitResult finishSplit();

    @Override
    void close();
}
