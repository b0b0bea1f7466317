package dev.lakeferry.engine;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.engine.AttemptResult.Completed;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.AttemptResult.SchemaMismatch;
import dev.lakeferry.engine.report.LoadCounts;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import org.jspecify.annotations.Nullable;

/** Repeats attempts until one completes. Each starts from the current table state, with what the earlier ones have found out. */
final class RetryLoop {
    /** The limit on consecutive conflicts without a successful commit between them. */
    private static final int MAX_CONFLICTS = 10;

    @FunctionalInterface
    interface Attempt {
        AttemptResult run(TableState target, RetryHints retryHints);
    }

    private final Destination destination;
    private final LoadProgress progress;
    private RetryHints retryHints = RetryHints.NONE;
    private int conflictCount;
    private @Nullable SourceLocation lastMismatch;

    RetryLoop(Destination destination, LoadProgress progress) {
        this.destination = destination;
        this.progress = progress;
    }

    void runUntilCompleted(Attempt attempt) {
        while (true) {
            LoadCounts countsBefore = progress.getCommittedCounts();
            switch (runAttempt(attempt)) {
                case Completed _ -> {
                    return;
                }
                case MissingHints(RetryHints hints) -> retryHints = retryHints.merge(hints);
                case SchemaMismatch _
                when !retryHints.needsScan(RetryHints.Scan.FULL_INFERENCE) ->
                    retryHints = retryHints.merge(RetryHints.ofScan(RetryHints.Scan.FULL_INFERENCE));
                case SchemaMismatch(SourceLocation location, String problem) -> {
                    // The source can have changed between the inference and the load, but not twice at one location.
                    Failure failure = new Failure.BadData(
                                    ErrorCode.TYPE_INFERENCE_FAILED,
                                    problem + ". Declare the column's type in spec.columns")
                            .withLocation(location);
                    if (location.equals(lastMismatch)) {
                        throw failure;
                    }
                    lastMismatch = location;
                    countConflict(failure.getMessage(), countsBefore);
                }
                case Conflict(String reason) -> countConflict(reason, countsBefore);
            }
        }
    }

    private AttemptResult runAttempt(Attempt attempt) {
        try {
            TableState target = destination.loadTableState();
            progress.restoreCounts(target.committedRuns());
            return attempt.run(target, retryHints);
        } catch (CommitConflictException e) {
            return new Conflict(requireNonNull(e.getMessage()));
        }
    }

    private void countConflict(String reason, LoadCounts countsBefore) {
        // A concurrent writer may have widened a column beyond the type planned here.
        retryHints = retryHints.withoutWiderTypes();
        conflictCount = progress.getCommittedCounts().equals(countsBefore) ? conflictCount + 1 : 0;
        if (conflictCount == MAX_CONFLICTS) {
            throw new Failure.Transient(
                    ErrorCode.COMMIT_CONFLICT,
                    "the commit to %s failed after %d attempts. Last conflict: %s"
                            .formatted(destination.getName(), conflictCount, reason));
        }
    }
}
