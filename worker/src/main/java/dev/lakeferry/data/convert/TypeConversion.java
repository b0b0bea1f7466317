package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Vector;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** Whether the values of a stored column survive a change of its type. */
public enum TypeConversion {
    /** Every value survives. */
    LOSSLESS,
    /** The stored values must be checked: each must convert to the new type and back to itself. */
    CHECKED,
    /** Only a column of NULLs can be converted. */
    UNSUPPORTED;

    /** A date or timestamp that becomes a {@code timestamptz} is taken as UTC, so the caller must know that it is. */
    public static TypeConversion between(DataType from, DataType to) {
        if (from.equals(to)) {
            return LOSSLESS;
        }
        if (from instanceof DataType.Nested || to instanceof DataType.Nested) {
            return isLosslessNested(from, to) ? LOSSLESS : UNSUPPORTED;
        }
        if (to == Scalar.STRING) {
            return from == Scalar.BINARY ? CHECKED : LOSSLESS;
        }
        if (from == Scalar.STRING) {
            return to == Scalar.BINARY ? UNSUPPORTED : CHECKED;
        }
        if (isNumber(from) && isNumber(to)) {
            return TypeUnion.of(from, to).filter(to::equals).isPresent() ? LOSSLESS : CHECKED;
        }
        if ((from == Scalar.DATE || from == Scalar.TIMESTAMP) && (to == Scalar.TIMESTAMP || to == Scalar.TIMESTAMPTZ)) {
            return LOSSLESS;
        }
        return from == Scalar.TIMESTAMP && to == Scalar.DATE ? CHECKED : UNSUPPORTED;
    }

    public static boolean isNumber(DataType type) {
        return type instanceof DataType.Decimal
                || type instanceof DataType.Numeric
                || type == Scalar.INT32
                || type == Scalar.INT64
                || type == Scalar.FLOAT32
                || type == Scalar.FLOAT64;
    }

    /** Structs can gain fields at their end, and numbers can widen. */
    private static boolean isLosslessNested(DataType from, DataType to) {
        return switch (from) {
            case DataType.Repeated repeated ->
                from.getClass() == to.getClass()
                        && isLosslessNested(repeated.element(), ((DataType.Repeated) to).element());
            case DataType.Struct(List<DataType.Field> fields) ->
                to instanceof DataType.Struct(List<DataType.Field> newFields)
                        && newFields.size() >= fields.size()
                        && IntStream.range(0, fields.size())
                                .allMatch(i -> fields.get(i)
                                                .name()
                                                .equals(newFields.get(i).name())
                                        && isLosslessNested(
                                                fields.get(i).type(),
                                                newFields.get(i).type()));
            default -> from.equals(to) || (isNumber(from) && isNumber(to) && between(from, to) == LOSSLESS);
        };
    }

    /** Converts the values of a stored column, and returns whether each one converts back to itself. */
    public static boolean convertValues(DataType from, Vector values, DataType to, Vector output, int rowCount) {
        if (between(from, to) == UNSUPPORTED) {
            IntStream.range(0, rowCount).forEach(output::setNull);
            return IntStream.range(0, rowCount).allMatch(values::isNull);
        }
        Column source = Column.of("", from);
        Column target = Column.of("", to);
        ColumnConverter converter = new ColumnConverter(ValueFormat.DEFAULT.toCanonical(), LocaleHints::new);
        BitSet failedRows = new BitSet();
        converter.convert(source, values, target, output, rowCount, (row, _) -> failedRows.set(row));
        if (between(from, to) == CHECKED) {
            Vector readBack = Vector.of(from, rowCount);
            converter.convert(target, output, source, readBack, rowCount, (row, _) -> failedRows.set(row));
            failedRows.or(findDifferences(from, values, readBack, rowCount));
        }
        return failedRows.isEmpty();
    }

    /** Returns the rows in which two vectors of the given type differ. */
    public static BitSet findDifferences(DataType type, Vector expected, Vector actual, int rowCount) {
        BitSet differences = new BitSet();
        for (int row = 0; row < rowCount; row++) {
            differences.set(
                    row,
                    expected.isNull(row) != actual.isNull(row)
                            || !JsonWriter.formatValue(type, expected, row)
                                    .equals(JsonWriter.formatValue(type, actual, row)));
        }
        return differences;
    }
}
