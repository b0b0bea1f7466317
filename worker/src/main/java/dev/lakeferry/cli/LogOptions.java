package dev.lakeferry.cli;

import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.console.log.CommandLog;
import dev.lakeferry.console.log.LogFormat;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The logging options, which every command accepts. */
final class LogOptions {
    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            description = "Also log timestamps, debug events, stack traces and the events of libraries.")
    private boolean verbose;

    @Option(
            names = "--log-format",
            scope = ScopeType.INHERIT,
            paramLabel = "text|json",
            description = "json writes one object for each event to standard error.")
    private @Nullable LogFormat format;

    /** Opens the log of {@code command}. The commands of pods default to JSON. */
    CommandLog openLog(Object command, PrintWriter err, Redactor redactor) {
        LogFormat defaultFormat =
                command instanceof JobCommand || command instanceof CheckJobCommand ? LogFormat.JSON : LogFormat.TEXT;
        return CommandLog.open(err, redactor, format == null ? defaultFormat : format, verbose);
    }
}
