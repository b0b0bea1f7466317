package dev.lakeferry.api.sync;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.Condition;
import dev.lakeferry.api.ConditionedStatus;
import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunProgress;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The Sync's runs, and the progress stored in its destination.")
public record SyncStatus(
        @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready: the latest finished run of this spec succeeded. Reconciling: a result is pending. "
                        + "Stalled: manual intervention is required. Fresh: a row was written within spec.maxStaleness. "
                        + "Warnings: the latest run reported warnings.")
        List<Condition> conditions,

        @JsonPropertyDescription("Pending, Queued, Running, Succeeded, Failed or Suspended.") @Nullable
        String phase,

        @JsonPropertyDescription("Why a run that is due has not started.") @Nullable
        BlockingCondition pendingRun,

        @JsonPropertyDescription("The active run.") @Nullable
        ActiveRun activeRun,

        @JsonPropertyDescription("The latest finished run.") @Nullable
        FinishedRun lastRun,

        @JsonPropertyDescription(
                "The latest finished runs, newest first. A run that loaded nothing never displaces a failed run.")
        List<RunHistoryEntry> history,

        @JsonPropertyDescription(
                "The last value of the annotation lakeferry.dev/run whose run has succeeded or failed.")
        @Nullable
        String lastHandledRun,

        @JsonPropertyDescription("When a run last succeeded.") @Nullable
        String lastSuccessTime,

        @JsonPropertyDescription(
                "The end of the latest run that wrote or deleted rows, or may have done so without reporting it. It triggers the Syncs that depend on this one.")
        @Nullable
        String lastChangeTime,

        @JsonPropertyDescription("When the schedule or a retry next starts a run.") @Nullable
        String nextRunTime,

        @JsonPropertyDescription("The progress of each Stream.")
        List<StreamProgress> streams,

        @JsonPropertyDescription("When a run last committed a row.") @Nullable
        String lastRowTime,

        @JsonPropertyDescription("The sums over all finished runs, from which the metrics are exported.") @Nullable
        RunTotals totals)
        implements ConditionedStatus {
    public static final SyncStatus EMPTY = new SyncStatus(
            -1, List.of(), null, null, null, null, List.of(), null, null, null, null, List.of(), null, null);

    public SyncStatus {
        conditions = requireNonNullElse(conditions, List.of());
        history = requireNonNullElse(history, List.of());
        streams = requireNonNullElse(streams, List.of());
    }

    /**
     * The inputs with which a run started. They are compared with the current inputs to determine whether another run
     * is due.
     */
    public record RunInputs(
            @JsonPropertyDescription("A digest of the fields that affect the data, in the Sync and its Streams.")
            String spec,

            @JsonPropertyDescription(
                    "A digest of the Connections, their Secrets' resource versions, and the pods' settings.")
            String access,

            @JsonPropertyDescription("A digest of only the Connections and their Secrets' resource versions.") @Nullable
            String connections,

            @JsonPropertyDescription("The value of the annotation lakeferry.dev/run.") @Nullable
            String request,

            @JsonPropertyDescription("The value of the annotation lakeferry.dev/full-refresh.") @Nullable
            String refresh) {}

    public record ActiveRun(
            @JsonPropertyDescription("The run's number, from 1.")
            long ordinal,

            @JsonPropertyDescription(
                    "1 for a new run. A higher value means that the run continues the previous one, and skips what that one committed.")
            int attempt,

            @JsonPropertyDescription("The name of the run's Job.")
            String jobName,

            @JsonPropertyDescription("When the run started.")
            String startTime,

            @JsonPropertyDescription("The inputs that triggered the run.")
            RunInputs inputs,

            @JsonPropertyDescription("The run's progress, which can lag by a few seconds.") @Nullable
            RunProgress progress,

            @JsonPropertyDescription("When progress last changed.") @Nullable
            String progressTime,

            @JsonPropertyDescription("The cause that blocks the run.") @Nullable
            BlockingCondition obstacle) {
        /** Returns the ordinal of the run's first attempt, under which every attempt commits. */
        public long resolveFirstOrdinal() {
            // Release 0.1.0 stored no attempt.
            return attempt == 0 ? ordinal : ordinal - attempt + 1;
        }
    }

    public record BlockingCondition(
            @JsonPropertyDescription(
                    "For an active run: Unschedulable, ImagePull, CannotStart, Starting, Sidecar, NoPod, Forbidden or WaitingForLock. For a pending run: Queued, DependencyPending or DependencyFailed.")
            String reason,

            @JsonPropertyDescription("A description of the cause and the fix.")
            String message,

            @JsonPropertyDescription(
                    "When the cause was first observed. For a pending run, when the run began to wait.")
            String since) {}

    public record RunHistoryEntry(
            @JsonPropertyDescription("The run's number, from 1.")
            long ordinal,

            @JsonPropertyDescription("The name of the run's Job.")
            String jobName,

            @JsonPropertyDescription("When the run started.")
            String startTime,

            @JsonPropertyDescription("When the run ended.") String completionTime,

            @JsonPropertyDescription("Succeeded, Failed or Cancelled.")
            RunOutcome outcome,

            @JsonPropertyDescription("Why the run failed or was cancelled.") @Nullable
            String reason,

            @JsonPropertyDescription("Rows that the run committed.")
            long rowsWritten) {

        public static RunHistoryEntry of(FinishedRun run) {
            return new RunHistoryEntry(
                    run.ordinal,
                    run.jobName,
                    run.startTime,
                    run.completionTime,
                    run.outcome,
                    run.reason,
                    run.rowsWritten);
        }
    }

    public record FinishedRun(
            @JsonPropertyDescription("The run's number, from 1.")
            long ordinal,

            @JsonPropertyDescription(
                    "1 for a new run. A higher value means that the run continues the previous one, and skips what that one committed.")
            int attempt,

            @JsonPropertyDescription("The name of the run's Job.")
            String jobName,

            @JsonPropertyDescription("When the run started.")
            String startTime,

            @JsonPropertyDescription("When the run ended.") String completionTime,

            @JsonPropertyDescription("The inputs that triggered the run.")
            RunInputs inputs,

            @JsonPropertyDescription("Succeeded, Failed or Cancelled.")
            RunOutcome outcome,

            @JsonPropertyDescription(
                    "BadData, Misconfigured or RunFailed for a failed run, and Superseded for a cancelled run.")
            @Nullable
            String reason,

            @JsonPropertyDescription("The cause of the failure as a stable code, such as INVALID_DATA.") @Nullable
            String errorCode,

            @JsonPropertyDescription("The error, its location and the fix.") @Nullable
            String message,

            @JsonPropertyDescription("Files whose rows the run committed.")
            long filesLoaded,

            @JsonPropertyDescription("Rows that the run committed.")
            long rowsWritten,

            @JsonPropertyDescription("Rows that Replace, a full refresh or ReplaceRows removed from the destination.")
            long rowsDeleted,

            @JsonPropertyDescription("The data files that held those rows, in a files or Delta destination.")
            long filesDeleted,

            @JsonPropertyDescription("Rows that the run skipped as bad records.")
            long rowsRejected,

            @JsonPropertyDescription("The stored size of the files that the run loaded.")
            long bytesRead) {}

    public record StreamProgress(
            @JsonPropertyDescription("The name of the Stream.")
            String name,

            @JsonPropertyDescription("The Stream's progress, as stored in the destination.") @Nullable
            CursorStatus cursor,

            @JsonPropertyDescription("When the Stream last loaded without an error.") @Nullable
            String lastSuccessTime,

            @JsonPropertyDescription("The cause of the Stream's failure in the latest run, as a stable code.") @Nullable
            String errorCode,

            @JsonPropertyDescription("Why the Stream failed in the latest run.") @Nullable
            String message,

            @JsonPropertyDescription("The warnings of the latest run.")
            List<String> warnings,

            @JsonPropertyDescription("Rows that the latest run removed from the Stream's table.")
            long rowsDeleted,

            @JsonPropertyDescription("The data files that held those rows.")
            long filesDeleted,

            @JsonPropertyDescription("Bad records that the latest run skipped.")
            long rowsRejected,

            @JsonPropertyDescription("Bad records that the latest run loaded partially, with their raw text.")
            long rowsRescued,

            @JsonPropertyDescription("The error messages of the first few bad records.")
            List<String> badRecords,

            @JsonPropertyDescription("The number of files that are skipped as bad.")
            long filesFailed,

            @JsonPropertyDescription("The first few of those files.")
            List<FailedFile> failedFiles,

            @JsonPropertyDescription(
                    "Whether the Stream's path has matched a file. Unset for a table, a query or a Delta table.")
            @Nullable
            FileMatch fileMatch) {
        public StreamProgress {
            badRecords = requireNonNullElse(badRecords, List.of());
            failedFiles = requireNonNullElse(failedFiles, List.of());
            warnings = requireNonNullElse(warnings, List.of());
        }

        /** Returns whether the Stream's path has matched no file since the spec last changed. */
        @JsonIgnore
        public boolean isUnmatched() {
            return fileMatch != null && !fileMatch.matched();
        }

        /** Returns the entry named {@code streamName}, or an entry without progress if there is none. */
        public static StreamProgress findOrEmpty(List<StreamProgress> entries, String streamName) {
            return entries.stream()
                    .filter(entry -> entry.name.equals(streamName))
                    .findFirst()
                    .orElse(new StreamProgress(
                            streamName, null, null, null, null, List.of(), 0, 0, 0, 0, List.of(), 0, List.of(), null));
        }
    }

    public record FileMatch(
            @JsonPropertyDescription("The digest inputs.spec of the runs that this result covers.")
            String spec,

            @JsonPropertyDescription("Whether any of those runs selected a file.")
            boolean matched) {}

    /** Returns a copy with the fields that are derived from the runs over time. */
    public SyncStatus withHealth(List<Condition> newConditions, @Nullable String newLastRowTime, RunTotals newTotals) {
        return new SyncStatus(
                observedGeneration,
                newConditions,
                phase,
                pendingRun,
                activeRun,
                lastRun,
                history,
                lastHandledRun,
                lastSuccessTime,
                lastChangeTime,
                nextRunTime,
                streams,
                newLastRowTime,
                newTotals);
    }

    public StreamProgress getStreamProgress(String streamName) {
        return StreamProgress.findOrEmpty(streams, streamName);
    }
}
