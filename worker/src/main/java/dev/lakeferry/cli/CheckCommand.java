package dev.lakeferry.cli;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.CheckReport;
import dev.lakeferry.protocol.RunOutcome;
import dev.lakeferry.runtime.ConnectionChecker;
import dev.lakeferry.runtime.ConnectionContexts;
import dev.lakeferry.runtime.manifest.Manifest;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(name = "check", description = "Authenticates to each Connection in the manifests. Writes nothing.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class CheckCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Mixin
    private ManifestFiles files;

    @Option(names = "--connection", paramLabel = "NAME", description = "Check only this Connection.")
    private @Nullable String connectionName;

    @Option(
            names = {"-o", "--output"},
            defaultValue = "text",
            paramLabel = "text|json",
            description = "json prints one line for each Connection.")
    private RunOptions.ReportFormat output;

    @Override
    public Integer call() {
        RedactedOutput out = RedactedOutput.getStandardOutput(command);

        ManifestSet manifests = files.read();
        int exitStatus = 0;
        for (Manifest<ConnectionSpec> connection : manifests.selectConnections(connectionName)) {
            ConnectionChecker checker = new ConnectionChecker(WorkerContext.create());
            CheckReport report = checker.execute(
                    manifests.createCheckPlan(connection),
                    () -> ConnectionContexts.fromManifests(manifests, connection.namespace(), connection.name()));
            if (output == RunOptions.ReportFormat.JSON) {
                out.printReport(report);
            } else {
                out.println(connection.name() + ": "
                        + (report.outcome() == RunOutcome.SUCCEEDED ? report.message() : "failed"));
            }
            out.flush();
            exitStatus = Math.max(exitStatus, checker.getExitStatus());
        }
        return exitStatus;
    }
}
