package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.RunHistoryEntry;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.testkit.Azurite;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.NightlyTest;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.cluster.Cluster;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceQuota;
import io.fabric8.kubernetes.api.model.ResourceQuotaBuilder;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;

/** Tests retries, dependencies, the history and run slots on a real API server. Each test has its own namespace. */
@Order(3)
class SchedulingTest {
    private final Cluster cluster = SharedCluster.CLUSTER;

    private TestNamespace createNamespace(String name) {
        TestNamespace testNamespace = TestNamespace.create(cluster, name);
        testNamespace.upload("a.csv", "k\n1\n");
        return testNamespace;
    }

    private Resource<Sync> getSyncResource(TestNamespace testNamespace, String name) {
        return cluster.getClient()
                .resources(Sync.class)
                .inNamespace(testNamespace.namespace())
                .withName(name);
    }

    /** Returns a Sync {@code name} that appends the Stream {@code t} to the table {@code name}. */
    private static String formatAdditionalSync(String name, String fields) {
        return Manifests.formatSync(name, "warehouse", fields)
                .replace(
                        "[{name: %s}], destination".formatted(name),
                        "[{name: t, as: %s}], destination".formatted(name));
    }

    /** Creates a quota that allows no {@code resourceName}. The cluster has no controller to set its status. */
    private void createZeroQuota(TestNamespace testNamespace, String resourceName) {
        Map<String, Quantity> zero = Map.of(resourceName, new Quantity("0"));
        // spotless:off
        ResourceQuota quota = new ResourceQuotaBuilder()
                .withNewMetadata().withName("team").withNamespace(testNamespace.namespace()).endMetadata()
                .withNewSpec().withHard(zero).endSpec()
                .withNewStatus().withHard(zero).withUsed(zero).endStatus()
                .build();
        // spotless:on
        cluster.getClient().resource(quota).create();
        cluster.getClient().resource(quota).updateStatus();
    }

    @Test
    @Execution(CONCURRENT)
    void retriesTransientFailureWithoutAppendingCommittedStreamAgain() {
        TestNamespace testNamespace = createNamespace("retry");
        Postgres.getShared().execute(testNamespace.database(), """
                CREATE TABLE second (k bigint);
                CREATE FUNCTION fail() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
                CREATE TRIGGER fail AFTER INSERT ON second EXECUTE FUNCTION fail()""");
        testNamespace.apply(testNamespace
                        .formatPipeline("incremental: false, retries: 0, retryInterval: 2s")
                        .replace("streams: [{name: t}]", "streams: [{name: t}, {name: second}]")
                + Manifests.formatStream(
                        "second", "lake", "files: {path: '%s/a.csv'}".formatted(testNamespace.container())));

        SyncStatus failed = testNamespace.awaitRun("t", 1);
        assertThat(failed.lastRun().reason()).isEqualTo("RunFailed");
        assertThat(testNamespace.query("SELECT k FROM t")).containsExactly("1");
        testNamespace.awaitSync("t", status -> status.activeRun() != null);
        assertThat(testNamespace.getArgoHealth()).isEqualTo("Degraded");
        Postgres.getShared().execute(testNamespace.database(), "DROP TRIGGER fail ON second");

        SyncStatus succeeded =
                testNamespace.awaitSync("t", status -> status.phase().equals("Succeeded"));
        assertThat((long) succeeded.lastRun().attempt())
                .isEqualTo(succeeded.lastRun().ordinal());
        assertThat(testNamespace.query("SELECT (SELECT count(*) FROM t), count(*) FROM second"))
                .containsExactly("1|1");
    }

    @Test
    @Execution(CONCURRENT)
    void rerunsAfterCorrectedSecretAndRetainsFailureInHistory() {
        TestNamespace testNamespace = createNamespace("corrected");
        String manifests = testNamespace.formatPipeline("runOnChange: false, historyLimit: 2");
        testNamespace.apply(manifests.replace(Azurite.getShared().getAccountKey(), "d3Jvbmc="));
        testNamespace.requestRun("first");
        assertThat(testNamespace
                        .awaitSync("t", status -> "first".equals(status.lastHandledRun()))
                        .phase())
                .isEqualTo("Failed");

        testNamespace.apply(manifests);
        assertThat(testNamespace.awaitRun("t", 2).lastRun().rowsWritten()).isEqualTo(1);
        testNamespace.requestRun("second");
        testNamespace
                .createKubectlCommand(
                        "wait", "sync/t", "--for=jsonpath={.status.lastHandledRun}=second", "--timeout=2m")
                .runForOutput();

        assertThat(testNamespace.getResource(Sync.class, "t").getStatus().history())
                .extracting(RunHistoryEntry::ordinal, RunHistoryEntry::outcome)
                .containsExactly(tuple(3L, RunOutcome.SUCCEEDED), tuple(1L, RunOutcome.FAILED));
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> assertThat(testNamespace.listJobs())
                        .extracting(job -> job.getMetadata().getLabels().get("lakeferry.dev/ordinal"))
                        .containsExactlyInAnyOrder("1", "3"));
    }

    @Test
    @Execution(CONCURRENT)
    void runsAfterDependencyAndStallsOnCycle() {
        TestNamespace testNamespace = createNamespace("dependencies");
        testNamespace.upload("b.csv", "k\n2,3\n");
        testNamespace.apply(testNamespace.formatPipeline("dependsOn: [{name: upstream}]"));
        testNamespace.awaitCondition("Reconciling", "Sync 'upstream' does not exist");
        testNamespace.apply(formatAdditionalSync("upstream", ""));
        testNamespace.awaitCondition("Reconciling", "'upstream', which failed");
        assertThat(testNamespace.getArgoHealth()).isEqualTo("Degraded");

        testNamespace.upload("b.csv", "k\n2\n");
        requestUpstreamRun(testNamespace, "corrected");
        assertThat(testNamespace.awaitRun("t", 1).lastRun().rowsWritten()).isEqualTo(2);
        testNamespace.upload("c.csv", "k\n3\n");
        requestUpstreamRun(testNamespace, "new-file");
        assertThat(testNamespace.awaitRun("t", 2).lastRun().startTime())
                .isGreaterThanOrEqualTo(
                        testNamespace.awaitRun("upstream", 3).lastRun().completionTime());

        testNamespace.apply(formatAdditionalSync("upstream", "dependsOn: [{name: t}]"));
        testNamespace.awaitCondition("Stalled", "cycle t -> upstream -> t");
        assertThat(testNamespace.listJobs()).hasSize(5);
    }

    private void requestUpstreamRun(TestNamespace testNamespace, String value) {
        getSyncResource(testNamespace, "upstream")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"annotations\": {\"lakeferry.dev/run\": \"%s\"}}}".formatted(value));
    }

    @Test
    @Execution(CONCURRENT)
    void quotesPodRejectionAndRecordsEditAsCancellation() {
        TestNamespace testNamespace = createNamespace("rejected");
        createZeroQuota(testNamespace, "pods");
        testNamespace.apply(testNamespace.formatPipeline("pod: {priorityClassName: urgent}"));
        testNamespace.awaitCondition("Reconciling", "no PriorityClass with name urgent was found");

        testNamespace.updateSync("onBadRecord: Skip");
        testNamespace.awaitCondition("Reconciling", "exceeded quota: team, requested: pods=1");
        testNamespace.applyArgoAction("suspend");

        assertThat(testNamespace.awaitRun("t", 2).history())
                .extracting(RunHistoryEntry::outcome)
                .containsExactly(RunOutcome.CANCELLED, RunOutcome.CANCELLED);
        assertThat(testNamespace.getArgoHealth()).isEqualTo("Healthy");
        assertThat(testNamespace.listEventReasons())
                .contains("NoPod", "Cancelled")
                .doesNotContain("Failed");
    }

    /** A pod is reported as slow to start after one minute. */
    @Test
    @NightlyTest
    @Execution(CONCURRENT)
    void quotesConfigMapRejection() {
        TestNamespace testNamespace = createNamespace("no-configmaps");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> cluster.getClient()
                                .configMaps()
                                .inNamespace(testNamespace.namespace())
                                .withName("kube-root-ca.crt")
                                .get()
                        != null);
        createZeroQuota(testNamespace, "configmaps");
        testNamespace.apply(testNamespace.formatPipeline());

        testNamespace.awaitCondition("Reconciling", "exceeded quota: team, requested: configmaps=1");
        getSyncResource(testNamespace, "t").delete();
    }

    @Test
    @Execution(CONCURRENT)
    void queuesAtNamespaceLimitUntilSyncIsMarkedForDeletion() {
        TestNamespace testNamespace = createNamespace("queued");
        String unschedulable = "pod: {nodeSelector: {disk: ssd}}";
        testNamespace.apply(testNamespace.formatPipeline("runOnChange: false")
                + formatAdditionalSync("a", unschedulable)
                + formatAdditionalSync("b", unschedulable));
        testNamespace.awaitSync("a", status -> status.activeRun() != null);
        testNamespace.awaitSync("b", status -> status.activeRun() != null);
        testNamespace.requestRun("now");
        assertThat(testNamespace
                        .awaitSync("t", status -> status.pendingRun() != null)
                        .phase())
                .isEqualTo("Queued");
        assertThat(testNamespace.getArgoHealth()).isEqualTo("Progressing");

        getSyncResource(testNamespace, "a")
                .patch(
                        PatchContext.of(PatchType.JSON_MERGE),
                        "{\"metadata\": {\"finalizers\": [\"example.com/backup\"]}}");
        getSyncResource(testNamespace, "a").delete();

        assertThat(testNamespace.awaitRun("t", 1).phase()).isEqualTo("Succeeded");
        assertThat(testNamespace.getResource(Sync.class, "a").isMarkedForDeletion())
                .isTrue();
        getSyncResource(testNamespace, "b").delete();
    }

    @Test
    @Execution(CONCURRENT)
    void startsNoRunForFailureThatPreviousReleaseStored() {
        TestNamespace testNamespace = createNamespace("upgraded");
        // The API server rejects this Job, so the run fails without a worker.
        testNamespace.apply(testNamespace.formatPipeline("pod: {tolerations: [{operator: Sometimes}]}"));
        testNamespace.awaitRun("t", 1);

        getSyncResource(testNamespace, "t").subresource("status").patch(PatchContext.of(PatchType.JSON_MERGE), """
                {"status": {"totals": null, "lastRun": {
                  "attempt": null, "reason": "RunFailed", "errorCode": null, "completionTime": "2020-01-01T00:00:00Z",
                  "inputs": {"access": "digest-with-previous-image", "connections": null}}}}""");

        SyncStatus migrated =
                testNamespace.awaitSync("t", status -> status.lastRun().inputs().connections() != null);
        assertThat(migrated)
                .extracting(
                        SyncStatus::phase,
                        SyncStatus::nextRunTime,
                        status -> status.lastRun().ordinal())
                .containsExactly("Failed", null, 1L);
    }
}
