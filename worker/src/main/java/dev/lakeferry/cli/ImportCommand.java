package dev.lakeferry.cli;

import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.runtime.ConnectorRegistry;
import dev.lakeferry.runtime.importer.BruinImporter;
import dev.lakeferry.runtime.importer.ManifestBuilder;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(name = "import", description = "Prints manifests for another tool's configuration, without credentials.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ImportCommand {
    private static final Logger LOG = LoggerFactory.getLogger(ImportCommand.class);

    @Spec
    private CommandSpec command;

    @Command(name = "bruin", description = "Prints manifests for Bruin's ingestr assets.")
    void importBruin(
            @Option(
                            names = "--config",
                            defaultValue = ".bruin.yml",
                            paramLabel = "FILE",
                            description = "Default: ${DEFAULT-VALUE}.")
                    Path configFile,
            @Option(
                            names = "--environment",
                            paramLabel = "NAME",
                            description = "Default: the file's default_environment.")
                    @Nullable
                    String environment,
            @Parameters(arity = "1..*", paramLabel = "ASSET") List<Path> assets) {
        ManifestBuilder manifestBuilder = new ManifestBuilder();
        BruinImporter importer = new BruinImporter(
                configFile, environment, new ConnectorRegistry(WorkerContext.create()).createImporters(), LOG::warn);
        assets.forEach(asset -> importer.importAsset(asset).addTo(manifestBuilder));
        ManifestSet.of(manifestBuilder.getResourcesWithoutSecrets()).checkReferences(_ -> {});
        RedactedOutput.getStandardOutput(command).getUnredactedWriter().print(manifestBuilder.toYamlWithPlaceholders());
    }
}
