package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.ActiveRun;
import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.api.sync.SyncStatus.StreamProgress;
import dev.lakeferry.common.Digests;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import dev.lakeferry.operator.kubernetes.Timestamps;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.RunSummary;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The immutable run state in a Sync's status, with its state transitions. */
record RunState(
        @Nullable ActiveRun activeRun,
        @Nullable FinishedRun lastRun,
        List<SyncStatus.RunHistoryEntry> history,
        @Nullable String lastSuccessTime,
        @Nullable String lastChangeTime,
        List<StreamProgress> streams) {
    static RunState of(SyncStatus status) {
        return new RunState(
                status.activeRun(),
                status.lastRun(),
                status.history(),
                status.lastSuccessTime(),
                status.lastChangeTime(),
                status.streams());
    }

    RunState startRun(Sync sync, RunScheduler.DueRun dueRun, RunInputs inputs, Instant now) {
        long ordinal = lastRun == null ? 1 : lastRun.ordinal() + 1;
        // Release 0.1.0 stored no attempt.
        int attempt = dueRun == RunScheduler.DueRun.NEW
                ? 1
                : Math.max(1, requireNonNull(lastRun).attempt()) + 1;
        return withActiveRun(new ActiveRun(
                ordinal,
                attempt,
                OwnedResources.createJobName(sync, "", ordinal),
                Timestamps.format(now),
                inputs,
                null,
                null,
                null));
    }

    /**
     * Moves the active run to a new Job name for the access digests of {@code currentInputs}. The ordinal is unchanged, because
     * destinations use it to detect work that is already committed.
     */
    RunState withAccessDigests(Sync sync, RunInputs currentInputs) {
        ActiveRun run = requireNonNull(activeRun);
        RunInputs inputs = new RunInputs(
                run.inputs().spec(),
                currentInputs.access(),
                currentInputs.connections(),
                run.inputs().request(),
                run.inputs().refresh());
        String jobName = OwnedResources.createJobName(
                sync, "-" + Digests.computeHexDigest(run.jobName() + currentInputs.access(), 4), run.ordinal());
        return withActiveRun(new ActiveRun(
                run.ordinal(),
                run.attempt(),
                jobName,
                run.startTime(),
                inputs,
                run.progress(),
                run.progressTime(),
                null));
    }

    RunState withProgress(RunProgress progress, Instant now) {
        ActiveRun run = requireNonNull(activeRun);
        return progress.equals(run.progress())
                ? this
                : withActiveRun(new ActiveRun(
                        run.ordinal(),
                        run.attempt(),
                        run.jobName(),
                        run.startTime(),
                        run.inputs(),
                        progress,
                        Timestamps.format(now),
                        run.obstacle()));
    }

    RunState withBlockingCondition(Optional<BlockingCondition> detectedCondition) {
        ActiveRun run = requireNonNull(activeRun);
        BlockingCondition blockingCondition = retainSinceTime(run.obstacle(), detectedCondition);
        return withActiveRun(new ActiveRun(
                run.ordinal(),
                run.attempt(),
                run.jobName(),
                run.startTime(),
                run.inputs(),
                run.progress(),
                run.progressTime(),
                blockingCondition));
    }

    /** Returns {@code detectedCondition}, with the {@code since} time of {@code previous} if the reason is the same. */
    private static @Nullable BlockingCondition retainSinceTime(
            @Nullable BlockingCondition previous, Optional<BlockingCondition> detectedCondition) {
        return detectedCondition
                .map(detected -> previous != null && previous.reason().equals(detected.reason())
                        ? new BlockingCondition(detected.reason(), detected.message(), previous.since())
                        : detected)
                .orElse(null);
    }

    private RunState withActiveRun(ActiveRun run) {
        return new RunState(run, lastRun, history, lastSuccessTime, lastChangeTime, streams);
    }

    RunState finishRun(SyncSpec spec, RunResult result, Instant now) {
        ActiveRun run = requireNonNull(activeRun);
        String time = Timestamps.format(now);
        RunResult countedResult = result.withFallbackProgress(requireNonNullElse(run.progress(), RunProgress.NONE));
        RunSummary summary = countedResult.summary();
        FinishedRun finishedRun = new FinishedRun(
                run.ordinal(),
                run.attempt(),
                run.jobName(),
                run.startTime(),
                time,
                run.inputs(),
                result.outcome(),
                summary.reason(),
                summary.errorCode() == null ? null : summary.errorCode().name(),
                summary.message(),
                summary.filesLoaded(),
                summary.rowsWritten(),
                summary.rowsDeleted(),
                summary.filesDeleted(),
                summary.rowsRejected(),
                summary.bytesRead());
        List<StreamProgress> progress = spec.streams().stream()
                .map(entry -> {
                    StreamProgress previousProgress = StreamProgress.findOrEmpty(streams, entry.name());
                    return result.streams().stream()
                            .filter(report -> report.name().equals(entry.name()))
                            .map(report -> StreamStatusTruncator.forStreamCount(
                                            spec.streams().size())
                                    .updateProgress(
                                            previousProgress,
                                            report,
                                            time,
                                            run.inputs().spec()))
                            .findFirst()
                            .orElse(previousProgress);
                })
                .toList();
        return new RunState(
                null,
                finishedRun,
                Stream.concat(Stream.of(SyncStatus.RunHistoryEntry.of(finishedRun)), history.stream())
                        .toList(),
                result.outcome() == RunOutcome.SUCCEEDED ? time : lastSuccessTime,
                countedResult.mayHaveChangedDestination() ? time : lastChangeTime,
                progress);
    }
}
