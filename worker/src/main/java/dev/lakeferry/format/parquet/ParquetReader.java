package dev.lakeferry.format.parquet;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.ColumnNames;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.RecordAssembler;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.context.MemoryManager;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Reads the requested columns of a Parquet file, without fetching the others. */
public final class ParquetReader implements BatchReader {
    public enum Decimals {
        EXACT,
        AS_FLOATS
    }

    /** The limit on the decoded entries of all columns together, so that they fit in the CPU cache. */
    private static final int MAX_DECODED_ENTRIES = 32 * 1024;

    private final SourceProperties sourceProperties;
    private final RandomAccessInput file;
    private final RecordAssembler records;
    private final Schema schema;

    /** The decoders of the columns that are read one record at a time, and null for the flat columns. */
    private final FieldDecoder.@Nullable Decoder[] decoders;

    private final List<FlatColumn> flatColumns = new ArrayList<>();

    /** The flat columns of byte strings, whose lengths limit the rows of a batch. */
    private final FlatColumn[] bytesColumns;

    private final List<ColumnCursor> cursors;
    private final List<ParquetFooter.RowGroup> groups;

    /** For each row group, the lowest offset that it or a later one reads. Row groups need not be stored in order. */
    private final long[] firstRequiredOffsets;

    private final PageMemory pageMemory;

    private int nextGroupIndex;
    private long remainingGroupRows;

    /** Reads the footer. */
    public static ParquetReader open(
            SourceProperties sourceProperties,
            RandomAccessInput file,
            Decimals decimals,
            ReadOptions readOptions,
            MemoryManager memoryManager) {
        return ParquetFile.open(
                        sourceProperties,
                        file,
                        Map.of(),
                        new ParquetFile.Settings(decimals, memoryManager, memoryManager.getMaxTaskCount()))
                .openReader(file, readOptions);
    }

    /** Reads {@code groups}, before which the file has {@code precedingRowCount} rows. */
    ParquetReader(
            ParquetFile parquetFile,
            RandomAccessInput file,
            ReadOptions readOptions,
            List<ParquetFooter.RowGroup> groups,
            long precedingRowCount) {
        ParquetFile.Settings settings = parquetFile.getSettings();
        this.pageMemory = new PageMemory(
                settings.memoryManager(),
                settings.memoryManager().getTaskPageBytes(settings.taskCount(), file.getUnusedBufferBytes()),
                readOptions.allocationGate(),
                parquetFile.getBufferPool());
        this.sourceProperties = parquetFile.getProperties();
        this.file = file;
        this.groups = groups;
        records = new RecordAssembler(readOptions.allocationGate());
        records.resumeAfter(precedingRowCount);
        ParquetFooter footer = parquetFile.getFooter();

        List<Type> types = footer.schema().getFields();
        List<String> names =
                ColumnNames.makeUnique(types.stream().map(Type::getName).toList());
        int requestedCount =
                (int) names.stream().filter(readOptions.columnFilter()).count();
        int blockCapacity = Math.clamp(MAX_DECODED_ENTRIES / Math.max(requestedCount, 1), 16, 4096);
        ParquetDecoderFactory fields = new ParquetDecoderFactory(records, settings.decimals(), footer, blockCapacity);
        List<Column> columns = new ArrayList<>();
        decoders = new FieldDecoder.Decoder[requestedCount];
        for (int i = 0; i < types.size(); i++) {
            if (readOptions.columnFilter().test(names.get(i))) {
                FieldDecoder field = fields.createColumnField(types.get(i));
                int index = columns.size();
                fields.findFlatColumn(index, types.get(i), field)
                        .ifPresentOrElse(flatColumns::add, () -> decoders[index] = field.decoder());
                columns.add(field.toColumn(names.get(i)));
            } else {
                fields.skipColumn(types.get(i));
            }
        }
        schema = new Schema(List.copyOf(columns));
        bytesColumns = flatColumns.stream()
                .filter(column -> column.cursor().isBinary())
                .toArray(FlatColumn[]::new);
        cursors = fields.getCursors();
        firstRequiredOffsets = new long[groups.size()];
        long first = Long.MAX_VALUE;
        for (int i = groups.size() - 1; i >= 0; i--) {
            for (ParquetFooter.Chunk chunk : listChunks(groups.get(i))) {
                first = Math.min(first, chunk.start());
            }
            firstRequiredOffsets[i] = first;
        }
    }

    /** Returns the chunks of the requested columns. */
    List<ParquetFooter.Chunk> listChunks(ParquetFooter.RowGroup group) {
        return cursors.stream().map(cursor -> cursor.getChunk(group)).toList();
    }

    @Override
    public boolean read(Batch batch) {
        try {
            return fillBatch(batch);
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(sourceProperties.file(), "Parquet", e);
        }
    }

    private boolean fillBatch(Batch batch) throws IOException {
        if (remainingGroupRows == 0 && !openNextGroup()) {
            batch.clear();
            return false;
        }
        int maxRowCount = limitRowCount((int) Math.min(batch.getCapacity(), remainingGroupRows));
        if (flatColumns.size() == decoders.length) {
            records.startBatch(batch, maxRowCount);
            // Only a batch of one row can reach the size limit of a record.
            records.count(countFlatBytes(0, maxRowCount));
        } else {
            records.fillBatchInBulk(batch, decoders, new RowCursor(maxRowCount));
        }
        for (FlatColumn column : flatColumns) {
            column.decode(batch, records);
        }
        remainingGroupRows -= batch.getRowCount();
        return true;
    }

    /** Returns how many of the next {@code maxRowCount} rows have decoded byte strings that fit in a batch, and at least 1. */
    private int limitRowCount(int maxRowCount) throws IOException {
        int high = maxRowCount;
        for (FlatColumn column : bytesColumns) {
            column.cursor().refillBlock();
            high = Math.min(high, column.cursor().countDecodedEntries());
        }
        int low = 1;
        for (int candidate = high; low < high; candidate = (low + high + 1) >>> 1) {
            if (countFlatBytes(0, candidate) <= FormatLimits.TARGET_BATCH_BYTES) {
                low = candidate;
            } else {
                high = candidate - 1;
            }
        }
        return low;
    }

    private long countFlatBytes(int fromRow, int toRow) {
        long bytes = 0;
        for (FlatColumn column : bytesColumns) {
            bytes += column.countBytes(fromRow, toRow);
        }
        return bytes;
    }

    private final class RowCursor implements RecordAssembler.Cursor {
        private final int maxRowCount;
        private int row = -1;

        RowCursor(int maxRowCount) {
            this.maxRowCount = maxRowCount;
        }

        @Override
        public boolean nextRecord() {
            return ++row < maxRowCount;
        }

        @Override
        public long countOtherBytes() {
            return countFlatBytes(row, row + 1);
        }
    }

    private boolean openNextGroup() throws IOException {
        for (ColumnCursor cursor : cursors) {
            cursor.finish();
        }
        if (nextGroupIndex == groups.size()) {
            return false;
        }
        file.releaseBefore(firstRequiredOffsets[nextGroupIndex]);
        ParquetFooter.RowGroup group = groups.get(nextGroupIndex++);
        // A reader that will have to wait should do so before it holds any page.
        pageMemory.awaitMemory(listChunks(group).stream()
                .mapToLong(ParquetFooter.Chunk::estimatePageBytes)
                .sum());
        for (ColumnCursor cursor : cursors) {
            cursor.open(file, group, pageMemory);
        }
        remainingGroupRows = group.rowCount();
        return true;
    }

    @Override
    public Schema getSchema() {
        return schema;
    }

    @Override
    public SourceProperties getSourceProperties() {
        return sourceProperties;
    }

    @Override
    public void close() {}
}
