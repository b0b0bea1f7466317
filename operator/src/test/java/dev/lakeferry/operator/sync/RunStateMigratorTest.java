package dev.lakeferry.operator.sync;

import static dev.lakeferry.operator.sync.RunFixtures.INPUTS;
import static dev.lakeferry.operator.sync.RunFixtures.createInputs;
import static dev.lakeferry.operator.sync.RunFixtures.createSync;
import static dev.lakeferry.operator.sync.RunFixtures.parseTime;
import static dev.lakeferry.operator.sync.RunFixtures.resolveSync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.operator.sync.RunScheduler.DueRun;
import dev.lakeferry.protocol.RunOutcome;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunStateMigratorTest {
    /** Returns the state of a failed run as release 0.1.0 stored it, with the access digest of its worker image. */
    private static RunState parseReleasedState(String reason) {
        String run =
                "ordinal: 3, jobName: t-3, startTime: '2027-01-04T10:01:00Z', completionTime: '2027-01-04T10:02:00Z', outcome: Failed, rowsWritten: 0, reason: "
                        + reason;
        return RunState.of(new KubernetesSerialization()
                .unmarshal(
                        "lastRun: {%s, inputs: {spec: old, access: released, request: old}}\nhistory: [{%s}]"
                                .formatted(run, run),
                        SyncStatus.class));
    }

    private static Optional<DueRun> findDueRun(Sync sync, RunState state, RunInputs inputs) {
        return RunScheduler.findDueRun(
                sync,
                RunStateMigrator.migrate(state, Optional.of(inputs)),
                resolveSync(sync, inputs),
                parseTime("23:00:00"));
    }

    @ParameterizedTest
    @CsvSource({"RunFailed, true", "RunFailed, false", "Misconfigured, true", "Misconfigured, false"})
    void rerunsFailedSyncOnlyAfterLaterCorrection(String reason, boolean runOnChange) {
        Sync sync = createSync("t", "runOnChange: " + runOnChange);
        RunState migrated = RunStateMigrator.migrate(parseReleasedState(reason), Optional.of(INPUTS));

        assertThat(findDueRun(sync, migrated, INPUTS)).isEmpty();
        assertThat(findDueRun(sync, migrated, createInputs("access connections")))
                .contains(DueRun.CONTINUATION);
        assertThat(migrated.startRun(sync, DueRun.CONTINUATION, INPUTS, parseTime("23:00:00"))
                        .activeRun()
                        .resolveFirstOrdinal())
                .isEqualTo(3);
    }

    @Test
    void rerunsFailedSyncWhoseReferenceIsCreatedAfterUpgrade() {
        RunState migrated = RunStateMigrator.migrate(parseReleasedState("Misconfigured"), Optional.empty());

        assertThat(findDueRun(createSync("t", "runOnChange: false"), migrated, INPUTS))
                .contains(DueRun.CONTINUATION);
    }

    @Test
    void convertsSupersededRunToCancelled() {
        RunState migrated = RunStateMigrator.migrate(parseReleasedState("Superseded"), Optional.of(INPUTS));

        assertThat(migrated.lastRun().outcome()).isEqualTo(RunOutcome.CANCELLED);
        assertThat(migrated.history().getFirst().outcome()).isEqualTo(RunOutcome.CANCELLED);
    }
}
