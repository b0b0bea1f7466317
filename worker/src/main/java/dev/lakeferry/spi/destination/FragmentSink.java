package dev.lakeferry.spi.destination;

/** Queues the fragments of one task for the transaction's thread. */
public interface FragmentSink {
    void add(Fragment fragment);

    /** Adds a fragment that refers to the batch that is being appended, which then stays unchanged until the fragment is written. */
    void addWithBatch(Fragment fragment);
}
