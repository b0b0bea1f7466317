package dev.lakeferry.spi.source;

import dev.lakeferry.spi.ledger.LedgerEntry;
import org.jspecify.annotations.Nullable;

/** The rows of a table that one item covers, such as an interval of cursor values or a table version. Only its source interprets it. */
public interface ItemRange {
    /** Returns the ledger entry from which the range was planned, or null if there was none. The commit must replace that revision. */
    @Nullable
    LedgerEntry previousEntry();
}
