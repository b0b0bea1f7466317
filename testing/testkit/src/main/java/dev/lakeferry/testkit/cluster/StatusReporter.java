package dev.lakeferry.testkit.cluster;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.lakeferry.testkit.Loopback;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tells the API server about one Pod, as a kubelet does. Once the Pod is gone, reports are dropped. */
final class StatusReporter {
    private static final List<String> READINESS = List.of("Ready", "ContainersReady");

    private final KubernetesClient client;
    private final PodFields fields;
    private final String startTime = formatCurrentTime();
    private int startCount;
    private @Nullable ContainerState lastState;
    private String lastWaitingMessage = "";

    StatusReporter(KubernetesClient client, PodFields fields) {
        this.client = client;
        this.fields = fields;
    }

    static String formatCurrentTime() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    void reportUnschedulable() {
        updatePod(pod -> {
            pod.getStatus()
                    .setConditions(List.of(new PodConditionBuilder()
                            .withType("PodScheduled")
                            .withStatus("False")
                            .withReason("Unschedulable")
                            .withMessage(
                                    "0/1 nodes are available: 1 node(s) didn't match Pod's node affinity/selector.")
                            .build()));
            client.resource(pod).updateStatus();
        });
    }

    void reportWaiting(String reason, String message) {
        if (!message.equals(lastWaitingMessage)) {
            lastWaitingMessage = message;
            reportStatus(startCount == 0 ? "Pending" : "Running", createWaitingState(reason, message));
        }
    }

    void reportRunning() {
        startCount++;
        reportStatus(
                "Running",
                new ContainerStateBuilder().withNewRunning(formatCurrentTime()).build());
    }

    void reportBackOff(ContainerStateTerminated terminatedState) {
        lastState = new ContainerStateBuilder().withTerminated(terminatedState).build();
        reportStatus("Running", createWaitingState("CrashLoopBackOff", "back-off restarting the container"));
    }

    void reportFinished(ContainerStateTerminated terminatedState) {
        reportStatus(
                terminatedState.getExitCode() == 0 ? "Succeeded" : "Failed",
                new ContainerStateBuilder().withTerminated(terminatedState).build());
    }

    /** Finishes the Pod's deletion. */
    void completeDeletion() {
        updatePod(pod -> client.resource(pod).withGracePeriod(0).delete());
    }

    private void reportStatus(String phase, ContainerState state) {
        updatePod(pod -> {
            pod.setStatus(buildStatus(pod.getStatus(), phase, state));
            client.resource(pod).updateStatus();
        });
    }

    /** Keeps the conditions of others, such as an eviction's {@code DisruptionTarget}. */
    private PodStatus buildStatus(PodStatus current, String phase, ContainerState state) {
        boolean running = state.getRunning() != null;
        PodStatusBuilder status = new PodStatusBuilder(current)
                .withPhase(phase)
                .withStartTime(startTime)
                .withHostIP(Loopback.HOST)
                .withPodIP(fields.address())
                .withContainerStatuses(new ContainerStatusBuilder()
                        .withName(fields.getContainer().getName())
                        .withImage(fields.getContainer().getImage())
                        .withState(state)
                        .withLastState(lastState)
                        .withStarted(running)
                        .withReady(running)
                        .withRestartCount(Math.max(0, startCount - 1))
                        .build())
                .removeMatchingFromConditions(condition -> READINESS.contains(condition.getType()));
        for (String type : READINESS) {
            status.addToConditions(new PodConditionBuilder()
                    .withType(type)
                    .withStatus(running ? "True" : "False")
                    .withLastTransitionTime(formatCurrentTime())
                    .build());
        }
        return status.build();
    }

    /** Applies a change to the latest version of the Pod, and never to a later Pod of the same name. */
    private void updatePod(Consumer<Pod> action) {
        while (true) {
            Pod latest = client.resource(fields.pod()).get();
            if (latest == null || !latest.getMetadata().getUid().equals(fields.resolveField("metadata.uid"))) {
                return;
            }
            try {
                action.accept(latest);
                return;
            } catch (KubernetesClientException e) {
                if (e.getCode() != HTTP_CONFLICT && e.getCode() != HTTP_NOT_FOUND) {
                    throw e;
                }
            }
        }
    }

    private static ContainerState createWaitingState(String reason, String message) {
        return new ContainerStateBuilder().withNewWaiting(message, reason).build();
    }
}
