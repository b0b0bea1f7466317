package dev.lakeferry.e2e;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.testkit.Command;
import dev.lakeferry.testkit.cluster.Cluster;
import io.fabric8.kubernetes.api.model.NamespaceBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Kills, upgrades and finally uninstalls the operator of the shared cluster. A duplicate run would produce duplicate
 * rows.
 */
@Order(Integer.MAX_VALUE - 1)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class OperatorFailureTest {
    /**
     * An admission policy that denies the operator's writes to the resource named by the namespace label {@code block}.
     */
    private static final String DENY_POLICY = """
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicy
            metadata: {name: blocker}
            spec:
              matchConstraints:
                namespaceSelector: {matchExpressions: [{key: block, operator: Exists}]}
                resourceRules:
                  - {apiGroups: ['*'], apiVersions: ['*'], operations: [CREATE, UPDATE], resources: [jobs, configmaps, events, syncs/status]}
              validations:
                - expression: "!request.userInfo.username.endsWith(':lakeferry') || namespaceObject.metadata.labels.block != request.resource.resource"
                  reason: Forbidden
            ---
            apiVersion: admissionregistration.k8s.io/v1
            kind: ValidatingAdmissionPolicyBinding
            metadata: {name: blocker}
            spec: {policyName: blocker, validationActions: [Deny]}
            """;

    private final Cluster cluster = SharedCluster.CLUSTER;
    private final OperatorPods operator = new OperatorPods(cluster);

    /** Creates a namespace with a one-row source file, so that each run adds one row. */
    private TestNamespace createNamespace(String name) {
        TestNamespace testNamespace = TestNamespace.create(cluster, name);
        testNamespace.upload("a.csv", "k\n1\n");
        return testNamespace;
    }

    private void denyWrites(TestNamespace testNamespace, String resource) {
        cluster.getClient()
                .namespaces()
                .withName(testNamespace.namespace())
                .edit(namespace -> new NamespaceBuilder(namespace)
                        .editMetadata()
                        .addToLabels("block", resource)
                        .endMetadata()
                        .build());
    }

    /**
     * Waits for the denial to take effect. The API server applies a policy and namespace labels asynchronously, the
     * labels in order.
     */
    private void awaitBlockedConfigMaps(TestNamespace testNamespace) {
        Command probe = cluster.createKubectlCommand(
                "create",
                "configmap",
                "probe",
                "--dry-run=server",
                "--namespace=" + testNamespace.namespace(),
                "--as=system:serviceaccount:%s:lakeferry".formatted(OperatorPods.NAMESPACE));
        await().atMost(Duration.ofMinutes(1)).until(() -> probe.run().err().contains("'blocker'"));
    }

    private void upgradeChart(String values) {
        cluster.createHelmCommand(
                        "upgrade",
                        "lakeferry",
                        "charts/lakeferry",
                        "--namespace",
                        OperatorPods.NAMESPACE,
                        "--wait",
                        "--set",
                        values)
                .runForOutput();
    }

    private static void assertRunCount(TestNamespace testNamespace, int runCount) {
        assertThat(testNamespace.awaitRun("t", runCount).lastRun().outcome()).isEqualTo(RunOutcome.SUCCEEDED);
        assertThat(testNamespace.listJobs()).hasSize(runCount);
        assertThat(testNamespace.listExitCodes()).hasSize(runCount);
        assertThat(testNamespace.query("TABLE t")).hasSize(runCount);
    }

    @Test
    @Order(1)
    void startsRunExactlyOnceWhenOperatorIsKilledAtAnyStep() {
        cluster.createKubectlCommand("apply", "-f", "-").withInput(DENY_POLICY).runForOutput();
        // Labels take effect in order, so it suffices to wait for the last one.
        List<String> steps = List.of("syncs", "jobs", "events", "configmaps");
        Map<String, TestNamespace> testNamespaces =
                steps.stream().collect(toMap(step -> step, step -> createNamespace("before-" + step)));
        steps.forEach(step -> denyWrites(testNamespaces.get(step), step));
        awaitBlockedConfigMaps(testNamespaces.get("configmaps"));
        testNamespaces
                .values()
                .forEach(testNamespace -> testNamespace.apply(testNamespace.formatPipeline("incremental: false")));
        testNamespaces.get("jobs").awaitCondition("Stalled", "creating the Job is forbidden");
        await().atMost(Duration.ofMinutes(1))
                .until(() -> cluster.createKubectlCommand(
                                "get",
                                "connections",
                                "-n",
                                testNamespaces.get("jobs").namespace(),
                                "-o",
                                "json")
                        .runForOutput()
                        .contains("Kubernetes rejected the check"));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> testNamespaces.get("configmaps").listRunPods().size() == 1
                        && testNamespaces.get("events").listRunPods().size() == 1);
        assertThat(testNamespaces.get("syncs").listJobs()).isEmpty();
        assertThat(testNamespaces.get("configmaps").query("SELECT to_regclass('t')"))
                .containsExactly("null");

        assertRunCount(testNamespaces.get("events"), 1);
        Supplier<Map<String, Double>> syncMetrics = () ->
                MetricsScrape.parse(operator.fetchMetrics(), "before-events").getSyncValues();
        Map<String, Double> metricsBeforeRestart = await().until(
                        syncMetrics::get,
                        metrics -> metrics.getOrDefault(
                                        "lakeferry_sync_rows_written_total{namespace=\"before-events\",sync=\"t\"}",
                                        0.0)
                                == 1);

        operator.getProcess(operator.awaitLeader()).destroyForcibly();
        testNamespaces.values().forEach(testNamespace -> denyWrites(testNamespace, "nothing"));
        testNamespaces.values().forEach(testNamespace -> assertRunCount(testNamespace, 1));
        await().untilAsserted(() -> assertThat(syncMetrics.get()).isEqualTo(metricsBeforeRestart));
    }

    @Test
    @Order(2)
    void limitsRunsWithTwoReplicasAndWatchedNamespaces() {
        List<TestNamespace> testNamespaces =
                Stream.of("one", "two", "three").map(this::createNamespace).toList();
        TestNamespace unlisted = createNamespace("unlisted");
        upgradeChart("operator.replicas=2,maxConcurrentRuns=1,watchNamespaces={one,two,three}");
        assertThat(cluster.getPodRunner().readAllLogs()).contains("\"formattedMessage\":\"Stopped\"");
        assertThat(cluster.getClient()
                        .rbac()
                        .clusterRoles()
                        .withName("lakeferry")
                        .get())
                .isNull();
        Pod leader = operator.awaitLeader();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> operator.listRunningPods().stream()
                                .filter(pod -> OperatorPods.sendGetRequest(pod, "/readyz")
                                        .startsWith("200"))
                                .count()
                        == 2);
        assertThat(OperatorPods.sendGetRequest(leader, "/healthz")).startsWith("200");

        // A leader that is suspended and resumed is a harder case than one that has crashed.
        ProcessHandle suspendedLeader = operator.getProcess(leader);
        Command.of("kill", "-STOP", Long.toString(suspendedLeader.pid())).runForOutput();
        unlisted.apply(unlisted.formatPipeline(""));
        testNamespaces.forEach(
                testNamespace -> testNamespace.apply(testNamespace.formatPipeline("incremental: false")));
        await().atMost(Duration.ofMinutes(2))
                .until(() -> testNamespaces.stream()
                        .anyMatch(testNamespace -> !testNamespace.listJobs().isEmpty()));
        Command.of("kill", "-CONT", Long.toString(suspendedLeader.pid())).runForOutput();
        await().atMost(Duration.ofMinutes(1)).until(() -> !suspendedLeader.isAlive());

        testNamespaces.forEach(testNamespace -> assertRunCount(testNamespace, 1));
        List<Job> jobs = testNamespaces.stream()
                .map(testNamespace -> testNamespace.listJobs().getFirst())
                .sorted(Comparator.comparing(job -> job.getStatus().getCompletionTime()))
                .toList();
        for (int i = 1; i < jobs.size(); i++) {
            assertThat(jobs.get(i).getMetadata().getCreationTimestamp())
                    .isGreaterThanOrEqualTo(jobs.get(i - 1).getStatus().getCompletionTime());
        }
        assertThat(unlisted.getResource(Sync.class, "t").getStatus().observedGeneration())
                .isEqualTo(-1);
        assertThat(unlisted.getArgoHealth()).isEqualTo("Progressing");

        assertBlockedRunReleasesGlobalSlot(testNamespaces.get(0), testNamespaces.get(1));
    }

    /** Both namespaces must have a ready Sync, and {@code maxConcurrentRuns} must be 1. */
    private static void assertBlockedRunReleasesGlobalSlot(TestNamespace blocked, TestNamespace other) {
        blocked.updateSync("pod: {nodeSelector: {disk: ssd}}");
        blocked.awaitSync("t", status -> status.activeRun() != null);
        other.requestRun("queued");
        other.awaitSync("t", status -> status.phase().equals("Queued"));

        assertRunCount(other, 2);
        assertThat(blocked.getResource(Sync.class, "t")
                        .getStatus()
                        .activeRun()
                        .obstacle()
                        .reason())
                .isEqualTo("Unschedulable");
    }

    @Test
    @Order(3)
    void keepsUserResourcesOnUninstall() {
        TestNamespace testNamespace = createNamespace("kept");
        testNamespace.apply(testNamespace.formatPipeline("suspend: true"));
        cluster.createHelmCommand("uninstall", "lakeferry", "--namespace", OperatorPods.NAMESPACE)
                .runForOutput();
        await().atMost(Duration.ofMinutes(1))
                .until(() -> operator.listRunningPods().isEmpty());
        assertThat(testNamespace
                        .createKubectlCommand("get", "lakeferry", "-o", "name")
                        .runForOutput()
                        .lines())
                .hasSize(4);
    }
}
