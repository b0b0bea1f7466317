package dev.lakeferry.cli;

import dev.lakeferry.console.RedactedOutput;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command with which the build records the start-up cache, which can hold only what one JVM has run. */
@Command(name = "batch", hidden = true, description = "Runs command lines in one process, until one fails.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class BatchCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "Each line is a JSON array of arguments.")
    private Path file;

    @Override
    public Integer call() throws IOException {
        for (String line : Files.readAllLines(file)) {
            int exitStatus = Lakeferry.execute(
                    RedactedOutput.getStandardOutput(command),
                    command.commandLine().getErr(),
                    PodOptions.parseOption("FILE", line, String[].class));
            if (exitStatus != 0) {
                return exitStatus;
            }
        }
        return 0;
    }
}
