package dev.lakeferry.format.parquet.write;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class RowGroupBuilderTest {
    @Test
    void fillsRowGroupWithoutGrowingItsBuffer() throws IOException {
        Schema schema = new Schema(List.of(Column.ofText("value")));
        Batch batch = new Batch(schema, 250);
        batch.setRowCount(batch.getCapacity());
        for (int row = 0; row < batch.getRowCount(); row++) {
            ((BytesVector) batch.getVector(0)).put(row, "x".repeat(1000));
        }
        MemoryManager memory = new MemoryManager(256 << 20);
        FileEncoder.ChunkBuilder<EncodedRowGroup> builder = ParquetEncoder.create(
                        schema, CompressionType.SNAPPY, false, memory)
                .createChunkBuilder(Long.MAX_VALUE);
        List<EncodedRowGroup> rowGroups = new ArrayList<>();
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long initialBytes = threads.getCurrentThreadAllocatedBytes();

        while (rowGroups.isEmpty()) {
            builder.append(RowRange.of(batch), (rowGroup, _) -> rowGroups.add(rowGroup));
        }

        assertThat(threads.getCurrentThreadAllocatedBytes() - initialBytes).isLessThan(2 * memory.getRowGroupBytes());
    }
}
