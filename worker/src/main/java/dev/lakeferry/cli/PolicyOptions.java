package dev.lakeferry.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The policies of a Sync as flags of {@code ingest}. Their values are validated with the generated manifest. */
final class PolicyOptions {
    @Option(
            names = "--on-source-change",
            paramLabel = "Fail|KeepProgress|LoadAsNew",
            description = "The policy for a source that cannot be proved to be the one loaded before.")
    private @Nullable String onSourceChange;

    @Option(
            names = "--on-file-change",
            paramLabel = "Fail|ReplaceRows|AppendAgain|Ignore",
            description = "The policy for a loaded file whose content has changed.")
    private @Nullable String onFileChange;

    @Option(
            names = "--on-schema-change",
            paramLabel = "Evolve|Freeze|Discard",
            description = "The policy for a column that is missing from the table.")
    private @Nullable String onSchemaChange;

    @Option(
            names = "--on-bad-record",
            paramLabel = "Fail|Skip|Rescue",
            description = "The policy for a record that cannot be stored unchanged.")
    private @Nullable String onBadRecord;

    @Option(
            names = "--on-bad-file",
            paramLabel = "Fail|Skip",
            description = "The policy for a file that cannot be loaded.")
    private @Nullable String onBadFile;

    @Option(
            names = "--replace-shared-table",
            description = "Let a replace delete rows that were loaded from another source.")
    private boolean replaceSharedTable;

    @Option(names = "--allow-empty", description = "Let a source with no rows replace the stored rows.")
    private boolean allowEmpty;

    /** Returns the fields of the Sync's spec for the flags that were given. */
    ObjectNode toSyncFields() {
        ObjectNode fields = JsonNodeFactory.instance
                .objectNode()
                .put("onSourceChange", onSourceChange)
                .put("onFileChange", onFileChange)
                .put("onSchemaChange", onSchemaChange)
                .put("onBadRecord", onBadRecord)
                .put("onBadFile", onBadFile)
                .put("replaceSharedTable", replaceSharedTable ? true : null)
                .put("allowEmpty", allowEmpty ? true : null);
        return fields.removeNulls();
    }
}
