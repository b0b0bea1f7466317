package dev.lakeferry.operator.connection;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.connection.ConnectionStatus;
import dev.lakeferry.api.connection.ConnectionStatus.Check;
import dev.lakeferry.operator.kubernetes.Timestamps;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The state of a Connection's reachability check, and the schedule for repeating it. */
record ConnectionCheckState(
        @Nullable Check check,
        String status,
        String reason,
        String message,
        @Nullable Boolean hierarchicalNamespace) {
    static final String CONDITION_TYPE = "Reachable";

    private static final Duration MIN_RECHECK_INTERVAL = Duration.ofMinutes(5);
    private static final Duration MAX_RECHECK_INTERVAL = Duration.ofHours(6);

    static ConnectionCheckState of(ConnectionStatus status) {
        return status.findCondition(CONDITION_TYPE)
                .map(condition -> new ConnectionCheckState(
                        status.check(),
                        condition.status(),
                        condition.reason(),
                        condition.message(),
                        status.hierarchicalNamespace()))
                .orElse(createUnknown(null, "NotChecked", ""));
    }

    private static ConnectionCheckState createUnknown(@Nullable Check check, String reason, String message) {
        return new ConnectionCheckState(check, "Unknown", reason, message, null);
    }

    /**
     * Returns the state for a Connection that is not ready. The ordinal is kept, so that no later Job reuses the name
     * of an earlier one.
     */
    ConnectionCheckState invalidate() {
        Check invalidatedCheck =
                check == null ? null : new Check(check.ordinal(), check.jobName(), "", "", check.finishTime());
        return createUnknown(invalidatedCheck, "NotChecked", "the Connection is not ready to be checked");
    }

    boolean isChecking() {
        return check != null && check.finishTime() == null && !check.access().isEmpty();
    }

    long getNextOrdinal() {
        return check == null ? 1 : check.ordinal() + 1;
    }

    /**
     * Returns whether {@code nextCheck} must replace the current check. A change of Stream paths counts only if the check
     * has finished without authenticating.
     */
    boolean isOutdatedBy(Check nextCheck) {
        return check == null
                || !check.access().equals(nextCheck.access())
                || (!isChecking()
                        && !reason.equals(CheckReport.SIGNED_IN)
                        && !check.paths().equals(nextCheck.paths()));
    }

    /**
     * Starts the check {@code nextCheck}. If the access digest is unchanged, the previous result remains until the new check
     * finishes.
     */
    ConnectionCheckState startCheck(Check nextCheck) {
        return check != null && check.access().equals(nextCheck.access())
                ? new ConnectionCheckState(nextCheck, status, reason, message, hierarchicalNamespace)
                : createUnknown(nextCheck, "Checking", "the check Job is running");
    }

    ConnectionCheckState finishCheck(Check finishedCheck, CheckReport report, Instant now) {
        return new ConnectionCheckState(
                new Check(
                        finishedCheck.ordinal(),
                        finishedCheck.jobName(),
                        finishedCheck.access(),
                        finishedCheck.paths(),
                        Timestamps.format(now)),
                report.outcome() == RunOutcome.SUCCEEDED ? "True" : "False",
                report.reason(),
                report.message(),
                report.hierarchicalNamespace());
    }

    /**
     * Returns when to repeat the check, or empty if there is no reason to.
     *
     * <p>If a run contradicts the result, the check is repeated immediately. If the latest check only confirmed an earlier
     * result, the next one waits for 5 minutes, so that runs that fail for another cause do not each start a Job.
     *
     * <p>A failed check is also repeated with a backoff. The interval grows from 5 minutes to 6 hours. A store can become
     * available, or a role assignment take effect, without any change in the cluster.
     */
    static Optional<Instant> computeNextCheckTime(ConnectionStatus status, RunEvidence evidence) {
        Check check = status.check();
        Condition reachable = status.findCondition(CONDITION_TYPE)
                .filter(condition -> !condition.status().equals("Unknown"))
                .orElse(null);
        if (check == null || check.finishTime() == null || reachable == null) {
            return Optional.empty();
        }
        Instant finishTime = Instant.parse(check.finishTime());
        Duration resultAge = Duration.between(Instant.parse(reachable.lastTransitionTime()), finishTime);
        if (evidence.contradictsCheck(reachable.hasStatus(true), finishTime)) {
            return Optional.of(resultAge.isZero() ? finishTime : finishTime.plus(MIN_RECHECK_INTERVAL));
        }
        if (reachable.hasStatus(true)) {
            return Optional.empty();
        }
        return Optional.of(finishTime.plusSeconds(
                Math.clamp(resultAge.toSeconds(), MIN_RECHECK_INTERVAL.toSeconds(), MAX_RECHECK_INTERVAL.toSeconds())));
    }
}
