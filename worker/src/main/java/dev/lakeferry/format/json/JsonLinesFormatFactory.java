package dev.lakeferry.format.json;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.FileEncoderFactory;
import dev.lakeferry.format.FormatFactory;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.WorkerContext;
import java.util.List;

/** JSON with one record on each line. It has the reader and the options of {@link JsonFormatFactory}. */
public final class JsonLinesFormatFactory implements FormatFactory {
    @Override
    public FileFormat getFormat() {
        return FileFormat.JSONL;
    }

    @Override
    public List<String> getExtensions() {
        return List.of("jsonl", "ndjson");
    }

    @Override
    public FileDecoder createDecoder(FilesSpec files, WorkerContext workerContext) {
        return new JsonFormatFactory().createDecoder(files, workerContext);
    }

    @Override
    public FileEncoderFactory createEncoderFactory(FilesDestinationSpec files, WorkerContext workerContext) {
        return new EncoderFactory(CompressionType.of(files.resolveCompression()));
    }

    private record EncoderFactory(CompressionType codec) implements FileEncoderFactory {
        @Override
        public String getFileExtension() {
            return "jsonl" + codec.getFileSuffix();
        }

        @Override
        public FileEncoder<?> createEncoder(Schema schema, boolean uuidAndTimeAsStrings) {
            return new JsonLinesEncoder(schema, codec);
        }
    }
}
