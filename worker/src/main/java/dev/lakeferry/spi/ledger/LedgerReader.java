package dev.lakeferry.spi.ledger;

import dev.lakeferry.api.stream.CursorStatus;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Read access to the ledger of one destination table. Not thread-safe.
 *
 * <p>Call {@code Destination.loadTableState} first. Results include every commit up to that call and the destination's
 * own later commits. They can also include later commits of other workers.
 */
public interface LedgerReader {
    /**
     * Returns the entries of the items in {@code itemNames} by name, omitting items that have none. It can be called
     * while a transaction is open; the result may or may not include the entries of that transaction.
     */
    Map<String, LedgerEntry> findEntries(List<String> itemNames);

    /** Returns all entries lazily, in no particular order. */
    Stream<LedgerEntry> scanEntries();

    /** Returns the rejections of the files in {@code fileNames} by name, omitting files that have none. */
    Map<String, RejectedFile> findRejectedFiles(List<String> fileNames);

    /** Returns a summary of the entries whose names start with {@code root}. */
    CursorStatus getCursorStatus(String root);
}
