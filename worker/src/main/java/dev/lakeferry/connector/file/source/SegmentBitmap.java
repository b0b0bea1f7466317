package dev.lakeferry.connector.file.source;

import dev.lakeferry.io.storage.StoredObject;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Records which segments of a file are read. A file has at most 4,096 equal segments, so that the bitmap fits in a
 * ledger entry.
 */
final class SegmentBitmap {
    private static final int MAX_SEGMENTS = 4096;
    private static final int MIN_SEGMENT_BYTES = 64 * 1024;

    private final long fileSize;
    private final long segmentSize;
    private final BitSet selected;

    SegmentBitmap(long fileSize, BitSet selected) {
        this.fileSize = fileSize;
        this.segmentSize = Math.max(MIN_SEGMENT_BYTES, Math.ceilDiv(fileSize, MAX_SEGMENTS));
        this.selected = selected;
    }

    void addRange(long offset, long length) {
        selected.set((int) (offset / segmentSize), (int) Math.ceilDiv(offset + length, segmentSize));
    }

    /** Returns one request for each contiguous range of selected segments, in file order, clipped to the range from {@code from} to {@code to}. */
    List<BlockPrefetcher.RangeRequest> toRangeRequests(StoredObject object, long from, long to) {
        List<BlockPrefetcher.RangeRequest> requests = new ArrayList<>();
        for (int first = selected.nextSetBit(0);
                first >= 0;
                first = selected.nextSetBit(selected.nextClearBit(first))) {
            long start = Math.max(from, first * segmentSize);
            long end = Math.min(to, Math.min(selected.nextClearBit(first) * segmentSize, fileSize));
            if (start < end) {
                requests.add(BlockPrefetcher.RangeRequest.ofFileWithGap(object, 0, start, end));
            }
        }
        return requests;
    }

    ContentChecksum createChecksum() {
        return selected.nextClearBit(0) * segmentSize >= fileSize
                ? ContentChecksum.ofWhole(fileSize)
                : ContentChecksum.ofSegments(fileSize, selected);
    }
}
