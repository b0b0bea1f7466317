package dev.lakeferry.connector.duckdb;

import dev.lakeferry.common.error.TempDirectoryFailures;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.parquet.write.EncodedRowGroup;
import dev.lakeferry.format.parquet.write.ParquetEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.Fragment;
import dev.lakeferry.spi.destination.FragmentSink;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.io.output.ChunkedOutputStream;

/**
 * Encodes batches of one schema into uncompressed Parquet files of one row group each. The task writes each file itself, so rows
 * that wait for DuckDB occupy no heap memory.
 */
final class StagedFileEncoder implements BatchEncoder {
    private static final int WRITE_BYTES = 64 * 1024;

    /** The pages of a larger column outlive the young generation, so that garbage fills the heap, and with it the pod's memory. */
    private static final long MAX_COLUMN_BYTES = 1 << 20;

    private final ParquetEncoder parquetEncoder;
    private final FileEncoder.ChunkBuilder<EncodedRowGroup> rowGroupBuilder;
    private final Path directory;
    private final long maxFileBytes;
    private final Consumer<StagedFile> fileWriter;

    /** The size of the buffered values of each column. */
    private final long[] columnBytes;

    /** The transaction's thread calls {@code fileWriter} with each file, which it must then delete. */
    StagedFileEncoder(Schema schema, Path directory, MemoryManager memoryManager, Consumer<StagedFile> fileWriter) {
        // Columns are inserted by position, so their names cannot conflict with the virtual columns of read_parquet.
        DataType.Struct rowType = new DataType.Struct(IntStream.range(0, schema.size())
                .mapToObj(i -> new DataType.Field("c" + i, schema.getColumn(i).type()))
                .toList());
        this.parquetEncoder = new ParquetEncoder(rowType, Map.of(), CompressionType.NONE, memoryManager);
        this.rowGroupBuilder = parquetEncoder.createChunkBuilder(Long.MAX_VALUE);
        this.directory = directory;
        this.maxFileBytes = memoryManager.getRowGroupBytes() / 4;
        this.fileWriter = fileWriter;
        this.columnBytes = new long[schema.size()];
    }

    @Override
    public void append(Batch batch, FragmentSink sink) {
        for (int i = 0; i < columnBytes.length; i++) {
            columnBytes[i] += new RowRange(List.of(batch.getVector(i)), 0, batch.getRowCount()).estimateSize();
        }
        try {
            rowGroupBuilder.append(RowRange.of(batch), (rowGroup, _) -> stageRowGroup(rowGroup, sink));
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
        if (getBufferedBytes() >= maxFileBytes || getWidestColumnBytes() >= MAX_COLUMN_BYTES) {
            flush(sink);
        }
    }

    @Override
    public void flush(FragmentSink sink) {
        try {
            rowGroupBuilder.flush((rowGroup, _) -> stageRowGroup(rowGroup, sink));
        } catch (IOException e) {
            throw TempDirectoryFailures.translateError(e);
        }
    }

    private long getBufferedBytes() {
        return Arrays.stream(columnBytes).sum();
    }

    private long getWidestColumnBytes() {
        return Arrays.stream(columnBytes).max().orElse(0);
    }

    private void stageRowGroup(EncodedRowGroup rowGroup, FragmentSink sink) throws IOException {
        StagedFile file = new StagedFile(
                Files.createDirectories(directory).resolve(UUID.randomUUID() + ".parquet"),
                rowGroup.getRowCount(),
                getBufferedBytes(),
                getWidestColumnBytes());
        Arrays.fill(columnBytes, 0);
        // A file channel would copy each large write into native memory of the same size.
        try (OutputStream out = new BufferedOutputStream(
                        ChunkedOutputStream.builder()
                                .setPath(file.path())
                                .setBufferSize(WRITE_BYTES)
                                .get(),
                        WRITE_BYTES);
                FileEncoder.Output<EncodedRowGroup> output = parquetEncoder.open(out)) {
            output.write(rowGroup);
            output.finish();
        }
        sink.add(new Fragment(file.valueBytes(), () -> fileWriter.accept(file), file::delete));
    }
}
