package dev.lakeferry.cli;

import dev.lakeferry.runtime.manifest.ManifestSet;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "validate",
        description = "Checks manifests and their references, without connecting to anything. Secrets may be omitted.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ValidateCommand implements Runnable {
    private static final Logger LOG = LoggerFactory.getLogger(ValidateCommand.class);

    @Spec
    private CommandSpec command;

    @Mixin
    private ManifestFiles files;

    @Override
    public void run() {
        ManifestSet manifests = files.read();
        manifests.checkReferences(LOG::warn);
        command.commandLine().getOut().println("Valid: " + manifests.describeResources());
    }
}
