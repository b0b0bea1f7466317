package dev.lakeferry.connector.file.source;

import dev.lakeferry.api.stream.FileFilter;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceCapabilities;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/** Reads the files that a Stream selects. Each version of a file is an item. */
public final class FileSource implements Source {
    private final SelectedFiles files;
    private final FileReaderFactory readerFactory;
    private final DeltaTableDetector deltaDetector;
    private final boolean waitsForWriters;
    private final WorkerContext workerContext;

    public FileSource(
            ObjectStore store,
            FileSelection selection,
            FileFilter filter,
            FileReaderFactory readerFactory,
            WorkerContext workerContext) {
        this(
                new SelectedFiles(
                        store, selection, filter, new QuietPeriod(store, workerContext.clock()), workerContext),
                readerFactory,
                true,
                workerContext);
    }

    private FileSource(
            SelectedFiles files,
            FileReaderFactory readerFactory,
            boolean waitsForWriters,
            WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.files = files;
        this.readerFactory = readerFactory;
        this.deltaDetector = new DeltaTableDetector(files.store(), workerContext.executor());
        this.waitsForWriters = waitsForWriters;
    }

    @Override
    public String getRoot() {
        return files.store().getRoot();
    }

    @Override
    public SourceCapabilities getCapabilities() {
        return SourceCapabilities.FILES;
    }

    @Override
    public FileDataset getDataset() {
        return files;
    }

    /** Lists all selected files. The engine compares them with the ledger, because its policies decide what a change means. */
    @Override
    public Iterator<List<SourceItem>> enumerateItems(LedgerLookup ledger, ScanOptions options) {
        return files.listPages();
    }

    @Override
    public Optional<String> findEmptyListingWarning() {
        return Optional.of(files.describeEmptyListing());
    }

    @Override
    public List<Split> planSplits(SourceItem item, ReadOptions options, long targetBytes) {
        return new FileSplitPlanner(files.store(), readerFactory, deltaDetector, workerContext)
                .planSplits(item, options, targetBytes);
    }

    @Override
    public Checkpoint completeItem(SourceItem item, List<SplitResult> results) {
        return switch (results.getFirst()) {
            case SplitResult.OfWholeItem(Checkpoint checkpoint) -> checkpoint;
            case SeekableSplit.Result _ -> SeekableSplit.combineResults(item, results);
            default -> ByteRangeSplit.combineResults(item, results);
        };
    }

    @Override
    public SplitSequence openSplits(List<Split> splits, ReadOptions options) {
        return new SequentialFileReader(
                files.store(),
                readerFactory,
                deltaDetector,
                waitsForWriters ? files.quietPeriod() : null,
                splits,
                options,
                workerContext);
    }

    @Override
    public Source forPreview() {
        return new FileSource(files, readerFactory, false, workerContext);
    }
}
