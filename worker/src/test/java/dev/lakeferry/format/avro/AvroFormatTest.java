package dev.lakeferry.format.avro;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.sync.FilesDestinationSpec.Compression;
import dev.lakeferry.format.FormatContract;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.util.RandomData;

class AvroFormatTest extends FormatContract {
    AvroFormatTest() {
        super(FileFormat.AVRO);
    }

    @Override
    protected List<Compression> listCompressions() {
        return List.of(Compression.NONE, Compression.DEFLATE, Compression.SNAPPY, Compression.ZSTD);
    }

    @Override
    protected List<Compression> listChecksummedCompressions() {
        return List.of(Compression.SNAPPY);
    }

    @Override
    protected boolean hasTrailer(Compression compression) {
        return false;
    }

    /** The header ends with the sync marker, which also ends each block. */
    @Override
    protected int getHeaderLength(byte[] file) {
        String bytes = new String(file, ISO_8859_1);
        return bytes.indexOf(bytes.substring(file.length - DataFileConstants.SYNC_SIZE)) + DataFileConstants.SYNC_SIZE;
    }

    /** The Avro library writes the file, because Lakeferry writes no enums. */
    @Override
    protected byte[] createFileWithoutChecksums() throws IOException {
        Schema schema = new Schema.Parser().parse("""
                {"type": "record", "name": "r", "fields": [
                  {"name": "id", "type": "long"},
                  {"name": "text", "type": ["null", "string"]},
                  {"name": "kind", "type": {"type": "enum", "name": "k", "symbols": ["A", "B"]}},
                  {"name": "items", "type": {"type": "array", "items": "int"}}]}""");
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
            writer.create(schema, file, new byte[DataFileConstants.SYNC_SIZE]);
            for (Object record : new RandomData(schema, 10, 1)) {
                writer.append(record);
            }
        }
        return file.toByteArray();
    }
}
