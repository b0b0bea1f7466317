package dev.lakeferry.spi.ledger;

/**
 * Stores which source items a destination table has loaded, and which files it has rejected. Entries are written only
 * by a transaction, together with their rows.
 */
public interface Ledger extends LedgerReader {
    /**
     * Stores {@code rejection} immediately, in place of any earlier rejection of its file. No transaction may be open.
     * The rejection is deleted when an entry for the file is committed, or when the table's rows are replaced.
     */
    void recordRejectedFile(RejectedFile rejection);
}
