package dev.lakeferry.spi.destination;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** An atomic change to the columns, rows and ledger entries of a destination. */
public interface Transaction extends AutoCloseable {
    /** The column that names the file from which a row came. */
    String SOURCE_FILE = "_source_file";

    enum Outcome {
        COMMITTED,
        /**
         * The response to the commit was lost. After {@link Destination#loadTableState}, the ledger shows whether it
         * succeeded.
         */
        UNKNOWN
    }

    /** Creates an encoder for one thread. Any thread can call this. */
    BatchEncoder createEncoder();

    /** Returns how many source bytes one task should encode, or empty if fragments do not depend on that. A task ends with {@link BatchEncoder#flush}. */
    default OptionalLong getPreferredTaskBytes() {
        return OptionalLong.empty();
    }

    /** Completes the writes of all fragments, in a transaction of {@link Destination#beginConcurrentAppends}. */
    default void finishConcurrentWrite() {}

    /** Deletes the rows whose {@code _source_file} is in {@code files}. */
    void deleteRowsOfFiles(List<String> files);

    /**
     * Creates the failure for a changed {@code file} that no row of {@code table} references. Rows loaded under another
     * name, or without one, would remain beside their replacements.
     */
    static Failure createMissingRowsFailure(String file, String table) {
        return new Failure.Misconfigured(
                ErrorCode.REPLACED_ROWS_NOT_FOUND,
                "%s has changed, but no row of %s has it as its _source_file, so its old rows cannot be replaced. Do a full refresh; or if they were deleted, set onFileChange to AppendAgain"
                        .formatted(file, table));
    }

    /**
     * Records items whose rows have all been written. A transaction can record each item only once.
     *
     * @throws CommitConflictException if an entry does not have the revision after the stored one. A destination can
     *     defer this check until {@link #commit}
     */
    void addLedgerEntries(List<LedgerEntry> entries);

    /** Stores the hints with the commit, in the table's {@link ColumnCatalog}. */
    void addHints(ObservedHints hints);

    /** Adds {@code counts} to those of {@code key} with the commit. The transaction adds its deletions to the first key. */
    void addCounts(AttemptCounts.Key key, CommittedCounts counts);

    /**
     * Returns how many rows of the files recorded so far the table discarded without an error, for example in a
     * trigger.
     */
    default long getDiscardedRowCount() {
        return 0;
    }

    /**
     * Commits the transaction.
     *
     * @throws CommitConflictException if the table state changed after the transaction began
     */
    Outcome commit();

    /** Returns what the transaction has removed. It is complete once {@link #commit} has returned. */
    default Deletions getDeletions() {
        return Deletions.NONE;
    }

    /** Returns the warning to report once the transaction has committed. */
    default Optional<String> findWarning() {
        return Optional.empty();
    }

    /** Rolls back unless committed. */
    @Override
    void close();
}
