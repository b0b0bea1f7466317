package dev.lakeferry.operator.job;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.net.HttpURLConnection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Starts, observes and stops worker Jobs. Every operation is idempotent. */
public final class JobClient {
    private static final Logger LOG = LoggerFactory.getLogger(JobClient.class);

    private static final int HTTP_UNPROCESSABLE_ENTITY = 422;

    private final KubernetesClient client;
    private final WorkerSettings settings;

    public JobClient(KubernetesClient client, WorkerSettings settings) {
        this.client = client;
        this.settings = settings;
    }

    /** Queries the API server, because the informer cache may not yet contain a newly created Job. */
    public Optional<Job> findJob(HasMetadata resourceInNamespace, String name) {
        return Optional.ofNullable(client.batch()
                .v1()
                .jobs()
                .inNamespace(resourceInNamespace.getMetadata().getNamespace())
                .withName(name)
                .get());
    }

    /**
     * Creates the Job and the ConfigMap with {@code plan} if they do not exist. The ConfigMap is created second so that
     * the Job can own it; the pod waits until it can be mounted.
     */
    public void ensureStarted(Job desiredJob, Object plan) {
        String name = desiredJob.getMetadata().getName();
        Job job = findJob(desiredJob, name).orElseGet(() -> {
            LOG.info("Starting Job {}/{}", desiredJob.getMetadata().getNamespace(), name);
            return client.resource(desiredJob).create();
        });
        if (job.isMarkedForDeletion() || hasRunningWorker(job)) {
            return;
        }
        try {
            client.resource(WorkerVolumes.createPlanConfigMap(job, plan, settings.caBundle()))
                    .create();
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT) {
                throw e;
            }
        }
    }

    /** Creates {@code resource} as a dry run, and returns the API server's error status if it is rejected. */
    public Optional<Status> findDryRunRejection(HasMetadata resource) {
        try {
            client.resource(resource).dryRun().create();
            return Optional.empty();
        } catch (KubernetesClientException e) {
            if (isRejection(e)) {
                return Optional.of(e.getStatus());
            }
            if (e.getCode() == HttpURLConnection.HTTP_CONFLICT) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Returns the API server's error status if it rejects the ConfigMap of {@code job}, as an object count quota does. */
    Optional<Status> findConfigMapRejection(Job job) {
        return findDryRunRejection(WorkerVolumes.createPlanConfigMap(job, Map.of(), null));
    }

    /** Returns the latest event in which the Job controller reports that it cannot create a pod for {@code job}. */
    Optional<Event> findPodCreationFailure(Job job) {
        return client
                .v1()
                .events()
                .inNamespace(job.getMetadata().getNamespace())
                .withField("involvedObject.uid", job.getMetadata().getUid())
                .withField("reason", "FailedCreate")
                .list()
                .getItems()
                .stream()
                .filter(event -> event.getLastTimestamp() != null)
                .max(Comparator.comparing(Event::getLastTimestamp));
    }

    private static boolean isRejection(KubernetesClientException e) {
        return Set.of(HttpURLConnection.HTTP_BAD_REQUEST, HttpURLConnection.HTTP_FORBIDDEN, HTTP_UNPROCESSABLE_ENTITY)
                .contains(e.getCode());
    }

    public JobPods listPods(Job job) {
        return JobPods.list(client, job);
    }

    private static boolean hasRunningWorker(Job job) {
        return job.getStatus() != null && requireNonNullElse(job.getStatus().getReady(), 0) > 0;
    }

    /**
     * Deletes {@code job} with foreground propagation. It exists until its pods are deleted, so the next run cannot
     * overlap with it.
     */
    public void stopJob(Job job) {
        if (!job.isMarkedForDeletion()) {
            LOG.info(
                    "Stopping Job {}/{}",
                    job.getMetadata().getNamespace(),
                    job.getMetadata().getName());
            client.resource(job)
                    .withPropagationPolicy(DeletionPropagation.FOREGROUND)
                    .delete();
        }
    }

    public void deleteJob(Job job) {
        client.resource(job)
                .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                .delete();
    }

    /** Returns a reader for the result of {@code job}, or empty if it has not finished. */
    public Optional<JobResultReader> findResult(Job job) {
        List<JobCondition> conditions =
                job.getStatus() == null ? List.of() : job.getStatus().getConditions();
        return conditions.stream()
                .filter(condition -> "True".equals(condition.getStatus())
                        && Set.of("Complete", "Failed").contains(condition.getType()))
                .findFirst()
                .map(terminalCondition -> new JobResultReader(terminalCondition, listPods(job)));
    }
}
