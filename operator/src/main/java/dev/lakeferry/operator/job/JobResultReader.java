package dev.lakeferry.operator.job;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.operator.sync.RunResult;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.protocol.RunSummary;
import dev.lakeferry.protocol.WorkerLog;
import io.fabric8.kubernetes.api.model.ContainerStateTerminated;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import java.util.List;
import java.util.Optional;

/** Reads the reports of the workers of a finished Job. Only the Job's terminal condition determines the outcome. */
public record JobResultReader(JobCondition terminalCondition, JobPods jobPods) {
    public RunResult readRunResult() {
        RunOutcome outcome = getOutcome();
        List<RunResult> podResults = jobPods.pods().stream()
                .flatMap(pod -> readPodResult(pod).stream())
                .toList();
        RunResult reported =
                podResults.stream().reduce(RunResult::plus).orElse(RunResult.createWithoutReport(outcome, null, null));
        if (outcome == RunOutcome.SUCCEEDED) {
            return reported.withOutcome(
                    outcome,
                    null,
                    null,
                    podResults.isEmpty()
                            ? "the counts may be too low, because the worker's pod no longer exists"
                            : null);
        }
        boolean hasReportedFailure = reported.summary().reason() != null && !isTimedOut();
        return hasReportedFailure
                ? reported
                : reported.withOutcome(
                        outcome, Failure.Transient.REASON, ErrorCode.TRANSIENT_ERROR, describeMissingReport());
    }

    /**
     * Reads the termination message of {@code pod}, and falls back to its log if the message has no stream reports. The
     * kubelet's size limit for the message decreases with the number of containers.
     */
    private Optional<RunResult> readPodResult(Pod pod) {
        Optional<RunSummary> summary = parseTerminationMessage(pod, RunSummary.class);
        return summary.filter(reported -> !reported.streams().isEmpty())
                .map(reported -> new RunResult(getOutcome(), reported, reported.streams()))
                .or(() -> jobPods.readLog(pod)
                        .findReport()
                        .map(report -> new RunResult(getOutcome(), RunSummary.of(report), report.streams())))
                .or(() -> summary.map(reported -> new RunResult(getOutcome(), reported, List.of())));
    }

    public CheckReport readCheckReport(String connection) {
        return jobPods.pods().stream()
                .flatMap(pod -> parseTerminationMessage(pod, CheckReport.class).stream())
                .findAny()
                .orElseGet(() -> getOutcome() == RunOutcome.SUCCEEDED
                        ? new CheckReport(
                                connection,
                                getOutcome(),
                                CheckReport.UNTRIED,
                                "the check passed, but its pod no longer exists",
                                null)
                        : new CheckReport(
                                connection,
                                getOutcome(),
                                "CheckFailed",
                                isTimedOut() ? describeJobFailure() : describeMissingReport(),
                                null));
    }

    private static <T> Optional<T> parseTerminationMessage(Pod pod, Class<T> type) {
        return JobPods.findTermination(pod)
                .map(ContainerStateTerminated::getMessage)
                .flatMap(message -> WorkerLog.parseObject(message, type));
    }

    private RunOutcome getOutcome() {
        return terminalCondition.getType().equals("Complete") ? RunOutcome.SUCCEEDED : RunOutcome.FAILED;
    }

    private boolean isTimedOut() {
        return "DeadlineExceeded".equals(terminalCondition.getReason());
    }

    private String describeMissingReport() {
        if (isTimedOut()) {
            return "the run took longer than spec.timeout. Committed data is kept; raise the timeout to let it finish";
        }
        return jobPods.pods().stream()
                .map(Pod::getStatus)
                .filter(status -> status != null && "Evicted".equals(status.getReason()))
                .findFirst()
                .map(status ->
                        "the worker was evicted. If the cause is ephemeral storage, raise spec.pod.resources.limits.ephemeral-storage. Kubelet message: "
                                + status.getMessage())
                .orElseGet(this::describeTermination);
    }

    private String describeTermination() {
        return jobPods.pods().stream()
                .flatMap(pod -> JobPods.findTermination(pod).stream())
                .filter(termination -> termination.getExitCode() != 0)
                .findFirst()
                .map(termination -> "OOMKilled".equals(termination.getReason())
                        ? "the worker ran out of memory. Raise spec.pod.resources.limits.memory, or worker.resources in the chart's values"
                        : "the worker ended with status %d and no report. See kubectl logs job/%s"
                                .formatted(
                                        termination.getExitCode(),
                                        jobPods.job().getMetadata().getName()))
                .orElseGet(this::describeJobFailure);
    }

    private String describeJobFailure() {
        return "Job '%s' failed: %s".formatted(jobPods.job().getMetadata().getName(), terminalCondition.getMessage());
    }
}
