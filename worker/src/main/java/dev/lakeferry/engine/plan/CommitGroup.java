package dev.lakeferry.engine.plan;

import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.source.SourceItem;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The items that one transaction commits.
 *
 * @param metadataUpdates ledger updates for files whose version changed but whose content did not
 */
public record CommitGroup(List<PendingItem> pendingItems, List<MetadataUpdate> metadataUpdates) {
    /**
     * An item to load.
     *
     * @param revision the revision of the ledger entry to write
     * @param previousRowCount the number of rows loaded from the item before, which are kept
     * @param replacesRows whether the rows of the file's previous version are deleted
     */
    public record PendingItem(SourceItem item, long revision, long previousRowCount, boolean replacesRows) {
        static PendingItem forAppend(SourceItem item, @Nullable LedgerEntry previousEntry) {
            return previousEntry == null
                    ? new PendingItem(item, 1, 0, false)
                    : new PendingItem(
                            item.withLedgerName(previousEntry.file().name()),
                            previousEntry.revision() + 1,
                            previousEntry.rowCount(),
                            false);
        }

        static PendingItem forReplacement(SourceItem item, LedgerEntry previousEntry) {
            return new PendingItem(
                    item.withLedgerName(previousEntry.file().name()), previousEntry.revision() + 1, 0, true);
        }
    }

    public record MetadataUpdate(SourceItem file, LedgerEntry previousEntry) {}

    static final int MAX_ITEMS = 1000;

    /** Returns whether the group has reached a limit, so that another one may follow. */
    public boolean isFull(long maxBytes) {
        return pendingItems.size() >= MAX_ITEMS || getUnreadBytes() >= maxBytes;
    }

    public long getUnreadBytes() {
        return getItems().stream().mapToLong(SourceItem::getUnreadBytes).sum();
    }

    public List<SourceItem> getItems() {
        return pendingItems.stream().map(PendingItem::item).toList();
    }

    /** Returns the index of that version of {@code item} among the pending items, or -1. */
    public int findIndex(SourceItem item) {
        return IntStream.range(0, pendingItems.size())
                .filter(index -> pendingItems.get(index).item.isSameVersion(item))
                .findFirst()
                .orElse(-1);
    }

    public List<String> getReplacedFileNames() {
        return pendingItems.stream()
                .filter(PendingItem::replacesRows)
                .map(pendingItem -> pendingItem.item.ledgerName())
                .toList();
    }

    /**
     * Returns the pending items from index {@code from} up to, but excluding, {@code to}. The first slice includes the
     * metadata updates.
     */
    public CommitGroup slice(int from, int to) {
        return new CommitGroup(pendingItems.subList(from, to), from == 0 ? metadataUpdates : List.of());
    }

    public Stream<CommitGroup> splitByItem() {
        return IntStream.range(0, pendingItems.size()).mapToObj(i -> slice(i, i + 1));
    }
}
