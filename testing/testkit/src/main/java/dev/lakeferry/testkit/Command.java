package dev.lakeferry.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A program to run. The fluent methods change this command and return it. */
public final class Command {
    /**
     * Prevents the default Azure credential chain from contacting the instance metadata address and Microsoft hosts.
     */
    static final Map<String, String> AZURE_GUARDS = Map.of(
            "AZURE_TOKEN_CREDENTIALS", "WorkloadIdentityCredential",
            "AZURE_POD_IDENTITY_AUTHORITY_HOST", "http://127.0.0.1:1",
            "AZURE_AUTHORITY_HOST", "https://127.0.0.1:1");

    private final ProcessBuilder builder;
    private String input = "";
    private Duration timeout = Duration.ofMinutes(2);

    public record Result(int exitStatus, String out, String err) {}

    private Command(List<String> commandLine) {
        builder = new ProcessBuilder(commandLine);
        addBaseEnvironment();
    }

    public static Command of(String... commandLine) {
        return new Command(List.of(commandLine));
    }

    /** Creates a command for an executable that {@link ExecutableLocator} finds. */
    public static Command ofTool(String program, String... args) {
        return of(ExecutableLocator.find(program).toString()).addArguments(args);
    }

    /** Creates a command for the launcher of the built distribution. */
    public static Command ofLakeferry(String... args) {
        Path launcher = ProjectPaths.getDistributionDirectory().resolve("bin/lakeferry");
        if (!Files.isExecutable(launcher)) {
            throw new IllegalStateException(launcher + " is missing. Run ./dev build.");
        }
        return of(launcher.toString()).addArguments(args);
    }

    /** Appends arguments. */
    public Command addArguments(String... args) {
        builder.command(
                Stream.concat(builder.command().stream(), Stream.of(args)).toList());
        return this;
    }

    public Command withEnvironment(String name, String value) {
        builder.environment().put(name, value);
        return this;
    }

    /**
     * Removes all environment variables, including inherited ones, except PATH, JAVA_HOME and {@link #AZURE_GUARDS}.
     */
    public Command withCleanEnvironment() {
        builder.environment().keySet().retainAll(List.of("PATH"));
        addBaseEnvironment();
        return this;
    }

    /** Makes a JVM trust {@link LoopbackTls}, by appending to {@code JAVA_TOOL_OPTIONS} as it stands now. */
    public Command withLoopbackTrust() {
        builder.environment()
                .merge(
                        "JAVA_TOOL_OPTIONS",
                        LoopbackTls.getShared().getJavaOptions(),
                        (existingOptions, trustOptions) -> existingOptions + " " + trustOptions);
        return this;
    }

    /** Sets the working directory. */
    public Command withWorkingDirectory(Path directory) {
        builder.directory(directory.toFile());
        return this;
    }

    /** Sets the text on standard input, which is otherwise empty. */
    public Command withInput(String text) {
        input = text;
        return this;
    }

    /** Sets the timeout of {@link #run} and {@link #runForOutput}. The default is two minutes. */
    public Command withTimeout(Duration limit) {
        timeout = limit;
        return this;
    }

    /** Runs the program until it exits. On timeout, kills it and its descendants, and throws. */
    public Result run() {
        // Unlike pipes, files need no draining, and a child process that outlives the program cannot block the read.
        try (var closer = new ResourceCloser()) {
            TestDirectory testDirectory = closer.add(TestDirectory.create("command"));
            Path out = testDirectory.resolve("out");
            Path err = testDirectory.resolve("err");
            builder.redirectErrorStream(false).redirectOutput(out.toFile()).redirectError(err.toFile());
            Process process = launch(testDirectory);
            closer.add(() -> ProcessTerminator.kill(process));
            if (!ProcessTerminator.awaitOrKill(process, timeout)) {
                throw new IllegalStateException(this + " did not end within " + timeout + ":\n" + readFile(err));
            }
            return new Result(process.exitValue(), readFile(out), readFile(err));
        }
    }

    /** Runs the program and returns its standard output, or throws with its standard error if it fails. */
    public String runForOutput() {
        Result result = run();
        if (result.exitStatus() != 0) {
            throw new IllegalStateException(this + " exited with " + result.exitStatus() + ":\n" + result.err());
        }
        return result.out();
    }

    /** Starts the program with stdout and stderr appended to {@code log}. The caller must terminate it. */
    public Process start(Path log) {
        try (var testDirectory = TestDirectory.create("command")) {
            builder.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
            return launch(testDirectory);
        }
    }

    /**
     * Starts the program with piped stdin and stdout, and stderr written to {@code log}. The caller must terminate it.
     */
    Process startInteractive(Path log) {
        try {
            return builder.redirectError(log.toFile()).start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public String toString() {
        return String.join(" ", builder.command());
    }

    private void addBaseEnvironment() {
        builder.environment().putAll(AZURE_GUARDS);
        withEnvironment("JAVA_HOME", System.getProperty("java.home"));
    }

    private Process launch(TestDirectory testDirectory) {
        try {
            return builder.redirectInput(testDirectory.write("in", input).toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Unlike {@link Files#readString}, tolerates bytes that are not UTF-8. */
    static String readFile(Path file) {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
