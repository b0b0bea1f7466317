package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Determines when a run of a Sync is due, and whether it continues the previous run. */
final class RunScheduler {
    private static final Duration INITIAL_RETRY_DELAY = Duration.ofSeconds(30);

    /** Prevents an overflow. The resulting delay exceeds every valid {@code spec.retryInterval}. */
    private static final int MAX_BACKOFF_EXPONENT = 32;

    enum DueRun {
        NEW,
        /** The run has the identity of the previous one, so the workers skip what that one committed. */
        CONTINUATION
    }

    private RunScheduler() {}

    /** Returns the kind of run that is due at {@code now}. A new run takes precedence over a continuation. */
    static Optional<DueRun> findDueRun(Sync sync, RunState runState, ResolvedSync resolvedSync, Instant now) {
        SyncSpec spec = sync.getSpec();
        if (runState.activeRun() != null || spec.shouldSuspend()) {
            return Optional.empty();
        }
        RunInputs inputs = resolvedSync.inputs();
        FinishedRun lastRun = runState.lastRun();
        RunInputs lastInputs = lastRun == null ? new RunInputs("", "", null, null, null) : lastRun.inputs();
        boolean isSpecChanged = !lastInputs.spec().equals(inputs.spec());
        boolean isCancelled = lastRun != null && lastRun.outcome() == RunOutcome.CANCELLED;
        if ((isSpecChanged && (spec.runsOnChange() || isCancelled))
                || (inputs.request() != null && !inputs.request().equals(lastInputs.request()))
                || (inputs.refresh() != null && !inputs.refresh().equals(lastInputs.refresh()))
                || isReached(findNextScheduledTime(sync, runState), now)
                || isTriggeredByDependency(sync, runState, resolvedSync.dependencies())) {
            return Optional.of(DueRun.NEW);
        }
        if (lastRun == null || isSpecChanged || lastRun.outcome() == RunOutcome.SUCCEEDED) {
            return Optional.empty();
        }
        boolean isCorrected = spec.runsOnChange()
                ? !lastInputs.access().equals(inputs.access())
                : !Objects.equals(lastInputs.connections(), inputs.connections());
        return isCancelled || isCorrected || isReached(findRetryTime(spec, runState, inputs), now)
                ? Optional.of(DueRun.CONTINUATION)
                : Optional.empty();
    }

    private static boolean isReached(Optional<Instant> time, Instant now) {
        return time.isPresent() && !time.get().isAfter(now);
    }

    /** Returns whether {@code sync} has no schedule, and a dependency changed its destination after the latest run started. */
    private static boolean isTriggeredByDependency(Sync sync, RunState runState, List<Sync> dependencies) {
        return sync.getSpec().schedule() == null
                && dependencies.stream()
                        .map(dependency -> requireNonNullElse(dependency.getStatus(), SyncStatus.EMPTY)
                                .lastChangeTime())
                        .anyMatch(
                                time -> time != null && Instant.parse(time).isAfter(getLastStartTime(sync, runState)));
    }

    /** Returns the earlier of the next scheduled time and the time of the next retry. */
    static Optional<Instant> findNextRunTime(Sync sync, RunState runState, RunInputs inputs) {
        return Stream.of(findNextScheduledTime(sync, runState), findRetryTime(sync.getSpec(), runState, inputs))
                .flatMap(Optional::stream)
                .min(Comparator.naturalOrder());
    }

    /**
     * Returns the first scheduled time after the start of the latest run, so that any number of missed times results in
     * one run.
     */
    private static Optional<Instant> findNextScheduledTime(Sync sync, RunState runState) {
        SyncSpec spec = sync.getSpec();
        return spec.shouldSuspend()
                ? Optional.empty()
                : spec.parseSchedule()
                        .flatMap(schedule -> schedule.findNextExecution(getLastStartTime(sync, runState)));
    }

    /**
     * Returns when a transient failure of the current spec is retried. A run that release 0.1.0 started has the attempt
     * 0 and is not retried, so that an upgrade starts no run.
     */
    private static Optional<Instant> findRetryTime(SyncSpec spec, RunState runState, RunInputs inputs) {
        FinishedRun lastRun = runState.lastRun();
        if (lastRun == null
                || lastRun.attempt() == 0
                || !Failure.Transient.REASON.equals(lastRun.reason())
                || !lastRun.inputs().spec().equals(inputs.spec())
                || runState.activeRun() != null
                || spec.shouldSuspend()
                || spec.resolveRetryInterval().isZero()) {
            return Optional.empty();
        }
        Duration backoff =
                INITIAL_RETRY_DELAY.multipliedBy(1L << Math.min(lastRun.attempt() - 1, MAX_BACKOFF_EXPONENT));
        Duration delay = Collections.min(List.of(backoff, spec.resolveRetryInterval()));
        return Optional.of(Instant.parse(lastRun.completionTime()).plus(delay));
    }

    /** Returns the start time of the latest run, or the creation time of a Sync that has not run. */
    private static Instant getLastStartTime(Sync sync, RunState runState) {
        if (runState.activeRun() != null) {
            return Instant.parse(runState.activeRun().startTime());
        }
        return Instant.parse(
                runState.lastRun() != null
                        ? runState.lastRun().startTime()
                        : sync.getMetadata().getCreationTimestamp());
    }
}
