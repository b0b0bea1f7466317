package dev.lakeferry.spi.source;

import dev.lakeferry.spi.ledger.Checkpoint;

/** What reading one split contributes to the checkpoint of its item. */
public interface SplitResult {
    /** The result of a {@link Split.WholeItem}. */
    record OfWholeItem(Checkpoint checkpoint) implements SplitResult {}
}
