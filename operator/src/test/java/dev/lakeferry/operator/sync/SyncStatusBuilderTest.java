package dev.lakeferry.operator.sync;

import static dev.lakeferry.operator.sync.RunFixtures.START_TIME;
import static dev.lakeferry.operator.sync.RunFixtures.createInputs;
import static dev.lakeferry.operator.sync.RunFixtures.createRunState;
import static dev.lakeferry.operator.sync.RunFixtures.createSync;
import static dev.lakeferry.operator.sync.RunFixtures.storeStatus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import dev.lakeferry.protocol.RunOutcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SyncStatusBuilderTest {
    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            last run,  fields,              pending reason,    minutes, phase,   true condition, reason
            Succeeded, '',                  Queued,            4,       Queued,  Ready,          Queued
            Succeeded, '',                  Queued,            5,       Queued,  Reconciling,    Queued
            None,      '',                  Queued,            0,       Queued,  Reconciling,    Queued
            Succeeded, '',                  DependencyPending, 59,      Pending, Ready,          DependencyPending
            Succeeded, '',                  DependencyPending, 60,      Pending, Reconciling,    DependencyPending
            BadData,   '',                  Queued,            0,       Queued,  Stalled,        BadData
            BadData,   'suspend: true',     ,                  0,       Suspended, Stalled,      BadData
            Succeeded, '',                  DependencyFailed,  0,       Pending, Reconciling,    DependencyFailed
            RunFailed, '',                  ,                  0,       Failed,  Reconciling,    RunFailed
            RunFailed, 'retryInterval: 0s', ,                  0,       Failed,  Stalled,        RunFailed
            BadData,   'schedule: "@daily"', ,                 0,       Failed,  Stalled,        BadData
            """)
    void derivesPhaseAndReadiness(
            String lastResult,
            String fields,
            String pendingReason,
            int pendingMinutes,
            String expectedPhase,
            String expectedType,
            String expectedReason) {
        Sync sync = createSync("t", fields);
        RunState state = createRunState(sync, lastResult, 1);

        for (Instant now : List.of(START_TIME, START_TIME.plusSeconds(60L * pendingMinutes))) {
            storeStatus(
                    sync,
                    state,
                    Optional.ofNullable(pendingReason)
                            .map(reason -> new BlockingCondition(reason, "message", now.toString())),
                    now);
        }

        assertThat(sync.getStatus().phase()).isEqualTo(expectedPhase);
        assertThat(sync.getStatus().conditions())
                .filteredOn(condition -> condition.status().equals("True"))
                .singleElement()
                .extracting("type", "reason")
                .containsExactly(expectedType, expectedReason);
    }

    @Test
    void updatesLastHandledRunOnlyWhenRunSucceedsOrFails() {
        Sync sync = createSync("t", "");
        RunState succeeded = createRunState(sync, "Succeeded", 1);
        RunState active = succeeded.startRun(sync, RunScheduler.DueRun.NEW, createInputs("request"), START_TIME);
        RunState cancelled = active.finishRun(sync.getSpec(), RunResult.createSuperseded(), START_TIME);
        RunState failed = active.finishRun(
                sync.getSpec(), RunResult.createWithoutReport(RunOutcome.FAILED, "BadData", "error"), START_TIME);
        RunState unrequested = failed.startRun(
                        sync,
                        RunScheduler.DueRun.NEW,
                        new SyncStatus.RunInputs("old", "old", "old", null, null),
                        START_TIME)
                .finishRun(sync.getSpec(), RunResult.createWithoutReport(RunOutcome.SUCCEEDED, null, null), START_TIME);

        assertThat(List.of(succeeded, active, cancelled, failed, unrequested))
                .map(state ->
                        storeStatus(sync, state, Optional.empty(), START_TIME).lastHandledRun())
                .containsExactly("old", "old", "old", "new", "new");
    }

    @Test
    void staysStalledDuringNextRunUnlessInputsChange() {
        Sync sync = createSync("t", "schedule: '*/5 * * * *'");
        SyncStatus.RunInputs uncorrectedInputs = createInputs("access connections");
        RunState scheduledRun = createRunState(sync, "BadData", 1)
                .startRun(sync, RunScheduler.DueRun.NEW, RunFixtures.INPUTS, START_TIME);
        RunState correctedRun = RunState.of(SyncStatus.EMPTY)
                .startRun(sync, RunScheduler.DueRun.NEW, uncorrectedInputs, START_TIME)
                .finishRun(
                        sync.getSpec(),
                        RunResult.createWithoutReport(RunOutcome.FAILED, "BadData", "error"),
                        START_TIME)
                .startRun(sync, RunScheduler.DueRun.CONTINUATION, RunFixtures.INPUTS, START_TIME);

        assertThat(listTrueConditions(storeStatus(sync, scheduledRun, Optional.empty(), START_TIME)))
                .containsExactly("Stalled");
        assertThat(listTrueConditions(storeStatus(sync, correctedRun, Optional.empty(), START_TIME)))
                .containsExactly("Reconciling");
    }

    @Test
    void doesNotStallWhenRetriesAreSuspended() {
        Sync sync = createSync("t", "suspend: true");

        SyncStatus status = storeStatus(sync, createRunState(sync, "RunFailed", 1), Optional.empty(), START_TIME);

        assertThat(status.phase()).isEqualTo("Suspended");
        assertThat(listTrueConditions(status)).isEmpty();
    }

    @Test
    void becomesUnreadyWhenRunAlternatesBetweenQueueAndDependency() {
        Sync sync = createSync("t", "");
        RunState state = createRunState(sync, "Succeeded", 1);

        for (int minute = 0; minute <= 60; minute++) {
            Instant now = START_TIME.plusSeconds(60L * minute);
            String reason = minute % 2 == 0 ? "DependencyPending" : "Queued";
            storeStatus(sync, state, Optional.of(new BlockingCondition(reason, "message", now.toString())), now);
        }

        assertThat(listTrueConditions(sync.getStatus())).containsExactly("Reconciling");
    }

    private static List<String> listTrueConditions(SyncStatus status) {
        return status.conditions().stream()
                .filter(condition -> condition.hasStatus(true))
                .map(Condition::type)
                .toList();
    }
}
