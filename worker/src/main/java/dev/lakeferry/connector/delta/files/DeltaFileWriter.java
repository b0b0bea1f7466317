package dev.lakeferry.connector.delta.files;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.delta.log.TableSchema;
import dev.lakeferry.connector.lakehouse.AddedDataFile;
import dev.lakeferry.connector.lakehouse.DataFileWriter;
import dev.lakeferry.connector.lakehouse.StagedDataFiles;
import dev.lakeferry.connector.output.ChunkBatchEncoder;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.parquet.write.ColumnStatistics;
import dev.lakeferry.format.parquet.write.EncodedRowGroup;
import dev.lakeferry.format.parquet.write.ParquetEncoder;
import dev.lakeferry.format.parquet.write.ParquetFileWriter;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.Transaction;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes Parquet files without the partition columns. A file is created with its first row, and finished at the target size. */
final class DeltaFileWriter implements DataFileWriter {
    /** Large enough for readers, and small enough that a merge of a few rows rewrites little. */
    private static final long TARGET_BYTES = 128 << 20;

    private record OpenFile(
            String path,
            List<@Nullable String> partitionValues,
            Upload upload,
            CountingOutputStream countingOutput,
            ParquetFileWriter parquet) {}

    private final TableSchema schema;

    private final StagedDataFiles files;
    private final int[] dataColumnIndexes;
    private final ParquetEncoder encoder;

    /** Buffers the rows of {@link #write}. */
    private final FileEncoder.ChunkBuilder<EncodedRowGroup> builder;

    /** The partition of the rows since the last {@link #finishFile}, or null if there are none. */
    private @Nullable List<@Nullable String> partitionValues;

    private @Nullable OpenFile currentFile;
    private long rowCount;

    DeltaFileWriter(TableSchema schema, StagedDataFiles files, MemoryManager memoryManager) {
        this.schema = schema;

        this.files = files;
        this.dataColumnIndexes = Arrays.stream(schema.logical().getColumnIndexes())
                .filter(column -> !schema.partitionIndexes().contains(column))
                .toArray();
        this.encoder = new ParquetEncoder(
                new DataType.Struct(Arrays.stream(dataColumnIndexes)
                        .mapToObj(schema.physical()::get)
                        .toList()),
                schema.annotations(),
                CompressionType.SNAPPY,
                memoryManager);
        this.builder = encoder.createChunkBuilder(TARGET_BYTES);
    }

    @Override
    public BatchEncoder createEncoder() {
        return new ChunkBatchEncoder<>(
                schema.logical(),
                encoder.createChunkBuilder(TARGET_BYTES),
                rowGroup -> writeRowGroup(rowGroup, List.of()));
    }

    @Override
    public OptionalLong getPreferredInputBytes() {
        return encoder.getPreferredInputBytes();
    }

    @Override
    public void write(RowRange rows) {
        List<@Nullable String> partition = partitionValues == null ? formatPartitionValues(rows) : partitionValues;
        partitionValues = partition;
        try {
            builder.append(
                    new RowRange(
                            Arrays.stream(dataColumnIndexes)
                                    .mapToObj(rows.columns()::get)
                                    .toList(),
                            rows.from(),
                            rows.to()),
                    (rowGroup, _) -> writeRowGroup(rowGroup, partition));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<@Nullable String> formatPartitionValues(RowRange rows) {
        List<@Nullable String> values = new ArrayList<>();
        for (int column : schema.partitionIndexes()) {
            values.add(PartitionValues.formatValue(
                    schema.physical().get(column).type(), rows.columns().get(column), rows.from()));
        }
        return values;
    }

    private void writeRowGroup(EncodedRowGroup rowGroup, List<@Nullable String> partition) {
        try {
            currentFile = currentFile == null ? startFile(partition) : currentFile;
            currentFile.parquet.write(rowGroup);
            rowCount += rowGroup.getRowCount();
            if (currentFile.parquet.hasReachedSize(TARGET_BYTES)) {
                stageCurrentFile();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private OpenFile startFile(List<@Nullable String> partition) throws IOException {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < partition.size(); i++) {
            path.append(PartitionValues.formatDirectoryName(
                    schema.physical().get(schema.partitionIndexes().get(i)).name(), partition.get(i)));
        }
        path.append("part-").append(UUID.randomUUID()).append(".snappy.parquet");
        Upload upload = files.startUpload(path.toString());
        CountingOutputStream countingOutput = new CountingOutputStream(upload);
        return new OpenFile(path.toString(), partition, upload, countingOutput, encoder.open(countingOutput));
    }

    @Override
    public void finishFile() {
        List<@Nullable String> partition = partitionValues;
        partitionValues = null;
        try {
            builder.flush((rowGroup, _) -> writeRowGroup(rowGroup, requireNonNull(partition)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        stageCurrentFile();
    }

    private void stageCurrentFile() {
        OpenFile finishedFile = currentFile;
        if (finishedFile == null) {
            return;
        }
        try {
            finishedFile.parquet.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        String statistics =
                FileStatistics.toJson(rowCount, selectIndexedStatistics(finishedFile.parquet.getColumnStatistics()));
        currentFile = null;
        rowCount = 0;
        files.finishUpload(
                finishedFile.upload,
                new AddedDataFile(
                        finishedFile.path,
                        finishedFile.countingOutput.getByteCount(),
                        finishedFile.partitionValues,
                        statistics));
    }

    /**
     * Returns the statistics of the columns that the table indexes, and of {@code _source_file}, by which the rows of a
     * changed file are found.
     */
    private List<ColumnStatistics> selectIndexedStatistics(List<ColumnStatistics> columnStatistics) {
        int sourceFileIndex = schema.logical().toStruct().indexOf(Transaction.SOURCE_FILE);
        List<String> sourceFilePath = sourceFileIndex < 0
                ? List.of()
                : List.of(schema.physical().get(sourceFileIndex).name());
        return IntStream.range(0, columnStatistics.size())
                .filter(i -> schema.indexedColumnCount() < 0
                        || i < schema.indexedColumnCount()
                        || columnStatistics.get(i).path().equals(sourceFilePath))
                .mapToObj(columnStatistics::get)
                .toList();
    }

    @Override
    public void close() {
        if (currentFile != null) {

            currentFile.upload.close();
        }
    }
}
