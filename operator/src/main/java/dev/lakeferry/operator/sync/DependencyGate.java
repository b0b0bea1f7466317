package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.operator.kubernetes.Timestamps;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Determines whether the dependencies of a Sync block its run at the time {@code now}. Whether a dependency is due is
 * computed, not read from its status, so the result does not depend on which of two Syncs is reconciled first.
 *
 * @param resolver resolves a dependency, and returns empty if it is invalid or has a missing reference
 */
record DependencyGate(Function<Sync, Optional<ResolvedSync>> resolver, Instant now) {
    static final String PENDING = "DependencyPending";
    static final String FAILED = "DependencyFailed";

    /** Returns the condition of a blocking dependency. A failed one takes precedence over a pending one. */
    Optional<BlockingCondition> findBlockingCondition(List<Sync> dependencies) {
        return dependencies.stream()
                .flatMap(dependency -> inspectDependency(dependency).stream())
                .max(Comparator.comparing(condition -> condition.reason().equals(FAILED)));
    }

    private Optional<BlockingCondition> inspectDependency(Sync dependency) {
        // The status of such a Sync is no longer updated, so it would appear due or running indefinitely.
        if (dependency.isMarkedForDeletion()) {
            return createCondition(FAILED, dependency, "is being deleted");
        }
        Optional<ResolvedSync> resolved = resolver.apply(dependency);
        if (resolved.isEmpty()) {
            return createCondition(FAILED, dependency, "is invalid or has a missing reference");
        }
        RunState runState = RunState.of(requireNonNullElse(dependency.getStatus(), SyncStatus.EMPTY));
        FinishedRun lastRun = runState.lastRun();
        boolean isDueOrRunning = runState.activeRun() != null
                || RunScheduler.findDueRun(dependency, runState, resolved.get(), now)
                        .isPresent();
        // A retry with unchanged inputs still counts as failed, so that the reason does not alternate with each
        // attempt.
        if (lastRun != null
                && lastRun.outcome() == RunOutcome.FAILED
                && (!isDueOrRunning || lastRun.inputs().equals(resolved.get().inputs()))) {
            return createCondition(FAILED, dependency, "failed in its latest run");
        }
        if (isDueOrRunning) {
            return createCondition(PENDING, dependency, "is due or running");
        }
        if (lastRun != null && lastRun.outcome() == RunOutcome.CANCELLED) {
            return createCondition(FAILED, dependency, "is suspended with an incomplete run");
        }
        return Optional.empty();
    }

    private Optional<BlockingCondition> createCondition(String reason, Sync dependency, String state) {
        String name = dependency.getMetadata().getName();
        return Optional.of(new BlockingCondition(
                reason,
                "the run waits for the dependency '%s', which %s. See kubectl describe sync %s"
                        .formatted(name, state, name),
                Timestamps.format(now)));
    }
}
