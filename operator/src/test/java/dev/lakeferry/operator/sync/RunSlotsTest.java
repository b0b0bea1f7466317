package dev.lakeferry.operator.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.testkit.Manifests;
import org.junit.jupiter.api.Test;

class RunSlotsTest extends MockSyncTestBase {
    @Override
    public int getMaxConcurrentRuns() {
        return 1;
    }

    @Test
    void stopsJobAndReleasesSlotWhileFinalizerBlocksDeletion() {
        createSyncWithDependencies("");
        awaitJob(1);
        createResource(
                Sync.class,
                Manifests.formatSync("orders", "warehouse", "")
                        .replace("metadata: {name: orders}", "metadata: {name: next}"));
        await().ignoreExceptions()
                .untilAsserted(() -> client.resources(Sync.class)
                        .withName("orders")
                        .accept(sync -> sync.addFinalizer("example.com/backup")));

        client.resources(Sync.class).withName("orders").delete();

        await().untilAsserted(() -> assertThat(listJobs())
                .extracting(job -> job.getMetadata().getLabels().get(getJobLabel()))
                .containsExactly("next"));
        assertThat(client.resources(Sync.class).withName("orders").get().isMarkedForDeletion())
                .isTrue();
    }
}
