package dev.lakeferry.connector.jdbc.source;

import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import java.util.List;
import java.util.stream.IntStream;

/** The rows in {@code pages} of the table of {@code snapshot}. {@code index} counts the item's splits from 0. */
record PageSplit(SourceItem item, SharedSnapshot snapshot, int index, PagedTable.PageRange pages) implements Split {
    /** {@code sizeBytes} is the number of bytes received from the database. */
    record Result(long sizeBytes) implements SplitResult {}

    /** Divides all pages into ranges of equal length, which have at most about {@code targetBytes} each. */
    static List<Split> divideTable(SourceItem item, SharedSnapshot snapshot, long targetBytes) {
        long pageCount = snapshot.getTable().getPageCount();
        int splitCount = Math.toIntExact(
                Math.min(pageCount, Math.ceilDiv(snapshot.getTable().getSizeBytes(), targetBytes)));
        return IntStream.range(0, splitCount)
                .<Split>mapToObj(index -> new PageSplit(
                        item,
                        snapshot,
                        index,
                        new PagedTable.PageRange(pageCount * index / splitCount, pageCount * (index + 1) / splitCount)))
                .toList();
    }

    @Override
    public long getSizeBytes() {
        PagedTable table = snapshot.getTable();
        return table.getSizeBytes() / table.getPageCount() * (pages.end() - pages.start());
    }
}
