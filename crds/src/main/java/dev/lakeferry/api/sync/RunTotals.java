package dev.lakeferry.api.sync;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Duration;
import java.time.Instant;

/** The sums over a Sync's finished runs. They are stored in the status, so that metrics survive an operator restart. */
public record RunTotals(
        @JsonPropertyDescription("When the operator started to count.")
        String startTime,

        @JsonPropertyDescription("The number of runs that succeeded.")
        long succeededRuns,

        @JsonPropertyDescription("The number of runs that failed.")
        long failedRuns,

        @JsonPropertyDescription("The number of runs that were cancelled.")
        long cancelledRuns,

        @JsonPropertyDescription("The duration of the runs.")
        long durationSeconds,

        @JsonPropertyDescription("Rows that the runs committed.")
        long rowsWritten,

        @JsonPropertyDescription("Rows that the runs skipped as bad records.")
        long rowsRejected,

        @JsonPropertyDescription("The stored size of the files that the runs loaded.")
        long bytesRead) {
    public static RunTotals createEmpty(String startTime) {
        return new RunTotals(startTime, 0, 0, 0, 0, 0, 0, 0);
    }

    public RunTotals plus(SyncStatus.FinishedRun run) {
        Duration duration = Duration.between(Instant.parse(run.startTime()), Instant.parse(run.completionTime()));
        return new RunTotals(
                startTime,
                succeededRuns + (run.outcome() == RunOutcome.SUCCEEDED ? 1 : 0),
                failedRuns + (run.outcome() == RunOutcome.FAILED ? 1 : 0),
                cancelledRuns + (run.outcome() == RunOutcome.CANCELLED ? 1 : 0),
                durationSeconds + Math.max(0, duration.toSeconds()),
                rowsWritten + run.rowsWritten(),
                rowsRejected + run.rowsRejected(),
                bytesRead + run.bytesRead());
    }
}
