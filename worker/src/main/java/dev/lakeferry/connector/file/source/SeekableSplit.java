package dev.lakeferry.connector.file.source;

import dev.lakeferry.format.RandomAccessSplit;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A part of a file with random access. The ranges from {@code start} to {@code end} of all splits partition the file, and
 * each split computes the checksum of the selected segments in its range.
 *
 * @param segments the segments that one sequential read of the file selects, which must not change any more
 */
record SeekableSplit(SourceItem item, RandomAccessSplit rows, SegmentBitmap segments, long start, long end)
        implements Split {
    record Result(SegmentBitmap segments, ContentChecksum checksum) implements SplitResult {}

    static List<Split> createSplits(SourceItem file, List<RandomAccessSplit> parts, SegmentBitmap segments) {
        return IntStream.range(0, parts.size())
                .<Split>mapToObj(i -> new SeekableSplit(
                        file,
                        parts.get(i),
                        segments,
                        i == 0 ? 0 : parts.get(i).start(),
                        i + 1 == parts.size() ? file.size() : parts.get(i + 1).start()))
                .toList();
    }

    /** Returns the same checkpoint as one sequential read of {@code file}. */
    static Checkpoint combineResults(SourceItem file, List<SplitResult> results) {
        long checksum = 0;
        for (SplitResult result : results) {
            checksum = ((Result) result).checksum.combineWithPrefix(checksum);
        }
        return new Checkpoint(
                file.size(),
                ((Result) results.getFirst()).segments.createChecksum().formatValue(checksum),
                null);
    }

    /** Starts downloading the bytes of this split. */
    SpooledSeekableFile openFile(ObjectStore store, WorkerContext workerContext) {
        SpooledSeekableFile file = new SpooledSeekableFile(
                store, SequentialFileReader.toStoredObject(store, item), segments, workerContext);
        file.startDownload(start, Math.max(end, rows.end()), ContentChecksum.ofSuffix(start, end));
        return file;
    }

    @Override
    public long getSizeBytes() {
        return rows.valueBytes();
    }
}
