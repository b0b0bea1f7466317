package dev.lakeferry.spi.source;

import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.spi.destination.KeyEquality;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The rows that a Stream reads.
 *
 * <p>A source consists of {@linkplain SourceItem items}. An item is the unit of exactly-once delivery: it is committed whole, with
 * one ledger entry. An item consists of {@linkplain Split splits}. A split is the unit of parallelism, and nothing about it is stored.
 *
 * <p>A load calls {@link #enumerateItems}, and for each item {@link #planSplits}, {@link #openSplits} and {@link #completeItem}.
 * An item can be read any number of times before it is committed. Each of these methods can throw {@link FileChangedException}.
 * If the source has a {@link FileDataset}, several threads can read different items at once.
 */
public interface Source {
    /** Returns the prefix that all item names share. */
    String getRoot();

    SourceCapabilities getCapabilities();

    /** Returns what the source reads, by which a destination recognizes it after a rename or a move. */
    Dataset getDataset();

    /**
     * Returns the items that can have rows to load, in pages. A page may be empty. No destination transaction may be open,
     * because a source can wait for the transactions of its database.
     *
     * @param ledger the committed progress, from which a source of ranges determines the next one
     */
    Iterator<List<SourceItem>> enumerateItems(LedgerLookup ledger, ScanOptions options);

    /** Returns the warning to report if {@link #enumerateItems} has no items, or empty if that only means that no rows are new. */
    default Optional<String> findEmptyListingWarning() {
        return Optional.empty();
    }

    /** Divides {@code item} into at least one split of approximately {@code targetBytes} or less, in row order. */
    default List<Split> planSplits(SourceItem item, ReadOptions options, long targetBytes) {
        return List.of(new Split.WholeItem(item));
    }

    /**
     * Starts prefetching {@code splits}, and returns their readers in that order. This method is thread-safe, and accepts a
     * {@link Split.WholeItem} of any item.
     */
    SplitSequence openSplits(List<Split> splits, ReadOptions options);

    /** Returns one reader for each of {@code items}, for a sequential scan that is not committed. */
    default SplitSequence openItems(List<SourceItem> items, ReadOptions options) {
        return openSplits(items.stream().<Split>map(Split.WholeItem::new).toList(), options);
    }

    /** Returns the checkpoint to commit with the rows of {@code item}, from the results of all its splits in row order. */
    default Checkpoint completeItem(SourceItem item, List<SplitResult> results) {
        return ((SplitResult.OfWholeItem) results.getFirst()).checkpoint();
    }

    /**
     * Frees what {@link #planSplits} has acquired, such as a database snapshot. The engine calls it after any outcome of a read,
     * when all readers are closed. Splits that were planned before cannot be opened afterwards.
     */
    default void releaseSplits() {}

    /**
     * Reports that the destination has durably stored {@code entries}, and all items that were enumerated before them and not
     * skipped. A crash can omit this call.
     */
    default void acknowledgeCommit(List<LedgerEntry> entries) {}

    /** Returns the columns that identify a row, or an empty list if the source declares none. */
    default List<String> getPrimaryKey() {
        return List.of();
    }

    /** Returns, by name, the columns whose equal values can have different text. */
    default Map<String, KeyEquality> getKeyEqualities() {
        return Map.of();
    }

    /** Returns a source for reads that are never committed, and so need not wait for writers. */
    default Source forPreview() {
        return this;
    }
}
