package dev.lakeferry.operator.job;

import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.connection.ConnectionStatus.Check;
import dev.lakeferry.api.connection.ConnectionType;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.api.sync.SyncStatus.ActiveRun;
import dev.lakeferry.api.sync.SyncStatus.RunInputs;
import dev.lakeferry.common.Digests;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import dev.lakeferry.operator.sync.ResolvedSync;
import dev.lakeferry.protocol.RunIdentity;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicy;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicyBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Builds the Job of a run or a check as a pure function of the specs. */
public final class WorkerJobFactory {

    /** Long enough to pull the image onto a new node. */
    private static final Duration CHECK_TIMEOUT = Duration.ofMinutes(5);

    private WorkerJobFactory() {}

    public static Job createRunJob(Sync sync, ActiveRun run, ResolvedSync resolvedSync, WorkerSettings settings) {
        // Pass digests of the annotations, because Kubernetes would expand $(NAME) in their values.
        RunInputs inputs = run.inputs();
        RunIdentity runIdentity = new RunIdentity(
                sync.getMetadata().getUid(),
                run.resolveFirstOrdinal(),
                inputs.spec(),
                inputs.request() == null ? null : Digests.computeJsonDigest(inputs.request()),
                inputs.refresh() == null ? null : Digests.computeJsonDigest(inputs.refresh()));
        SyncSpec spec = sync.getSpec();
        List<String> command = new ArrayList<>(List.of(
                "job",
                "--trigger=" + Json.write(runIdentity),
                "--namespace=" + sync.getMetadata().getNamespace()));
        if (run.attempt() > 1) {
            command.add("--attempt=" + run.attempt());
        }
        if (spec.resolveParallelism() > 1) {
            command.addAll(List.of("--workers=" + spec.resolveParallelism(), "--worker=$(JOB_COMPLETION_INDEX)"));
        }
        WorkerPodFactory podFactory = new WorkerPodFactory(
                run.jobName(),
                command,
                resolvedSync.connections(),
                Set.of(spec.destination().connectionRef().name()),
                spec.resolvePodSpec().withDefaults(settings.pod()),
                settings);
        var jobSpec = createJobBuilder(OwnedResources.createJobMetadata(sync, run.jobName(), run.ordinal()), podFactory)
                .editSpec()
                .withActiveDeadlineSeconds(
                        spec.parseTimeout().map(Duration::toSeconds).orElse(null));
        if (spec.resolveParallelism() == 1) {
            return jobSpec.withBackoffLimit(spec.resolveRetryLimit()).endSpec().build();
        }
        // With FailIndex, a permanent failure of one worker does not stop the others.
        return jobSpec.withCompletionMode("Indexed")
                .withCompletions(spec.resolveParallelism())
                .withParallelism(spec.resolveParallelism())
                .withBackoffLimitPerIndex(spec.resolveRetryLimit())
                .withPodFailurePolicy(createFailurePolicy("FailIndex"))
                .endSpec()
                .build();
    }

    public static Job createCheckJob(
            Connection connection, Check check, ValidatedConnection validated, WorkerSettings settings) {
        WorkerPodFactory podFactory = new WorkerPodFactory(
                check.jobName(),
                List.of("check-job"),
                List.of(validated),
                validated.spec().resolveType().hasTrait(ConnectionType.Trait.EMBEDDED)
                        ? Set.of(validated.name())
                        : Set.of(),
                settings.pod(),
                settings.forCheck());
        return createJobBuilder(
                        OwnedResources.createJobMetadata(connection, check.jobName(), check.ordinal()), podFactory)
                .editSpec()
                .withBackoffLimit(0)
                .withActiveDeadlineSeconds(CHECK_TIMEOUT.toSeconds())
                .endSpec()
                .build();
    }

    private static JobBuilder createJobBuilder(ObjectMeta metadata, WorkerPodFactory podFactory) {
        return new JobBuilder()
                .withMetadata(metadata)
                .withNewSpec()
                .withPodFailurePolicy(createFailurePolicy("FailJob"))
                .withTemplate(podFactory.createTemplate(metadata.getLabels()))
                .endSpec();
    }

    /**
     * Bad data and invalid configuration are not retried. A pod disruption, such as an eviction, does not count against
     * the retry limit.
     */
    private static PodFailurePolicy createFailurePolicy(String permanentFailureAction) {
        // spotless:off
        return new PodFailurePolicyBuilder()
                .addNewRule()
                    .withAction("Ignore")
                    .addNewOnPodCondition().withType("DisruptionTarget").withStatus("True").endOnPodCondition()
                .endRule()
                .addNewRule()
                    .withAction(permanentFailureAction)
                    .withNewOnExitCodes()
                        .withContainerName(WorkerPodFactory.CONTAINER_NAME)
                        .withOperator("In")
                        .withValues(Failure.Misconfigured.EXIT_STATUS, Failure.BadData.EXIT_STATUS)
                    .endOnExitCodes()
                .endRule()
                .build();
        // spotless:on
    }
}
