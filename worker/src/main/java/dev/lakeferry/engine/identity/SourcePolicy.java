package dev.lakeferry.engine.identity;

import dev.lakeferry.api.sync.SyncSpec.OnSourceChange;
import java.util.Set;

/**
 * The choices that decide which progress and which stored rows belong to a Stream.
 *
 * @param namespace the Kubernetes namespace of the Sync; empty for the default one
 * @param hasGeneratedName whether the Stream is named after its destination, so that one name can stand for many sources
 * @param selection a digest of the fields that select files
 * @param projection a digest of the fields that select and rename columns
 * @param siblings the names of the Sync's other Streams that load into the same table
 */
public record SourcePolicy(
        String namespace,
        OnSourceChange onSourceChange,
        ReplaceScope replaceScope,
        boolean hasGeneratedName,
        String selection,
        String projection,
        Set<String> siblings) {
    /** The rows that a Replace or a full refresh may delete. */
    public enum ReplaceScope {
        /** Those from the sources that the Sync reads now. */
        CURRENT_SOURCES,
        /** Also those that the Sync has loaded from other sources. */
        OWN_ROWS,
        ALL_ROWS
    }

    /** For the only Stream of a Sync with default settings. */
    public static final SourcePolicy DEFAULT =
            new SourcePolicy("", OnSourceChange.FAIL, ReplaceScope.OWN_ROWS, false, "", "", Set.of());
}
