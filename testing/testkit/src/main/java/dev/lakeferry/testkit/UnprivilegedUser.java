package dev.lakeferry.testkit;

import java.nio.file.Path;

/** Runs servers that do not start as root. Root runs them as {@code nobody}, and any other user runs them directly. */
final class UnprivilegedUser {
    private static final String NOBODY_ID = "65534";
    private static final boolean IS_ROOT =
            Command.of("id", "-u").runForOutput().strip().equals("0");

    private UnprivilegedUser() {}

    /** Makes {@code directory} and its contents accessible to the commands of {@link #createCommand}. */
    static void transferOwnership(Path directory) {
        if (IS_ROOT) {
            Command.of("chown", "-R", NOBODY_ID, directory.toString()).runForOutput();
        }
    }

    /** Returns a command for {@code programName}, with an empty environment. */
    static Command createCommand(String programName) {
        String program = ExecutableLocator.find(programName).toString();
        Command command = IS_ROOT
                ? Command.ofTool("setpriv", "--reuid=" + NOBODY_ID, "--regid=" + NOBODY_ID, "--clear-groups", program)
                : Command.of(program);
        return command.withCleanEnvironment();
    }
}
