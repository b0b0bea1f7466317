package dev.lakeferry.format.parquet;

import static dev.lakeferry.format.SpecFields.isExplicitlyTrue;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.FileEncoderFactory;
import dev.lakeferry.format.FormatFactory;
import dev.lakeferry.format.RandomAccessInput;
import dev.lakeferry.format.RandomAccessSplit;
import dev.lakeferry.format.parquet.write.ParquetEncoder;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.io.context.WorkerContext;
import java.util.List;
import java.util.Map;

/** Apache Parquet. */
public final class ParquetFormatFactory implements FormatFactory {
    @Override
    public FileFormat getFormat() {
        return FileFormat.PARQUET;
    }

    @Override
    public List<String> getExtensions() {
        return List.of("parquet");
    }

    @Override
    public FileDecoder createDecoder(FilesSpec files, WorkerContext workerContext) {
        return new Decoder(ParquetFile.Settings.of(
                isExplicitlyTrue(files.parquet().decimalAsFloat())
                        ? ParquetReader.Decimals.AS_FLOATS
                        : ParquetReader.Decimals.EXACT,
                workerContext));
    }

    @Override
    public FileEncoderFactory createEncoderFactory(FilesDestinationSpec files, WorkerContext workerContext) {
        return new EncoderFactory(CompressionType.of(files.resolveCompression()), workerContext.memory());
    }

    private record Decoder(ParquetFile.Settings settings) implements FileDecoder.RandomAccess {
        @Override
        public BatchReader openReader(SourceProperties properties, RandomAccessInput input, ReadOptions readOptions) {
            return ParquetFile.open(properties, input, Map.of(), settings).openReader(input, readOptions);
        }

        @Override
        public List<RandomAccessSplit> planSplits(
                SourceProperties properties, RandomAccessInput input, ReadOptions readOptions, long targetBytes) {
            return ParquetFile.open(properties, input, Map.of(), settings).planSplits(input, readOptions, targetBytes);
        }
    }

    private record EncoderFactory(CompressionType codec, MemoryManager memoryManager) implements FileEncoderFactory {
        @Override
        public String getFileExtension() {
            return "parquet";
        }

        @Override
        public Column toStorageColumn(Column column) {
            return column.withFiniteDecimals();
        }

        @Override
        public boolean hasStringEncoding(DataType type) {
            return !StringEncodedTypes.toStoredType(type).equals(type);
        }

        @Override
        public FileEncoder<?> createEncoder(Schema schema, boolean uuidAndTimeAsStrings) {
            return ParquetEncoder.create(schema, codec, !uuidAndTimeAsStrings, memoryManager);
        }
    }
}
