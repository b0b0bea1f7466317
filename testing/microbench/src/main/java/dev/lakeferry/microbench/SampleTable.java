package dev.lakeferry.microbench;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.convert.ColumnConverter;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FormatRegistry;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.runtime.manifest.FileOptionsParser;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.openjdk.jmh.infra.Blackhole;

/** Seeded rows with an integer, a float, a timestamp and two strings, of which one has few distinct values. */
final class SampleTable {
    static final int ROW_COUNT = 50_000;
    static final Schema SCHEMA = new Schema(List.of(
            Column.of("id", Scalar.INT64),
            Column.of("price", Scalar.FLOAT64),
            Column.of("created", Scalar.TIMESTAMPTZ),
            Column.of("country", Scalar.STRING),
            Column.of("note", Scalar.STRING)));

    private SampleTable() {}

    static List<List<String>> generateRows() {
        SplittableRandom random = new SplittableRandom(1);
        return IntStream.range(0, ROW_COUNT)
                .mapToObj(row -> List.of(
                        Long.toString(random.nextLong(1_000_000_000)),
                        Double.toString(random.nextInt(1_000_000) / 100.0),
                        Instant.ofEpochSecond(random.nextLong(1_600_000_000, 1_800_000_000))
                                .toString(),
                        List.of("DE", "FR", "JP", "US").get(random.nextInt(4)),
                        "order note " + Long.toHexString(random.nextLong())))
                .toList();
    }

    static BytesVector createTextColumn(int column) {
        List<List<String>> rows = generateRows();
        BytesVector text = new BytesVector(ROW_COUNT);
        IntStream.range(0, ROW_COUNT).forEach(row -> text.put(row, rows.get(row).get(column)));
        return text;
    }

    static void convertColumn(BytesVector text, int column, Vector output) {
        new ColumnConverter(ValueFormat.DEFAULT, LocaleHints::new)
                .convert(Column.ofText("text"), text, SCHEMA.getColumn(column), output, ROW_COUNT, (_, error) -> {
                    throw new IllegalStateException("The sample has an invalid value: " + error);
                });
    }

    static FileDecoder createDecoder(FileFormat format) {
        return FormatRegistry.getFactory(format)
                .createDecoder(
                        requireNonNull(FileOptionsParser.parseStreamSpec("sample", List.of())
                                .files()),
                        WorkerContext.create());
    }

    static SourceProperties createProperties(FileFormat format) {
        return new SourceProperties("sample", format, ValueFormat.DEFAULT);
    }

    static void consumeBatches(BatchReader reader, Blackhole blackhole) {
        try (reader) {
            Batch batch = new Batch(reader.getSchema());
            while (reader.read(batch)) {
                blackhole.consume(batch);
            }
        }
    }
}
