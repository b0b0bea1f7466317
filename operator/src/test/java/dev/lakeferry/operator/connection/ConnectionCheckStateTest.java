package dev.lakeferry.operator.connection;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.connection.ConnectionStatus;
import dev.lakeferry.api.sync.SyncStatus.FinishedRun;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConnectionCheckStateTest {
    private static String formatTime(long second) {
        return Instant.ofEpochSecond(second).toString();
    }

    /** The condition has had its status since second 0. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # Reachable, check end, run end, outcome, reason, next check
            True,  0,    10,   Failed,    RunFailed,     0
            True,  0,    10,   Failed,    Misconfigured, 0
            True,  0,    10,   Failed,    BadData,
            True,  0,    10,   Cancelled, Superseded,
            True,  0,    10,   Succeeded, ,
            True,  20,   10,   Failed,    RunFailed,
            True,  20,   30,   Failed,    RunFailed,     320
            False, 0,    10,   Succeeded, ,              0
            False, 0,    10,   Failed,    RunFailed,     300
            False, 9000, 9010, Failed,    RunFailed,     18000
            False, 9000, 9010, Succeeded, ,              9300
            """)
    void repeatsCheckThatRunContradicts(
            String reachable, long checkEnd, long runEnd, String outcome, String reason, Long expectedSecond) {
        ConnectionStatus status = new ConnectionStatus(
                1,
                List.of(new Condition("Reachable", reachable, "", "", 1, formatTime(0))),
                null,
                null,
                new ConnectionStatus.Check(1, "job", "access", "paths", formatTime(checkEnd)));
        FinishedRun run = new KubernetesSerialization()
                .unmarshal(
                        "completionTime: '%s'\noutcome: %s\nreason: %s".formatted(formatTime(runEnd), outcome, reason),
                        FinishedRun.class);
        assertThat(ConnectionCheckState.computeNextCheckTime(status, new RunEvidence(List.of(run)))
                        .map(Instant::getEpochSecond)
                        .orElse(null))
                .isEqualTo(expectedSecond);
    }
}
