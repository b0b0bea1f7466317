package dev.lakeferry.spi.destination;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.source.SourceTable;
import java.util.List;
import java.util.function.Consumer;

/**
 * A destination table and its ledger. Not thread-safe. Any method can throw {@link Failure} or {@link
 * CommitConflictException}.
 */
public interface Destination extends AutoCloseable {
    /** Returns the table name to use in messages. */
    String getName();

    /**
     * Waits for any commit in progress and returns the current table state. If the table was dropped, or was recreated
     * and is empty, this deletes its ledger entries.
     */
    TableState loadTableState();

    /** Returns the ledger of the table. It is usable after {@link #loadTableState}, until this destination is closed. */
    Ledger getLedger();

    /** Returns the name under which {@code column} would be stored. Distinct names map to distinct results. */
    String toStorageName(String column);

    /**
     * Returns a new column as it would be stored: with the destination's constraints, and as JSON if it is nested and
     * the destination has no nested types.
     */
    Column toStorageColumn(Column column);

    /** Returns the columns by which the table is partitioned, or will be when it is created. */
    default List<String> getPartitionColumns() {
        return List.of();
    }

    /** Returns whether this Sync wrote the source file with the full name {@code file}. */
    default boolean isOwnOutput(String file) {
        return false;
    }

    /** Returns whether {@code tableId}, in the database of {@code source}, is this table or a replica of it. */
    default boolean isSameTable(SourceTable source, String tableId) {
        return false;
    }

    /**
     * Returns the base state for a transaction that replaces all rows. A table keeps its columns; a file destination
     * may drop them.
     */
    default TableState getStateAfterReplace(TableState target) {
        return target;
    }

    /** Fails if new rows cannot be stored beside the existing ones. Call it after {@link #loadTableState}. */
    default void requireAppendable() {}

    Transaction beginTransaction(TableState base, WritePlan writePlan);

    /**
     * Returns whether transactions that only append rows can write at once, and then store the same rows as if each had begun after
     * the commit of the previous one. Call it after {@link #loadTableState}, while no transaction is open.
     */
    default boolean supportsConcurrentAppends() {
        return false;
    }

    /**
     * Begins up to {@code maxCount} transactions for a {@code writePlan} that only appends rows, or fewer if the destination has
     * no capacity for more. Each can be written by a thread of its own, and ends its write with {@link
     * Transaction#finishConcurrentWrite}. Until then it must fail rather than wait long for a lock, because the others stay open while
     * it waits. The caller commits and closes the transactions in order, on one thread.
     */
    default List<Transaction> beginConcurrentAppends(TableState base, WritePlan writePlan, int maxCount) {
        return List.of();
    }

    /**
     * Reports obsolete data that could not be deleted and that readers still see. It is called after a load.
     *
     * @param warn receives the message if an earlier run made the data obsolete
     * @throws Failure if this run did
     */
    default void reportUndeletedFiles(Consumer<String> warn) {}

    @Override
    default void close() {}
}
