package dev.lakeferry.operator.sync;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.RunSummary;
import dev.lakeferry.protocol.StreamReport;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The outcome and counts of a finished run.
 *
 * @param streams empty if the workers reported no per-stream results
 */
public record RunResult(RunOutcome outcome, RunSummary summary, List<StreamReport> streams) {
    static final String SUPERSEDED = "Superseded";

    static RunResult createSuperseded() {
        return createWithoutReport(
                RunOutcome.CANCELLED, SUPERSEDED, "the Sync or a Stream has changed, or the Sync is suspended");
    }

    public static RunResult createWithoutReport(RunOutcome outcome, @Nullable String reason, @Nullable String message) {
        return new RunResult(
                outcome,
                new RunSummary(
                        reason,
                        Failure.Transient.REASON.equals(reason) ? ErrorCode.TRANSIENT_ERROR : null,
                        message,
                        0,
                        0,
                        0,
                        0,
                        0,
                        0,
                        List.of()),
                List.of());
    }

    /**
     * Uses the counts of {@code loggedProgress} if there are no stream reports and it has more written rows. A stopped or killed
     * worker leaves no report, but its last logged counts are committed.
     */
    RunResult withFallbackProgress(RunProgress loggedProgress) {
        return !streams.isEmpty() || summary.rowsWritten() >= loggedProgress.rowsWritten()
                ? this
                : new RunResult(
                        outcome,
                        new RunSummary(
                                summary.reason(),
                                summary.errorCode(),
                                summary.message(),
                                loggedProgress.filesLoaded(),
                                loggedProgress.rowsWritten(),
                                summary.rowsDeleted(),
                                summary.filesDeleted(),
                                summary.rowsRejected(),
                                loggedProgress.bytesRead(),
                                List.of()),
                        streams);
    }

    /**
     * Returns whether the run wrote or deleted rows, or may have done so. A worker that is killed, stopped or deleted
     * leaves no stream report, and the run that continues its work does not count its commits. Unless the run succeeded, the reports of some pods
     * do not show that the others committed nothing.
     */
    boolean mayHaveChangedDestination() {
        boolean hasPermanentFailure =
                outcome == RunOutcome.FAILED && !Failure.Transient.REASON.equals(summary.reason());
        boolean mayLackReport = streams.isEmpty() ? !hasPermanentFailure : outcome != RunOutcome.SUCCEEDED;
        return summary.rowsWritten() > 0 || summary.rowsDeleted() > 0 || mayLackReport;
    }

    /** Returns a result with the same counts, and the given outcome and failure details. */
    public RunResult withOutcome(
            RunOutcome newOutcome, @Nullable String reason, @Nullable ErrorCode errorCode, @Nullable String message) {
        return new RunResult(
                newOutcome,
                new RunSummary(
                        reason,
                        errorCode,
                        message,
                        summary.filesLoaded(),
                        summary.rowsWritten(),
                        summary.rowsDeleted(),
                        summary.filesDeleted(),
                        summary.rowsRejected(),
                        summary.bytesRead(),
                        List.of()),
                streams);
    }

    /** Merges this result with that of another pod. A permanent failure takes precedence over a transient one. */
    public RunResult plus(RunResult other) {
        RunSummary otherSummary = other.summary;
        boolean isOtherMoreSevere = otherSummary.reason() != null
                && (summary.reason() == null || Failure.Transient.REASON.equals(summary.reason()));
        RunSummary mostSevere = isOtherMoreSevere ? otherSummary : summary;
        Map<String, StreamReport> reportsByName = new LinkedHashMap<>();
        Stream.concat(streams.stream(), other.streams.stream())
                .forEach(report -> reportsByName.merge(report.name(), report, StreamReport::plus));
        return new RunResult(
                outcome,
                new RunSummary(
                        mostSevere.reason(),
                        mostSevere.errorCode(),
                        mostSevere.message(),
                        summary.filesLoaded() + otherSummary.filesLoaded(),
                        summary.rowsWritten() + otherSummary.rowsWritten(),
                        summary.rowsDeleted() + otherSummary.rowsDeleted(),
                        summary.filesDeleted() + otherSummary.filesDeleted(),
                        summary.rowsRejected() + otherSummary.rowsRejected(),
                        summary.bytesRead() + otherSummary.bytesRead(),
                        List.of()),
                List.copyOf(reportsByName.values()));
    }
}
