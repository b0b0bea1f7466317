package dev.lakeferry.format;

import static org.assertj.core.api.Assertions.fail;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.convert.ColumnConverter;
import dev.lakeferry.data.convert.ConversionErrorHandler;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.Vector;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Rows with a column of each type. A row maps column names to values in canonical text form, and omits NULLs. */
final class SampleRows {
    /** The number of rows that contains every value, and a NULL in every nullable column. */
    static final int ROW_COUNT = 10;

    /** A column whose rows cycle through {@code values}, and then NULL if it is nullable. */
    private record SampleColumn(Column column, List<String> values, boolean isNullable) {
        SampleColumn(String name, String type, String... values) {
            this(Column.of(name, DataType.parse(type)), List.of(values), true);
        }

        String getValue(int row) {
            int index = row % (values.size() + (isNullable ? 1 : 0));
            return index < values.size() ? values.get(index) : null;
        }
    }

    private static final List<SampleColumn> COLUMNS = List.of(
            // By default, the CSV reader skips a row that has only NULLs.
            new SampleColumn(Column.of("required", DataType.Scalar.INT32), List.of("1", "2"), false),
            new SampleColumn("boolean", "boolean", "true", "false"),
            new SampleColumn("int32", "int32", "-2147483648", "0", "2147483647"),
            new SampleColumn("int64", "int64", "-9223372036854775808", "9223372036854775807"),
            new SampleColumn("float32", "float32", "0.1", "NaN", "-Infinity", "3.4028235E38"),
            new SampleColumn("float64", "float64", "-0.0", "4.9E-324", "Infinity", "0.30000000000000004"),
            new SampleColumn("small_decimal", "decimal(9,2)", "9999999.99", "-0.01"),
            new SampleColumn(
                    "large_decimal", "decimal(38,10)", "-9999999999999999999999999999.9999999999", "1.5000000000"),
            new SampleColumn(
                    "string", "string", "a,b", "", " padded ", "say \"hi\"", "two\r\nlines", "null", "\\N", "東京 😀"),
            new SampleColumn("binary", "binary", "AP8Q", "AA=="),
            new SampleColumn("date", "date", "0001-01-01", "1582-10-10", "9999-12-31"),
            new SampleColumn("time", "time", "00:00:00", "23:59:59.999999"),
            new SampleColumn("timestamp", "timestamp", "1969-12-31T23:59:59.999999", "2024-03-31T02:30:00"),
            new SampleColumn("timestamptz", "timestamptz", "0001-01-01T00:00:00Z", "2031-03-25T08:00:00.000001Z"),
            new SampleColumn("uuid", "uuid", "ffffffff-0000-4000-8000-0123456789ab"),
            new SampleColumn("json", "json", "{\"k\":[null,1.10]}", "[]"),
            new SampleColumn("list", "list<int32>", "[1,null,3]", "[]", "[null]"),
            new SampleColumn("map", "map<string, list<string>>", "{\"a\":[\"x\"],\"b\":null}", "{}"),
            new SampleColumn(
                    "struct", "struct<n: int64, s: string>", "{\"n\":1,\"s\":\"x\"}", "{\"n\":null,\"s\":null}"));

    private SampleRows() {}

    static List<Map<String, String>> listRows(int rowCount) {
        List<Map<String, String>> rows = createEmptyRows(rowCount);
        for (SampleColumn sample : COLUMNS) {
            for (int row = 0; row < rowCount; row++) {
                if (sample.getValue(row) != null) {
                    rows.get(row).put(sample.column().name(), sample.getValue(row));
                }
            }
        }
        return rows;
    }

    static Batch createBatch(int rowCount) {
        Batch batch =
                new Batch(new Schema(COLUMNS.stream().map(SampleColumn::column).toList()), rowCount);
        batch.setRowCount(rowCount);
        for (int i = 0; i < COLUMNS.size(); i++) {
            SampleColumn sample = COLUMNS.get(i);
            BytesVector text = new BytesVector(rowCount);
            for (int row = 0; row < rowCount; row++) {
                if (sample.getValue(row) == null) {
                    text.setNull(row);
                } else {
                    text.put(row, sample.getValue(row));
                }
            }
            createConverter()
                    .convert(
                            Column.ofText(sample.column().name()),
                            text,
                            sample.column(),
                            batch.getVector(i),
                            rowCount,
                            (_, error) -> fail("Invalid sample value: " + error));
        }
        return batch;
    }

    /**
     * Converts each sample column in {@code batch} to its type, and formats the rows. Adds rejected records and failed
     * conversions to {@code errors}.
     */
    static List<Map<String, String>> formatRows(Batch batch, List<String> errors) {
        int rowCount = batch.getRowCount();
        List<Map<String, String>> rows = createEmptyRows(rowCount);
        for (int row = 0; row < rowCount; row++) {
            if (batch.getRejectionReason(row) != null) {
                errors.add(batch.getRejectionReason(row));
            }
        }
        ConversionErrorHandler errorHandler = (_, error) -> errors.add(error.toString());
        for (SampleColumn sample : COLUMNS) {
            Column target = sample.column();
            int index = batch.getSchema().getColumnNames().indexOf(target.name());
            if (index < 0) {
                continue;
            }
            Vector values = Vector.of(target, rowCount);
            createConverter()
                    .convert(
                            batch.getSchema().getColumn(index),
                            batch.getVector(index),
                            target,
                            values,
                            rowCount,
                            errorHandler);
            for (int row = 0; row < rowCount; row++) {
                if (!values.isNull(row)) {
                    rows.get(row).put(target.name(), JsonWriter.formatValue(target.type(), values, row));
                }
            }
        }
        return rows;
    }

    private static List<Map<String, String>> createEmptyRows(int rowCount) {
        return IntStream.range(0, rowCount)
                .<Map<String, String>>mapToObj(_ -> new TreeMap<>())
                .toList();
    }

    private static ColumnConverter createConverter() {
        return new ColumnConverter(ValueFormat.DEFAULT, LocaleHints::new);
    }
}
