package dev.lakeferry.operator.metrics;

import static dev.lakeferry.operator.metrics.ResourceMetric.FRESH;
import static dev.lakeferry.operator.metrics.ResourceMetric.LAST_ROW_TIMESTAMP_SECONDS;
import static dev.lakeferry.operator.metrics.ResourceMetric.LAST_RUN_FAILED;
import static dev.lakeferry.operator.metrics.ResourceMetric.LAST_SUCCESS_TIMESTAMP_SECONDS;
import static dev.lakeferry.operator.metrics.ResourceMetric.NEXT_RUN_TIMESTAMP_SECONDS;
import static dev.lakeferry.operator.metrics.ResourceMetric.REACHABLE;
import static dev.lakeferry.operator.metrics.ResourceMetric.READY;
import static dev.lakeferry.operator.metrics.ResourceMetric.READY_REASON;
import static dev.lakeferry.operator.metrics.ResourceMetric.READY_TRANSITION_TIMESTAMP_SECONDS;
import static dev.lakeferry.operator.metrics.ResourceMetric.READ_BYTES_TOTAL;
import static dev.lakeferry.operator.metrics.ResourceMetric.ROWS_REJECTED_TOTAL;
import static dev.lakeferry.operator.metrics.ResourceMetric.ROWS_WRITTEN_TOTAL;
import static dev.lakeferry.operator.metrics.ResourceMetric.RUNS_TOTAL;
import static dev.lakeferry.operator.metrics.ResourceMetric.RUN_DURATION_SECONDS_TOTAL;
import static dev.lakeferry.operator.metrics.ResourceMetric.STALLED;
import static dev.lakeferry.operator.metrics.ResourceMetric.SUSPENDED;
import static dev.lakeferry.operator.metrics.ResourceMetric.TOTALS_START_TIMESTAMP_SECONDS;
import static dev.lakeferry.operator.metrics.ResourceMetric.UNMATCHED_STREAMS;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.ConditionedStatus;
import dev.lakeferry.api.sync.RunTotals;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.protocol.RunOutcome;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.prometheus.metrics.model.snapshots.Labels;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One value of a metric of one resource.
 *
 * @param labels the labels other than the resource's namespace and name
 */
record ResourceSample(ResourceMetric metric, Labels labels, long value) {
    /** Returns the samples of {@code resource}. They depend only on its spec and {@code status}. */
    static List<ResourceSample> listSamples(HasMetadata resource, ConditionedStatus status) {
        List<ResourceSample> samples = new ArrayList<>();
        status.findCondition("Ready").ifPresent(ready -> {
            samples.add(ofFlag(READY, ready.hasStatus(true)));
            samples.add(ofTime(READY_TRANSITION_TIMESTAMP_SECONDS, ready.lastTransitionTime()));
            samples.add(new ResourceSample(READY_REASON, Labels.of("reason", ready.reason()), 1));
        });
        status.findCondition("Stalled").ifPresent(stalled -> samples.add(ofFlag(STALLED, stalled.hasStatus(true))));
        status.findCondition("Reachable")
                .filter(reachable -> reachable.hasStatus(true) || reachable.hasStatus(false))
                .ifPresent(reachable -> samples.add(ofFlag(REACHABLE, reachable.hasStatus(true))));
        status.findCondition("Fresh").ifPresent(fresh -> samples.add(ofFlag(FRESH, !fresh.hasStatus(false))));
        if (resource instanceof Sync sync && status instanceof SyncStatus syncStatus) {
            samples.addAll(listRunSamples(sync.getSpec(), syncStatus));
        }
        return List.copyOf(samples);
    }

    private static List<ResourceSample> listRunSamples(SyncSpec spec, SyncStatus status) {
        RunTotals totals = requireNonNull(status.totals());
        return List.of(
                ofFlag(SUSPENDED, spec.shouldSuspend()),
                ofFlag(
                        LAST_RUN_FAILED,
                        status.lastRun() != null && status.lastRun().outcome() == RunOutcome.FAILED),
                of(
                        UNMATCHED_STREAMS,
                        status.streams().stream()
                                .filter(SyncStatus.StreamProgress::isUnmatched)
                                .count()),
                ofTime(LAST_SUCCESS_TIMESTAMP_SECONDS, status.lastSuccessTime()),
                ofTime(LAST_ROW_TIMESTAMP_SECONDS, status.lastRowTime()),
                ofTime(NEXT_RUN_TIMESTAMP_SECONDS, status.nextRunTime()),
                ofTime(TOTALS_START_TIMESTAMP_SECONDS, totals.startTime()),
                new ResourceSample(RUNS_TOTAL, Labels.of("outcome", "Succeeded"), totals.succeededRuns()),
                new ResourceSample(RUNS_TOTAL, Labels.of("outcome", "Failed"), totals.failedRuns()),
                new ResourceSample(RUNS_TOTAL, Labels.of("outcome", "Cancelled"), totals.cancelledRuns()),
                of(RUN_DURATION_SECONDS_TOTAL, totals.durationSeconds()),
                of(ROWS_WRITTEN_TOTAL, totals.rowsWritten()),
                of(ROWS_REJECTED_TOTAL, totals.rowsRejected()),
                of(READ_BYTES_TOTAL, totals.bytesRead()));
    }

    private static ResourceSample of(ResourceMetric metric, long value) {
        return new ResourceSample(metric, Labels.EMPTY, value);
    }

    private static ResourceSample ofFlag(ResourceMetric metric, boolean value) {
        return of(metric, value ? 1 : 0);
    }

    private static ResourceSample ofTime(ResourceMetric metric, @Nullable String time) {
        return of(metric, time == null ? 0 : Instant.parse(time).getEpochSecond());
    }
}
