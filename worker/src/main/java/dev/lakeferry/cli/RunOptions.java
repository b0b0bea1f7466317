package dev.lakeferry.cli;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.console.ProgressBar;
import dev.lakeferry.console.ProgressReporter;
import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.console.ReportFormatter;
import dev.lakeferry.console.log.CommandLog;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunReport;
import dev.lakeferry.runtime.ConnectionContexts;
import dev.lakeferry.runtime.SyncOwner;
import dev.lakeferry.runtime.SyncRunner;
import dev.lakeferry.runtime.WorkerAssignment;
import dev.lakeferry.runtime.manifest.Manifest;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.time.Duration;
import java.util.Locale;
import picocli.CommandLine.Option;

/** The options and execution logic that the commands {@code run} and {@code ingest} share. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunOptions {
    enum ReportFormat {
        TEXT,
        JSON;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private static final Duration REFRESH_INTERVAL = Duration.ofMillis(200);

    @Option(names = "--full-refresh", description = "Reload all source data, and replace the destination's rows.")
    private boolean fullRefresh;

    @Option(
            names = {"-o", "--output"},
            defaultValue = "text",
            paramLabel = "text|json",
            description = "json prints one line for each Sync.")
    private ReportFormat output;

    /** Runs the Sync once, prints its report, and returns the exit status. */
    int runSync(ManifestSet manifests, Manifest<SyncSpec> sync, SyncOwner owner, RedactedOutput out) {
        ProgressBar progressBar = new ProgressBar(CommandLog.getCurrent());
        SyncRunner runner = new SyncRunner(
                sync.name(),
                fullRefresh ? RunIdentity.forCommandLine().withFullRefresh() : RunIdentity.forCommandLine(),
                WorkerAssignment.SINGLE,
                owner,
                WorkerContext.create());
        RunReport report;
        try (ProgressReporter _ = ProgressBar.isOnTerminal()
                ? new ProgressReporter(REFRESH_INTERVAL, runner::getProgress, progressBar::render)
                : null) {
            report = runner.execute(
                    () -> manifests.resolveRunPlan(sync),
                    name -> ConnectionContexts.fromManifests(manifests, sync.namespace(), name));
        }
        progressBar.erase();
        if (output == ReportFormat.JSON) {
            out.printReport(report);
        } else {
            report.streams()
                    .forEach(stream -> out.println(ReportFormatter.formatStreamSummary(
                            sync.name(), stream, manifests.resolveRunPlan(sync).getStream(stream.name()))));
        }
        out.flush();
        return runner.getExitStatus();
    }
}
