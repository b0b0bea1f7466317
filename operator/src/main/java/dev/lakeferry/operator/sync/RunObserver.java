package dev.lakeferry.operator.sync;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.sync.Sync;
import dev.lakeferry.api.sync.SyncStatus;
import dev.lakeferry.api.sync.SyncStatus.ActiveRun;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.job.JobClient;
import dev.lakeferry.operator.job.JobPods;
import dev.lakeferry.operator.job.JobResultReader;
import dev.lakeferry.operator.job.PodDiagnoser;
import dev.lakeferry.operator.job.WorkerJobFactory;
import dev.lakeferry.operator.job.WorkerSettings;
import dev.lakeferry.operator.kubernetes.Timestamps;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunProgress;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** Updates a Sync's active run from the state of its Job, and stops a Job whose inputs are stale. */
record RunObserver(JobClient jobClient, WorkerSettings settings) {
    /**
     * The minimum interval between progress updates. Each status write triggers another reconciliation, so a run with
     * many pods would otherwise reconcile continuously.
     */
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(3);

    /** The time for which a blocked run keeps its global slot, so that a brief scheduling delay does not exceed the limit. */
    private static final Duration BLOCKED_SLOT_TIMEOUT = Duration.ofSeconds(15);

    /** The updated run state, and whether a worker container of its active run is running. */
    record Observation(RunState runState, boolean hasRunningWorker) {
        /** Returns whether the active run must release its global slot, because its workers cannot run. */
        boolean isBlocked(Instant now) {
            ActiveRun run = runState.activeRun();
            return !hasRunningWorker
                    && run != null
                    && run.obstacle() != null
                    && Instant.parse(run.obstacle().since())
                            .plus(BLOCKED_SLOT_TIMEOUT)
                            .isBefore(now);
        }
    }

    Observation observe(Sync sync, RunState runState, Optional<ResolvedSync> resolvedSync, Instant now) {
        ActiveRun run = runState.activeRun();
        if (run == null) {
            return new Observation(runState, false);
        }
        Optional<Job> job = jobClient.findJob(sync, run.jobName());
        if (job.isEmpty()) {
            return new Observation(
                    resolvedSync
                            .filter(resolved -> resolved.hasSameSpecDigest(run)
                                    && !sync.getSpec().shouldSuspend())
                            .map(resolved -> observeMissingJob(sync, runState, resolved, now))
                            .orElseGet(() -> runState.finishRun(sync.getSpec(), RunResult.createSuperseded(), now)),
                    false);
        }
        // Deleting a Job terminates its pods, which can mark it as failed. The run is handled when the Job is gone.
        Optional<RunResult> result = jobClient
                .findResult(job.get())
                .map(JobResultReader::readRunResult)
                .filter(reported ->
                        reported.outcome() == RunOutcome.SUCCEEDED || !job.get().isMarkedForDeletion());
        if (result.isPresent()) {
            return new Observation(runState.finishRun(sync.getSpec(), result.get(), now), false);
        }
        JobPods jobPods = jobClient.listPods(job.get());
        return new Observation(
                observeActiveJob(sync, runState, resolvedSync, jobPods, now), jobPods.hasRunningWorker());
    }

    private RunState observeActiveJob(
            Sync sync, RunState runState, Optional<ResolvedSync> resolvedSync, JobPods jobPods, Instant now) {
        ActiveRun run = requireNonNull(runState.activeRun());
        Optional<SyncStatus.BlockingCondition> blockingCondition = new PodDiagnoser(now).diagnose(jobClient, jobPods);
        // A changed access digest (such as a rotated Secret) does not stop a running worker, but it may unblock a
        // pending one.
        boolean hasStaleInputs = resolvedSync
                        .filter(resolved -> !resolved.hasSameSpecAndAccessDigests(run))
                        .isPresent()
                || (sync.getSpec().shouldSuspend() && blockingCondition.isPresent());
        if (resolvedSync.filter(resolved -> !resolved.hasSameSpecDigest(run)).isPresent()
                || (hasStaleInputs && !jobPods.isRunningOrFinished())) {
            jobClient.stopJob(jobPods.job());
        }
        RunState observedState = observeProgress(runState, jobPods, now);
        RunProgress progress = requireNonNull(observedState.activeRun()).progress();
        if (blockingCondition.isEmpty()
                && progress != null
                && progress.lockWait() != null
                && jobPods.hasRunningWorker()) {
            return observedState.withBlockingCondition(Optional.of(
                    new SyncStatus.BlockingCondition("WaitingForLock", progress.lockWait(), Timestamps.format(now))));
        }
        return observedState.withBlockingCondition(blockingCondition);
    }

    private static RunState observeProgress(RunState runState, JobPods jobPods, Instant now) {
        String progressTime = requireNonNull(runState.activeRun()).progressTime();
        if (progressTime != null
                && Instant.parse(progressTime).plus(PROGRESS_INTERVAL).isAfter(now)) {
            return runState;
        }
        return jobPods.readProgress()
                .map(progress -> runState.withProgress(progress, now))
                .orElse(runState);
    }

    /** Handles an active run whose Job has not been created yet, was rejected or was deleted. */
    private RunState observeMissingJob(Sync sync, RunState runState, ResolvedSync resolvedSync, Instant now) {
        ActiveRun run = requireNonNull(runState.activeRun());
        if (!resolvedSync.hasSameSpecAndAccessDigests(run)) {
            return runState.withAccessDigests(sync, resolvedSync.inputs());
        }
        Optional<Status> rejection =
                jobClient.findDryRunRejection(WorkerJobFactory.createRunJob(sync, run, resolvedSync, settings));
        if (rejection
                .filter(status -> status.getCode() != HttpURLConnection.HTTP_FORBIDDEN)
                .isPresent()) {
            String message = "Kubernetes rejected the Job. Correct spec.pod: "
                    + rejection.get().getMessage();
            return runState.finishRun(
                    sync.getSpec(),
                    RunResult.createWithoutReport(RunOutcome.FAILED, Failure.Misconfigured.REASON, message),
                    now);
        }
        return runState.withBlockingCondition(rejection.map(new PodDiagnoser(now)::createForbiddenCondition));
    }
}
