package dev.lakeferry.operator.job;

import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import dev.lakeferry.operator.kubernetes.Timestamps;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Determines why the pods of a Job make no progress at the time {@code now}, and suggests a fix. */
public record PodDiagnoser(Instant now) {
    private static final String FORBIDDEN = "Forbidden";
    private static final String CANNOT_START = "CannotStart";
    private static final String NO_POD = "NoPod";

    /** The time allowed for a pod to be created, to start, or to terminate after its worker container. */
    private static final Duration POD_TRANSITION_TIMEOUT = Duration.ofMinutes(1);

    /** The minimum age of a Job without a pod for its events to be listed, so that a normal start lists none. */
    private static final Duration EVENT_LOOKUP_DELAY = Duration.ofSeconds(3);

    /** Kubernetes waits up to six minutes before it retries a pod. */
    private static final Duration MAX_POD_BACKOFF = Duration.ofMinutes(7);

    /**
     * The time allowed for a new node to start, a registry to recover or a volume to reattach, before intervention is
     * required.
     */
    private static final Duration RECOVERY_TIMEOUT = Duration.ofMinutes(5);

    private static final Set<String> IMAGE_PULL_REASONS =
            Set.of("ErrImagePull", "ImagePullBackOff", "InvalidImageName", "ErrImageNeverPull");

    public boolean requiresIntervention(BlockingCondition blockingCondition) {
        return Set.of(FORBIDDEN, CANNOT_START).contains(blockingCondition.reason())
                || isOlderThan(blockingCondition.since(), RECOVERY_TIMEOUT);
    }

    public BlockingCondition createForbiddenCondition(Status rejection) {
        return createCondition(FORBIDDEN, "creating the Job is forbidden: " + rejection.getMessage());
    }

    public Optional<BlockingCondition> diagnose(JobClient jobClient, JobPods jobPods) {
        return jobPods.pods().stream()
                .flatMap(pod -> diagnoseScheduling(pod)
                        .or(() -> diagnoseContainerCreation(pod))
                        .or(() -> diagnoseSlowStart(jobClient, jobPods.job(), pod))
                        .or(() -> diagnoseSidecar(pod))
                        .stream())
                .findFirst()
                .or(() -> diagnoseRejectedPod(jobClient, jobPods))
                .or(() -> diagnoseMissingPod(jobPods));
    }

    private Optional<BlockingCondition> diagnoseScheduling(Pod pod) {
        return Stream.ofNullable(pod.getStatus())
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> "Unschedulable".equals(condition.getReason()))
                .findAny()
                .map(condition -> createCondition(
                        condition.getReason(),
                        "the worker pod is unschedulable. Lower spec.pod.resources, relax its nodeSelector or affinity, or add a node. Scheduler message: "
                                + condition.getMessage()));
    }

    private Optional<BlockingCondition> diagnoseContainerCreation(Pod pod) {
        return JobPods.findContainerState(pod).map(ContainerState::getWaiting).flatMap(waiting -> {
            if (IMAGE_PULL_REASONS.contains(String.valueOf(waiting.getReason()))) {
                return Optional.of(createCondition(
                        "ImagePull",
                        "the image %s cannot be pulled. Check image in the chart's values, and that its imagePullSecrets exist in this namespace"
                                .formatted(
                                        pod.getSpec().getContainers().getFirst().getImage())));
            }
            if (!String.valueOf(waiting.getReason()).startsWith("CreateContainer")) {
                return Optional.empty();
            }
            return Optional.of(
                    createCondition(CANNOT_START, "the worker's container cannot be created: " + waiting.getMessage()));
        });
    }

    /**
     * Detects a pod that stays Pending. The kubelet reports volume mount failures only in events, not in the pod's
     * status.
     */
    private Optional<BlockingCondition> diagnoseSlowStart(JobClient jobClient, Job job, Pod pod) {
        if (!JobPods.isInPhase("Pending", pod)
                || !isOlderThan(pod.getMetadata().getCreationTimestamp(), POD_TRANSITION_TIMEOUT)) {
            return Optional.empty();
        }
        String cause = jobClient
                .findConfigMapRejection(job)
                .map(rejection -> "and Kubernetes rejects its ConfigMap: " + rejection.getMessage())
                .orElse("for example because its PersistentVolumeClaim is in use on another node");
        return Optional.of(createCondition(
                "Starting",
                "the pod is slow to start, %s. See kubectl describe pod %s"
                        .formatted(cause, pod.getMetadata().getName())));
    }

    private Optional<BlockingCondition> diagnoseSidecar(Pod pod) {
        return JobPods.findTermination(pod)
                .filter(termination -> JobPods.isInPhase("Running", pod)
                        && isOlderThan(termination.getFinishedAt(), POD_TRANSITION_TIMEOUT))
                .map(
                        _ -> createCondition(
                                "Sidecar",
                                "the worker has ended, but an injected container keeps its pod running. Turn the injection off in spec.pod, or in worker.pod of the chart's values, and delete the Job"));
    }

    /** Detects a pod that admission rejects. A rejection is obsolete if a pod was created after it. */
    private Optional<BlockingCondition> diagnoseRejectedPod(JobClient jobClient, JobPods jobPods) {
        if (jobPods.isRunningOrFinished()
                || !isOlderThan(jobPods.job().getMetadata().getCreationTimestamp(), EVENT_LOOKUP_DELAY)) {
            return Optional.empty();
        }
        return jobClient
                .findPodCreationFailure(jobPods.job())
                .filter(event -> jobPods.pods().stream()
                        .allMatch(pod -> Instant.parse(pod.getMetadata().getCreationTimestamp())
                                .isBefore(Instant.parse(event.getLastTimestamp()))))
                .map(event -> createCondition(
                        NO_POD,
                        "Kubernetes rejects the worker pod. Correct spec.pod, or the quota, PriorityClass or policy that this message names: "
                                + event.getMessage()));
    }

    private Optional<BlockingCondition> diagnoseMissingPod(JobPods jobPods) {
        ObjectMeta job = jobPods.job().getMetadata();
        boolean isBackoffExpired = jobPods.pods().stream()
                .allMatch(pod -> JobPods.findTermination(pod)
                        .filter(termination -> isOlderThan(termination.getFinishedAt(), MAX_POD_BACKOFF))
                        .isPresent());
        if (!isBackoffExpired
                || jobPods.isRunningOrFinished()
                || !isOlderThan(job.getCreationTimestamp(), POD_TRANSITION_TIMEOUT)) {
            return Optional.empty();
        }
        return Optional.of(createCondition(
                NO_POD,
                "the Job cannot create its pod, and has no event with the cause. See kubectl describe job "
                        + job.getName()));
    }

    private boolean isOlderThan(@Nullable String time, Duration age) {
        return time != null && Instant.parse(time).plus(age).isBefore(now);
    }

    private BlockingCondition createCondition(String reason, String message) {
        return new BlockingCondition(reason, message, Timestamps.format(now));
    }
}
