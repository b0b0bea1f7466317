package dev.lakeferry.cli;

import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.CheckPlan;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.runtime.ConnectionChecker;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The command of a Connection check pod. It writes the report to standard output and to the termination message. */
@Command(name = "check-job", hidden = true, description = "Checks a Connection for the operator.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckJobCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private PodOptions podOptions;

    @Override
    public Integer call() throws IOException {
        CheckPlan plan = podOptions.readPlan(CheckPlan.class);
        ConnectionChecker checker = new ConnectionChecker(WorkerContext.create());
        CheckReport report = checker.execute(plan, () -> podOptions.resolveConnection(plan.connection(), plan.spec()));
        RedactedOutput.getStandardOutput(command).printReport(report);
        podOptions.writeTerminationMessage(report);
        return checker.getExitStatus();
    }
}
