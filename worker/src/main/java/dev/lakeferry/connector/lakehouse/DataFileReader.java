package dev.lakeferry.connector.lakehouse;

import dev.lakeferry.data.vector.Batch;

/**
 * Reads the live rows of a {@link DataFile} in their stored order, in the table's types. Until its first read, it holds
 * only memory and needs no closing. Not thread-safe.
 */
public interface DataFileReader extends AutoCloseable {
    /** Fills {@code output} with the next rows, and returns false at the end. A batch can be empty before that. */
    boolean read(Batch output);

    @Override
    void close();
}
