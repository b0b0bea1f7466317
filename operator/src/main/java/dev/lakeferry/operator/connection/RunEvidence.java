package dev.lakeferry.operator.connection;

import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.DeltaSpec;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.kubernetes.ResourceCache;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * The latest finished runs of the Syncs that use one Connection. A failed run does not identify the Connection that
 * caused the failure, so a run only triggers a check, and the check sets the condition Reachable.
 */
record RunEvidence(List<FinishedRun> runs) {
    static RunEvidence collect(String connectionName, ResourceCache cache) {
        List<String> streamNames =
                cache
                        .list(
                                Stream.class,
                                stream ->
                                        stream.getSpec().connectionRef().name().equals(connectionName))
                        .stream()
                        .map(stream -> stream.getMetadata().getName())
                        .toList();
        return new RunEvidence(cache
                .list(
                        Sync.class,
                        sync -> isDestinationOf(sync.getSpec(), connectionName)
                                || streamNames.stream().anyMatch(sync.getSpec()::readsStream))
                .stream()
                .flatMap(sync -> findLastRun(sync).stream())
                .toList());
    }

    static Optional<FinishedRun> findLastRun(Sync sync) {
        return sync.getStatus() == null
                ? Optional.empty()
                : Optional.ofNullable(sync.getStatus().lastRun());
    }

    private static boolean isDestinationOf(SyncSpec spec, String connectionName) {
        DeltaSpec delta = spec.destination().delta();
        return spec.destination().connectionRef().name().equals(connectionName)
                || (delta != null
                        && delta.catalogRef() != null
                        && delta.catalogRef().name().equals(connectionName));
    }

    /** Returns whether a run that finished after {@code checkTime} is inconsistent with the result {@code isReachable}. */
    boolean contradictsCheck(boolean isReachable, Instant checkTime) {
        return runs.stream()
                .filter(run -> Instant.parse(run.completionTime()).isAfter(checkTime))
                .anyMatch(run -> isReachable ? isPossibleAccessFailure(run) : run.outcome() == RunOutcome.SUCCEEDED);
    }

    private static boolean isPossibleAccessFailure(FinishedRun run) {
        return Failure.Transient.REASON.equals(run.reason()) || Failure.Misconfigured.REASON.equals(run.reason());
    }
}
