package dev.lakeferry.format.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.sync.FilesDestinationSpec.Compression;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.SequentialOutput;
import dev.lakeferry.format.TextFormatContract;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.compression.CompressionType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;

class JsonFormatTest extends TextFormatContract {
    JsonFormatTest() {
        super(FileFormat.JSON);
    }

    @Override
    protected boolean hasTrailer(Compression compression) {
        return true;
    }

    /** Lakeferry does not write this format, so this method turns JSON lines into an array. */
    @Override
    protected byte[] encodeFile(Batch rows, Compression compression) throws IOException {
        String array = new String(encodeFile(FileFormat.JSONL, rows, Compression.NONE), UTF_8)
                .lines()
                .collect(joining(",\n", "[\n", "\n]"));
        ByteArrayBuilder content = new ByteArrayBuilder(0);
        content.write(array.getBytes(UTF_8));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (SequentialOutput output = new SequentialOutput(file, CompressionType.of(compression))) {
            output.write(content);
            output.finish();
        }
        return file.toByteArray();
    }
}
