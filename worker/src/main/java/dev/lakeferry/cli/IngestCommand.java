package dev.lakeferry.cli;

import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.connector.ConnectionImporter;
import dev.lakeferry.connector.ImportedConnection;
import dev.lakeferry.console.RedactedOutput;
import dev.lakeferry.engine.identity.SourcePolicy.ReplaceScope;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.runtime.ConnectorRegistry;
import dev.lakeferry.runtime.SyncOwner;
import dev.lakeferry.runtime.importer.ImportedSync;
import dev.lakeferry.runtime.importer.ManifestBuilder;
import dev.lakeferry.runtime.importer.UriImporter;
import dev.lakeferry.runtime.manifest.Manifest;
import dev.lakeferry.runtime.manifest.ManifestSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "ingest",
        description = "Copies files or a table with no manifests. It takes the flags and URIs of omniload and ingestr.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class IngestCommand implements Callable<Integer> {
    private final UriImporter uriImporter =
            new UriImporter(new ConnectorRegistry(WorkerContext.create()).createImporters());
    private CommandSpec command;

    @Option(
            names = "--source-uri",
            required = true,
            defaultValue = "${env:SOURCE_URI}",
            paramLabel = "URI",
            description = "Default: the environment variable SOURCE_URI.")
    private String sourceUri;

    @Option(
            names = "--source-table",
            required = true,
            paramLabel = "TABLE",
            description = "container/glob, schema.table, or query:SELECT ...")
    private String sourceTable;

    @Option(
            names = "--dest-uri",
            required = true,
            defaultValue = "${env:DESTINATION_URI}",
            paramLabel = "URI",
            description = "Default: the environment variable DESTINATION_URI.")
    private String destinationUri;

    @Option(
            names = "--dest-table",
            required = true,
            paramLabel = "TABLE",
            description = "schema.table, or container/directory.")
    private String destinationTable;

    @Option(
            names = "--incremental-strategy",
            paramLabel = "append|replace|merge",
            completionCandidates = StrategyCandidates.class,
            description = "Default: append for files, replace for tables.")
    private @Nullable String strategy;

    @Option(names = "--filesystem-incremental", description = "Read only the files that no earlier run has loaded.")
    private boolean onlyNewFiles;

    @Option(names = "--primary-key", split = ",", paramLabel = "COLUMN", description = "The key for merge.")
    private List<String> primaryKey = new ArrayList<>();

    @Option(
            names = "--incremental-key",
            paramLabel = "COLUMN",
            description = "A table's cursor. In a merge of files, the row with the greatest value is kept.")
    private @Nullable String incrementalKey;

    @Option(
            names = "--print-manifests",
            description = "Run nothing, and print the same work as manifests, without credentials.")
    private boolean printManifests;

    @Option(names = "--yes", hidden = true)
    @SuppressWarnings("UnusedVariable") // Scripts for ingestr pass it, and there is no prompt to skip.
    private boolean confirmed;

    @Mixin
    private PolicyOptions policies;

    @Mixin
    private RunOptions options;

    @Spec
    void setCommand(CommandSpec command) {
        this.command = command;
        command.usageMessage().footer("%nURIs: " + uriImporter.formatExamples());
    }

    @Override
    public Integer call() {
        // The URIs may come from environment variables rather than from arguments.
        List.of(sourceUri, destinationUri).forEach(Redactor.getCurrent()::registerCredentialsIn);
        ManifestBuilder manifestBuilder = new ManifestBuilder();
        ImportedConnection source = uriImporter.importUri("source", sourceUri, ConnectionImporter.Role.SOURCE);
        ImportedConnection destination =
                uriImporter.importUri("destination", destinationUri, ConnectionImporter.Role.DESTINATION);
        new ImportedSync(
                        source,
                        sourceTable,
                        destination,
                        destinationTable,
                        new ImportedSync.Strategy(strategy, onlyNewFiles, primaryKey, incrementalKey),
                        List.of())
                .addTo(manifestBuilder);
        manifestBuilder.setSyncFields(policies.toSyncFields());
        ManifestSet manifests = ManifestSet.of(manifestBuilder.getAllResources());
        if (printManifests) {
            manifests.checkReferences(_ -> {});
            RedactedOutput.getStandardOutput(command)
                    .getUnredactedWriter()
                    .print(manifestBuilder.toYamlWithPlaceholders());
            return 0;
        }
        Manifest<SyncSpec> sync = manifests.selectSyncs(null).getFirst();
        // The output directory is named after the source, so different sources can collide without the user's choice.
        ReplaceScope replaceScope =
                sync.spec().destination().files() != null ? ReplaceScope.CURRENT_SOURCES : ReplaceScope.OWN_ROWS;
        return options.runSync(
                manifests,
                sync,
                new SyncOwner(sync.namespace(), replaceScope, true),
                RedactedOutput.getStandardOutput(command));
    }

    static final class StrategyCandidates implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return List.of("append", "replace", "merge").iterator();
        }
    }
}
