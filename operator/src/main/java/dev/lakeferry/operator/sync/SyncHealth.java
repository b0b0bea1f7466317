package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.sync.RunTotals;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.ActiveRun;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import dev.lakeferry.api.sync.SyncStatus.StreamProgress;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.kubernetes.ConditionFactory;
import dev.lakeferry.operator.kubernetes.Timestamps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives a Sync's totals, the time of its last row, and the conditions Fresh and Warnings. */
final class SyncHealth {
    private static final int MAX_WARNINGS = 5;

    private SyncHealth() {}

    /** Returns {@code status} with those fields. The status of {@code sync} must be the previous one. */
    static SyncStatus addHealth(Sync sync, SyncStatus status, Instant now) {
        SyncStatus previousStatus = requireNonNullElse(sync.getStatus(), SyncStatus.EMPTY);
        RunTotals totals = requireNonNullElse(previousStatus.totals(), RunTotals.createEmpty(Timestamps.format(now)));
        FinishedRun lastRun = status.lastRun();
        FinishedRun previousRun = previousStatus.lastRun();
        if (lastRun != null && (previousRun == null || !lastRun.jobName().equals(previousRun.jobName()))) {
            totals = totals.plus(lastRun);
        }
        SyncStatus updated = status.withHealth(status.conditions(), findLastRowTime(previousStatus, status), totals);

        ConditionFactory conditionFactory =
                new ConditionFactory(previousStatus.conditions(), status.observedGeneration(), now);
        List<Condition> conditions = new ArrayList<>(status.conditions());
        findStalenessDeadline(sync.getSpec(), updated)
                .map(deadline -> createFreshCondition(sync.getSpec(), updated, deadline, conditionFactory))
                .ifPresent(conditions::add);
        findWarningsCondition(status.streams(), conditionFactory).ifPresent(conditions::add);
        return status.withHealth(conditions, updated.lastRowTime(), totals);
    }

    /**
     * Returns the time from which Fresh is false unless a run writes a row, or empty if {@code spec.maxStaleness} is
     * unset or invalid. {@code status} must be a result of {@link #addHealth}.
     */
    static Optional<Instant> findStalenessDeadline(SyncSpec spec, SyncStatus status) {
        Instant start = Instant.parse(requireNonNullElse(
                status.lastRowTime(), requireNonNull(status.totals()).startTime()));
        try {
            return spec.parseMaxStaleness().map(start::plus);
        } catch (Failure.Misconfigured _) {
            // The condition Stalled reports the invalid value.
            return Optional.empty();
        }
    }

    /** The history supplies the time for a status that release 0.1.0 stored. */
    private static @Nullable String findLastRowTime(SyncStatus previousStatus, SyncStatus status) {
        List<String> times = new ArrayList<>();
        Optional.ofNullable(previousStatus.lastRowTime()).ifPresent(times::add);
        Stream.concat(
                        Stream.ofNullable(status.lastRun()).map(SyncStatus.RunHistoryEntry::of),
                        status.history().stream())
                .filter(run -> run.rowsWritten() > 0)
                .forEach(run -> times.add(run.completionTime()));
        ActiveRun activeRun = status.activeRun();
        if (activeRun != null && countCommittedRows(activeRun) > countCommittedRows(previousStatus.activeRun())) {
            times.add(requireNonNull(activeRun.progressTime()));
        }
        return times.stream().max(Comparator.comparing(Instant::parse)).orElse(null);
    }

    private static long countCommittedRows(@Nullable ActiveRun run) {
        return run == null || run.progress() == null ? 0 : run.progress().rowsWritten();
    }

    /** The messages contain no current time, which would cause a status write in every reconciliation. */
    private static Condition createFreshCondition(
            SyncSpec spec, SyncStatus status, Instant deadline, ConditionFactory conditionFactory) {
        if (!conditionFactory.now().isBefore(deadline)) {
            return conditionFactory.createCondition(
                    "Fresh",
                    "False",
                    "Stale",
                    "no run has written a row for longer than spec.maxStaleness (%s). Check the latest run, and whether the source receives data"
                            .formatted(spec.maxStaleness()));
        }
        return status.lastRowTime() == null
                ? conditionFactory.createCondition(
                        "Fresh", "Unknown", "NoRowsYet", "the first row is due by " + deadline)
                : conditionFactory.createCondition(
                        "Fresh", "True", "RowsWritten", "the next row is due by " + deadline);
    }

    private static Optional<Condition> findWarningsCondition(
            List<StreamProgress> streams, ConditionFactory conditionFactory) {
        List<String> warnings = streams.stream()
                .sorted(Comparator.comparing(StreamProgress::isUnmatched).reversed())
                .flatMap(stream ->
                        listWarnings(stream).map(warning -> "Stream '%s': %s".formatted(stream.name(), warning)))
                .toList();
        if (warnings.isEmpty()) {
            return Optional.empty();
        }
        String suffix = warnings.size() > MAX_WARNINGS ? "; see status.streams for more" : "";
        return Optional.of(conditionFactory.createCondition(
                "Warnings",
                "True",
                streams.stream().anyMatch(StreamProgress::isUnmatched) ? "NoFilesMatched" : "RunWarnings",
                warnings.stream().limit(MAX_WARNINGS).collect(joining("; ", "", suffix))));
    }

    private static Stream<String> listWarnings(StreamProgress stream) {
        return Stream.concat(
                stream.warnings().stream(),
                stream.failedFiles().stream().map(file -> "skipped a bad file: " + file.message()));
    }
}
