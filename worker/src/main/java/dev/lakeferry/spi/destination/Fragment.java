package dev.lakeferry.spi.destination;

/**
 * Encoded rows that are ready to be sent, such as a compressed row group. A fragment of an abandoned task is never written.
 *
 * @param retainedBytes the memory or temporary storage that the fragment occupies until it is written
 * @param writeAction sends the rows. The transaction's thread runs it once, in source order
 * @param discardAction releases resources outside the heap. It runs instead of {@code writeAction}, on any thread, if the task is
 *     abandoned while the transaction continues. It may not run for the fragments that are queued when a transaction fails
 */
public record Fragment(long retainedBytes, Runnable writeAction, Runnable discardAction) {
    /** Creates a fragment that holds only heap memory. */
    public Fragment(long retainedBytes, Runnable writeAction) {
        this(retainedBytes, writeAction, () -> {});
    }
}
