package dev.lakeferry.connector.delta;

import dev.lakeferry.connector.delta.files.FileSlice;
import dev.lakeferry.connector.delta.log.AddFileEntry;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * Consecutive small data files of a table version, or one slice of a large one.
 *
 * @param index the position of this split among those of its item
 */
record DeltaSplit(SourceItem item, int index, List<FileSlice> slices) implements Split {
    /** The typical ratio of decoded to stored bytes. */
    private static final int COMPRESSION_RATIO = 3;

    /** Limits the memory of a plan. A larger table is read as one split, which streams its log. */
    private static final int MAX_SLICES = 50_000;

    private static final int MAX_SLICES_PER_FILE = 256;

    static List<Split> planSplits(SourceItem item, DeltaSnapshot snapshot, long targetBytes) {
        long splitBytes = Math.ceilDiv(targetBytes, COMPRESSION_RATIO);
        List<Split> splits = new ArrayList<>();
        List<FileSlice> slices = new ArrayList<>();
        long bytes = 0;
        int sliceCount = 0;
        for (Iterator<AddFileEntry> files = snapshot.streamFiles().iterator(); files.hasNext(); ) {
            for (FileSlice slice : divideFile(files.next().withoutStatistics(), splitBytes)) {
                if (++sliceCount > MAX_SLICES) {
                    return List.of(new Split.WholeItem(item));
                }
                if (!slices.isEmpty() && bytes + slice.getSizeBytes() > splitBytes) {
                    splits.add(new DeltaSplit(item, splits.size(), List.copyOf(slices)));
                    slices.clear();
                    bytes = 0;
                }
                slices.add(slice);
                bytes += slice.getSizeBytes();
            }
        }
        splits.add(new DeltaSplit(item, splits.size(), List.copyOf(slices)));
        return List.copyOf(splits);
    }

    private static List<FileSlice> divideFile(AddFileEntry file, long splitBytes) {
        int count = Math.clamp(file.getSize() / splitBytes, 1, MAX_SLICES_PER_FILE);
        return count == 1 ? List.of(FileSlice.ofWholeFile(file)) : FileSlice.divide(file, count);
    }

    @Override
    public long getSizeBytes() {
        return COMPRESSION_RATIO
                * slices.stream().mapToLong(FileSlice::getSizeBytes).sum();
    }
}
