package dev.lakeferry.connector.delta.files;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.FormatException;
import java.math.BigDecimal;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Copies a value, which is not NULL, from a file's type to the table's, which may since have changed. */
@FunctionalInterface
interface ValueConverter {
    void copy(Vector input, int row, Vector output, int outputRow);

    default void copyOrNull(Vector input, int row, Vector output, int outputRow) {
        if (input.isNull(row)) {
            output.setNull(outputRow);
        } else {
            copy(input, row, output, outputRow);
        }
    }

    /** Copies the first {@code rowCount} rows, including NULLs. */
    default void copyRowsInBulk(Vector input, Vector output, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            copyOrNull(input, row, output, row);
        }
    }

    /** Copies values that are stored in the same kind of vector on both sides. */
    enum Identity implements ValueConverter {
        LONGS {
            @Override
            public void copy(Vector input, int row, Vector output, int outputRow) {
                ((LongVector) output).set(outputRow, ((LongVector) input).get(row));
            }

            @Override
            public void copyRowsInBulk(Vector input, Vector output, int rowCount) {
                ((LongVector) output).copyFrom((LongVector) input, rowCount);
            }
        },
        DOUBLES {
            @Override
            public void copy(Vector input, int row, Vector output, int outputRow) {
                ((DoubleVector) output).set(outputRow, ((DoubleVector) input).get(row));
            }

            @Override
            public void copyRowsInBulk(Vector input, Vector output, int rowCount) {
                ((DoubleVector) output).copyFrom((DoubleVector) input, rowCount);
            }
        },
        BYTES {
            @Override
            public void copy(Vector input, int row, Vector output, int outputRow) {
                BytesVector bytes = (BytesVector) input;
                ((BytesVector) output).put(outputRow, bytes.getBytes(), bytes.getStart(row), bytes.getEnd(row));
            }
        }
    }

    /** The copy throws {@link FormatException} for a value that the table's type cannot hold. */
    static ValueConverter between(DataType stored, DataType requested) {
        boolean isInteger = stored == Scalar.INT32 || stored == Scalar.INT64;
        return switch (requested) {
            case DataType.Struct struct when stored instanceof DataType.Struct source -> ofStructs(source, struct);
            case DataType.Repeated list
            when stored instanceof DataType.Repeated source -> ofLists(between(source.element(), list.element()));
            case DataType.Decimal decimal
            when isInteger || stored instanceof DataType.Decimal -> ofDecimals(stored, decimal);
            case Scalar _
            when requested == Scalar.FLOAT64 && stored == Scalar.INT32 ->
                (input, row, output, outputRow) ->
                        ((DoubleVector) output).set(outputRow, (double) ((LongVector) input).get(row));
            case Scalar _
            when requested == Scalar.TIMESTAMP && stored == Scalar.DATE ->
                (input, row, output, outputRow) ->
                        ((LongVector) output).set(outputRow, TimeUnit.DAYS.toMicros(((LongVector) input).get(row)));
            case Scalar scalar
            when stored instanceof Scalar source && isCompatible(scalar, source) -> ofSameType(Vector.of(scalar, 0));
            default ->
                (_, _, _, _) -> {
                    throw new FormatException(
                            ErrorCode.DELTA_TABLE_UNREADABLE,
                            "it has %s where the table has %s".formatted(stored, requested));
                };
        };
    }

    /** Spark's INT96 does not say that it is in UTC, and older writers do not mark their text. */
    private static boolean isCompatible(Scalar requested, Scalar stored) {
        return requested == stored
                || switch (requested) {
                    case INT64 -> stored == Scalar.INT32;
                    case FLOAT64 -> stored == Scalar.FLOAT32;
                    case TIMESTAMP, TIMESTAMPTZ -> stored == Scalar.TIMESTAMP || stored == Scalar.TIMESTAMPTZ;
                    case STRING, BINARY -> stored == Scalar.STRING || stored == Scalar.BINARY || stored == Scalar.JSON;
                    default -> false;
                };
    }

    private static ValueConverter ofSameType(Vector prototype) {
        return switch (prototype) {
            case LongVector _ -> Identity.LONGS;
            case DoubleVector _ -> Identity.DOUBLES;
            default -> Identity.BYTES;
        };
    }

    private static ValueConverter ofDecimals(DataType stored, DataType.Decimal requested) {
        boolean isSame = stored.equals(requested);
        return (input, row, output, outputRow) -> {
            if (isSame && input instanceof DecimalVector decimals && decimals.isCompact(row)) {
                ((DecimalVector) output).set(outputRow, decimals.getUnscaled(row), decimals.getScale(row));
                return;
            }
            BigDecimal value = input instanceof LongVector longs
                    ? BigDecimal.valueOf(longs.get(row))
                    : ((DecimalVector) input).get(row);
            if (value.scale() > requested.scale()
                    || value.setScale(requested.scale()).precision() > requested.precision()) {
                throw new FormatException(
                        ErrorCode.DELTA_TABLE_UNREADABLE,
                        "it has the value %s, which %s cannot hold".formatted(value.toPlainString(), requested));
            }
            ((DecimalVector) output).set(outputRow, value.setScale(requested.scale()));
        };
    }

    private static ValueConverter ofLists(ValueConverter element) {
        return (input, row, output, outputRow) -> {
            ListVector source = (ListVector) input;
            ListVector list = (ListVector) output;
            list.beginList(outputRow);
            for (int i = source.getStart(row); i < source.getEnd(row); i++) {
                element.copyOrNull(source.getElements(), i, list.getElements(), list.addElement(outputRow));
            }
        };
    }

    /** A field that the file lacks has been added since, and one that the table lacks has been dropped. */
    private static ValueConverter ofStructs(DataType.Struct stored, DataType.Struct requested) {
        int[] fieldIndexes = requested.fields().stream()
                .mapToInt(field -> stored.indexOf(field.name()))
                .toArray();
        ValueConverter[] fields = IntStream.range(0, fieldIndexes.length)
                .mapToObj(i -> {
                    DataType type = requested.fields().get(i).type();
                    return between(
                            fieldIndexes[i] < 0
                                    ? type
                                    : stored.fields().get(fieldIndexes[i]).type(),
                            type);
                })
                .toArray(ValueConverter[]::new);
        return (input, row, output, outputRow) -> {
            StructVector struct = (StructVector) output;
            struct.beginStruct(outputRow);
            for (int i = 0; i < fieldIndexes.length; i++) {
                if (fieldIndexes[i] < 0) {
                    struct.getField(i).setNull(outputRow);
                } else {
                    fields[i].copyOrNull(
                            ((StructVector) input).getField(fieldIndexes[i]), row, struct.getField(i), outputRow);
                }
            }
        };
    }
}
