package dev.lakeferry.format.avro;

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
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.io.context.WorkerContext;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;

/** Apache Avro object container files. */
public final class AvroFormatFactory implements FormatFactory {
    @Override
    public FileFormat getFormat() {
        return FileFormat.AVRO;
    }

    @Override
    public List<String> getExtensions() {
        return List.of("avro");
    }

    @Override
    public FileDecoder createDecoder(FilesSpec files, WorkerContext workerContext) {
        return new Decoder(
                isExplicitlyTrue(files.avro().doubleAsString())
                        ? AvroReader.Doubles.AS_STRINGS
                        : AvroReader.Doubles.AS_FLOATS,
                workerContext.memory());
    }

    @Override
    public FileEncoderFactory createEncoderFactory(FilesDestinationSpec files, WorkerContext workerContext) {
        return new EncoderFactory(CompressionType.of(files.resolveCompression()));
    }

    private record Decoder(AvroReader.Doubles doubles, MemoryManager memoryManager) implements FileDecoder.Sequential {
        @Override
        public BatchReader openReader(
                SourceProperties properties, InputStream input, ReadOptions readOptions, ReadRange readRange) {
            return AvroReader.open(properties, input, doubles, readOptions, readRange, memoryManager);
        }

        @Override
        public Optional<SplitDecoder> createSplitDecoder(
                SourceProperties properties, InputStream input, ReadOptions readOptions) {
            return AvroSplitDecoder.create(properties, input, doubles, readOptions, memoryManager);
        }
    }

    private record EncoderFactory(CompressionType codec) implements FileEncoderFactory {
        @Override
        public String getFileExtension() {
            return "avro";
        }

        @Override
        public Column toStorageColumn(Column column) {
            DataType type = withTextKeys(column.type());
            return (type.equals(column.type()) ? column : column.withType(type)).withFiniteDecimals();
        }

        private static DataType withTextKeys(DataType type) {
            return switch (type) {
                case DataType.MapOf map -> new DataType.MapOf(DataType.Scalar.STRING, withTextKeys(map.value()));
                case DataType.ListOf list -> new DataType.ListOf(withTextKeys(list.element()));
                case DataType.Struct struct ->
                    new DataType.Struct(struct.fields().stream()
                            .map(field -> new DataType.Field(field.name(), withTextKeys(field.type())))
                            .toList());
                default -> type;
            };
        }

        @Override
        public FileEncoder<?> createEncoder(Schema schema, boolean uuidAndTimeAsStrings) {
            return new AvroEncoder(schema, codec);
        }
    }
}
