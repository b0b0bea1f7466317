package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.job.PodDiagnoser;
import dev.lakeferry.operator.kubernetes.Readiness;
import dev.lakeferry.operator.kubernetes.Readiness.State;
import dev.lakeferry.operator.kubernetes.Resolution;
import dev.lakeferry.operator.kubernetes.Timestamps;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Derives a Sync's phase and conditions from its runs. */
final class SyncStatusBuilder {
    static final String QUEUED = "Queued";

    /** The time for which a ready Sync stays ready in the queue, so that routine queueing raises no alert. */
    private static final Duration QUEUE_GRACE_PERIOD = Duration.ofMinutes(5);

    /** The time for which a ready Sync stays ready while it waits for a dependency that is due or running. */
    private static final Duration DEPENDENCY_GRACE_PERIOD = Duration.ofHours(1);

    private SyncStatusBuilder() {}

    /** {@code pendingCondition} is the reason why a due run has not started. */
    static SyncStatus buildStatus(
            Sync sync,
            Resolution<ResolvedSync> resolution,
            RunState runState,
            Optional<BlockingCondition> pendingCondition,
            Instant now) {
        SyncSpec spec = sync.getSpec();
        long generation = sync.getMetadata().getGeneration();
        SyncStatus previousStatus = requireNonNullElse(sync.getStatus(), SyncStatus.EMPTY);
        BlockingCondition pendingRun = pendingCondition
                .map(condition -> retainDueTime(previousStatus.pendingRun(), condition))
                .orElse(null);
        Optional<Instant> nextRunTime = resolution
                .toOptional()
                .flatMap(resolved -> RunScheduler.findNextRunTime(sync, runState, resolved.inputs()));
        Readiness readiness = resolution.toReadiness(resolved -> findStalledReadiness(runState.activeRun(), now)
                .or(() -> findUncorrectedFailure(runState.lastRun(), resolved.inputs()))
                .orElseGet(() -> {
                    Readiness runReadiness =
                            deriveReadiness(spec, resolved.inputs(), runState, nextRunTime.isPresent());
                    return pendingRun == null ? runReadiness : derivePendingReadiness(runReadiness, pendingRun, now);
                }));
        return new SyncStatus(
                generation,
                readiness.toConditions(previousStatus.conditions(), generation, now),
                pendingRun == null
                        ? derivePhase(spec, resolution, readiness, runState)
                        : pendingRun.reason().equals(QUEUED) ? QUEUED : "Pending",
                pendingRun,
                runState.activeRun(),
                runState.lastRun(),
                RunHistory.truncate(runState.history(), spec.resolveHistoryLimit()),
                findHandledRequest(runState.lastRun()).orElse(previousStatus.lastHandledRun()),
                runState.lastSuccessTime(),
                runState.lastChangeTime(),
                nextRunTime.map(Timestamps::format).orElse(null),
                runState.streams(),
                null,
                null);
    }

    /**
     * Keeps {@code since} even if the reason changes, because a run that alternates between the queue and a dependency
     * would otherwise never reach its deadline.
     */
    private static BlockingCondition retainDueTime(@Nullable BlockingCondition previous, BlockingCondition current) {
        return previous == null
                ? current
                : new BlockingCondition(current.reason(), current.message(), previous.since());
    }

    /** A cancelled run has not handled its request, because it runs again. */
    private static Optional<String> findHandledRequest(@Nullable FinishedRun run) {
        return run == null || run.outcome() == RunOutcome.CANCELLED
                ? Optional.empty()
                : Optional.ofNullable(run.inputs().request());
    }

    /** Returns when a Sync stops being ready if {@code pendingRun} has not started. */
    static Instant computeReadyDeadline(BlockingCondition pendingRun) {
        Duration gracePeriod = switch (pendingRun.reason()) {
            case QUEUED -> QUEUE_GRACE_PERIOD;
            case DependencyGate.PENDING -> DEPENDENCY_GRACE_PERIOD;
            default -> Duration.ZERO;
        };
        return Instant.parse(pendingRun.since()).plus(gracePeriod);
    }

    private static Readiness derivePendingReadiness(Readiness runReadiness, BlockingCondition pendingRun, Instant now) {
        boolean staysReady = runReadiness.state() == State.READY && now.isBefore(computeReadyDeadline(pendingRun));
        return new Readiness(staysReady ? State.READY : State.RECONCILING, pendingRun.reason(), pendingRun.message());
    }

    /**
     * Returns a Stalled state if {@code run} is blocked and requires intervention. Unlike a normal active run, this
     * makes the Sync not ready.
     */
    private static Optional<Readiness> findStalledReadiness(SyncStatus.@Nullable ActiveRun run, Instant now) {
        return Optional.ofNullable(run)
                .map(SyncStatus.ActiveRun::obstacle)
                .filter(new PodDiagnoser(now)::requiresIntervention)
                .map(blockingCondition ->
                        new Readiness(State.STALLED, blockingCondition.reason(), blockingCondition.message()));
    }

    /**
     * Returns a Stalled state if {@code lastRun} had a permanent failure with the current {@code inputs}. It also holds
     * while a later run is pending or active, so that a frequent schedule does not keep resetting the alert.
     */
    private static Optional<Readiness> findUncorrectedFailure(
            @Nullable FinishedRun lastRun, SyncStatus.RunInputs inputs) {
        if (lastRun == null
                || lastRun.outcome() != RunOutcome.FAILED
                || hasTransientFailure(lastRun)
                || !lastRun.inputs().equals(inputs)) {
            return Optional.empty();
        }
        return Optional.of(describeFailure(State.STALLED, lastRun));
    }

    private static Readiness deriveReadiness(
            SyncSpec spec, SyncStatus.RunInputs inputs, RunState runState, boolean hasNextRun) {
        FinishedRun lastRun = runState.lastRun();
        boolean hasRunCurrentSpec = lastRun != null
                && lastRun.inputs().spec().equals(inputs.spec())
                && lastRun.outcome() != RunOutcome.CANCELLED;
        if (lastRun != null && hasRunCurrentSpec && lastRun.outcome() == RunOutcome.SUCCEEDED) {
            return Readiness.ready("Succeeded", "the latest run succeeded");
        }

        if (runState.activeRun() != null && runState.activeRun().obstacle() != null) {
            return new Readiness(
                    State.RECONCILING,
                    runState.activeRun().obstacle().reason(),
                    runState.activeRun().obstacle().message());
        }
        if (runState.activeRun() != null) {
            return new Readiness(
                    State.RECONCILING,
                    "Running",
                    "Job '%s' is running".formatted(runState.activeRun().jobName()));
        }
        if (lastRun == null || !hasRunCurrentSpec) {
            return spec.shouldSuspend()
                    ? new Readiness(State.IDLE, "Suspended", "this spec has not run, because spec.suspend is true")
                    : new Readiness(State.IDLE, "Waiting", "this spec has not run, because spec.runOnChange is false");
        }
        if (!hasTransientFailure(lastRun)) {
            return describeFailure(State.STALLED, lastRun);
        }
        if (spec.shouldSuspend()) {
            return describeFailure(State.IDLE, lastRun);
        }
        return describeFailure(hasNextRun ? State.RECONCILING : State.STALLED, lastRun);
    }

    private static boolean hasTransientFailure(FinishedRun failedRun) {
        return getFailureReason(failedRun).equals(Failure.Transient.REASON);
    }

    private static String getFailureReason(FinishedRun failedRun) {
        return requireNonNullElse(failedRun.reason(), Failure.Transient.REASON);
    }

    private static Readiness describeFailure(State state, FinishedRun failedRun) {
        return new Readiness(
                state, getFailureReason(failedRun), requireNonNullElse(failedRun.message(), "the latest run failed"));
    }

    private static String derivePhase(
            SyncSpec spec, Resolution<ResolvedSync> resolution, Readiness readiness, RunState runState) {
        if (runState.activeRun() != null) {
            return "Running";
        }
        if (spec.shouldSuspend()) {
            return "Suspended";
        }
        if (readiness.state() == State.IDLE
                || (resolution.toOptional().isEmpty() && readiness.state() == State.RECONCILING)) {
            return "Pending";
        }
        return readiness.state() == State.READY ? "Succeeded" : "Failed";
    }
}
