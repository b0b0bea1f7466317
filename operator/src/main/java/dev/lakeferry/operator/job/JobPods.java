package dev.lakeferry.operator.job;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.WorkerLog;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.RequestConfigBuilder;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The pods of a Job. For each completion index, it contains the pod that succeeded, or else the most recent one. */
public record JobPods(KubernetesClient client, Job job, List<Pod> pods) {
    private static final Logger LOG = LoggerFactory.getLogger(JobPods.class);

    /** The log includes standard error, whose lines can follow the progress or report line. */
    private static final int LOG_TAIL_LINES = 50;

    /** Prevents an unresponsive node from blocking the small pool of reconciler threads. */
    private static final int LOG_TIMEOUT_MILLIS = 3000;

    /** The exit statuses after which a pod is not replaced. */
    private static final Set<Integer> FINAL_EXIT_STATUSES =
            Set.of(0, Failure.Misconfigured.EXIT_STATUS, Failure.BadData.EXIT_STATUS);

    static JobPods list(KubernetesClient client, Job job) {
        Comparator<Pod> precedence = Comparator.comparing((Pod pod) -> findTermination(pod)
                        .filter(termination -> termination.getExitCode() == 0)
                        .isPresent())
                .thenComparing(pod -> pod.getMetadata().getCreationTimestamp());
        Map<String, Pod> podsByIndex = client
                .pods()
                .inNamespace(job.getMetadata().getNamespace())
                .withLabel(
                        "batch.kubernetes.io/controller-uid", job.getMetadata().getUid())
                .list()
                .getItems()
                .stream()
                .collect(toMap(
                        pod -> pod.getMetadata()
                                .getAnnotations()
                                .getOrDefault("batch.kubernetes.io/job-completion-index", ""),
                        pod -> pod,
                        BinaryOperator.maxBy(precedence),
                        TreeMap::new));
        return new JobPods(client, job, List.copyOf(podsByIndex.values()));
    }

    static Optional<ContainerState> findContainerState(Pod pod) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getContainerStatuses().stream())
                .filter(container -> container.getName().equals(WorkerPodFactory.CONTAINER_NAME))
                .map(ContainerStatus::getState)
                .findAny();
    }

    static Optional<ContainerStateTerminated> findTermination(Pod pod) {
        return findContainerState(pod).map(ContainerState::getTerminated);
    }

    static boolean isInPhase(String phase, Pod pod) {
        return pod.getStatus() != null && phase.equals(pod.getStatus().getPhase());
    }

    /**
     * Returns whether any worker is running or all have exited with a final status. The Job's status shows neither for
     * a short time after its last worker exits.
     */
    public boolean isRunningOrFinished() {
        long finishedCount = pods.stream()
                .flatMap(pod -> findTermination(pod).stream())
                .filter(termination -> FINAL_EXIT_STATUSES.contains(termination.getExitCode()))
                .count();
        return finishedCount == requireNonNullElse(job.getSpec().getCompletions(), 1) || hasRunningWorker();
    }

    public boolean hasRunningWorker() {
        return pods.stream()
                .anyMatch(pod ->
                        findContainerState(pod).map(ContainerState::getRunning).isPresent());
    }

    /** Returns the sum of the workers' last logged progress, or empty if none has logged any. */
    public Optional<RunProgress> readProgress() {
        return pods.stream()
                .filter(pod -> findContainerState(pod)
                        .filter(state -> state.getWaiting() == null)
                        .isPresent())
                .flatMap(pod -> readLog(pod).findProgress().stream())
                .reduce(RunProgress::plus);
    }

    /** Returns the end of the log of {@code pod}, which is empty if it cannot be read. */
    WorkerLog readLog(Pod pod) {
        try {
            // The client's log API waits for the pod to be ready, which requires additional RBAC permissions.
            String log = client.newClient(new RequestConfigBuilder()
                            .withRequestRetryBackoffLimit(0)
                            .withRequestTimeout(LOG_TIMEOUT_MILLIS)
                            .build())
                    .raw("/api/v1/namespaces/%s/pods/%s/log?container=%s&tailLines=%d"
                            .formatted(
                                    pod.getMetadata().getNamespace(),
                                    pod.getMetadata().getName(),
                                    WorkerPodFactory.CONTAINER_NAME,
                                    LOG_TAIL_LINES));
            return new WorkerLog(requireNonNullElse(log, ""));
        } catch (KubernetesClientException e) {
            LOG.warn("Cannot read the log of the pod {}: {}", pod.getMetadata().getName(), e.getMessage());
            return new WorkerLog("");
        }
    }
}
