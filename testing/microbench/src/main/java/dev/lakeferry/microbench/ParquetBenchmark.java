package dev.lakeferry.microbench;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.format.parquet.write.EncodedRowGroup;
import dev.lakeferry.format.parquet.write.ParquetEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.WorkerContext;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.VersionParser;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.infra.Blackhole;

/** Encodes and decodes one uncompressed row group. The library's side has no page headers, checksums or footer. */
public class ParquetBenchmark extends KernelBenchmark {
    private static final MessageType LIBRARY_SCHEMA = MessageTypeParser.parseMessageType(
            "message sample { optional int64 id; optional double price; optional int64 created; optional binary country (STRING); optional binary note (STRING); }");

    private final Batch rows = createBatch();
    private final ParquetEncoder encoder = ParquetEncoder.create(
            SampleTable.SCHEMA,
            CompressionType.NONE,
            false,
            WorkerContext.create().memory());
    private final FileEncoder.ChunkBuilder<EncodedRowGroup> builder = encoder.createChunkBuilder(Long.MAX_VALUE);
    private final FileDecoder.RandomAccess decoder =
            (FileDecoder.RandomAccess) SampleTable.createDecoder(FileFormat.PARQUET);
    private final byte[] file;
    private final Map<ColumnDescriptor, InMemoryPages> pages;

    public ParquetBenchmark() {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (FileEncoder.Output<EncodedRowGroup> writer = encoder.open(output)) {
            encodeRows((rowGroup, _) -> writer.write(rowGroup));
            writer.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        file = output.toByteArray();
        pages = writeLibraryPages();
    }

    private static Batch createBatch() {
        Batch batch = new Batch(SampleTable.SCHEMA, SampleTable.ROW_COUNT);
        for (int column = 0; column < SampleTable.SCHEMA.size(); column++) {
            SampleTable.convertColumn(SampleTable.createTextColumn(column), column, batch.getVector(column));
        }
        batch.setRowCount(SampleTable.ROW_COUNT);
        return batch;
    }

    private void encodeRows(FileEncoder.ChunkSink<EncodedRowGroup> sink) throws IOException {
        builder.append(RowRange.of(rows), sink);
        builder.flush(sink);
    }

    private Map<ColumnDescriptor, InMemoryPages> writeLibraryPages() {
        Map<ColumnDescriptor, InMemoryPages> written = new LinkedHashMap<>();
        try (ColumnWriteStore store = ParquetProperties.builder()
                .build()
                .newColumnWriteStore(
                        LIBRARY_SCHEMA, column -> written.computeIfAbsent(column, _ -> new InMemoryPages()))) {
            List<ColumnWriter> writers = LIBRARY_SCHEMA.getColumns().stream()
                    .map(store::getColumnWriter)
                    .toList();
            for (int row = 0; row < SampleTable.ROW_COUNT; row++) {
                for (int column = 0; column < writers.size(); column++) {
                    writeValue(rows.getVector(column), row, writers.get(column));
                }
                store.endRecord();
            }
        }
        return written;
    }

    private static void writeValue(Vector values, int row, ColumnWriter writer) {
        if (values instanceof BytesVector text) {
            writer.write(Binary.fromConstantByteArray(text.getBytes(), text.getStart(row), text.getLength(row)), 0, 1);
        } else if (values instanceof DoubleVector floats) {
            writer.write(floats.get(row), 0, 1);
        } else {
            writer.write(((LongVector) values).get(row), 0, 1);
        }
    }

    @Benchmark
    public void writeWithLakeferry(Blackhole blackhole) throws IOException {
        encodeRows((rowGroup, _) -> blackhole.consume(rowGroup));
    }

    @Benchmark
    public void writeWithParquetJava(Blackhole blackhole) {
        blackhole.consume(writeLibraryPages());
    }

    @Benchmark
    public void readWithLakeferry(Blackhole blackhole) {
        SampleTable.consumeBatches(
                decoder.openReader(
                        SampleTable.createProperties(FileFormat.PARQUET),
                        RandomAccessInput.of(file),
                        ReadOptions.ALL_COLUMNS),
                blackhole);
    }

    @Benchmark
    public void readWithParquetJava(Blackhole blackhole) {
        pages.forEach((column, columnPages) -> {
            ColumnReader reader = new ColumnReaderImpl(
                    column,
                    columnPages.openReader(),
                    new PrimitiveConverter() {},
                    new VersionParser.ParsedVersion("parquet-mr", "1.18.0", ""));
            for (int row = 0; row < SampleTable.ROW_COUNT; row++) {
                switch (column.getPrimitiveType().getPrimitiveTypeName()) {
                    case INT64 -> blackhole.consume(reader.getLong());
                    case DOUBLE -> blackhole.consume(reader.getDouble());
                    default -> blackhole.consume(reader.getBinary());
                }
                reader.consume();
            }
        });
    }
}
