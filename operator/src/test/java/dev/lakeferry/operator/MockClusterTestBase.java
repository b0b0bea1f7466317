package dev.lakeferry.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.api.sync.PodSpec;
import dev.lakeferry.common.Json;
import dev.lakeferry.operator.job.WorkerPodFactory;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import dev.lakeferry.operator.metrics.OperatorMetrics;
import dev.lakeferry.testkit.IntegrationTest;
import dev.lakeferry.testkit.Loopback;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.PodBuilder;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.api.model.ServiceAccountBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.server.mock.KubernetesCrudDispatcher;
import io.fabric8.kubernetes.client.server.mock.KubernetesMockServer;
import io.fabric8.mockwebserver.Context;
import io.fabric8.mockwebserver.MockWebServer;
import io.javaoperatorsdk.operator.Operator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Runs the reconcilers against fabric8's mock API server. Tests simulate the Job controller and the kubelet. */
@IntegrationTest
public abstract class MockClusterTestBase {
    public static final String ACCOUNT_KEY = "TUFSS0VS";
    private static final PodSpec DEFAULT_POD =
            new PodSpec(null, Map.of("pool", "data"), List.of(), null, null, Map.of(), Map.of());

    private static final Logger REQUEST_LOG = Logger.getLogger(MockWebServer.class.getName());

    private final KubernetesMockServer server = new KubernetesMockServer(
            new Context(), new MockWebServer(), new HashMap<>(), new KubernetesCrudDispatcher(), false);
    public KubernetesClient client;

    public final AtomicReference<Instant> currentTime = new AtomicReference<>(Instant.parse("2027-01-04T10:01:00Z"));
    public Operator operator;

    /** Returns the label of the Jobs under test. */
    public abstract String getJobLabel();

    /** Returns the operator's global run limit, where 0 means unlimited. */
    public int getMaxConcurrentRuns() {
        return 0;
    }

    @BeforeEach
    void startCluster() throws IOException {
        REQUEST_LOG.setLevel(Level.WARNING);
        server.init(Loopback.ADDRESS, 0);
        client = server.createClient();
        try (var crds = Files.list(Path.of(System.getProperty("lakeferry.root"), "charts/lakeferry/files/crds"))) {
            crds.forEach(crd -> client.apiextensions()
                    .v1()
                    .customResourceDefinitions()
                    .load(crd.toFile())
                    .create());
        }
        startOperator();
    }

    public void startOperator() {
        WorkerSettings worker = new WorkerSettings(
                "image",
                "Always",
                List.of(),
                new ResourceRequirements(),
                DEFAULT_POD,
                65532L,
                List.of("*.stack.example.test"),
                /* verbose= */ true,
                List.of(),
                null,
                null);

        operator = OperatorFactory.createOperator(
                server.createClient(),
                new OperatorSettings(worker, Set.of(), getMaxConcurrentRuns(), 0, 0, null),
                new OperatorMetrics(),
                currentTime::get);
        operator.start();
    }

    @AfterEach
    void stopCluster() {
        operator.stop();
        client.close();
        try {
            server.destroy();
        } catch (IllegalStateException e) {
            // The mock server's shutdown occasionally times out. The next test starts its own server on another port.
            REQUEST_LOG.log(Level.WARNING, "The mock API server did not shut down", e);
        }
    }

    public <R extends HasMetadata> void createResource(Class<R> kind, String yaml) {
        client.resource(client.getKubernetesSerialization().unmarshal(yaml, kind))
                .create();
    }

    public static SecretBuilder buildSecret(String name, Map<String, String> values) {
        SecretBuilder secret = new SecretBuilder()
                .withNewMetadata()
                .withName(name)
                .addToLabels(ApiConstants.ALLOW_LABEL, "true")
                .endMetadata();
        values.forEach(
                (key, value) -> secret.addToData(key, Base64.getEncoder().encodeToString(value.getBytes(UTF_8))));
        return secret;
    }

    public void createAllowedServiceAccount(String name) {
        client.resource(new ServiceAccountBuilder()
                        .withNewMetadata()
                        .withName(name)
                        .addToLabels(ApiConstants.ALLOW_LABEL, "true")
                        .endMetadata()
                        .build())
                .create();
    }

    /** Creates a pod for {@code job} without updating the Job's status. */
    public void createPod(Job job, String phase, ContainerStateBuilder worker) {
        // spotless:off
        client.resource(new PodBuilder()
                .withNewMetadata()
                    .withName(job.getMetadata().getName())
                    .addToLabels("batch.kubernetes.io/controller-uid", job.getMetadata().getUid())
                .endMetadata()
                .withNewStatus()
                    .withPhase(phase)
                    .addNewContainerStatus().withName(WorkerPodFactory.CONTAINER_NAME).withState(worker.build()).endContainerStatus()
                .endStatus()
                .build()).create();
        // spotless:on
    }

    public ContainerStateBuilder buildTerminatedState(int exitCode, Object summary) {
        return new ContainerStateBuilder()
                .withNewTerminated()
                .withExitCode(exitCode)
                .withFinishedAt(currentTime.get().toString())
                .withMessage(summary == null ? null : Json.write(summary))
                .endTerminated();
    }

    public void finishJob(Job job, int exitCode, Object summary) {
        createPod(job, exitCode == 0 ? "Succeeded" : "Failed", buildTerminatedState(exitCode, summary));
        setJobCondition(job, exitCode == 0 ? "Complete" : "Failed");
    }

    public void setJobCondition(Job job, String conditionType) {
        job.setStatus(new JobStatusBuilder()
                .addNewCondition()
                .withType(conditionType)
                .withStatus("True")
                .endCondition()
                .build());
        client.resource(job).updateStatus();
    }

    public List<Job> listJobs() {
        return client.batch().v1().jobs().withLabel(getJobLabel()).list().getItems();
    }

    public Job awaitJob(long ordinal) {
        return await().until(
                        () -> listJobs().stream()
                                .filter(job -> OwnedResources.getOrdinal(job) == ordinal)
                                .findAny(),
                        Optional::isPresent)
                .orElseThrow();
    }
}
