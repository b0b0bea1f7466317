package dev.lakeferry.cli;

import dev.lakeferry.api.LocalReference;
import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.console.ProgressReporter;
import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.protocol.RunSummary;
import dev.lakeferry.runtime.SyncOwner;
import dev.lakeferry.runtime.SyncRunner;
import dev.lakeferry.runtime.WorkerAssignment;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * The command of a worker pod. The last line of standard output is the report, and the termination message is its
 * summary.
 */
@Command(name = "job", hidden = true, description = "Runs a plan that the operator made.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class JobCommand implements Callable<Integer> {
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);

    @Spec
    private CommandSpec command;

    @Mixin
    private PodOptions podOptions;

    @Option(names = "--trigger", required = true, description = "The inputs that triggered the run, as JSON.")
    private String trigger;

    @Option(names = "--namespace", defaultValue = "default", description = "The namespace of the Sync.")
    private String namespace;

    @Option(names = "--worker", description = "This pod's index among those that share the run.")
    private int index;

    @Option(names = "--workers", defaultValue = "1")
    private int workers;

    @Option(names = "--attempt", defaultValue = "1", description = "The attempt of the run, from 1.")
    private int attempt;

    @Override
    public Integer call() throws IOException {
        RunPlan plan = podOptions.readPlan(RunPlan.class);
        SyncRunner runner = new SyncRunner(
                plan.sync(),
                PodOptions.parseOption("--trigger", trigger, RunIdentity.class),
                new WorkerAssignment(index, workers, attempt),
                SyncOwner.ofNamespace(namespace),
                WorkerContext.create());
        RedactedOutput out = RedactedOutput.getStandardOutput(command);
        Consumer<RunProgress> progressLogger = progress -> out.printReport(new RunProgress.LogLine(progress));
        RunReport report;
        try (ProgressReporter _ = new ProgressReporter(PROGRESS_INTERVAL, runner::getProgress, progressLogger)) {
            report = runner.execute(
                    () -> plan,
                    name -> podOptions.resolveConnection(name, plan.getConnection(new LocalReference(name))));
        }
        progressLogger.accept(runner.getProgress());
        out.printReport(report);
        // Redaction can lengthen a message, so it precedes the truncation to the size of a termination message.
        podOptions.writeTerminationMessage(RunSummary.of(Redactor.getCurrent().redactMessages(report)));
        return runner.getExitStatus();
    }
}
