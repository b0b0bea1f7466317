package dev.lakeferry.engine;

import dev.lakeferry.api.sync.SyncSpec.Mode;
import dev.lakeferry.api.sync.SyncSpec.OnBadFile;
import dev.lakeferry.api.sync.SyncSpec.OnBadRecord;
import dev.lakeferry.api.sync.SyncSpec.OnFileChange;
import dev.lakeferry.api.sync.SyncSpec.OnSchemaChange;
import dev.lakeferry.engine.schema.ColumnRules;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options of a Sync and its Stream for one load.
 *
 * @param rescueColumn the column in which {@code Rescue} stores the text of a bad record
 * @param addSourceFile whether a new table gets the column {@code _source_file}
 * @param settingsDigest a digest of all settings that can affect whether a file is rejected
 */
public record LoadPolicy(
        ColumnRules columns,
        WriteOptions writeOptions,
        OnSchemaChange onSchemaChange,
        OnFileChange onFileChange,
        OnBadRecord onBadRecord,
        String rescueColumn,
        OnBadFile onBadFile,
        boolean addSourceFile,
        String settingsDigest) {

    /**
     * Selects the input to read and how it is combined with the table's rows.
     *
     * @param key the key for {@code Merge}; empty to use the primary key of the source or the destination
     */
    public record WriteOptions(
            Mode mode,
            boolean incremental,
            boolean allowEmpty,
            List<String> key,
            @Nullable String latestBy,
            @Nullable String cursor) {}

    /** Returns a policy that appends incrementally and fails on any changed file, bad record or bad file. */
    public static LoadPolicy createStrict(ColumnRules columns) {
        return new LoadPolicy(
                columns,
                new WriteOptions(Mode.APPEND, true, false, List.of(), null, null),
                OnSchemaChange.EVOLVE,
                OnFileChange.FAIL,
                OnBadRecord.FAIL,
                "",
                OnBadFile.FAIL,
                false,
                "");
    }

    public boolean isMerge() {
        return writeOptions.mode == Mode.MERGE;
    }
}
