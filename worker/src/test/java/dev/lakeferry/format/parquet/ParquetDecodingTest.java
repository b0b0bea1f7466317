package dev.lakeferry.format.parquet;

import static dev.lakeferry.io.context.TestWorkerContext.WORKER_CONTEXT;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.RandomAccessInput;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * parquet-java writes each random value twice: to a flat column, which is decoded in runs, and to a field of a struct,
 * which is decoded one value at a time.
 */
class ParquetDecodingTest {
    private static final int ROW_COUNT = 3000;

    /** {@code isVerbatim} tells whether the decoded value has the same text as the generated one. */
    private record Field(String declaration, boolean isVerbatim, Function<Random, Object> generator) {}

    private static final List<Field> FIELDS = List.of(
            new Field("boolean %s", true, Random::nextBoolean),
            new Field("int32 %s", true, Random::nextInt),
            new Field("int64 %s", true, Random::nextLong),
            new Field("float %s", true, random -> random.nextInt(-999, 999) + 0.25f),
            new Field("double %s", true, random -> random.nextInt(-99_999, 99_999) + 0.125),
            new Field("binary %s (STRING)", true, random -> "é" + random.nextInt()),
            new Field("binary %s (STRING)", true, random -> "x".repeat(random.nextInt(1 << random.nextInt(12)))),
            new Field("int32 %s (DATE)", false, random -> random.nextInt(-99_999, 99_999)),
            new Field("int64 %s (TIMESTAMP(MICROS,true))", false, random -> random.nextLong() >> 12),
            new Field("int64 %s (TIMESTAMP(MILLIS,false))", false, random -> random.nextLong() >> 22),
            new Field("int64 %s (TIMESTAMP(NANOS,true))", false, Random::nextLong),
            new Field(
                    "int96 %s",
                    false, random -> new NanoTime(random.nextInt(2_000_000, 3_000_000), random.nextLong(1L << 46))),
            new Field("int32 %s (DECIMAL(9,2))", false, random -> random.nextInt() >> 3),
            new Field("int64 %s (DECIMAL(18,4))", false, random -> random.nextLong() >> 4),
            new Field(
                    "binary %s (DECIMAL(38,3))",
                    false,
                    random -> Binary.fromConstantByteArray(
                            new BigInteger(random.nextInt(100), random).negate().toByteArray())),
            new Field("fixed_len_byte_array(9) %s (DECIMAL(21,1))", false, random -> generateBytes(random, 9)),
            new Field("fixed_len_byte_array(16) %s (UUID)", false, random -> generateBytes(random, 16)),
            new Field("fixed_len_byte_array(3) %s", false, random -> generateBytes(random, 3)));

    @TempDir
    Path tempDirectory;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7})
    void decodesRunsLikeSingleValues(int seed) throws IOException {
        Random random = new Random(seed * 7919L);
        List<List<Object>> columns =
                FIELDS.stream().map(field -> generateValues(field, random)).toList();
        byte[] file = writeFile(columns, seed, random);

        List<List<String>> flatRows = readRows(file, false, 1 + random.nextInt(2000));

        assertThat(flatRows).hasSize(ROW_COUNT).isEqualTo(readRows(file, true, 100));
        for (int column = 0; column < FIELDS.size(); column++) {
            for (int row = 0; row < ROW_COUNT; row++) {
                Object value = columns.get(column).get(row);
                if (value == null || FIELDS.get(column).isVerbatim) {
                    assertThat(flatRows.get(row).get(column)).isEqualTo(value == null ? null : value.toString());
                }
            }
        }
    }

    private static Binary generateBytes(Random random, int length) {
        byte[] bytes = new byte[length];
        random.nextBytes(bytes);
        return Binary.fromConstantByteArray(bytes);
    }

    /** Alternates stretches of NULLs, repeated values and distinct values, so that all kinds of runs occur. */
    private static List<Object> generateValues(Field field, Random random) {
        List<Object> values = new ArrayList<>();
        while (values.size() < ROW_COUNT) {
            int nullPercent = List.of(0, 0, 30, 100).get(random.nextInt(4));
            int distinctCount = 1 << random.nextInt(9);
            for (int remaining = random.nextInt(600); remaining > 0; remaining--) {
                values.add(
                        random.nextInt(100) < nullPercent
                                ? null
                                : field.generator.apply(new Random(7919L * random.nextInt(distinctCount))));
            }
        }
        return values;
    }

    private byte[] writeFile(List<List<Object>> columns, int seed, Random random) throws IOException {
        String fields = IntStream.range(0, FIELDS.size())
                .mapToObj(i -> "optional " + FIELDS.get(i).declaration.formatted("c" + i) + ";")
                .collect(joining());
        MessageType schema =
                MessageTypeParser.parseMessageType("message m {%s required group nested {%<s}}".formatted(fields));
        Path file = tempDirectory.resolve("a.parquet");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withWriterVersion(seed % 2 == 0 ? WriterVersion.PARQUET_1_0 : WriterVersion.PARQUET_2_0)
                .withDictionaryEncoding(seed % 4 < 2)
                .withCompressionCodec(seed < 4 ? CompressionCodecName.SNAPPY : CompressionCodecName.UNCOMPRESSED)
                .withByteStreamSplitEncoding(seed == 6)
                .withDictionaryPageSize(500 + random.nextInt(3000))
                .withPageSize(20_000 + random.nextInt(100_000))
                .withPageRowCountLimit(100 + random.nextInt(ROW_COUNT))
                .withRowGroupRowCountLimit(1000 + random.nextInt(ROW_COUNT))
                .build()) {
            for (int row = 0; row < ROW_COUNT; row++) {
                Group record = new SimpleGroup(schema);
                Group nested = record.addGroup("nested");
                for (int column = 0; column < columns.size(); column++) {
                    addValue(record, column, columns.get(column).get(row));
                    addValue(nested, column, columns.get(column).get(row));
                }
                writer.write(record);
            }
        }
        return Files.readAllBytes(file);
    }

    private static void addValue(Group group, int column, Object value) {
        switch (value) {
            case null -> {}
            case Boolean flag -> group.add(column, flag);
            case Integer number -> group.add(column, number);
            case Long number -> group.add(column, number);
            case Float number -> group.add(column, number);
            case Double number -> group.add(column, number);
            case String text -> group.add(column, text);
            case NanoTime time -> group.add(column, time);
            default -> group.add(column, (Binary) value);
        }
    }

    private static List<List<String>> readRows(byte[] file, boolean isNested, int batchCapacity) {
        ParquetReader reader = ParquetReader.open(
                new SourceProperties("a.parquet", FileFormat.PARQUET, ValueFormat.DEFAULT),
                RandomAccessInput.of(file),
                ParquetReader.Decimals.EXACT,
                ReadOptions.of(name -> name.equals("nested") == isNested),
                WORKER_CONTEXT.memory());
        DataType.Struct type = isNested
                ? (DataType.Struct) reader.getSchema().getColumn(0).type()
                : reader.getSchema().toStruct();
        List<List<String>> rows = new ArrayList<>();
        for (Batch batch = new Batch(reader.getSchema(), batchCapacity); reader.read(batch); ) {
            for (int row = 0; row < batch.getRowCount(); row++) {
                assertThat(batch.getSourcePosition(row)).isEqualTo(rows.size() + 1);
                List<String> values = new ArrayList<>();
                for (int column = 0; column < FIELDS.size(); column++) {
                    Vector vector =
                            isNested ? ((StructVector) batch.getVector(0)).getField(column) : batch.getVector(column);
                    values.add(
                            vector.isNull(row)
                                    ? null
                                    : JsonWriter.formatValue(
                                            type.fields().get(column).type(), vector, row));
                }
                rows.add(values);
            }
        }
        return rows;
    }
}
