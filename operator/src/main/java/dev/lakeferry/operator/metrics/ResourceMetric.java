package dev.lakeferry.operator.metrics;

import java.util.Locale;

/** The metrics that are derived from a resource's status. The exported name starts with {@code lakeferry_KIND_}. */
enum ResourceMetric {
    READY("1 if the condition Ready is true."),
    READY_TRANSITION_TIMESTAMP_SECONDS("When the condition Ready last changed."),
    READY_REASON("Always 1. The label reason is the reason of the condition Ready."),
    STALLED("1 if manual intervention is required."),
    REACHABLE("1 if the latest check succeeded, and 0 if it failed."),
    FRESH("1 unless spec.maxStaleness is exceeded."),
    SUSPENDED("1 if spec.suspend is true."),
    LAST_RUN_FAILED("1 if the latest finished run failed."),
    UNMATCHED_STREAMS("Streams whose path has matched no file since the spec last changed."),
    LAST_SUCCESS_TIMESTAMP_SECONDS("When a run last succeeded, or 0."),
    LAST_ROW_TIMESTAMP_SECONDS("When a run last committed a row, or 0."),
    NEXT_RUN_TIMESTAMP_SECONDS("When the schedule or a retry next starts a run, or 0."),
    TOTALS_START_TIMESTAMP_SECONDS("When the operator started to count runs and rows."),
    RUNS_TOTAL("Finished runs."),
    RUN_DURATION_SECONDS_TOTAL("The total duration of finished runs."),
    ROWS_WRITTEN_TOTAL("Rows that finished runs committed."),
    ROWS_REJECTED_TOTAL("Bad records that finished runs skipped."),
    READ_BYTES_TOTAL("The stored size of the files that finished runs loaded.");

    private static final String COUNTER_SUFFIX = "_TOTAL";

    private final String description;

    ResourceMetric(String description) {
        this.description = description;
    }

    String getDescription() {
        return description;
    }

    boolean isCounter() {
        return name().endsWith(COUNTER_SUFFIX);
    }

    /** Returns the name without the suffix of a counter, which the exposition format adds. */
    String formatBaseName(String kind) {
        return ("lakeferry_" + kind + "_" + name().replace(COUNTER_SUFFIX, "")).toLowerCase(Locale.ROOT);
    }
}
