package dev.lakeferry.spi.source;

import dev.lakeferry.spi.ledger.TableIdentity;
import org.jspecify.annotations.Nullable;

/**
 * What the catalog of a source says about the table or query that is read.
 *
 * @param baseTableId the object id of the only stored table that a view or query reads; null if it reads several
 * @param isStandby whether the server replays the writes of another
 */
public record SourceTable(TableIdentity identity, @Nullable String baseTableId, boolean isStandby) {
    public SourceTable(TableIdentity identity) {
        this(identity, null, false);
    }
}
