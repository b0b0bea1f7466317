package dev.lakeferry.e2e;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.Manifests;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.cluster.Cluster;
import dev.lakeferry.testkit.cluster.PodRunner;
import io.fabric8.kubernetes.api.model.Quantity;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/** Tests the scheduling, execution and status of Sync runs on a real API server. */
@Order(2)
class RunsTest {
    private final Cluster cluster = SharedCluster.CLUSTER;
    private final OperatorPods operator = new OperatorPods(cluster);

    @Test
    void avoidsGitOpsDriftAndSupportsArgoActions() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "gitops");
        testNamespace.upload("a.csv", "k\n1\n2,3\n");
        String manifests = testNamespace.formatPipeline(
                "runOnChange: false, schedule: '0 3 1 1 *', timeZone: Asia/Tokyo, historyLimit: 1, onBadRecord: Skip");
        Command serverSide = testNamespace
                .createKubectlCommand("apply", "--server-side", "-f", "-")
                .withInput(manifests);
        serverSide.runForOutput();
        SyncStatus waiting = testNamespace.awaitSync("t", status -> status.nextRunTime() != null);
        assertThat(waiting.nextRunTime()).endsWith("-12-31T18:00:00Z");
        assertThat(List.of(waiting.phase(), testNamespace.getArgoHealth())).containsExactly("Pending", "Healthy");

        testNamespace.applyArgoAction("run");
        testNamespace.awaitRun("t", 1);
        testNamespace.awaitReachable("lake", "True");
        assertThat(Stream.of(
                                testNamespace.getResource(Sync.class, "t"),
                                testNamespace.getResource(Connection.class, "lake"))
                        .map(ArgoLuaRunner::evaluateHealth))
                .containsOnly("Healthy");
        String version =
                testNamespace.getResource(Sync.class, "t").getMetadata().getResourceVersion();
        serverSide.runForOutput();
        assertThat(testNamespace
                        .createKubectlCommand("diff", "--server-side", "-f", "-")
                        .withInput(manifests)
                        .runForOutput())
                .isEmpty();
        assertThat(testNamespace.getResource(Sync.class, "t").getMetadata().getResourceVersion())
                .isEqualTo(version);

        testNamespace.applyArgoAction("suspend");
        assertThatThrownBy(() -> testNamespace.applyArgoAction("run")).hasMessage("run is disabled");
        testNamespace.requestRun("while suspended");
        testNamespace.awaitSync("t", status -> status.phase().equals("Suspended"));
        assertThat(testNamespace.getArgoHealth()).isEqualTo("Healthy");
        testNamespace.applyArgoAction("resume");
        assertThat(testNamespace.awaitRun("t", 2).history())
                .extracting(SyncStatus.RunHistoryEntry::ordinal)
                .containsExactly(2L);
        await().until(() -> testNamespace.listJobs().size() == 1
                && testNamespace.listEventReasons().size() == 4);
        assertThat(testNamespace.listEventReasons())
                .containsExactlyInAnyOrder("Started", "Succeeded", "Started", "Succeeded");

        String metrics = operator.fetchMetrics();
        String labels = "{namespace=\"gitops\",sync=\"t\"} ";
        assertThat(metrics)
                .contains(
                        "lakeferry_sync_runs_total{namespace=\"gitops\",outcome=\"Succeeded\",sync=\"t\"} 2.0",
                        "lakeferry_sync_rows_written_total" + labels + "1.0",
                        "lakeferry_sync_rows_rejected_total" + labels + "1.0",
                        "lakeferry_sync_read_bytes_total" + labels + "8.0",
                        "lakeferry_reconcile_seconds_count{kind=\"Sync\",outcome=\"Succeeded\"}");
        Command.ofTool("promtool", "check", "metrics").withInput(metrics).runForOutput();

        testNamespace.createKubectlCommand("delete", "sync/t").runForOutput();
        await().until(() -> MetricsScrape.parse(operator.fetchMetrics(), "gitops")
                .getSyncValues()
                .isEmpty());
    }

    @Test
    void reportsProgressAndStopsOnTimeoutOrDeletion() throws SQLException {
        TestNamespace testNamespace = TestNamespace.create(cluster, "slow");
        testNamespace.upload("a.csv", "k\n1\n2\n");
        Postgres.getShared().execute(testNamespace.database(), """
                CREATE TABLE t (k bigint);
                CREATE FUNCTION wait() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_advisory_xact_lock(1); RETURN NULL; END';
                CREATE TRIGGER wait AFTER INSERT ON t EXECUTE FUNCTION wait()""");
        try (java.sql.Connection blocker = Postgres.getShared().connect(testNamespace.database());
                Statement lock = blocker.createStatement()) {
            lock.execute("SELECT pg_advisory_lock(1)");
            testNamespace.apply(testNamespace.formatPipeline(""));
            assertThat(testNamespace
                            .awaitSync(
                                    "t",
                                    status -> status.activeRun() != null
                                            && status.activeRun().progress() != null)
                            .activeRun()
                            .progress()
                            .withLockWait(null))
                    .isEqualTo(new RunProgress(2, 0, 0, 0, null));
            testNamespace.awaitCondition("Reconciling", "waiting for ExclusiveLock (advisory), blocked by process");
            assertThat(testNamespace.getArgoHealth()).isEqualTo("Progressing");
            ProcessHandle worker = testNamespace.getWorkerProcess();
            testNamespace.createKubectlCommand("delete", "sync/t").runForOutput();
            await().atMost(Duration.ofMinutes(1)).until(() -> !worker.isAlive());

            testNamespace.apply(Manifests.formatSync("t", "warehouse", "timeout: 2s, retryInterval: 0s"));
            assertThat(testNamespace.awaitRun("t", 1).lastRun().message()).contains("longer than spec.timeout");
            assertThat(testNamespace.getArgoHealth()).isEqualTo("Degraded");
        }
        assertThat(testNamespace.query("TABLE t")).isEmpty();
    }

    @Test
    void reportsEachBlockingCondition() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "obstacles");
        testNamespace.upload("a.csv", "k\n1\n");
        testNamespace.apply(testNamespace.formatPipeline("pod: {tolerations: [{operator: Sometimes}]}"));
        assertThat(testNamespace.awaitRun("t", 1).lastRun().message()).contains("Correct spec.pod", "Sometimes");

        testNamespace.updateSync("pod: {nodeSelector: {disk: ssd}}");
        testNamespace.awaitCondition("Reconciling", "the worker pod is unschedulable");
        cluster.getPodRunner().injectFault(testNamespace.namespace(), PodRunner.PodFault.IMAGE_MISSING);
        testNamespace.updateSync("retries: 0, retryInterval: 0s");
        testNamespace.awaitCondition("Reconciling", "cannot be pulled");
        cluster.getPodRunner().injectFault(testNamespace.namespace(), PodRunner.PodFault.OUT_OF_MEMORY);
        assertThat(testNamespace.awaitRun("t", 2).lastRun().message()).contains("Raise spec.pod.resources");

        cluster.getPodRunner().injectFault(testNamespace.namespace(), PodRunner.PodFault.NONE);
        testNamespace.updateSync(
                "pod: {resources: {requests: {memory: 1Gi, cpu: 1}}, labels: {team: data}, affinity: {podAntiAffinity: {}}}");
        assertThat(testNamespace.awaitRun("t", 3).lastRun().message()).isNull();
        assertThat(testNamespace.listRunPods())
                .filteredOn(pod -> "data".equals(pod.getMetadata().getLabels().get("team")))
                .singleElement()
                .extracting(pod ->
                        pod.getSpec().getContainers().getFirst().getResources().getLimits())
                .isEqualTo(Map.of("memory", new Quantity("1Gi"), "ephemeral-storage", new Quantity("20Gi")));
        assertThat(testNamespace.listEventReasons()).contains("Failed", "Unschedulable", "ImagePull");
    }

    @Test
    void loadsEachRowOnceWhenOneOfFourPodsIsKilled() {
        TestNamespace testNamespace = TestNamespace.create(cluster, "parallel");
        IntStream.range(0, 400)
                .forEach(file -> testNamespace.upload(
                        file + ".csv",
                        IntStream.range(500 * file, 500 * file + 500)
                                .mapToObj(Integer::toString)
                                .collect(joining("\n", "k\n", ""))));
        Postgres.getShared()
                .execute(testNamespace.database(), "CREATE TABLE t (k bigint, worker int DEFAULT pg_backend_pid())");
        testNamespace.apply(testNamespace.formatPipeline("parallelism: 4"));
        await().atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(10))
                .until(() -> CopyProgressProbe.isCopyInProgress(Postgres.getShared(), testNamespace.database()));
        testNamespace.getWorkerProcess().destroyForcibly();

        SyncStatus status = testNamespace.awaitRun("t", 1);
        assertThat(testNamespace.listExitCodes()).containsExactlyInAnyOrder(137, 0, 0, 0, 0);
        assertThat(testNamespace.query("SELECT count(*), count(DISTINCT k), count(DISTINCT worker) FROM t"))
                .containsExactly("200000|200000|4");
        assertThat(status.lastRun().filesLoaded()).isEqualTo(400);
        assertThat(status.getStreamProgress("t").cursor().files()).isEqualTo(400);
    }
}
