package dev.lakeferry.connector.file.source;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.source.FileChangedException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Detects a file that is still being written, by waiting until it has been unmodified for {@link #DURATION}. The wait is
 * measured from the file's modification time, so the waits for many files overlap. Safe for many threads.
 */
final class QuietPeriod {
    private static final Duration DURATION = Duration.ofSeconds(2);
    /** How often one run lists its files again because one of them was still being written. */
    private static final int MAX_REPLANS = 3;

    private final ObjectStore store;
    private final AtomicInteger replanCount = new AtomicInteger();
    private final InstantSource clock;

    QuietPeriod(ObjectStore store, InstantSource clock) {
        this.clock = clock;
        this.store = store;
    }

    /**
     * Waits for the rest of the quiet period, and returns the version of the file that exists then.
     *
     * @param readStart a time before the first read of {@code object}
     * @return {@code object} at once if its quiet period ended before {@code readStart}; empty if the file was deleted
     */
    Optional<StoredObject> awaitCurrentVersion(StoredObject object, Instant readStart) {
        // Azure truncates modification times to seconds, and its clock can be ahead of the local one.
        boolean isTruncated = object.modified().equals(object.modified().truncatedTo(ChronoUnit.SECONDS));
        Instant modified = object.modified().plusSeconds(isTruncated ? 1 : 0);
        Instant deadline = (modified.isBefore(readStart) ? modified : readStart).plus(DURATION);
        if (deadline.isBefore(readStart)) {
            return Optional.of(object);
        }
        try {
            Thread.sleep(Duration.between(clock.instant(), deadline));
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        }
        return store.find(object.path());
    }

    /**
     * Returns if {@code object} is still the current version after its quiet period.
     *
     * @throws CommitConflictException if the file changed, so that the run plans again and reads the new version
     * @throws FileChangedException in its place after {@link #MAX_REPLANS} such changes
     */
    void requireUnchanged(StoredObject object, Instant readStart) {
        Optional<StoredObject> current = awaitCurrentVersion(object, readStart);
        if (current.isEmpty() || !current.get().version().equals(object.version())) {
            String name = store.getRoot() + object.path();
            throw replanCount.incrementAndGet() <= MAX_REPLANS
                    ? new CommitConflictException(name + " was still being written")
                    : new FileChangedException(name);
        }
    }
}
