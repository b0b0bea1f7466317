package dev.lakeferry.spi.source;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.spi.ledger.Checkpoint;
import org.jspecify.annotations.Nullable;

/** A table or a query. One ledger entry has its progress, and each committed range is a new revision of that entry. */
public non-sealed interface TableDataset extends Dataset {
    /** Returns the identifiers of the table, which are read once. */
    SourceTable identifyTable();

    /** Returns whether a run can read only the rows that are new. */
    boolean hasCursor();

    /** Returns false if {@code checkpoint} was read by another query. */
    default boolean matchesQuery(Checkpoint checkpoint) {
        return true;
    }

    /** Describes {@code checkpoint}, which is null before the first commit. */
    CursorStatus getCursorStatus(@Nullable Checkpoint checkpoint);
}
