package dev.lakeferry.cli;

import dev.lakeferry.runtime.manifest.ManifestSet;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that names a command's manifests. */
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class ManifestFiles {
    @Option(
            names = {"-f", "--filename"},
            required = true,
            arity = "1..*",
            paramLabel = "FILE|DIR",
            description = "Manifests, with their Secrets.")
    private List<Path> files;

    ManifestSet read() {
        return ManifestSet.read(files);
    }
}
