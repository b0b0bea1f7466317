package dev.lakeferry.spi.source;

import dev.lakeferry.spi.ledger.LedgerEntry;
import java.util.Optional;

/** The committed progress of one source, under the names that the source uses now. */
@FunctionalInterface
public interface LedgerLookup {
    LedgerLookup EMPTY = _ -> Optional.empty();

    Optional<LedgerEntry> findEntry(String itemName);
}
