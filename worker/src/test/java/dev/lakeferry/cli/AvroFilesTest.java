package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.DecoderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads files written by the Apache Avro library from values in Avro's JSON encoding. */
class AvroFilesTest extends PreviewTestBase {
    static byte[] encodeAvro(String type, CodecFactory codec, List<String> values) throws IOException {
        Schema schema = new Schema.Parser()
                .parse("{'type':'record','name':'r','fields':[{'name':'v','type':%s},{'name':'k','type':'int'}]}"
                        .formatted(type)
                        .replace('\'', '"'));
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(schema))
                .setCodec(codec)
                .setSyncInterval(200)
                .create(schema, file)) {
            for (String value : values) {
                writer.append(new GenericDatumReader<>(schema)
                        .read(
                                null,
                                DecoderFactory.get()
                                        .jsonDecoder(
                                                schema,
                                                "{'v':%s,'k':7}"
                                                        .formatted(value)
                                                        .replace('\'', '"'))));
            }
        }
        return file.toByteArray();
    }

    private void writeAvroFile(String type, String... values) throws IOException {
        Files.write(resolveInputPath("a.avro"), encodeAvro(type, CodecFactory.nullCodec(), List.of(values)));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            'null' => null => string => null
            'boolean' => true => boolean => true
            'float' => 0.1 => float32 => 0.1
            'string' => '007' => string => '007'
            'bytes' => '\\u0000ÿ' => binary => 'AP8='
            {'type':'fixed','name':'f','size':1} => 'ÿ' => binary => '/w=='
            {'type':'enum','name':'e','symbols':['A','B']} => 'B' => string => 'B'
            {'type':'bytes','logicalType':'decimal','precision':4,'scale':2} => 'ÿ' => decimal(4,2) => -0.01
            {'type':'bytes','logicalType':'decimal','precision':76,'scale':2} => '\\u007f' => decimal(38,2) => 1.27
            {'type':'bytes','logicalType':'big-decimal'} => '\\u0002\\u007f\\u0002' => numeric => 12.7
            {'type':'string','logicalType':'uuid'} => 'f23e4567-e89b-12d3-a456-426614174000' => uuid => 'f23e4567-e89b-12d3-a456-426614174000'
            {'type':'fixed','name':'f','size':16,'logicalType':'uuid'} => '0000111122223333' => uuid => '30303030-3131-3131-3232-323233333333'
            {'type':'int','logicalType':'date'} => -1 => date => '1969-12-31'
            {'type':'int','logicalType':'time-millis'} => 1500 => time => '00:00:01.5'
            {'type':'long','logicalType':'time-micros'} => 1 => time => '00:00:00.000001'
            {'type':'long','logicalType':'timestamp-millis'} => -1 => timestamptz => '1969-12-31T23:59:59.999Z'
            {'type':'long','logicalType':'timestamp-nanos'} => 1 => string => '1970-01-01T00:00:00.000000001Z'
            {'type':'long','logicalType':'local-timestamp-micros'} => 1 => timestamp => '1970-01-01T00:00:00.000001'
            {'type':'long','logicalType':'local-timestamp-nanos'} => -1000 => timestamp => '1969-12-31T23:59:59.999999'
            {'type':'fixed','name':'f','size':12,'logicalType':'duration'} => '\\u0001\\u0000\\u0000\\u0000\\u0002\\u0000\\u0000\\u0000\\u0003\\u0000\\u0000\\u0000' => string => 'P1M2DT0.003S'
            {'type':'long','logicalType':'unheard-of'} => 5 => int64 => 5
            ['long','null'] => null => int64 => null
            ['null','int','long'] => {'int':1} => int64 => 1
            ['string','boolean'] => {'boolean':true} => boolean => true
            {'type':'array','items':['string','int']} => [{'string':'1'},{'int':1}] => list<json> => ['1',1]
            {'type':'map','values':{'type':'array','items':'int'}} => {'a':[1,2]} => map<string,list<int32>> => {'a':[1,2]}
            {'type':'record','name':'n','fields':[{'name':'next','type':['null','n']}]} => {'next':{'n':{'next':{'n':{'next':null}}}}} => struct<next:json> => {'next':{'next':{'next':null}}}
            """)
    void readsEveryType(String avroType, String value, String type, String expected) throws IOException {
        writeAvroFile(avroType, value, value);
        assertThat(previewTypes("")).isEqualTo(type + " int32");
        assertThat(previewRows()).isEqualTo("{'v':%s,'k':7} {'v':%<s,'k':7}".formatted(expected));
        assertThat(previewRows("", "columns: [{name: k}], undeclaredColumns: Ignore"))
                .isEqualTo("{'k':7} {'k':7}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "deflate", "snappy", "bzip2", "xz", "zstandard"})
    void readsEveryCodecAndDetectsTruncation(String codec) throws IOException {
        List<String> values =
                IntStream.range(0, 300).mapToObj(Integer::toString).toList();
        byte[] fileBytes = encodeAvro("'int'", CodecFactory.fromString(codec), values);
        Files.write(resolveInputPath("a.avro"), fileBytes);
        assertThat(previewRows())
                .isEqualTo(values.stream().map("{'v':%s,'k':7}"::formatted).collect(joining(" ")));

        for (int truncatedByteCount : List.of(1, 17, 40)) {
            Files.write(resolveInputPath("a.avro"), Arrays.copyOf(fileBytes, fileBytes.length - truncatedByteCount));
            runPreview("").assertFailed(3, ErrorCode.CORRUPT_FILE, "a.avro: the Avro data is corrupt or truncated");
        }
    }

    @Test
    void readsDoublesAsStringsWhenConfigured() throws IOException {
        writeAvroFile("'double'", "0.1");
        assertThat(previewRows()).isEqualTo("{'v':0.1,'k':7}");
        assertThat(previewRows("avro: {doubleAsString: true}", "")).isEqualTo("{'v':'0.1','k':7}");
    }

    @Test
    void rejectsValueOutsideLogicalType() throws IOException {
        writeAvroFile("{'type':'long','logicalType':'timestamp-millis'}", "0", Long.toString(Long.MAX_VALUE));
        runPreview("")
                .assertFailed(
                        3,
                        ErrorCode.MALFORMED_RECORD,
                        "a.avro, record 2: the column 'v'",
                        "out of the range of timestamptz");
        writeAvroFile("{'type':'string','logicalType':'uuid'}", "''");
        runPreview("").assertFailed(3, ErrorCode.MALFORMED_RECORD, "a.avro, record 1", "not a valid uuid");
    }

    @Test
    void rejectsRecordExceedingDecodedSizeLimit() throws IOException {
        Schema nulls = Schema.createArray(Schema.create(Schema.Type.NULL));
        try (DataFileWriter<Object> writer = new DataFileWriter<>(new GenericDatumWriter<>(nulls))
                .create(nulls, resolveInputPath("a.avro").toFile())) {
            writer.appendEncoded(ByteBuffer.wrap(new byte[] {-2, -1, -1, -1, -1, 127, 0}));
        }
        runPreview("")
                .assertFailed(3, ErrorCode.FORMAT_LIMIT_EXCEEDED, "a.avro, record 1: the record is longer than 64 MiB");
    }

    @Test
    void rejectsNonAvroFile() {
        putFile("a.avro", "id\n1\n");
        runPreview("").assertFailed(3, ErrorCode.CORRUPT_FILE, "a.avro: the Avro magic bytes are missing");
    }
}
