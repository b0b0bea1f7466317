package dev.lakeferry.connector.file.source;

import static dev.lakeferry.connector.file.source.ContentChecksum.END_BYTES;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import dev.lakeferry.spi.source.SplitSequence;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads splits of files in order, and computes the checkpoint by which a later run recognizes each of them. */
final class SequentialFileReader implements SplitSequence {
    /** Enough for a reader to find the header of a file whose loaded rows it then skips. */
    private static final int HEAD_BYTES = 2 * END_BYTES;

    /** A reader fills its last buffer, and ends its last record, beyond the end of its range. */
    private static final int OVERRUN_BYTES = FormatLimits.TARGET_BATCH_BYTES + (8 << 10);

    private record OpenFile(BatchReader reader, Supplier<SplitResult> result, Runnable release) {}

    private final ObjectStore store;
    private final FileReaderFactory readerFactory;
    private final DeltaTableDetector deltaDetector;
    private final @Nullable QuietPeriod quietPeriod;
    private final Instant readStart;
    private final ReadOptions readOptions;
    private final Iterator<Split> remainingSplits;
    private final BlockPrefetcher prefetcher;
    private final WorkerContext workerContext;
    private @Nullable OpenFile current;

    /** The download of the first split, if that is a {@link SeekableSplit} and is not open yet. */
    private @Nullable SpooledSeekableFile prefetchedFile;

    /** {@code quietPeriod} is null to read files that may be unfinished without waiting. */
    SequentialFileReader(
            ObjectStore store,
            FileReaderFactory readerFactory,
            DeltaTableDetector deltaDetector,
            @Nullable QuietPeriod quietPeriod,
            List<Split> splits,
            ReadOptions readOptions,
            WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.readStart = workerContext.clock().instant();
        this.quietPeriod = quietPeriod;
        this.store = store;
        this.readerFactory = readerFactory;
        this.deltaDetector = deltaDetector;
        this.readOptions = readOptions;
        this.remainingSplits = splits.iterator();
        this.prefetcher = new BlockPrefetcher(
                store, splits.stream().map(this::createRangeRequest).toList(), workerContext.executor());
        if (!splits.isEmpty() && splits.getFirst() instanceof SeekableSplit first) {
            prefetchedFile = first.openFile(store, workerContext);
        }
    }

    private BlockPrefetcher.RangeRequest createRangeRequest(Split split) {
        SourceItem file = split.item();
        StoredObject object = toStoredObject(store, file);
        if (split instanceof ByteRangeSplit byteRange) {
            SplitRange range = byteRange.range();
            return BlockPrefetcher.RangeRequest.ofSuffix(object, range.getInputOffset(), range.end() + OVERRUN_BYTES);
        }
        if (split instanceof SeekableSplit) {
            // It has its own download.
            return BlockPrefetcher.RangeRequest.ofFileWithGap(object, 0, 0, 0);
        }
        if (readerFactory.needsRandomAccess(object.path())) {
            deltaDetector.prefetch(object.path());
            return SeekableFile.createPrefetchRequest(object);
        }
        Checkpoint loaded = file.checkpoint();
        // A ledger entry of format version 1 has no checksum of all loaded bytes, so they are read once to compute it.
        return loaded == null || ContentChecksum.isEndsChecksum(loaded.checksum())
                ? BlockPrefetcher.RangeRequest.ofWholeFile(object)
                : BlockPrefetcher.RangeRequest.ofFileWithGap(
                        object, HEAD_BYTES, loaded.size() - END_BYTES, file.size());
    }

    static StoredObject toStoredObject(ObjectStore store, SourceItem file) {
        return new StoredObject(
                file.name().substring(store.getRoot().length()), file.size(), file.version(), file.modified());
    }

    static boolean matchesStoredChecksum(
            ObjectStore store, SourceItem file, Checkpoint checkpoint, WorkerContext workerContext) {
        Optional<BitSet> segments = ContentChecksum.parseSegments(checkpoint.checksum());
        if (segments.isPresent()) {
            try (SeekableFile segmentFile = new SpooledSeekableFile(
                    store,
                    toStoredObject(store, file),
                    new SegmentBitmap(checkpoint.size(), segments.get()),
                    workerContext)) {
                return segmentFile.computeChecksum().equals(checkpoint.checksum());
            }
        }
        AppendBlobChecksum appendChecksum =
                AppendBlobChecksum.parse(checkpoint.checksum()).orElse(null);
        if (appendChecksum == null) {
            return computeChecksum(
                            store,
                            file,
                            checkpoint,
                            ContentChecksum.isEndsChecksum(checkpoint.checksum()),
                            workerContext.executor())
                    .toLedgerText()
                    .equals(checkpoint.checksum());
        }
        boolean isSameBlob = appendChecksum.creationTime() != AppendBlobChecksum.UNKNOWN_CREATION_TIME
                && appendChecksum.creationTime() == findCreationTime(store, file);
        return computeChecksum(store, file, checkpoint, isSameBlob, workerContext.executor())
                        .getValue()
                == (isSameBlob ? appendChecksum.ends() : appendChecksum.whole());
    }

    /** A blob that fits in one download is always compared in full, so its creation time is not needed. */
    private static long findCreationTime(ObjectStore store, SourceItem file) {
        return file.size() <= BlockPrefetcher.BLOCK_SIZE
                ? AppendBlobChecksum.UNKNOWN_CREATION_TIME
                : store.findAppendBlobCreationTime(toStoredObject(store, file).path())
                        .map(Instant::getEpochSecond)
                        .orElse(AppendBlobChecksum.UNKNOWN_CREATION_TIME);
    }

    /** Reads the first {@code checkpoint.size()} bytes of {@code file}, or only their ends. */
    private static ContentChecksum computeChecksum(
            ObjectStore store, SourceItem file, Checkpoint checkpoint, boolean ofEnds, TaskExecutor taskExecutor) {
        ContentChecksum checksum =
                ofEnds ? ContentChecksum.ofEnds(checkpoint.size()) : ContentChecksum.ofWhole(checkpoint.size());
        BlockPrefetcher.RangeRequest request = BlockPrefetcher.RangeRequest.ofFileWithGap(
                toStoredObject(store, file), END_BYTES, ofEnds ? checkpoint.size() - END_BYTES : 0, checkpoint.size());
        try (BlockPrefetcher prefetcher = new BlockPrefetcher(store, List.of(request), taskExecutor)) {
            new ChecksumInputStream(prefetcher, List.of(checksum)).skipToEnd();
        }
        return checksum;
    }

    @Override
    public BatchReader openNextSplit() {
        closeCurrent();
        Split split = remainingSplits.next();
        SourceItem file = split.item();
        StoredObject object = toStoredObject(store, file);
        if (split instanceof ByteRangeSplit range) {
            current = openRange(range, object);
        } else if (split instanceof SeekableSplit seekable) {
            current = openSeekableSplit(seekable, object);
        } else if (readerFactory.needsRandomAccess(object.path()) && object.size() > 0) {
            current = openSeekable(object);
        } else {
            current = openStream(file, object);
        }
        return current.reader;
    }

    private OpenFile openRange(ByteRangeSplit split, StoredObject object) {
        ContentChecksum checksum =
                ContentChecksum.ofSuffix(split.range().start(), split.range().end());
        ChecksumInputStream bytes =
                new ChecksumInputStream(prefetcher, List.of(checksum), lastBlock -> requireFinished(object, lastBlock));
        BatchReader reader = readerFactory.withPartitionColumns(
                object, split.decoder().openReader(bytes, split.range(), readOptions));
        return new OpenFile(
                reader,
                () -> {
                    bytes.skipTo(split.range().end());
                    return new ByteRangeSplit.Result(checksum);
                },
                reader::close);
    }

    private OpenFile openSeekableSplit(SeekableSplit split, StoredObject object) {
        prefetcher.nextFile();
        // Until the reader is open, close() must release the download.
        prefetchedFile = prefetchedFile == null ? split.openFile(store, workerContext) : prefetchedFile;
        SpooledSeekableFile input = prefetchedFile;
        deltaDetector.requireOutsideTable(object.path());
        BatchReader reader = readerFactory.withPartitionColumns(
                object, split.rows().readerFactory().openReader(input, readOptions));
        prefetchedFile = null;
        return new OpenFile(
                reader, () -> new SeekableSplit.Result(split.segments(), input.finishDownload()), input::close);
    }

    private void requireFinished(StoredObject object, ByteBuffer lastBlock) {
        if (quietPeriod != null && readerFactory.isUnterminated(object.path(), lastBlock)) {
            quietPeriod.requireUnchanged(object, readStart);
        }
    }

    private OpenFile openSeekable(StoredObject object) {
        byte[] firstBytes = new ChecksumInputStream(prefetcher, List.of()).readSingleBlock();
        deltaDetector.requireOutsideTable(object.path());
        SeekableFile seekableFile = SeekableFile.open(store, object, firstBytes, workerContext);
        try {
            return new OpenFile(
                    readerFactory.createRandomAccessReader(
                            store.getRoot(), object, seekableFile.getInput(), readOptions),
                    () -> new SplitResult.OfWholeItem(
                            new Checkpoint(object.size(), seekableFile.computeChecksum(), null)),
                    seekableFile::close);
        } catch (RuntimeException e) {
            seekableFile.close();
            throw e;
        }
    }

    private OpenFile openStream(SourceItem file, StoredObject object) {
        Checkpoint loaded = file.checkpoint();
        AppendBlobChecksum appendChecksum = loaded == null
                ? null
                : AppendBlobChecksum.parse(loaded.checksum()).orElse(null);
        ContentChecksum newBytesChecksum =
                ContentChecksum.ofSuffix(loaded == null || appendChecksum == null ? 0 : loaded.size(), file.size());
        ContentChecksum endsChecksum = ContentChecksum.ofEnds(file.size());
        ContentChecksum loadedEndsChecksum = ContentChecksum.ofEnds(loaded == null ? 0 : loaded.size());
        ChecksumInputStream bytes = new ChecksumInputStream(
                prefetcher,
                List.of(newBytesChecksum, endsChecksum, loadedEndsChecksum),
                lastBlock -> requireFinished(object, lastBlock));
        deltaDetector.requireOutsideLog(object.path());
        boolean isAppendable = bytes.getAppendability() == ObjectStore.Appendability.POSSIBLE;
        ReadRange readRange = new ReadRange(
                loaded == null ? null : loaded.bookmark(), isAppendable ? ReadRange.End.OPEN : ReadRange.End.FINAL);
        InputStream input =
                !isAppendable && loaded == null && file.size() > BlockPrefetcher.BLOCK_SIZE && bytes.isCompressed()
                        ? InputDecoder.decompressInBackground(file.name(), bytes, workerContext.executor())
                        : bytes;
        BatchReader reader;
        try {
            reader = readerFactory.createReader(store.getRoot(), object, input, readOptions, readRange);
        } catch (RuntimeException e) {
            // The decompression thread must stop using the prefetcher before the next split is opened.
            IOUtils.closeQuietly(input);
            throw e;
        }
        return new OpenFile(
                reader,
                () -> {
                    bytes.skipToEnd();
                    long wholeChecksum = appendChecksum == null
                            ? newBytesChecksum.getValue()
                            : newBytesChecksum.combineWithPrefix(appendChecksum.whole());
                    Checkpoint content = isAppendable
                            ? new Checkpoint(
                                    file.size(),
                                    new AppendBlobChecksum(
                                                    endsChecksum.getValue(),
                                                    wholeChecksum,
                                                    findCreationTime(store, file))
                                            .format(),
                                    reader.getResumePosition())
                            : new Checkpoint(file.size(), ContentChecksum.formatWhole(wholeChecksum), null);
                    boolean loadedPartChanged = appendChecksum != null
                            ? loadedEndsChecksum.getValue() != appendChecksum.ends()
                            : loaded != null
                                    && !loadedEndsChecksum.toLedgerText().equals(loaded.checksum());
                    // Reads of an append blob are not pinned to one version, so it may have been recreated between two
                    // reads.
                    boolean isInconsistent = loadedPartChanged
                            || (isAppendable
                                    && file.getUnreadBytes() + END_BYTES > BlockPrefetcher.BLOCK_SIZE
                                    && !matchesStoredChecksum(store, file, content, workerContext));
                    if (isInconsistent) {
                        throw new FileChangedException(file.name());
                    }
                    return new SplitResult.OfWholeItem(content);
                },
                reader::close);
    }

    @Override
    public SplitResult finishSplit() {
        return requireNonNull(current).result.get();
    }

    private void closeCurrent() {
        if (current != null) {
            current.release.run();
            current = null;
        }
    }

    @Override
    public void close() {
        closeCurrent();
        prefetcher.close();
        if (prefetchedFile != null) {
            prefetchedFile.close();
        }
    }
}
