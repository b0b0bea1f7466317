package dev.lakeferry.connector.file.source;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.io.compression.InputDecoder;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import java.util.BitSet;
import java.util.List;

/** Divides a large file into ranges that can be read in parallel. */
record FileSplitPlanner(
        ObjectStore store,
        FileReaderFactory readerFactory,
        DeltaTableDetector deltaDetector,
        WorkerContext workerContext) {
    private static final int HEADER_BYTES = 512 << 10;

    List<Split> planSplits(SourceItem file, ReadOptions options, long targetBytes) {
        List<Split> wholeFile = List.of(new Split.WholeItem(file));
        StoredObject object = SequentialFileReader.toStoredObject(store, file);
        long splitBytes =
                readerFactory.findSplitBytes(object.path(), targetBytes).orElse(Long.MAX_VALUE);
        if (file.size() <= splitBytes || file.checkpoint() != null) {
            return wholeFile;
        }
        try {
            List<Split> splits = readerFactory.needsRandomAccess(object.path())
                    ? planSeekableSplits(file, object, options, splitBytes)
                    : planByteRanges(file, object, options, splitBytes);
            return splits.isEmpty() ? wholeFile : splits;
        } catch (Failure.BadData | FileChangedException e) {
            // The reader of the whole file reports the error, after any error in the files before it.
            return wholeFile;
        }
    }

    private List<Split> planByteRanges(SourceItem file, StoredObject object, ReadOptions options, long splitBytes) {
        try (BlockPrefetcher prefetcher = new BlockPrefetcher(
                store,
                List.of(BlockPrefetcher.RangeRequest.ofSuffix(object, 0, HEADER_BYTES)),
                workerContext.executor())) {
            ChecksumInputStream bytes = new ChecksumInputStream(prefetcher, List.of());
            if (bytes.getAppendability() == ObjectStore.Appendability.POSSIBLE) {
                return List.of();
            }
            deltaDetector.requireOutsideLog(object.path());
            return readerFactory
                    .createSplitDecoder(store.getRoot(), object, bytes, options)
                    .map(decoder -> ByteRangeSplit.divide(
                            file, decoder, Math.ceilDiv(splitBytes, decoder.getCompressionRatio())))
                    .orElse(List.of());
        }
    }

    private List<Split> planSeekableSplits(SourceItem file, StoredObject object, ReadOptions options, long splitBytes) {
        deltaDetector.prefetch(object.path());
        SegmentBitmap segments = new SegmentBitmap(object.size(), new BitSet());
        if (object.size() <= BlockPrefetcher.BLOCK_SIZE) {
            // A sequential read downloads all of a small file, and stores the checksum of all its bytes.
            segments.addRange(0, object.size());
        }
        try (SpooledSeekableFile input = new SpooledSeekableFile(store, object, segments, workerContext)) {
            if (InputDecoder.isCompressed(input.fetch(0, (int) Math.min(InputDecoder.MAGIC_BYTES, object.size())))) {
                return List.of();
            }
            return SeekableSplit.createSplits(
                    file,
                    readerFactory.planRandomAccessSplits(store.getRoot(), object, input, options, splitBytes),
                    segments);
        }
    }
}
