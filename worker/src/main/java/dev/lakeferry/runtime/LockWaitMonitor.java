package dev.lakeferry.runtime;

import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.protocol.RunProgress;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Searches for a lock wait whenever a run makes no progress, and logs each one that it finds. */
final class LockWaitMonitor implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LockWaitMonitor.class);
    private static final Duration MIN_INTERVAL = Duration.ofSeconds(3);

    /** Each search can open a connection, so the interval grows to this limit during a long statement. */
    private static final Duration MAX_INTERVAL = Duration.ofSeconds(24);

    private final String syncName;
    private final Supplier<RunProgress> progressSupplier;
    private final Supplier<Optional<String>> lockWaitFinder;
    private final ExecutorService thread;
    private volatile @Nullable String lockWait;

    LockWaitMonitor(
            String syncName,
            Supplier<RunProgress> progressSupplier,
            Supplier<Optional<String>> lockWaitFinder,
            TaskExecutor executor) {
        this.syncName = syncName;
        this.progressSupplier = progressSupplier;
        this.lockWaitFinder = lockWaitFinder;
        this.thread = executor.createComputePool("lock-monitor", 1);
    }

    /** Starts the background thread, and returns this monitor. */
    LockWaitMonitor start() {
        thread.execute(() -> {
            try {
                pollUntilClosed();
            } catch (InterruptedException _) {
                // The monitor was closed.
            }
        });
        return this;
    }

    private void pollUntilClosed() throws InterruptedException {
        Duration interval = MIN_INTERVAL;
        while (!thread.isShutdown()) {
            RunProgress previous = progressSupplier.get();
            Thread.sleep(interval);
            boolean isStalled = progressSupplier.get().equals(previous);
            String current = isStalled ? lockWaitFinder.get().orElse(null) : null;
            if (current != null && !current.equals(lockWait) && !thread.isShutdown()) {
                LOG.warn("{}: {}", syncName, current);
            }
            lockWait = current;
            interval = isStalled && current == null
                    ? ObjectUtils.min(interval.multipliedBy(2), MAX_INTERVAL)
                    : MIN_INTERVAL;
        }
    }

    /** Returns the current lock wait, or null if there is none or this monitor is closed. Any thread can call this. */
    @Nullable
    String getLockWait() {
        return thread.isShutdown() ? null : lockWait;
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
