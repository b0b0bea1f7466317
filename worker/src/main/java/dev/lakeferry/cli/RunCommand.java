package dev.lakeferry.cli;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.runtime.SyncOwner;
import dev.lakeferry.runtime.manifest.Manifest;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "run",
        description = "Runs each Sync in the manifests once, now, in dependency order and regardless of its schedule.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class RunCommand implements Callable<Integer> {
    private static final Logger LOG = LoggerFactory.getLogger(RunCommand.class);

    @Spec
    private CommandSpec command;

    @Mixin
    private ManifestFiles files;

    @Option(
            names = "--sync",
            paramLabel = "NAME",
            description = "Run only this Sync, even if it is suspended, and not its dependencies.")
    private @Nullable String syncName;

    @Mixin
    private RunOptions options;

    @Override
    public Integer call() {

        ManifestSet manifests = files.read();
        int exitStatus = 0;
        List<Manifest<SyncSpec>> unsuccessfulSyncs = new ArrayList<>();
        for (Manifest<SyncSpec> sync :
                syncName == null ? manifests.listSyncsInDependencyOrder() : manifests.selectSyncs(syncName)) {
            Optional<Manifest<SyncSpec>> unsuccessfulDependency = manifests.listDependencies(sync).stream()
                    .filter(unsuccessfulSyncs::contains)
                    .findFirst();
            if (syncName == null && sync.spec().shouldSuspend()) {
                LOG.warn("Sync '{}' is suspended; select it with --sync to run it", sync.name());
            } else if (unsuccessfulDependency.isPresent()) {
                LOG.warn(
                        "Sync '{}' was skipped, because its dependency '{}' did not succeed",
                        sync.name(),
                        unsuccessfulDependency.get().name());
                unsuccessfulSyncs.add(sync);
            } else {
                int syncExitStatus = options.runSync(
                        manifests,
                        sync,
                        SyncOwner.ofNamespace(sync.namespace()),
                        RedactedOutput.getStandardOutput(command));
                if (syncExitStatus != 0) {
                    unsuccessfulSyncs.add(sync);
                }
                exitStatus = Math.max(exitStatus, syncExitStatus);
            }
        }
        return exitStatus;
    }
}
