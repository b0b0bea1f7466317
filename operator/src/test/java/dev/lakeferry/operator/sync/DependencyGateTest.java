package dev.lakeferry.operator.sync;

import static dev.lakeferry.operator.sync.RunFixtures.INPUTS;
import static dev.lakeferry.operator.sync.RunFixtures.START_TIME;
import static dev.lakeferry.operator.sync.RunFixtures.createRunState;
import static dev.lakeferry.operator.sync.RunFixtures.createSync;
import static dev.lakeferry.operator.sync.RunFixtures.parseTime;
import static dev.lakeferry.operator.sync.RunFixtures.resolveSync;
import static dev.lakeferry.operator.sync.RunFixtures.storeStatus;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DependencyGateTest {
    private final DependencyGate gate = new DependencyGate(
            sync -> sync.getMetadata().getName().equals("invalid")
                    ? Optional.empty()
                    : Optional.of(resolveSync(sync, INPUTS)),
            parseTime("11:00:00"));

    private static Sync createDependency(String name, String lastResult, String fields) {
        Sync dependency = createSync(name, fields);
        storeStatus(dependency, createRunState(dependency, lastResult, 1), Optional.empty(), START_TIME);
        return dependency;
    }

    @ParameterizedTest
    @CsvSource(useHeadersInDisplayName = true, textBlock = """
            last run,   fields,                reason
            Succeeded,  '',
            Succeeded,  'schedule: "@daily"',
            Succeeded,  'schedule: "@hourly"', DependencyPending
            None,       '',                    DependencyPending
            None,       'suspend: true',
            Running,    '',                    DependencyPending
            BadData,    '',                    DependencyFailed
            BadData,    'suspend: true',       DependencyFailed
            RunFailed,  '',                    DependencyFailed
            Superseded, '',                    DependencyPending
            Superseded, 'suspend: true',       DependencyFailed
            """)
    void blocksWhileDependencyIsDueRunningOrFailed(String lastResult, String fields, String expectedReason) {
        assertThat(gate.findBlockingCondition(List.of(createDependency("a", lastResult, fields)))
                        .map(BlockingCondition::reason))
                .isEqualTo(Optional.ofNullable(expectedReason));
    }

    @Test
    void reportsCorrectedDependencyAsPending() {
        DependencyGate correctedGate = new DependencyGate(
                sync -> Optional.of(resolveSync(sync, RunFixtures.createInputs("access"))), START_TIME);

        assertThat(correctedGate
                        .findBlockingCondition(List.of(createDependency("a", "Misconfigured", "")))
                        .map(BlockingCondition::reason))
                .contains("DependencyPending");
    }

    @Test
    void reportsInvalidDependencyBeforePendingOnes() {
        List<Sync> dependencies = List.of(
                createDependency("a", "Running", ""),
                createDependency("invalid", "Succeeded", ""),
                createDependency("b", "None", ""));

        BlockingCondition condition = gate.findBlockingCondition(dependencies).orElseThrow();

        assertThat(condition.reason()).isEqualTo("DependencyFailed");
        assertThat(condition.message()).contains("'invalid'");
    }

    @Test
    void reportsDependencyThatIsBeingDeletedAsFailed() {
        Sync dependency = createDependency("a", "Running", "");
        dependency.getMetadata().setDeletionTimestamp(START_TIME.toString());

        assertThat(gate.findBlockingCondition(List.of(dependency)).map(BlockingCondition::reason))
                .contains("DependencyFailed");
    }
}
