package dev.lakeferry.runtime;

import dev.lakeferry.engine.identity.SourcePolicy.ReplaceScope;

/**
 * The attributes that, together with its name, determine which stored rows belong to a Sync.
 *
 * @param namespace the Kubernetes namespace; empty for the default one
 * @param replaceScope applies unless the Sync sets {@code replaceSharedTable}
 */
public record SyncOwner(String namespace, ReplaceScope replaceScope, boolean hasGeneratedName) {
    static final SyncOwner DEFAULT = ofNamespace("");

    public SyncOwner {
        namespace = namespace.equals("default") ? "" : namespace;
    }

    /** Returns the owner of a Sync that a manifest declares. */
    public static SyncOwner ofNamespace(String namespace) {
        return new SyncOwner(namespace, ReplaceScope.OWN_ROWS, false);
    }
}
