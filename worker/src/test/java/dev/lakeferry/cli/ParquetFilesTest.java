package dev.lakeferry.cli;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.common.error.ErrorCode;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.ObjIntConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that DuckDB and parquet-java have written. */
class ParquetFilesTest extends PreviewTestBase {
    private void writeParquet(
            String fields,
            UnaryOperator<ExampleParquetWriter.Builder> settings,
            int rowCount,
            ObjIntConsumer<Group> fill)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        ExampleParquetWriter.Builder builder = ExampleParquetWriter.builder(
                        new LocalOutputFile(resolveInputPath("a.parquet")))
                .withType(schema)
                .withWriteMode(ParquetFileWriter.Mode.OVERWRITE);
        try (ParquetWriter<Group> writer = settings.apply(builder).build()) {
            for (int i = 0; i < rowCount; i++) {
                Group row = new SimpleGroup(schema);
                fill.accept(row, i);
                writer.write(row);
            }
        }
    }

    private void writeParquet(String fields, Consumer<Group> fill) throws IOException {
        writeParquet(fields, builder -> builder, 1, (row, _) -> fill.accept(row));
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            true => boolean => true
            -7::TINYINT => int32 => -7
            65535::USMALLINT => int32 => 65535
            4294967295::UINTEGER => int64 => 4294967295
            18446744073709551615::UBIGINT => decimal(20,0) => 18446744073709551615
            0.1::FLOAT => float32 => 0.1
            '-inf'::DOUBLE => float64 => '-Infinity'
            -1.25::DECIMAL(4,2) => decimal(4,2) => -1.25
            -1.25::DECIMAL(30,2) => decimal(30,2) => -1.25
            -12345678901234567890.5::DECIMAL(38,1) => decimal(38,1) => -12345678901234567890.5
            '007' => string => '007'
            '2024-01-02' => string => '2024-01-02'
            '\\x00\\xFF'::BLOB => binary => 'AP8='
            DATE '0001-01-01' => date => '0001-01-01'
            TIME '23:59:59.999999' => time => '23:59:59.999999'
            '1969-12-31 23:59:59.5'::TIMESTAMP_MS => timestamp => '1969-12-31T23:59:59.5'
            '1969-12-31 23:59:59.999999'::TIMESTAMP_NS => timestamp => '1969-12-31T23:59:59.999999'
            '1969-12-31 23:59:59.999999999'::TIMESTAMP_NS => string => '1969-12-31T23:59:59.999999999'
            TIMESTAMPTZ '2031-01-01 00:00:00+00' => timestamptz => '2031-01-01T00:00:00Z'
            'f23e4567-e89b-12d3-a456-426614174000'::UUID => uuid => 'f23e4567-e89b-12d3-a456-426614174000'
            '[1, 2]'::JSON => json => [1, 2]
            INTERVAL '14 months 3 days 1.5 seconds' => string => 'P14M3DT1.5S'
            [[1, NULL], [], NULL] => list<list<int32>> => [[1,null],[],null]
            MAP {1: {'a': [true]}, 2: NULL} => map<int32,struct<a:list<boolean>>> => {'1':{'a':[true]},'2':null}
            ['2024-01-01 00:00:00.000000001'::TIMESTAMP_NS] => json => ['2024-01-01T00:00:00.000000001']
            """)
    void readsEveryType(String value, String type, String expected) throws Exception {
        DuckDbFiles.writeParquet(
                resolveInputPath("a.parquet"),
                "SELECT CASE WHEN i = 1 THEN %s END AS v FROM range(3) r(i)".formatted(value));
        assertThat(previewTypes("")).isEqualTo(type);
        assertThat(previewRows()).isEqualTo("{'v':null} {'v':%s} {'v':null}".formatted(expected));
    }

    @ParameterizedTest
    @ValueSource(strings = {"uncompressed", "snappy", "gzip", "zstd", "brotli", "lz4_raw"})
    void readsEveryCodec(String codec) throws Exception {
        DuckDbFiles.writeParquet(
                resolveInputPath("a.parquet"),
                "SELECT i, 'n' || i AS s FROM range(5000) r(i)",
                "COMPRESSION " + codec,
                "ROW_GROUP_SIZE 2048");
        assertThat(previewRows())
                .isEqualTo(IntStream.range(0, 5000)
                        .mapToObj("{'i':%d,'s':'n%<d'}"::formatted)
                        .collect(joining(" ")));
    }

    @ParameterizedTest
    @CsvSource({"PARQUET_1_0,true,false", "PARQUET_1_0,false,true", "PARQUET_2_0,true,false", "PARQUET_2_0,false,false"
    })
    void readsEveryEncodingAcrossPages(WriterVersion version, boolean dictionary, boolean split) throws IOException {
        writeParquet(
                "required boolean b; optional int64 n; required double d; required binary s (STRING); repeated int32 r;",
                builder -> builder.withWriterVersion(version)
                        .withDictionaryEncoding(dictionary)
                        .withByteStreamSplitEncoding(split)
                        .withPageRowCountLimit(100)
                        .withDictionaryPageSize(2000),
                1000,
                (row, i) -> {
                    row.append("b", i % 3 == 0).append("d", i / 2.0).append("s", "name " + i / 2);
                    if (i >= 300) {
                        row.append("n", -7L * i).append("r", i).append("r", 1);
                    }
                });
        assertThat(previewRows())
                .isEqualTo(IntStream.range(0, 1000)
                        .mapToObj(i -> "{'b':%s,'n':%s,'d':%s,'s':'name %d','r':[%s]}"
                                .formatted(
                                        i % 3 == 0,
                                        i >= 300 ? -7 * i : "null",
                                        i / 2.0,
                                        i / 2,
                                        i >= 300 ? i + ",1" : ""))
                        .collect(joining(" ")));
    }

    @Test
    void rejectsTheRecordWithAValueOutOfRange() throws IOException {
        writeParquet(
                "required int32 t (TIME(MILLIS,false));",
                builder -> builder,
                300,
                (row, i) -> row.append("t", i == 41 ? -1 : i));
        runPreview("")
                .assertFailed(
                        3, ErrorCode.MALFORMED_RECORD, "a.parquet, record 42", "the column 't' has -1 milliseconds");
    }

    @Test
    void rejectsRecordWhoseColumnsTogetherExceedTheSizeLimit() throws IOException {
        Binary half = Binary.fromConstantByteArray(new byte[33 << 20]);
        writeParquet(
                "required binary a; required binary b;",
                builder -> builder.withDictionaryEncoding(false).withStatisticsEnabled(false),
                2,
                (row, i) -> row.append("a", i == 1 ? half : Binary.EMPTY).append("b", i == 1 ? half : Binary.EMPTY));
        runPreview("")
                .assertFailed(
                        3, ErrorCode.FORMAT_LIMIT_EXCEEDED, "a.parquet, record 2: the record is longer than 64 MiB");
    }

    @Test
    void readsLegacyListsAndMaps() throws IOException {
        writeParquet("""
                optional group bare (LIST) { repeated int32 element; }
                optional group pairs (LIST) { repeated group element { required int32 a; required int32 b; } }
                optional group avro (LIST) { repeated group array { required int32 a; } }
                optional group thrift (LIST) { repeated group thrift_tuple { required int32 a; } }
                optional group deep (LIST) { repeated group array (LIST) { repeated int32 array; } }
                optional group hive (LIST) { repeated group bag { optional int32 array_element; } }
                optional group old (MAP_KEY_VALUE) { repeated group map { required binary key (UTF8); optional int32 value; } }
                optional group keys (MAP) { repeated group key_value { required int32 key; } }""", row -> {
            row.addGroup("bare").append("element", 1).append("element", 2);
            row.addGroup("pairs").addGroup(0).append("a", 1).append("b", 2);
            row.addGroup("avro").addGroup(0).append("a", 1);
            row.addGroup("thrift").addGroup(0).append("a", 1);
            row.addGroup("deep").addGroup(0).append("array", 1).append("array", 2);
            row.addGroup("hive").addGroup(0).append("array_element", 1);
            row.addGroup("old").addGroup(0).append("key", "k").append("value", 1);
            row.addGroup("keys").addGroup(0).append("key", 1);
        });
        assertThat(previewRows())
                .isEqualTo(
                        "{'bare':[1,2],'pairs':[{'a':1,'b':2}],'avro':[{'a':1}],'thrift':[{'a':1}],'deep':[[1,2]],'hive':[1],'old':{'k':1},'keys':[1]}");
    }

    @Test
    void readsInt96BeyondTheRangeOfNanoseconds() throws IOException {
        writeParquet("required int96 at;", row -> row.append("at", new NanoTime(5_373_484, 86_399_999_999_000L)));
        assertThat(previewRows()).isEqualTo("{'at':'9999-12-31T23:59:59.999999'}");
    }

    @Test
    void rejectsInvalidUtf8UnlessDeclaredBinary() throws IOException {
        writeParquet(
                "required binary s (STRING);", row -> row.append("s", Binary.fromConstantByteArray(new byte[] {-1})));
        runPreview("")
                .assertFailed(3, ErrorCode.INVALID_TEXT_ENCODING, "a.parquet, record 1, column 's'", "not valid UTF-8");
        assertThat(previewRows("", "columns: [{name: s, type: binary}]")).isEqualTo("{'s':'/w=='}");
    }

    @Test
    void readsDecimalsAsFloatsOnlyWhenConfigured() throws Exception {
        DuckDbFiles.writeParquet(resolveInputPath("a.parquet"), "SELECT 0.10000000000000000001::DECIMAL(21,20) AS v");
        assertThat(previewRows("parquet: {decimalAsFloat: true}", "")).isEqualTo("{'v':0.1}");
        runPreview("", "columns: [{name: v, type: float64}]", "jsonl")
                .assertFailed(3, ErrorCode.LOSSY_CONVERSION, "record 1", "more digits than float64 keeps");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            1 => 5000000000 => int64 => 1|5000000000
            1 => 0.5::FLOAT => float64 => 1.0|0.5
            1::BIGINT => 0.5::DOUBLE => float64 => 1.0|0.5
            9007199254740993 => 0.5::DOUBLE => decimal(38,1) => 9007199254740993.0|0.5
            1.5::DECIMAL(5,1) => 0.25::DECIMAL(3,2) => decimal(6,2) => 1.50|0.25
            DATE '2024-01-02' => TIMESTAMP '2024-01-02 10:00:00' => timestamp => '2024-01-02T00:00:00'|'2024-01-02T10:00:00'
            1 => '007' => string => '1'|'007'
            {'a': 1} => {'b': 'x', 'A': 5000000000} => struct<a:int64,b:string> => {'a':1,'b':null}|{'a':5000000000,'b':'x'}
            [1] => 'x' => json => [1]|'x'
            """)
    void infersCommonSupertypeAcrossFiles(String first, String second, String type, String expected) throws Exception {
        DuckDbFiles.writeParquet(resolveInputPath("a.parquet"), "SELECT %s AS v".formatted(first));
        DuckDbFiles.writeParquet(resolveInputPath("b.parquet"), "SELECT %s AS V".formatted(second));
        putFile("c.csv", "v\n");
        assertThat(previewTypes("")).isEqualTo(type);
        assertThat(previewRows()).isEqualTo("{'v':" + expected.replace("|", "} {'v':") + "}");
    }

    @Test
    void readsGzippedParquetFile() throws Exception {
        byte[] plain = Files.readAllBytes(DuckDbFiles.writeParquet(tempDirectory.resolve("plain"), "SELECT 1 AS v"));
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(resolveInputPath("a.parquet.gz")))) {
            out.write(plain);
        }
        assertThat(previewRows()).isEqualTo("{'v':1}");
    }

    @Test
    void rejectsFilesOfDeltaTable() throws Exception {
        putFile("sales/_delta_log/00000000000000000000.json", "{\"commitInfo\":{}}");
        putFile("sales/y=1/part-0.parquet", "PAR1");
        runPreview("regex: parquet")
                .assertFailed(
                        2, ErrorCode.SOURCE_INSIDE_DELTA_TABLE, "part-0.parquet belongs to the Delta table", "sales/,");
        runPreview("regex: json").assertFailed(2, ErrorCode.SOURCE_INSIDE_DELTA_TABLE, "belongs to the Delta table");
    }

    /** Pages have checksums, so only corruption outside the pages can go undetected. */
    @Test
    void reportsMissingMagicBytes() throws IOException {
        writeParquet(
                "optional int64 n; repeated binary s (STRING);",
                builder -> builder.withPageRowCountLimit(10),
                30,
                (row, i) -> row.append("n", (long) i).append("s", "v" + i % 3));
        byte[] fileBytes = Files.readAllBytes(resolveInputPath("a.parquet"));
        Files.write(resolveInputPath("a.parquet"), Arrays.copyOf(fileBytes, fileBytes.length - 1));
        runPreview("").assertFailed(3, ErrorCode.CORRUPT_FILE, "a.parquet: the Parquet magic bytes are missing");
    }
}
