package dev.lakeferry.spi.destination;

import dev.lakeferry.data.vector.Batch;

/** Writes one batch at a time in two steps, so that encoding can run on all cores while writing stays in order. */
public interface BatchWriter {
    /** Encodes the batch, which then stays unchanged until it is written. Any thread can call this. */
    void prepare(Batch batch);

    /** Sends the prepared batch. Only the transaction's thread calls this. */
    void write();

    /** Returns whether {@link #write} reads the prepared batch, rather than only its encoded form. */
    default boolean retainsBatch() {
        return true;
    }

    /** Returns the size of the encoded form of the prepared batch. */
    default long getRetainedBytes() {
        return 0;
    }
}
