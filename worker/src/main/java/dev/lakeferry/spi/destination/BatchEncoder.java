package dev.lakeferry.spi.destination;

import dev.lakeferry.data.vector.Batch;

/**
 * Turns the batches of one task into {@linkplain Fragment fragments} in the destination's own format. Several encoders of one
 * transaction run at once, each on one thread at a time. An encoder is reused after {@link #flush}, and dropped after a failure.
 */
public interface BatchEncoder {
    /**
     * Encodes the rows of {@code batch}, or buffers them for a later fragment. The table's other columns get their defaults.
     * Successive batches can have different schemas. The batch is reused after this call; see {@link FragmentSink#addWithBatch}.
     */
    void append(Batch batch, FragmentSink sink);

    /** Passes all buffered rows to {@code sink}. */
    default void flush(FragmentSink sink) {}
}
