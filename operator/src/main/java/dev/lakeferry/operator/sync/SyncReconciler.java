package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.connection.Connection;
import dev.lakeferry.api.stream.Stream;
import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.ActiveRun;
import dev.lakeferry.api.sync.SyncStatus.BlockingCondition;
import dev.lakeferry.operator.job.JobClient;
import dev.lakeferry.operator.job.WorkerJobFactory;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.kubernetes.EventSourceFactory;
import dev.lakeferry.operator.kubernetes.MissingReferencePolicy;
import dev.lakeferry.operator.kubernetes.OwnedResources;
import dev.lakeferry.operator.kubernetes.Resolution;
import dev.lakeferry.operator.kubernetes.ResourceCache;
import dev.lakeferry.operator.kubernetes.StatusWriter;
import dev.lakeferry.operator.kubernetes.Timestamps;
import dev.lakeferry.operator.kubernetes.UpdateControls;
import dev.lakeferry.operator.sync.RunScheduler.DueRun;
import io.fabric8.kubernetes.api.model.PersistentVolumeClaim;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a Sync, one Job at a time. A run is recorded in the status before its Job is created, so an operator that
 * crashes, or sees a stale status, can repeat a step but never start a second run.
 */
@ControllerConfiguration(
        triggerReconcilerOnAllEvents = true) // Otherwise a Sync that is marked for deletion is skipped.
public final class SyncReconciler implements Reconciler<Sync> {
    private static final Logger LOG = LoggerFactory.getLogger(SyncReconciler.class);

    /**
     * The interval at which the pods of an active run are polled. Pods are not watched, because a cluster can have very
     * many.
     */
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(5);

    private static final String QUEUED_MESSAGE =
            "the run waits for a slot, because the chart's maxConcurrentRuns or maxConcurrentRunsPerNamespace is reached";

    private final StatusWriter statusWriter;
    private final JobClient jobClient;
    private final RunLimiter runLimiter;
    private final SyncEventRecorder eventRecorder;
    private final WorkerSettings settings;
    private final InstantSource clock;

    public SyncReconciler(
            StatusWriter statusWriter,
            JobClient jobClient,
            RunLimiter runLimiter,
            SyncEventRecorder eventRecorder,
            WorkerSettings settings,
            InstantSource clock) {
        this.statusWriter = statusWriter;
        this.jobClient = jobClient;
        this.runLimiter = runLimiter;
        this.eventRecorder = eventRecorder;
        this.settings = settings;
        this.clock = clock;
    }

    @Override
    public List<EventSource<?, Sync>> prepareEventSources(EventSourceContext<Sync> context) {
        EventSourceFactory<Sync> eventSources = new EventSourceFactory<>(context);
        return List.of(
                eventSources.watchSpecChanges(
                        Stream.class,
                        (sync, stream) ->
                                sync.getSpec().readsStream(stream.getMetadata().getName())),
                // These resources rarely change, and can affect a Sync through any of its Streams.
                eventSources.watchSpecChanges(Connection.class, (_, _) -> true),
                eventSources.watchAllowed(Secret.class, (_, _) -> true),
                eventSources.watchAllowed(ServiceAccount.class, (_, _) -> true),
                eventSources.watchAllowed(PersistentVolumeClaim.class, (_, _) -> true),
                eventSources.watchAllChanges(
                        Sync.class,
                        (sync, other) -> sync.getSpec()
                                .listDependencyNames()
                                .contains(other.getMetadata().getName())),
                eventSources.watchOwned(Job.class, OwnedResources.createJobSelector(Sync.class)),
                runLimiter.getEventSource());
    }

    @Override
    public UpdateControl<Sync> reconcile(Sync sync, Context<Sync> context) {
        if (context.isPrimaryResourceDeleted() || sync.isMarkedForDeletion()) {
            releaseDeletedSync(sync, context);
            return UpdateControl.noUpdate();
        }
        Instant now = clock.instant();
        ResourceCache cache = ResourceCache.of(sync, context);
        Resolution<ResolvedSync> resolution = Resolution.of(() -> ResolvedSync.resolve(sync, cache, settings));
        Optional<ResolvedSync> resolvedSync = resolution.toOptional();

        SyncStatus previousStatus = requireNonNullElse(sync.getStatus(), SyncStatus.EMPTY);
        RunObserver.Observation observation =
                new RunObserver(jobClient, settings).observe(sync, RunState.of(previousStatus), resolvedSync, now);
        RunState observedState =
                RunStateMigrator.migrate(observation.runState(), resolvedSync.map(ResolvedSync::inputs));

        ResourceID syncId = ResourceID.fromResource(sync);
        runLimiter.restoreActiveRuns(context.getPrimaryCache()::list);
        Optional<DueRun> dueRun =
                resolvedSync.flatMap(resolved -> RunScheduler.findDueRun(sync, observedState, resolved, now));
        Optional<BlockingCondition> pendingRun =
                dueRun.flatMap(_ -> findBlockingDependency(resolvedSync.orElseThrow(), cache, now));
        RunState runState = observedState;
        boolean isInQueue = false;
        if (dueRun.isPresent() && pendingRun.isEmpty()) {
            // When a run has just finished, the Sync releases its slot, and its next run goes to the end of the queue.
            boolean yieldsToQueue = previousStatus.activeRun() != null && runLimiter.getQueuedCount() > 0;
            if (!yieldsToQueue && runLimiter.tryAcquire(syncId)) {
                runState = observedState.startRun(
                        sync, dueRun.get(), resolvedSync.orElseThrow().inputs(), now);
            } else {
                pendingRun = Optional.of(
                        new BlockingCondition(SyncStatusBuilder.QUEUED, QUEUED_MESSAGE, Timestamps.format(now)));
                isInQueue = !yieldsToQueue;
            }
        }

        SyncStatus status = SyncHealth.addHealth(
                sync, SyncStatusBuilder.buildStatus(sync, resolution, runState, pendingRun, now), now);
        if (!statusWriter.write(sync, status)) {
            return UpdateControl.noUpdate();
        }
        ActiveRun activeRun = runState.activeRun();
        if (activeRun != null) {
            if (observation.isBlocked(now)) {
                runLimiter.markBlocked(syncId);
            } else {
                runLimiter.markRunning(syncId);
            }
            resolvedSync
                    .filter(resolved -> resolved.hasSameSpecAndAccessDigests(activeRun)
                            && !sync.getSpec().shouldSuspend())
                    .ifPresent(resolved -> startJob(sync, activeRun, resolved));
        } else if (!isInQueue) {
            runLimiter.release(syncId);
        }
        eventRecorder.recordStatusChange(sync, previousStatus, status);
        deleteOldJobs(sync, previousStatus, cache);
        return UpdateControls.requeueAtEarliest(
                now,
                List.of(
                        findRequeueTime(status, now),
                        MissingReferencePolicy.findDeadline(status, now),
                        SyncHealth.findStalenessDeadline(sync.getSpec(), status).filter(now::isBefore)));
    }

    private Optional<BlockingCondition> findBlockingDependency(
            ResolvedSync resolvedSync, ResourceCache cache, Instant now) {
        return new DependencyGate(
                        dependency -> Resolution.of(() -> ResolvedSync.resolve(dependency, cache, settings))
                                .toOptional(),
                        now)
                .findBlockingCondition(resolvedSync.dependencies());
    }

    /**
     * Releases the slots of a deleted Sync. If a finalizer delays the deletion, the garbage collector does not stop the
     * Job yet, so this method does, unless the user has requested to orphan it.
     */
    private void releaseDeletedSync(Sync sync, Context<Sync> context) {
        ActiveRun run = requireNonNullElse(sync.getStatus(), SyncStatus.EMPTY).activeRun();
        if (run != null && !context.isPrimaryResourceDeleted() && !sync.hasFinalizer("orphan")) {
            jobClient
                    .findJob(sync, run.jobName())
                    .filter(job -> job.hasOwnerReferenceFor(sync))
                    .ifPresent(jobClient::stopJob);
        }
        runLimiter.release(ResourceID.fromResource(sync));
    }

    private void startJob(Sync sync, ActiveRun run, ResolvedSync resolvedSync) {
        try {
            jobClient.ensureStarted(
                    WorkerJobFactory.createRunJob(sync, run, resolvedSync, settings), resolvedSync.plan());
        } catch (KubernetesClientException e) {
            // The next reconciliation reports a rejected Job in the status, and retries after any other error.
            LOG.warn("Cannot start the Job {}: {}", run.jobName(), e.getMessage());
        }
    }

    /**
     * Deletes the Jobs that the history no longer lists. Uses {@code cachedStatus}, so that no later reconciliation can mistake a
     * deleted Job for one that has not been created yet.
     */
    private void deleteOldJobs(Sync sync, SyncStatus cachedStatus, ResourceCache cache) {
        int historyLimit = sync.getSpec().resolveHistoryLimit();
        cache.list(
                        Job.class,
                        job -> job.hasOwnerReferenceFor(sync)
                                && RunHistory.isJobExpired(cachedStatus, historyLimit, OwnedResources.getOrdinal(job)))
                .forEach(jobClient::deleteJob);
    }

    /**
     * Returns the time of the next poll or run. A pending run is triggered by {@link RunLimiter} or by a change of its
     * dependency, and needs a timer only to update its readiness.
     */
    private static Optional<Instant> findRequeueTime(SyncStatus status, Instant now) {
        if (status.activeRun() != null) {
            return Optional.of(now.plus(POLL_INTERVAL));
        }
        return status.pendingRun() != null
                ? Optional.of(SyncStatusBuilder.computeReadyDeadline(status.pendingRun()))
                        .filter(now::isBefore)
                : Optional.ofNullable(status.nextRunTime()).map(Instant::parse);
    }
}
