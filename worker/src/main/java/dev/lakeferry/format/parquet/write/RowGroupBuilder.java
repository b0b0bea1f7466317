package dev.lakeferry.format.parquet.write;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.RowRange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;

/** Buffers rows and encodes them per row group, because dictionary encoding needs all values of a column chunk. */
final class RowGroupBuilder implements FileEncoder.ChunkBuilder<EncodedRowGroup> {
    private static final int MAX_ROWS = 1 << 20;

    /** The last batch exceeds the limit, and growing a full buffer would need two and a half times its size at once. */
    private static final double PREALLOCATION_MARGIN = 1.0625;

    private final DataType.Struct rowType;
    private final List<LeafColumnBuffer> leaves;
    private final ChunkEncoder chunkEncoder;
    private final PageStore.SegmentPool segmentPool;
    private final long maxBufferedBytes;
    private final long maxStoredBytes;
    private int rowCount;
    private boolean isPreallocated;

    /** The ratio of stored size to buffered size of the last row group. */
    private double compressionRatio = 1;

    RowGroupBuilder(
            DataType.Struct rowType,
            SchemaElements schema,
            ChunkEncoder chunkEncoder,
            PageStore.SegmentPool segmentPool,
            long maxBufferedBytes,
            long maxStoredBytes) {
        this.rowType = rowType;
        this.leaves = schema.getLeaves().stream().map(LeafColumnBuffer::new).toList();
        this.chunkEncoder = chunkEncoder;
        this.segmentPool = segmentPool;
        this.maxBufferedBytes = maxBufferedBytes;
        this.maxStoredBytes = maxStoredBytes;
    }

    @Override
    public void append(RowRange rows, FileEncoder.ChunkSink<EncodedRowGroup> sink) throws IOException {
        if (maxStoredBytes > 4L * FormatLimits.TARGET_BATCH_BYTES) {
            appendSlice(rows, sink);
            return;
        }
        for (RowRange slice : rows.split(Math.ceilDiv(rows.estimateSize(), maxStoredBytes))) {
            appendSlice(slice, sink);
        }
    }

    private void appendSlice(RowRange rows, FileEncoder.ChunkSink<EncodedRowGroup> sink) throws IOException {
        RecordShredder entries = null;
        Iterator<LeafColumnBuffer> remainingLeaves = leaves.iterator();
        for (int i = 0; i < rowType.fields().size(); i++) {
            DataType type = rowType.fields().get(i).type();
            if (type instanceof DataType.Nested) {
                entries = entries == null ? RecordShredder.ofRows(rows.from(), rows.to()) : entries;
                entries.shred(type, rows.columns().get(i), remainingLeaves);
            } else {
                remainingLeaves.next().addRows(rows.columns().get(i), rows.from(), rows.to());
            }
        }
        rowCount += rows.getRowCount();
        long bufferedBytes = getBufferedBytes();
        if (bufferedBytes >= maxBufferedBytes
                || bufferedBytes * compressionRatio >= maxStoredBytes
                || rowCount >= MAX_ROWS) {
            flush(sink);
        } else if (!isPreallocated && bufferedBytes > maxBufferedBytes / 16) {
            // Growing in steps would allocate three times as much, in the old generation.
            isPreallocated = true;
            double factor = Math.min(
                    (double) Math.min(maxBufferedBytes, maxStoredBytes) / bufferedBytes, (double) MAX_ROWS / rowCount);
            leaves.forEach(leaf -> leaf.preallocate(factor * PREALLOCATION_MARGIN));
        }
    }

    private long getBufferedBytes() {
        long bytes = 0;
        for (LeafColumnBuffer leaf : leaves) {
            bytes += leaf.getRetainedBytes();
        }
        return bytes;
    }

    @Override
    public void flush(FileEncoder.ChunkSink<EncodedRowGroup> sink) throws IOException {
        if (rowCount == 0) {
            return;
        }
        long bufferedBytes = getBufferedBytes();
        List<ColumnMetaData> chunks = new ArrayList<>();
        PageStore pages = new PageStore(segmentPool);
        for (LeafColumnBuffer leaf : leaves) {
            chunks.add(chunkEncoder.encode(leaf, pages));
            leaf.clear(maxBufferedBytes);
        }
        EncodedRowGroup rowGroup = new EncodedRowGroup(chunks, pages, rowCount);
        rowCount = 0;
        compressionRatio = (double) rowGroup.getStoredBytes() / bufferedBytes;
        sink.add(rowGroup, rowGroup.getStoredBytes());
    }
}
