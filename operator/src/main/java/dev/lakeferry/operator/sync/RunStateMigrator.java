package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.api.sync.SyncStatus.RunHistoryEntry;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.protocol.RunOutcome;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Migrates the finished runs that release 0.1.0 started, so that the upgrade starts no run. Such a run has no {@code
 * inputs.connections}, and its {@code attempt} is 0.
 */
final class RunStateMigrator {
    private RunStateMigrator() {}

    /**
     * Replaces the access digests of the latest run with those of {@code currentInputs}, because they differ by the new
     * worker image. If the Sync cannot be resolved, its digests stay outdated, so that a correction reruns a failed run.
     */
    static RunState migrate(RunState runState, Optional<RunInputs> currentInputs) {
        FinishedRun run = runState.lastRun();
        if (run == null || run.inputs().connections() != null) {
            return runState;
        }
        RunInputs inputs = new RunInputs(
                run.inputs().spec(),
                currentInputs.orElse(run.inputs()).access(),
                currentInputs.map(RunInputs::connections).orElse(""),
                run.inputs().request(),
                run.inputs().refresh());
        FinishedRun migratedRun = new FinishedRun(
                run.ordinal(),
                run.attempt(),
                run.jobName(),
                run.startTime(),
                run.completionTime(),
                inputs,
                migrateOutcome(run.outcome(), run.reason()),
                run.reason(),
                run.errorCode(),
                run.message(),
                run.filesLoaded(),
                run.rowsWritten(),
                run.rowsDeleted(),
                run.filesDeleted(),
                run.rowsRejected(),
                run.bytesRead());
        return new RunState(
                runState.activeRun(),
                migratedRun,
                runState.history().stream().map(RunStateMigrator::migrateEntry).toList(),
                runState.lastSuccessTime(),
                runState.lastChangeTime(),
                runState.streams());
    }

    private static RunHistoryEntry migrateEntry(RunHistoryEntry entry) {
        return new RunHistoryEntry(
                entry.ordinal(),
                entry.jobName(),
                entry.startTime(),
                entry.completionTime(),
                migrateOutcome(entry.outcome(), entry.reason()),
                entry.reason(),
                entry.rowsWritten());
    }

    /** Release 0.1.0 recorded a superseded run as failed. */
    private static RunOutcome migrateOutcome(RunOutcome outcome, @Nullable String reason) {
        return RunResult.SUPERSEDED.equals(reason) ? RunOutcome.CANCELLED : outcome;
    }
}
