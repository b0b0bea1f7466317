package dev.lakeferry.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.testkit.Loopback;
import dev.lakeferry.testkit.Postgres;
import dev.lakeferry.testkit.RuncContainer;
import dev.lakeferry.testkit.cluster.Cluster;
import dev.lakeferry.testkit.cluster.PodRunner;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.networking.v1.NetworkPolicy;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;

/**
 * Reinstalls the chart of the shared cluster in another namespace, with {@code values/production.yaml}, and runs one
 * Sync. The operator and the workers run under runc where the machine allows it.
 */
@Order(Integer.MAX_VALUE)
class ProductionValuesTest {
    private static final String RELEASE_NAMESPACE = "platform";
    private static final Cluster CLUSTER = SharedCluster.CLUSTER;
    private static final KubernetesClient CLIENT = CLUSTER.getClient();
    private static final TestNamespace PRODUCTION = TestNamespace.create(CLUSTER, "production");
    private static final Path CA_BUNDLE = Postgres.getShared().getCaCertificate();
    private static final Optional<String> RUNC_UNAVAILABILITY_REASON = RuncContainer.findUnavailabilityReason();

    @BeforeAll
    static void reinstallAndRun() {
        CLUSTER.createHelmCommand("uninstall", "lakeferry", "--namespace", OperatorPods.NAMESPACE, "--ignore-not-found")
                .runForOutput();
        TestNamespace.create(CLUSTER, RELEASE_NAMESPACE);
        var install = CLUSTER.createHelmCommand("install", "lakeferry", "charts/lakeferry", "--take-ownership")
                .addArguments("--namespace=" + RELEASE_NAMESPACE, "--set-file=worker.caBundle=" + CA_BUNDLE)
                .addArguments("--values=" + ChartValuesTest.VALUES_DIRECTORY.resolve("production.yaml"));
        if (RUNC_UNAVAILABILITY_REASON.isEmpty()) {
            install.addArguments("--set-string=operator.podAnnotations.%s=true,worker.pod.annotations.%<s=true"
                    .formatted(PodRunner.RUNC_ANNOTATION));
        }
        install.runForOutput();
        PRODUCTION.upload("a.csv", "k\n1\n");
        // Only worker.caBundle has the authority of the server's certificate.
        PRODUCTION.apply(PRODUCTION
                .formatPipeline("""
                pod: {resources: {requests: {ephemeral-storage: 1Gi}, limits: {cpu: 400m, memory: 1Gi}},
                  annotations: {karpenter.sh/do-not-disrupt: 'false'}}""")
                .replace("postgres: {host: " + Loopback.HOST, "postgres: {sslMode: verify-full, host: localhost"));
        assertThat(PRODUCTION.awaitRun("t", 1).lastRun().outcome()).isEqualTo(RunOutcome.SUCCEEDED);
        assertThat(PRODUCTION.query("TABLE t")).hasSize(1);
        PRODUCTION.awaitReachable("warehouse", "True");
    }

    private static Pod getRunPod() {
        return PRODUCTION.listRunPods().getFirst();
    }

    private static Pod getCheckPod() {
        return CLIENT.pods()
                .inNamespace(PRODUCTION.namespace())
                .withLabel("lakeferry.dev/connection", "warehouse")
                .list()
                .getItems()
                .getFirst();
    }

    private static List<Pod> listOperatorPods() {
        return CLIENT.pods().inNamespace(RELEASE_NAMESPACE).list().getItems();
    }

    private static Volume getScratchVolume(Pod pod) {
        return pod.getSpec().getVolumes().stream()
                .filter(volume -> volume.getName().equals("scratch"))
                .findAny()
                .orElseThrow();
    }

    @Test
    void passesEnvironmentToRunsAndChecks() {
        for (Pod pod : List.of(getRunPod(), getCheckPod())) {
            assertThat(CLIENT.pods().resource(pod).getLog())
                    .contains("pod = " + pod.getMetadata().getName(), "escaped = $(POD_NAME)");
        }
    }

    @Test
    void provisionsWritableScratchVolumeOnlyForRuns() {
        assertThat(getScratchVolume(getRunPod())
                        .getEphemeral()
                        .getVolumeClaimTemplate()
                        .getSpec()
                        .getResources()
                        .getRequests())
                .containsEntry("storage", new Quantity("200Gi"));
        assertThat(getRunPod().getSpec().getSecurityContext().getFsGroup()).isEqualTo(65532);
        assertThat(getScratchVolume(getCheckPod()).getEmptyDir()).isNotNull();
    }

    @Test
    void keepsResourceBoundsThatTheSyncDoesNotOverride() {
        ResourceRequirements resources =
                getRunPod().getSpec().getContainers().getFirst().getResources();

        assertThat(resources.getRequests()).isEqualTo(createQuantities("400m", "512Mi", "1Gi"));
        assertThat(resources.getLimits()).isEqualTo(createQuantities("400m", "1Gi", "20Gi"));
    }

    private static Map<String, Quantity> createQuantities(String cpu, String memory, String storage) {
        return Map.of(
                "cpu", new Quantity(cpu), "memory", new Quantity(memory), "ephemeral-storage", new Quantity(storage));
    }

    @Test
    void protectsWorkersFromAutoscalersUnlessOverridden() {
        assertThat(getCheckPod().getMetadata().getAnnotations()).containsEntry("karpenter.sh/do-not-disrupt", "true");
        assertThat(getRunPod().getMetadata().getAnnotations())
                .containsEntry("cluster-autoscaler.kubernetes.io/safe-to-evict", "false")
                .containsEntry("karpenter.sh/do-not-disrupt", "false");
    }

    @Test
    void configuresOperatorPods() {
        assertThat(listOperatorPods()).hasSize(2).allSatisfy(pod -> {
            assertThat(pod.getMetadata().getName()).startsWith("loader-");
            assertThat(pod.getMetadata().getLabels()).containsEntry("cost-center", "43");
            assertThat(pod.getSpec().getServiceAccountName()).isEqualTo("loader-operator");
            assertThat(pod.getSpec().getAffinity().getNodeAffinity()).isNotNull();
            assertThat(pod.getSpec()
                            .getAffinity()
                            .getPodAntiAffinity()
                            .getPreferredDuringSchedulingIgnoredDuringExecution())
                    .extracting(term -> term.getPodAffinityTerm().getTopologyKey())
                    .contains("kubernetes.io/hostname");
            assertThat(pod.getSpec().getContainers().getFirst().getEnv())
                    .contains(new EnvVar("TZ", "Europe/Berlin", null));
            assertThat(pod.getSpec().getContainers().getFirst().getImage())
                    .startsWith("registry.example.test/lakeferry@sha256:")
                    .isEqualTo(getRunPod().getSpec().getContainers().getFirst().getImage());
        });
    }

    @Test
    void labelsCustomResourceDefinitionsAndAnnotatesServiceAccount() {
        assertThat(CLIENT.apiextensions()
                        .v1()
                        .customResourceDefinitions()
                        .withLabel("cost-center", "42")
                        .list()
                        .getItems())
                .hasSize(3);
        assertThat(CLIENT.serviceAccounts()
                        .inNamespace(RELEASE_NAMESPACE)
                        .withLabel("cost-center", "42")
                        .list()
                        .getItems())
                .singleElement()
                .satisfies(account ->
                        assertThat(account.getMetadata().getAnnotations()).containsEntry("owner", "platform"));
    }

    @Test
    void selectsPodsInDisruptionBudgetAndNetworkPolicies() {
        var budget = CLIENT.policy()
                .v1()
                .podDisruptionBudget()
                .inNamespace(RELEASE_NAMESPACE)
                .withName("loader")
                .get()
                .getSpec();
        NetworkPolicy operatorPolicy = CLIENT.network()
                .networkPolicies()
                .inNamespace(RELEASE_NAMESPACE)
                .withName("loader")
                .get();
        NetworkPolicy workerPolicy = CLIENT.network()
                .networkPolicies()
                .inNamespace(PRODUCTION.namespace())
                .withName("loader-worker")
                .get();

        assertThat(budget.getMinAvailable().getIntVal()).isEqualTo(1);
        assertThat(listOperatorPods().getFirst().getMetadata().getLabels())
                .containsAllEntriesOf(budget.getSelector().getMatchLabels())
                .containsAllEntriesOf(operatorPolicy.getSpec().getPodSelector().getMatchLabels());
        assertThat(operatorPolicy.getSpec().getIngress().getFirst().getFrom()).hasSize(1);
        assertThat(List.of(getRunPod(), getCheckPod()))
                .allSatisfy(pod -> assertThat(pod.getMetadata().getLabels())
                        .containsAllEntriesOf(
                                workerPolicy.getSpec().getPodSelector().getMatchLabels()));
        assertThat(workerPolicy.getSpec().getEgress())
                .flatExtracting(rule -> rule.getPorts())
                .extracting(port -> port.getPort().getIntVal())
                .containsOnly(443, 5432, 53);
    }

    @Test
    void runsOperatorUnderRuncWithinItsMemoryLimit() throws IOException {
        RUNC_UNAVAILABILITY_REASON.ifPresent(reason -> abort(reason));
        for (Pod pod : listOperatorPods()) {
            ProcessHandle operator = CLUSTER.getPodRunner()
                    .findProcess(RELEASE_NAMESPACE, pod.getMetadata().getName())
                    .flatMap(RuncContainer::findContainerProcess)
                    .orElseThrow();
            assertThat(Files.readString(Path.of("/proc/%d/status".formatted(operator.pid()))))
                    .contains("Uid:\t65532");
            assertThat(pod.getSpec().getContainers().getFirst().getResources().getLimits())
                    .containsEntry("memory", new Quantity("256Mi"));
            assertThat(pod.getStatus().getContainerStatuses().getFirst().getRestartCount())
                    .isZero();
            assertThat(OperatorPods.sendGetRequest(pod, "/metrics")).startsWith("200");
        }
    }
}
