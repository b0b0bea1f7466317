package dev.lakeferry.ledger;

import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedRuns;

/**
 * What a destination stores atomically with the rows and ledger entries of each commit.
 *
 * @param epoch incremented on each ledger reset
 */
public record StoredState(long epoch, ColumnCatalog catalog, CommittedRuns committedRuns) {}
