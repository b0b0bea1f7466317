package dev.lakeferry.ledger.commitlog;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.spi.destination.CommitConflictException;

/** Runs cleanup whose failure must not fail a commit. */
public final class BestEffort {
    private BestEffort() {}

    /** Runs {@code action}, ignoring storage failures and conflicts. */
    public static void runIgnoringFailure(Runnable action) {
        try {
            action.run();
        } catch (Failure | CommitConflictException e) {
            // A later commit retries the cleanup.
        }
    }
}
