package dev.lakeferry.data;

/** Lets only one of the concurrent readers of a load hold very large buffers, so that each can read the largest record. */
@FunctionalInterface
public interface AllocationGate {
    AllocationGate OPEN = _ -> {};

    /** Blocks until the calling reader may have buffers of {@code totalBytes} in all. */
    void awaitMemory(long totalBytes);
}
