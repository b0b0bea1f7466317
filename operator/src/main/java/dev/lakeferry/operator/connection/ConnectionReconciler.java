package dev.lakeferry.operator.connection;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.ApiConstants;
import dev.lakeferry.api.Condition;
import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.connection.ConnectionStatus;
import dev.lakeferry.api.connection.ConnectionStatus.Check;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.common.Digests;
import dev.lakeferry.operator.job.JobClient;
import dev.lakeferry.operator.job.ValidatedConnection;
import dev.lakeferry.operator.job.WorkerJobFactory;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.kubernetes.ConditionFactory;
import dev.lakeferry.operator.kubernetes.EventSourceFactory;
import dev.lakeferry.operator.kubernetes.MissingReferencePolicy;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import dev.lakeferry.operator.kubernetes.Readiness;
import dev.lakeferry.operator.kubernetes.Resolution;
import dev.lakeferry.operator.kubernetes.ResourceCache;
import dev.lakeferry.operator.kubernetes.StatusWriter;
import dev.lakeferry.operator.kubernetes.UpdateControls;
import dev.lakeferry.protocol.CheckPlan;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Validates a Connection, reports its authentication mode, and starts a Job that tests the credentials. The operator
 * itself never connects to a store. Like a run, a check is recorded in the status before its Job is created.
 */
public final class ConnectionReconciler implements Reconciler<Connection> {
    private final StatusWriter statusWriter;
    private final JobClient jobClient;
    private final WorkerSettings settings;
    private final InstantSource clock;

    public ConnectionReconciler(
            StatusWriter statusWriter, JobClient jobClient, WorkerSettings settings, InstantSource clock) {
        this.statusWriter = statusWriter;
        this.jobClient = jobClient;
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, Connection>> prepareEventSources(EventSourceContext<Connection> context) {
        EventSourceFactory<Connection> eventSources = new EventSourceFactory<>(context);
        return List.of(
                eventSources.watchAllowed(
                        Secret.class, (connection, _) -> connection.getSpec().secretRef() != null),
                eventSources.watchAllowed(
                        ServiceAccount.class,
                        (connection, _) -> connection.getSpec().serviceAccountName() != null),
                eventSources.watchAllowed(
                        PersistentVolumeClaim.class,
                        (connection, _) -> connection.getSpec().findVolume().isPresent()),
                eventSources.watchSpecChanges(
                        Stream.class, (connection, _) -> connection.getSpec().storesFiles()),
                eventSources.watchChanges(Sync.class, RunEvidence::findLastRun, (_, _) -> true),
                eventSources.watchOwned(Job.class, OwnedResources.createJobSelector(Connection.class)));
    }

    @Override
    public UpdateControl<Connection> reconcile(Connection connection, Context<Connection> context) {
        if (connection.isMarkedForDeletion()) {
            return UpdateControl.noUpdate();
        }
        Instant now = clock.instant();
        ResourceCache cache = ResourceCache.of(connection, context);
        Resolution<ValidatedConnection> resolution =
                Resolution.of(() -> ValidatedConnection.validate(connection, cache, settings));
        ValidatedConnection validated = resolution.toOptional().orElse(null);
        ConnectionStatus previousStatus = requireNonNullElse(connection.getStatus(), ConnectionStatus.EMPTY);
        CheckPlan plan = CheckPlan.of(
                connection.getMetadata().getName(),
                connection.getSpec(),
                cache.list(Stream.class, _ -> validated != null).stream().map(Stream::getSpec));

        RunEvidence evidence = RunEvidence.collect(connection.getMetadata().getName(), cache);
        ConnectionCheckState checkState = validated == null
                ? ConnectionCheckState.of(previousStatus).invalidate()
                : updateCheckState(connection, previousStatus, validated, plan, evidence, now);
        ConnectionStatus status = buildStatus(connection, previousStatus, resolution, checkState, now);
        if (!statusWriter.write(connection, status)) {
            return UpdateControl.noUpdate();
        }

        if (validated != null && checkState.isChecking()) {
            jobClient.ensureStarted(
                    WorkerJobFactory.createCheckJob(
                            connection, requireNonNull(checkState.check()), validated, settings),
                    plan);
        }
        long current = validated == null ? checkState.getNextOrdinal() : checkState.getNextOrdinal() - 1;
        cache.list(Job.class, job -> job.hasOwnerReferenceFor(connection) && OwnedResources.getOrdinal(job) < current)
                .forEach(jobClient::deleteJob);
        return UpdateControls.requeueAtEarliest(
                now,
                List.of(
                        ConnectionCheckState.computeNextCheckTime(status, evidence),
                        MissingReferencePolicy.findDeadline(status, now)));
    }

    /** Starts a check if one is due. Otherwise, finishes the current check if its Job has terminated. */
    private ConnectionCheckState updateCheckState(
            Connection connection,
            ConnectionStatus previousStatus,
            ValidatedConnection validated,
            CheckPlan plan,
            RunEvidence evidence,
            Instant now) {
        ConnectionCheckState checkState = ConnectionCheckState.of(previousStatus);
        String runAnnotation = connection.getMetadata().getAnnotations().getOrDefault(ApiConstants.RUN_ANNOTATION, "");
        Check nextCheck = new Check(
                checkState.getNextOrdinal(),
                OwnedResources.createJobName(connection, "-check", checkState.getNextOrdinal()),
                Digests.computeJsonDigest(List.of(validated.version(), runAnnotation)),
                Digests.computeJsonDigest(plan.paths()),
                null);
        if (checkState.isOutdatedBy(nextCheck)
                || ConnectionCheckState.computeNextCheckTime(previousStatus, evidence)
                        .filter(time -> !time.isAfter(now))
                        .isPresent()) {
            return checkState.startCheck(nextCheck);
        }
        Check current = requireNonNull(checkState.check());
        return !checkState.isChecking()
                ? checkState
                : findCheckReport(connection, current, validated)
                        .map(report -> checkState.finishCheck(current, report, now))
                        .orElse(checkState);
    }

    private Optional<CheckReport> findCheckReport(Connection connection, Check check, ValidatedConnection validated) {
        Optional<Job> job = jobClient.findJob(connection, check.jobName());
        return job.isPresent()
                ? jobClient.findResult(job.get()).map(resultReader -> resultReader.readCheckReport(validated.name()))
                : jobClient
                        .findDryRunRejection(WorkerJobFactory.createCheckJob(connection, check, validated, settings))
                        .map(rejection -> new CheckReport(
                                validated.name(),
                                RunOutcome.FAILED,
                                "CheckFailed",
                                "Kubernetes rejected the check's Job: " + rejection.getMessage(),
                                null));
    }

    private static ConnectionStatus buildStatus(
            Connection connection,
            ConnectionStatus previousStatus,
            Resolution<ValidatedConnection> resolution,
            ConnectionCheckState checkState,
            Instant now) {
        long generation = connection.getMetadata().getGeneration();
        ConditionFactory conditionFactory = new ConditionFactory(previousStatus.conditions(), generation, now);
        List<Condition> allConditions = new ArrayList<>(resolution
                .toReadiness(_ -> Readiness.ready("Resolved", "Syncs can use this Connection"))
                .toConditions(previousStatus.conditions(), generation, now));
        allConditions.add(conditionFactory.createCondition(
                ConnectionCheckState.CONDITION_TYPE, checkState.status(), checkState.reason(), checkState.message()));
        return new ConnectionStatus(
                generation,
                allConditions,
                resolution.toOptional().map(ValidatedConnection::authMode).orElse(null),
                checkState.hierarchicalNamespace(),
                checkState.check());
    }
}
