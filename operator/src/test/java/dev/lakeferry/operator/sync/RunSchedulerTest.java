package dev.lakeferry.operator.sync;

import static dev.lakeferry.operator.sync.RunFixtures.INPUTS;
import static dev.lakeferry.operator.sync.RunFixtures.START_TIME;
import static dev.lakeferry.operator.sync.RunFixtures.createDependency;
import static dev.lakeferry.operator.sync.RunFixtures.createInputs;
import static dev.lakeferry.operator.sync.RunFixtures.createReportedResult;
import static dev.lakeferry.operator.sync.RunFixtures.createRunState;
import static dev.lakeferry.operator.sync.RunFixtures.createSync;
import static dev.lakeferry.operator.sync.RunFixtures.parseTime;
import static dev.lakeferry.operator.sync.RunFixtures.resolveSync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.operator.sync.RunScheduler.DueRun;
import dev.lakeferry.protocol.RunOutcome;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RunSchedulerTest {
    private static final RunInputs INPUTS_WITHOUT_REQUEST = new RunInputs("old", "old", "old", null, null);

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            last run,   changed inputs,      fields,               now,      due run
            None,       '',                  '',                   10:01:00, NEW
            None,       request,             'runOnChange: false', 10:01:00, NEW
            Running,    spec request,        '',                   11:00:00,
            Succeeded,  '',                  '',                   10:59:59,
            Succeeded,  '',                  '',                   11:00:00, NEW
            Succeeded,  spec,                '',                   10:02:00, NEW
            Succeeded,  access connections,  '',                   10:02:00,
            Succeeded,  request,             '',                   10:02:00, NEW
            Succeeded,  spec,                'runOnChange: false', 10:59:59,
            Succeeded,  spec,                'runOnChange: false', 11:00:00, NEW
            BadData,    '',                  '',                   10:59:59,
            BadData,    '',                  '',                   11:00:00, NEW
            BadData,    access,              '',                   10:02:00, CONTINUATION
            BadData,    access,              'runOnChange: false', 10:02:00,
            BadData,    access connections,  'runOnChange: false', 10:02:00, CONTINUATION
            BadData,    spec connections,    'runOnChange: false', 10:02:00,
            BadData,    spec access request, 'suspend: true',      11:00:00,
            RunFailed,  '',                  '',                   10:01:29,
            RunFailed,  '',                  '',                   10:01:30, CONTINUATION
            RunFailed,  '',                  'runOnChange: false', 10:01:30, CONTINUATION
            RunFailed,  '',                  '',                   11:00:00, NEW
            RunFailed,  request,             '',                   10:01:30, NEW
            RunFailed,  spec,                '',                   10:01:30, NEW
            RunFailed,  spec,                'runOnChange: false', 10:01:30,
            RunFailed,  '',                  'retryInterval: 0s',  10:59:59,
            Superseded, '',                  '',                   10:01:00, CONTINUATION
            Superseded, spec,                'runOnChange: false', 10:01:00, NEW
            Superseded, '',                  'suspend: true',      10:01:00,
            """)
    void findsDueRunOfHourlySync(String lastResult, String changedInputs, String fields, String now, DueRun expected) {
        Sync sync = createSync("t", "schedule: '@hourly', " + fields);

        assertThat(RunScheduler.findDueRun(
                        sync,
                        createRunState(sync, lastResult, 1),
                        resolveSync(sync, createInputs(changedInputs)),
                        parseTime(now)))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @CsvSource({"None, 10:59:59, false", "None, 11:00:00, true", "Succeeded, 10:59:59, false"})
    void waitsForScheduleWithoutRunOnChangeOrRunAnnotation(String lastResult, String now, boolean expectedDue) {
        Sync sync = createSync("t", "schedule: '@hourly', runOnChange: false");

        assertThat(RunScheduler.findDueRun(
                                sync,
                                createRunState(sync, lastResult, 1),
                                resolveSync(sync, INPUTS_WITHOUT_REQUEST),
                                parseTime(now))
                        .isPresent())
                .isEqualTo(expectedDue);
    }

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            attempts, fields,                      delay in seconds
            1,        '',                          30
            2,        '',                          60
            5,        '',                          480
            6,        '',                          600
            70,       '',                          600
            1,        'retryInterval: 5s',         5
            8,        'retryInterval: 2h',         3840
            5,        'schedule: "*/5 * * * *"',   240
            """)
    void doublesRetryDelayUpToRetryInterval(int attemptCount, String fields, int expectedSeconds) {
        Sync sync = createSync("t", fields);

        assertThat(RunScheduler.findNextRunTime(sync, createRunState(sync, "RunFailed", attemptCount), INPUTS))
                .contains(START_TIME.plusSeconds(expectedSeconds));
    }

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            last run,  dependency run end,   fields,               due run
            Succeeded, ,                      '',
            Succeeded, 10:01:00,              '',
            Succeeded, 10:01:01,              '',                   NEW
            Succeeded, 10:01:01,              'schedule: "@daily"',
            RunFailed, 10:01:01,              '',                   NEW
            None,      10:00:00,              'runOnChange: false',
            None,      10:01:01,              'runOnChange: false', NEW
            """)
    void runsAfterDependencyWritesRows(String lastResult, String completionTime, String fields, DueRun expected) {
        Sync sync = createSync("t", fields);
        ResolvedSync resolvedSync = resolveSync(
                sync,
                INPUTS_WITHOUT_REQUEST,
                createDependency(null, null),
                createDependency(completionTime, createReportedResult(1, 0)));

        assertThat(RunScheduler.findDueRun(
                        sync, createRunState(sync, lastResult, 1), resolvedSync, parseTime("10:05:00")))
                .isEqualTo(Optional.ofNullable(expected));
    }

    static Stream<Arguments> listDependencyResults() {
        return Stream.of(
                Arguments.of(createReportedResult(0, 0), false),
                Arguments.of(createReportedResult(0, 5), true),
                Arguments.of(
                        createReportedResult(0, 0).withOutcome(RunOutcome.FAILED, "BadData", null, "one of two pods"),
                        true),
                Arguments.of(RunResult.createSuperseded(), true),
                Arguments.of(RunResult.createWithoutReport(RunOutcome.SUCCEEDED, null, null), true),
                Arguments.of(RunResult.createWithoutReport(RunOutcome.FAILED, "RunFailed", "timeout"), true),
                Arguments.of(RunResult.createWithoutReport(RunOutcome.FAILED, "Misconfigured", "rejected"), false));
    }

    @ParameterizedTest
    @MethodSource("listDependencyResults")
    void runsAfterDependencyDeletesRowsOrLeavesNoReport(RunResult result, boolean expectedDue) {
        Sync sync = createSync("t", "");
        ResolvedSync resolvedSync = resolveSync(sync, INPUTS, createDependency("10:02:00", result));

        assertThat(RunScheduler.findDueRun(
                                sync, createRunState(sync, "Succeeded", 1), resolvedSync, parseTime("10:05:00"))
                        .isPresent())
                .isEqualTo(expectedDue);
    }
}
