package dev.lakeferry.format.parquet;

import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.format.RandomAccessSplit;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.io.context.WorkerContext;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What the readers of one file share: its parsed footer, the settings, and the page buffers. This class is thread-safe. */
public final class ParquetFile {
    /** {@code taskCount} is the number of readers that can run concurrently. */
    record Settings(ParquetReader.Decimals decimals, MemoryManager memoryManager, int taskCount) {
        static Settings of(ParquetReader.Decimals decimals, WorkerContext workerContext) {
            return new Settings(
                    decimals, workerContext.memory(), workerContext.executor().parallelism());
        }
    }

    private final SourceProperties properties;
    private final ParquetFooter footer;
    private final Settings settings;
    private final PageBufferPool bufferPool = new PageBufferPool();

    private ParquetFile(SourceProperties properties, ParquetFooter footer, Settings settings) {
        this.properties = properties;
        this.footer = footer;
        this.settings = settings;
    }

    /** Reads the footer of a file of a table format, and resolves fields by ID since they may have been renamed. */
    public static ParquetFile openByIds(
            SourceProperties properties,
            RandomAccessInput input,
            Map<Integer, String> namesById,
            WorkerContext workerContext) {
        return open(properties, input, namesById, Settings.of(ParquetReader.Decimals.EXACT, workerContext));
    }

    /** Reads the footer. See {@link ParquetFooter#read} for {@code namesById}. */
    static ParquetFile open(
            SourceProperties properties, RandomAccessInput input, Map<Integer, String> namesById, Settings settings) {
        try {
            return new ParquetFile(properties, ParquetFooter.read(input, namesById, settings.memoryManager), settings);
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(properties.file(), "Parquet", e);
        }
    }

    SourceProperties getProperties() {
        return properties;
    }

    ParquetFooter getFooter() {
        return footer;
    }

    Settings getSettings() {
        return settings;
    }

    PageBufferPool getBufferPool() {
        return bufferPool;
    }

    /** Opens a reader of all rows, and declares the ranges that it needs. */
    ParquetReader openReader(RandomAccessInput input, ReadOptions readOptions) {
        return openRange(input, readOptions, 0, Long.MAX_VALUE);
    }

    /**
     * Opens a reader of the row groups that start at or after the byte {@code start} and before the byte {@code end}, and declares
     * the ranges that it needs. A row group that is stored out of order belongs to the range of the one before it.
     */
    public ParquetReader openRange(RandomAccessInput input, ReadOptions readOptions, long start, long end) {
        List<ParquetFooter.RowGroup> groups = new ArrayList<>();
        long precedingRowCount = 0;
        long offset = 0;
        for (ParquetFooter.RowGroup group : footer.rowGroups()) {
            offset = group.chunks().isEmpty()
                    ? offset
                    : Math.max(offset, group.chunks().getFirst().start());
            if (offset < start) {
                precedingRowCount += group.rowCount();
            } else if (offset < end) {
                groups.add(group);
            }
        }
        ParquetReader reader = openReader(input, readOptions, groups, precedingRowCount);
        for (ParquetFooter.RowGroup group : groups) {
            reader.listChunks(group).forEach(chunk -> input.prefetchRange(chunk.start(), chunk.end() - chunk.start()));
        }
        return reader;
    }

    private ParquetReader openReader(
            RandomAccessInput input,
            ReadOptions readOptions,
            List<ParquetFooter.RowGroup> groups,
            long precedingRowCount) {
        try {
            return new ParquetReader(this, input, readOptions, groups, precedingRowCount);
        } catch (RuntimeException e) {
            throw FormatException.translateError(properties.file(), "Parquet", e);
        }
    }

    /** Packs whole row groups into splits. Returns no split if no chunk is requested, or the row groups are not stored in order. */
    List<RandomAccessSplit> planSplits(RandomAccessInput input, ReadOptions readOptions, long targetBytes) {
        ParquetReader wholeFile = openReader(input, readOptions);
        List<ParquetFooter.RowGroup> groups = footer.rowGroups();
        List<Extent> extents = groups.stream()
                .map(group -> Extent.of(wholeFile.listChunks(group)))
                .toList();
        for (int i = 0; i < extents.size(); i++) {
            if (extents.get(i).start >= extents.get(i).end
                    || (i > 0 && extents.get(i).start <= extents.get(i - 1).start)) {
                return List.of();
            }
        }
        List<RandomAccessSplit> splits = new ArrayList<>();
        long rowCount = 0;
        for (int next = 0; next < groups.size(); ) {
            int first = next++;
            Extent extent = extents.get(first);
            while (next < groups.size() && extent.valueBytes + extents.get(next).valueBytes / 2 <= targetBytes) {
                extent = extent.plus(extents.get(next++));
            }
            List<ParquetFooter.RowGroup> splitGroups = groups.subList(first, next);
            long precedingRowCount = rowCount;
            rowCount += splitGroups.stream()
                    .mapToLong(ParquetFooter.RowGroup::rowCount)
                    .sum();
            splits.add(new RandomAccessSplit(
                    extent.start,
                    extent.end,
                    extent.valueBytes,
                    (bytes, options) -> openReader(bytes, options, splitGroups, precedingRowCount)));
        }
        return List.copyOf(splits);
    }

    /** The range of the file that contains some chunks, and the approximate size of their values. */
    private record Extent(long start, long end, long valueBytes) {
        static Extent of(List<ParquetFooter.Chunk> chunks) {
            return chunks.stream()
                    .map(chunk -> new Extent(chunk.start(), chunk.end(), chunk.estimateValueBytes()))
                    .reduce(new Extent(Long.MAX_VALUE, 0, 0), Extent::plus);
        }

        Extent plus(Extent other) {
            return new Extent(Math.min(start, other.start), Math.max(end, other.end), valueBytes + other.valueBytes);
        }
    }
}
