package dev.lakeferry.common.error;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;

public final class Futures {
    private Futures() {}

    /**
     * Waits for {@code future} and returns its result. Unchecked exceptions are rethrown unwrapped, so that a {@link
     * Failure} keeps its type across threads.
     */
    public static <T> T await(Future<T> future) {
        try {
            return future.get();
        } catch (ExecutionException e) {
            switch (e.getCause()) {
                case RuntimeException failure -> throw failure;
                case Error error -> throw error;
                case null, default -> throw new IllegalStateException(e);
            }
        } catch (InterruptedException e) {
            throw createInterruptedFailure();
        }
    }

    /** Restores the interrupt flag of the current thread, and returns the failure to throw for an interrupted wait. */
    public static Failure createInterruptedFailure() {
        Thread.currentThread().interrupt();
        return new Failure.Transient(ErrorCode.RUN_INTERRUPTED, "the run was interrupted");
    }
}
