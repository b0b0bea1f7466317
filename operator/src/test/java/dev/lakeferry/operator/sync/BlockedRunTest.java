package dev.lakeferry.operator.sync;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.common.Json;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.RunSummary;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.testkit.Manifests;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Tests pod states that only a real kubelet, a service mesh or a quota causes. */
class BlockedRunTest extends MockSyncTestBase {
    private static final RunSummary TEN_ROWS = new RunSummary(null, null, null, 1, 10, 0, 0, 0, 20, List.of());

    private void editSync(Consumer<Sync> change) {
        await().ignoreExceptions()
                .untilAsserted(
                        () -> client.resources(Sync.class).withName("orders").accept(change));
    }

    /**
     * Sets the clock to {@code minutes} after the creation time in {@code metadata}, and triggers a reconciliation of the
     * Sync.
     */
    private void advanceClock(ObjectMeta metadata, int minutes) {
        currentTime.set(Instant.parse(metadata.getCreationTimestamp()).plus(Duration.ofMinutes(minutes)));
        editSync(sync -> sync.getMetadata().setLabels(Map.of("minutes", "" + minutes)));
    }

    private void setSuspended(boolean suspend) {
        editSync(sync -> sync.setSpec(client.getKubernetesSerialization()
                .unmarshal(Manifests.formatSync("orders", "warehouse", "suspend: " + suspend), Sync.class)
                .getSpec()));
    }

    @Test
    void keepsReportWhenSecretRotatesAsWorkerExits() {
        createSyncWithDependencies("");
        Job job = awaitJob(1);
        createPod(job, "Running", buildTerminatedState(0, TEN_ROWS));

        client.resource(buildSecret("lake", Map.of("account_key", "b3RoZXI=")).build())
                .update();
        await().during(Duration.ofMillis(500))
                .until(() -> awaitJob(1)
                        .getMetadata()
                        .getUid()
                        .equals(job.getMetadata().getUid()));
        setJobCondition(job, "Complete");

        awaitCondition("Ready", "succeeded");
        assertThat(getStatus().lastRun().rowsWritten()).isEqualTo(10);
    }

    @Test
    void stallsOnPendingPodAndDeletesJobWhenSuspended() {
        createSyncWithDependencies("");
        Job job = awaitJob(1);
        createPod(job, "Pending", new ContainerStateBuilder().withNewWaiting(null, "ContainerCreating"));

        advanceClock(job.getMetadata(), 60);
        awaitCondition("Reconciling", "slow to start");
        advanceClock(job.getMetadata(), 66);
        awaitCondition("Stalled", "kubectl describe pod " + job.getMetadata().getName());

        setSuspended(true);
        await().until(() -> getStatus().phase().equals("Suspended"));
        assertThat(listJobs()).isEmpty();
        setSuspended(false);
        awaitJob(2);
    }

    @Test
    void reportsSidecarRunningAfterWorkerExit() {
        createSyncWithDependencies("");
        Job job = awaitJob(1);
        advanceClock(job.getMetadata(), 0);
        createPod(job, "Running", buildTerminatedState(0, TEN_ROWS));

        advanceClock(job.getMetadata(), 2);

        awaitCondition("Reconciling", "an injected container keeps its pod running");
    }

    @Test
    void reportsMissingPodAfterBackoff() {
        createSyncWithDependencies("");
        Job job = awaitJob(1);
        advanceClock(job.getMetadata(), 0);
        createPod(job, "Failed", buildTerminatedState(1, null));

        advanceClock(job.getMetadata(), 6);
        await().during(Duration.ofMillis(300))
                .until(() -> getStatus().activeRun().obstacle() == null);
        advanceClock(job.getMetadata(), 8);

        awaitCondition("Reconciling", "cannot create its pod");
    }

    @Test
    void reportsCountsAndStorageLimitOfEvictedWorker() {
        createSyncWithDependencies("");
        Job job = awaitJob(1);
        operator.stop();
        Sync sync = client.resources(Sync.class).withName("orders").get();
        SyncStatus.ActiveRun run = RunState.of(getStatus())
                .withProgress(new RunProgress(9, 7, 1, 20, null), currentTime.get())
                .activeRun();
        sync.setStatus(new SyncStatus(
                1, List.of(), "Running", null, run, null, List.of(), null, null, null, null, List.of(), null, null));
        client.resource(sync).updateStatus();
        finishJob(job, 137, null);
        client.pods()
                .withName(job.getMetadata().getName())
                .editStatus(pod -> new PodBuilder(pod)
                        .editStatus()
                        .withReason("Evicted")
                        .withMessage("over 20Gi")
                        .endStatus()
                        .build());

        startOperator();

        awaitCondition("Reconciling", "limits.ephemeral-storage. Kubelet message: over 20Gi");
        assertThat(getStatus().lastRun().rowsWritten()).isEqualTo(7);
    }

    @Test
    void rejectsPlanExceedingConfigMapLimit() {
        createSync("");
        createConnections();
        client.resource(buildSecret("lake", Map.of("account_key", ACCOUNT_KEY)).build())
                .create();
        client.resource(buildSecret("warehouse", Map.of("username", "app")).build())
                .create();

        createResource(
                Stream.class,
                Manifests.formatStream(
                        "orders",
                        "warehouse",
                        "cursor: {column: c}, query: {sql: 'SELECT 1 %s'}".formatted("- 1 ".repeat(260_000))));

        awaitCondition("Stalled", "limit of 1 MB");
    }

    @Test
    void truncatesStatusToObjectSizeLimit() {
        String text = "\uD83D\uDE00".repeat(2000);
        List<String> texts = List.of(text, text, text, text);
        List<FailedFile> files =
                texts.stream().map(message -> new FailedFile(message, message)).toList();
        StreamReport report = new StreamReport(
                "s", 0, 0, 0, 0, 0, 0, 0, texts, 0, files, 0, CursorStatus.ofColumn("c", text), texts, null, text);

        for (int streamCount : List.of(1, 20, 21, 82, 200)) {
            var progress = StreamStatusTruncator.forStreamCount(streamCount)
                    .updateProgress(SyncStatus.EMPTY.getStreamProgress("s"), report, "now", "digest");
            assertThat(Json.write(progress).getBytes(UTF_8).length * streamCount)
                    .isLessThan(1_000_000);
        }
    }
}
