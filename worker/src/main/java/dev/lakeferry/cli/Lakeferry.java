package dev.lakeferry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.console.UsageErrors;
import dev.lakeferry.console.log.CommandLog;
import dev.lakeferry.console.log.CommandLogProvider;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.runtime.FailureLogger;
import dev.lakeferry.runtime.Preloader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import java.util.Optional;
import org.apache.commons.io.output.WriterOutputStream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

@Command(
        name = "lakeferry",
        description = "Moves data into and out of Azure Blob Storage, each row exactly once.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Lakeferry.VersionProvider.class,
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Done.",
            "1:Failed; a retry may help.",
            "2:Invalid configuration or credentials.",
            "3:Bad data."
        })
public final class Lakeferry {
    private static final List<Class<?>> COMMANDS = List.of(
            RunCommand.class,
            IngestCommand.class,
            ValidateCommand.class,
            CheckCommand.class,
            PreviewCommand.class,
            ImportCommand.class,
            JobCommand.class,
            CheckJobCommand.class,
            BatchCommand.class,
            CompletionCommand.class,
            CommandLine.HelpCommand.class);

    @Mixin
    private final LogOptions logOptions = new LogOptions();

    private Lakeferry() {}

    /**
     * Registers only the subcommand that {@code args} names, or all if it names none, because picocli is slow to build
     * a command model.
     */
    static CommandLine createCommandLine(String... args) {
        List<Class<?>> matchingCommands = COMMANDS.stream()
                .filter(command -> args.length > 0
                        && command != CommandLine.HelpCommand.class
                        && command.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        CommandLine commandLine = new CommandLine(new Lakeferry());
        (matchingCommands.isEmpty() ? COMMANDS : matchingCommands).forEach(commandLine::addSubcommand);
        return commandLine;
    }

    public static void main(String[] args) throws IOException {
        CommandLogProvider.install();
        switch (args.length == 0 ? "" : args[0]) {
            case "run", "ingest", "batch" ->
                Preloader.startForManifests(WorkerContext.create().executor());
            case "job" -> Preloader.startForPlan(WorkerContext.create().executor());
            default -> {}
        }
        Redactor redactor = new Redactor();
        PrintWriter err = new PrintWriter(System.err, true, UTF_8);
        // Libraries and the handler of uncaught exceptions write to System.err directly.
        System.setErr(new PrintStream(
                WriterOutputStream.builder()
                        .setWriter(new RedactedOutput(err, redactor))
                        .setCharset(UTF_8)
                        .get(),
                true,
                UTF_8));
        System.exit(execute(redactor, new PrintWriter(System.out, false, UTF_8), err, args));
    }

    /** Runs a command line, and returns its exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... args) {
        return execute(new Redactor(), out, err, args);
    }

    private static int execute(Redactor redactor, PrintWriter out, PrintWriter err, String... args) {
        List.of(args).forEach(redactor::registerCredentialsIn);
        return ScopedValue.where(Redactor.CURRENT, redactor)
                .call(() -> runCommand(new RedactedOutput(out, redactor), new RedactedOutput(err, redactor), args));
    }

    private static int runCommand(RedactedOutput out, RedactedOutput err, String... args) {
        try {
            CommandLine commandLine = createCommandLine(args).setOut(out).setErr(err);
            // The standard output of preview is data, which must not change.
            Optional.ofNullable(commandLine.getSubcommands().get("preview"))
                    .ifPresent(preview -> preview.setOut(out.getUnredactedWriter()));
            return commandLine
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((e, _) -> {
                        err.printf("error: %s [%s]%n", UsageErrors.describeError(e), ErrorCode.INVALID_ARGUMENT);
                        e.getCommandLine().usage(err);
                        return Failure.Misconfigured.EXIT_STATUS;
                    })
                    .setExecutionStrategy(parseResult -> executeWithLog(parseResult, err))
                    .execute(args);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static int executeWithLog(ParseResult parseResult, RedactedOutput err) {
        LogOptions logOptions = ((Lakeferry) parseResult.commandSpec().userObject()).logOptions;
        Object command = parseResult.asCommandLineList().getLast().getCommand();
        try (CommandLog _ = logOptions.openLog(command, err.getUnredactedWriter(), Redactor.getCurrent())) {
            try {
                return new CommandLine.RunLast().execute(parseResult);
            } catch (CommandLine.ExecutionException e) {
                Failure failure = FailureLogger.toFailure(requireNonNullElse(e.getCause(), e));
                FailureLogger.logFailure(failure, failure.getMessage().lines().toList());
                return failure.getExitStatus();
            }
        }
    }

    static final class VersionProvider implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"lakeferry " + Lakeferry.class.getPackage().getImplementationVersion()};
        }
    }
}
