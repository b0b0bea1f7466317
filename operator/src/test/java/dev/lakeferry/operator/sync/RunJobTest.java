package dev.lakeferry.operator.sync;

import static dev.lakeferry.operator.sync.RunFixtures.INPUTS;
import static dev.lakeferry.operator.sync.RunFixtures.START_TIME;
import static dev.lakeferry.operator.sync.RunFixtures.createRunState;
import static dev.lakeferry.operator.sync.RunFixtures.createSync;
import static dev.lakeferry.operator.sync.RunFixtures.resolveSync;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.common.Json;
import dev.lakeferry.operator.job.WorkerJobFactory;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.sync.RunScheduler.DueRun;
import dev.lakeferry.protocol.RunIdentity;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunJobTest {
    private static final WorkerSettings SETTINGS = Json.read("""
            {"image": "lakeferry", "imagePullPolicy": "Never", "imagePullSecrets": [], "resources": {}, "pod": {},
             "tokenHosts": [], "verbose": false}
            """, WorkerSettings.class);

    @ParameterizedTest
    @CsvSource({"1, CONTINUATION, 1, 2", "2, CONTINUATION, 1, 3", "2, NEW, 3,"})
    void passesFirstOrdinalAndAttemptToWorker(
            int failedAttemptCount, DueRun dueRun, long expectedOrdinal, String expectedAttempt) {
        Sync sync = createSync("t", "");
        RunState state =
                createRunState(sync, "RunFailed", failedAttemptCount).startRun(sync, dueRun, INPUTS, START_TIME);

        Job job = WorkerJobFactory.createRunJob(sync, state.activeRun(), resolveSync(sync, INPUTS), SETTINGS);

        assertThat(Json.read(findOptionValue(job, "--trigger="), RunIdentity.class)
                        .ordinal())
                .isEqualTo(expectedOrdinal);
        assertThat(findOptionValue(job, "--attempt=")).isEqualTo(expectedAttempt);
    }

    private static String findOptionValue(Job job, String prefix) {
        List<String> arguments =
                job.getSpec().getTemplate().getSpec().getContainers().getFirst().getArgs();
        return arguments.stream()
                .filter(argument -> argument.startsWith(prefix))
                .map(argument -> argument.substring(prefix.length()))
                .findFirst()
                .orElse(null);
    }
}
