package dev.lakeferry.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "completion", description = "Prints a script for bash and zsh: source <(lakeferry completion)")
@SuppressWarnings("NullAway.Init") // picocli sets the field.
final class CompletionCommand implements Runnable {
    @Spec
    private CommandSpec command;

    @Override
    public void run() {
        command.commandLine().getOut().print(AutoComplete.bash("lakeferry", Lakeferry.createCommandLine()));
    }
}
