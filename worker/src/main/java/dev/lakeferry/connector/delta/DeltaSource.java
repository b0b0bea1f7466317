package dev.lakeferry.connector.delta;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.delta.files.DeltaTable;
import dev.lakeferry.connector.delta.files.FileSlice;
import dev.lakeferry.connector.delta.log.DeltaLog;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.ItemRange;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceCapabilities;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SourceTable;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import dev.lakeferry.spi.source.SplitSequence;
import dev.lakeferry.spi.source.TableDataset;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A Delta table that is read in full at one version. The ledger stores that version, so an unchanged table is not read
 * again.
 */
public final class DeltaSource implements Source, TableDataset {
    private final TableLocation location;
    private final DeltaLog log;
    private final WorkerContext workerContext;

    private record VersionRange(@Nullable LedgerEntry previousEntry, DeltaSnapshot snapshot) implements ItemRange {}

    private record BytesRead(long count) implements SplitResult {}

    public DeltaSource(TableLocation location, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.location = location;
        this.log = new DeltaLog(location, workerContext.clock());
    }

    @Override
    public String getRoot() {
        return location.getName();
    }

    @Override
    public SourceCapabilities getCapabilities() {
        return SourceCapabilities.RANGES;
    }

    @Override
    public TableDataset getDataset() {
        return this;
    }

    private DeltaSnapshot loadLatestSnapshot() {
        return log.loadLatestSnapshot()
                .orElseThrow(() -> new Failure.Misconfigured(
                        ErrorCode.TABLE_NOT_FOUND,
                        "there is no Delta table at %s. Set spec.delta.path to the directory that contains _delta_log"
                                .formatted(location.getName())));
    }

    @Override
    public Iterator<List<SourceItem>> enumerateItems(LedgerLookup ledger, ScanOptions options) {
        LedgerEntry entry = ledger.findEntry(location.getName()).orElse(null);
        DeltaSnapshot snapshot = loadLatestSnapshot();
        if (options.isIncremental()
                && entry != null
                && formatCursor(snapshot).equals(entry.checkpoint().cursor())) {
            return Collections.emptyIterator();
        }
        return List.of(List.of(SourceItem.ofRange(location.getName(), new VersionRange(entry, snapshot))))
                .iterator();
    }

    private static String formatCursor(DeltaSnapshot snapshot) {
        return snapshot.getTableMetadata().getTableId() + "@" + snapshot.getVersion();
    }

    @Override
    public CursorStatus getCursorStatus(@Nullable Checkpoint loaded) {
        return Optional.ofNullable(loaded)
                .map(Checkpoint::cursor)
                .map(position ->
                        CursorStatus.ofColumn("_commit_version", StringUtils.substringAfterLast(position, '@')))
                .orElse(CursorStatus.ofColumn(null, null));
    }

    private static DeltaSnapshot getSnapshot(SourceItem item) {
        return ((VersionRange) requireNonNull(item.range())).snapshot;
    }

    @Override
    public List<Split> planSplits(SourceItem item, ReadOptions options, long targetBytes) {
        return DeltaSplit.planSplits(item, getSnapshot(item), targetBytes);
    }

    @Override
    public SplitSequence openSplits(List<Split> splits, ReadOptions readOptions) {
        DeltaSnapshot snapshot = getSnapshot(splits.getFirst().item());
        DeltaTable table = DeltaTable.of(location, snapshot, workerContext);
        Iterator<Split> remainingSplits = splits.iterator();
        return new SplitSequence() {
            private @Nullable DeltaTableReader reader;

            @Override
            public BatchReader openNextSplit() {
                close();
                reader = remainingSplits.next() instanceof DeltaSplit split
                        ? new DeltaTableReader(table, split.slices().stream(), split.index(), readOptions)
                        : new DeltaTableReader(
                                table, snapshot.streamFiles().map(FileSlice::ofWholeFile), 0, readOptions);
                return reader;
            }

            @Override
            public SplitResult finishSplit() {
                return new BytesRead(requireNonNull(reader).getBytesRead());
            }

            @Override
            public void close() {
                if (reader != null) {
                    reader.close();
                }
            }
        };
    }

    @Override
    public Checkpoint completeItem(SourceItem item, List<SplitResult> results) {
        long size =
                results.stream().mapToLong(result -> ((BytesRead) result).count).sum();
        return new Checkpoint(size, "", null, formatCursor(getSnapshot(item)));
    }

    /** A copy of a table has the same table id and diverges from its origin, so only the location identifies it. */
    @Override
    public SourceTable identifyTable() {
        return new SourceTable(TableIdentity.ofLocation(location.getName()));
    }

    @Override
    public boolean hasCursor() {
        return false;
    }
}
