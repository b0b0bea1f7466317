package dev.lakeferry.operator.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.Condition;
import dev.lakeferry.api.stream.StreamStatus;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class MissingReferencePolicyTest {
    private static final Readiness MISSING =
            new Readiness(Readiness.State.RECONCILING, MissingReferencePolicy.REASON, "missing");

    private StreamStatus status = new StreamStatus(1, List.of(), List.of());

    private List<String> reconcile(Readiness readiness, long second) {
        status = new StreamStatus(
                1, readiness.toConditions(status.conditions(), 1, Instant.ofEpochSecond(second)), List.of());
        return status.conditions().stream()
                .filter(condition -> condition.hasStatus(true))
                .map(Condition::type)
                .toList();
    }

    @Test
    void startsGracePeriodWhenReferenceDisappears() {
        reconcile(new Readiness(Readiness.State.RECONCILING, "Running", "running"), 0);
        assertThat(reconcile(MISSING, 1000)).containsExactly("Reconciling");
        assertThat(reconcile(MISSING, 1299)).containsExactly("Reconciling");
        assertThat(MissingReferencePolicy.findDeadline(status, Instant.ofEpochSecond(1299)))
                .contains(Instant.ofEpochSecond(1300));
        assertThat(reconcile(MISSING, 1300)).containsExactly("Stalled");
        assertThat(reconcile(MISSING, 1301)).containsExactly("Stalled");
        assertThat(MissingReferencePolicy.findDeadline(status, Instant.ofEpochSecond(1301)))
                .isEmpty();

        assertThat(reconcile(Readiness.ready("Resolved", "ready"), 2000)).containsExactly("Ready");
        assertThat(reconcile(MISSING, 3000)).containsExactly("Reconciling");
    }
}
