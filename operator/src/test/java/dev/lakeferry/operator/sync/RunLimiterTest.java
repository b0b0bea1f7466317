package dev.lakeferry.operator.sync;

import static org.assertj.core.api.Assertions.assertThat;

import io.javaoperatorsdk.operator.processing.event.ResourceID;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The first letter of each Sync's name is its namespace. */
class RunLimiterTest {
    private final List<String> triggeredSyncs = new ArrayList<>();

    private RunLimiter createLimiter(int globalLimit, int namespaceLimit) {
        RunLimiter limiter = new RunLimiter(globalLimit, namespaceLimit);
        limiter.getEventSource()
                .setEventHandler(event ->
                        triggeredSyncs.add(event.getRelatedCustomResourceID().getName()));
        limiter.getEventSource().start();
        return limiter;
    }

    private static ResourceID toId(String sync) {
        return new ResourceID(sync, sync.substring(0, 1));
    }

    /** Returns those of {@code syncs} that acquire a slot. */
    private static List<String> acquireSlots(RunLimiter limiter, String... syncs) {
        return Stream.of(syncs).filter(sync -> limiter.tryAcquire(toId(sync))).toList();
    }

    @Test
    void admitsInFifoOrder() {
        RunLimiter limiter = createLimiter(1, 0);
        assertThat(acquireSlots(limiter, "a1", "b1", "c1")).containsExactly("a1");

        limiter.release(toId("a1"));

        assertThat(triggeredSyncs).containsExactly("b1");
        assertThat(acquireSlots(limiter, "c1", "a1", "b1")).containsExactly("b1");
    }

    @Test
    void skipsQueuedSyncsOfNamespaceAtItsLimit() {
        RunLimiter limiter = createLimiter(3, 2);
        assertThat(acquireSlots(limiter, "a1", "a2", "a3", "b1", "b2")).containsExactly("a1", "a2", "b1");

        limiter.release(toId("b1"));
        assertThat(acquireSlots(limiter, "a3", "b2")).containsExactly("b2");
        limiter.release(toId("a1"));

        assertThat(triggeredSyncs).containsExactly("b2", "a3");
    }

    @Test
    void limitsNamespaceWithoutGlobalLimit() {
        assertThat(acquireSlots(createLimiter(0, 1), "a1", "a2", "b1", "c1")).containsExactly("a1", "b1", "c1");
    }

    @Test
    void releasesOnlyGlobalSlotOfBlockedRun() {
        RunLimiter limiter = createLimiter(2, 0);
        assertThat(acquireSlots(limiter, "a1", "a2", "a3", "b1")).containsExactly("a1", "a2");

        limiter.markBlocked(toId("a1"));
        limiter.markBlocked(toId("a1"));

        assertThat(triggeredSyncs).containsExactly("b1");
        assertThat(acquireSlots(limiter, "a3", "b1")).containsExactly("b1");
        assertThat(limiter.getRunningCount()).isEqualTo(3);
    }

    @Test
    void admitsNoRunWhileUnblockedRunExceedsLimit() {
        RunLimiter limiter = createLimiter(1, 0);
        limiter.markBlocked(toId("a1"));
        assertThat(acquireSlots(limiter, "b1", "c1")).containsExactly("b1");

        limiter.markRunning(toId("a1"));
        limiter.release(toId("b1"));
        assertThat(triggeredSyncs).isEmpty();
        limiter.release(toId("a1"));

        assertThat(triggeredSyncs).containsExactly("c1");
    }

    @Test
    void requiresNewGlobalSlotForRunThatFollowsBlockedRun() {
        RunLimiter limiter = createLimiter(1, 0);
        limiter.markBlocked(toId("a1"));
        assertThat(acquireSlots(limiter, "b1", "a1")).containsExactly("b1");

        limiter.release(toId("b1"));

        assertThat(triggeredSyncs).containsExactly("a1");
    }
}
