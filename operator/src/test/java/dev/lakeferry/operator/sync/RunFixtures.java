package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.operator.kubernetes.Resolution;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.protocol.RunSummary;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Builds Syncs and run states for the tests of the scheduling functions. */
final class RunFixtures {
    static final Instant START_TIME = parseTime("10:01:00");
    static final RunInputs INPUTS = createInputs("");

    private RunFixtures() {}

    static Instant parseTime(String timeOfDay) {
        return Instant.parse("2027-01-04T" + timeOfDay + "Z");
    }

    /** Returns inputs that differ from {@link #INPUTS} in the space-separated components {@code changedNames}. */
    static RunInputs createInputs(String changedNames) {
        Set<String> changed = Set.of(changedNames.split(" "));
        List<String> values = List.of("spec", "access", "connections", "request").stream()
                .map(name -> changed.contains(name) ? "new" : "old")
                .toList();
        return new RunInputs(values.get(0), values.get(1), values.get(2), values.get(3), null);
    }

    static Sync createSync(String name, String fields) {
        Sync sync = new KubernetesSerialization().unmarshal(Manifests.formatSync(name, "db", fields), Sync.class);
        sync.getMetadata().setUid("uid");
        sync.getMetadata().setGeneration(1L);
        sync.getMetadata().setCreationTimestamp(START_TIME.toString());
        return sync;
    }

    static ResolvedSync resolveSync(Sync sync, RunInputs inputs, Sync... dependencies) {
        return new ResolvedSync(
                new RunPlan("t", sync.getSpec(), Map.of(), Map.of()), List.of(), inputs, List.of(dependencies));
    }

    /**
     * Returns the state after {@code attemptCount} attempts that started and ended at {@link #START_TIME}. {@code
     * result} is None, Running, Succeeded, Superseded or the reason of a failure.
     */
    static RunState createRunState(Sync sync, String result, int attemptCount) {
        RunState state = RunState.of(SyncStatus.EMPTY);
        for (int attempt = 1; attempt <= attemptCount && !result.equals("None"); attempt++) {
            state = state.startRun(
                    sync,
                    attempt == 1 ? RunScheduler.DueRun.NEW : RunScheduler.DueRun.CONTINUATION,
                    INPUTS,
                    START_TIME);
            state = switch (result) {
                case "Running" -> state;
                case "Superseded" -> state.finishRun(sync.getSpec(), RunResult.createSuperseded(), START_TIME);
                case "Succeeded" ->
                    state.finishRun(
                            sync.getSpec(),
                            RunResult.createWithoutReport(RunOutcome.SUCCEEDED, null, null),
                            START_TIME);
                default ->
                    state.finishRun(
                            sync.getSpec(),
                            RunResult.createWithoutReport(RunOutcome.FAILED, result, "error"),
                            START_TIME);
            };
        }
        return state;
    }

    /** Builds the status for {@code runState} and stores it in {@code sync}. */
    static SyncStatus storeStatus(
            Sync sync, RunState runState, Optional<SyncStatus.BlockingCondition> pendingRun, Instant now) {
        sync.setStatus(SyncStatusBuilder.buildStatus(
                sync, new Resolution.Resolved<>(resolveSync(sync, INPUTS)), runState, pendingRun, now));
        return sync.getStatus();
    }

    /** Returns a Sync whose only run ended at {@code completionTime}, or one that has not run if that is null. */
    static Sync createDependency(String completionTime, RunResult result) {
        Sync dependency = createSync("dependency", "");
        if (completionTime != null) {
            Instant now = parseTime(completionTime);
            RunState state = createRunState(dependency, "Running", 1).finishRun(dependency.getSpec(), result, now);
            storeStatus(dependency, state, Optional.empty(), now);
        }
        return dependency;
    }

    static RunResult createReportedResult(long writtenRowCount, long deletedRowCount) {
        StreamReport report = new StreamReport(
                "t",
                0,
                0,
                writtenRowCount,
                deletedRowCount,
                0,
                0,
                0,
                List.of(),
                0,
                List.of(),
                0,
                null,
                List.of(),
                null,
                null);
        return new RunResult(
                RunOutcome.SUCCEEDED,
                new RunSummary(null, null, null, 0, writtenRowCount, deletedRowCount, 0, 0, 0, List.of()),
                List.of(report));
    }
}
