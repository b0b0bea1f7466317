package dev.lakeferry.connector.postgres;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.TemporalInfinity;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Decodes one field of each of a batch's binary COPY rows. The elements of arrays are decoded as rows of one field. */
final class CopyColumnDecoder {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** The size that is counted for each list element, in addition to its text. */
    private static final int ELEMENT_BYTES = 8;

    /** The number of dimensions, the has-nulls flag and the element type OID. */
    private static final int ARRAY_HEADER_BYTES = 3 * Integer.BYTES;

    /** The length and the lower bound. */
    private static final int DIMENSION_BYTES = 2 * Integer.BYTES;

    interface RowListener {
        /** Adds {@code bytes} to the decoded size of {@code row}, and throws if that exceeds the limit. */
        void addSize(int row, long bytes);

        /** Marks {@code row} as a bad record. {@code reason} is the predicate of a sentence whose subject is the column. */
        void rejectValue(int row, String reason);
    }

    private final byte[] bytes;
    private final int[] fieldOffsets;
    private final int rowCount;
    private final RowListener listener;

    /** @param fieldOffsets for each row, the offset of a field in {@code bytes}; decoding advances it to the next field */
    CopyColumnDecoder(byte[] bytes, int[] fieldOffsets, int rowCount, RowListener listener) {
        this.bytes = bytes;
        this.fieldOffsets = fieldOffsets;
        this.rowCount = rowCount;
        this.listener = listener;
    }

    /** Text in {@code output} refers to the decoder's bytes. */
    void decodeColumn(DataType type, Vector output) {
        switch (type) {
            case DataType.ListOf list -> decodeArraysInBulk(list, (ListVector) output);
            case DataType.Decimal _, DataType.Numeric _ -> decodeDecimalsInBulk((DecimalVector) output);
            case Scalar.BOOLEAN, Scalar.INT32, Scalar.INT64, Scalar.TIME -> decodeIntegersInBulk((LongVector) output);
            case Scalar.FLOAT32, Scalar.FLOAT64 -> decodeFloatsInBulk((DoubleVector) output);
            case Scalar.DATE, Scalar.TIMESTAMP, Scalar.TIMESTAMPTZ -> {
                decodeIntegersInBulk((LongVector) output);
                convertEpochInBulk(type, (LongVector) output);
            }
            case Scalar.UUID -> decodeUuidsInBulk((UuidVector) output);
            default -> decodeTextInBulk((BytesVector) output);
        }
    }

    private int readInt(int offset) {
        return (int) INT.get(bytes, offset);
    }

    private long readLong(int offset) {
        return (long) LONG.get(bytes, offset);
    }

    /** Returns the length of the next field of {@code row}, or -1 for NULL. Its value ends at the row's new offset. */
    private int advanceField(int row) {
        int offset = fieldOffsets[row];
        int length = readInt(offset);
        fieldOffsets[row] = offset + Integer.BYTES + Math.max(length, 0);
        return length;
    }

    private void decodeIntegersInBulk(LongVector output) {
        for (int row = 0; row < rowCount; row++) {
            int length = advanceField(row);
            int start = fieldOffsets[row] - length;
            if (length == Long.BYTES) {
                output.set(row, readLong(start));
            } else if (length == Integer.BYTES) {
                output.set(row, readInt(start));
            } else if (length < 0) {
                output.setNull(row);
            } else {
                output.set(row, bytes[start]);
            }
        }
    }

    private void convertEpochInBulk(DataType type, LongVector values) {
        long epoch = type == Scalar.DATE ? CopyRowEncoder.EPOCH_DAYS : CopyRowEncoder.EPOCH_MICROS;
        long infinity = TemporalInfinity.getPositiveInfinity(type);
        for (int row = 0; row < rowCount; row++) {
            if (values.isNull(row)) {
                continue;
            }
            long sinceEpoch = values.get(row);
            if (TemporalInfinity.isInfinite(type, sinceEpoch)) {
                values.set(row, sinceEpoch > 0 ? infinity : -infinity);
            } else if (sinceEpoch >= infinity - epoch) {
                values.setNull(row);
                listener.rejectValue(row, "is after the year 294246, which is the maximum for a timestamp");
            } else {
                values.set(row, sinceEpoch + epoch);
            }
        }
    }

    private void decodeFloatsInBulk(DoubleVector output) {
        for (int row = 0; row < rowCount; row++) {
            int length = advanceField(row);
            int start = fieldOffsets[row] - length;
            if (length == Double.BYTES) {
                output.set(row, Double.longBitsToDouble(readLong(start)));
            } else if (length < 0) {
                output.setNull(row);
            } else {
                output.set(row, Float.intBitsToFloat(readInt(start)));
            }
        }
    }

    private void decodeDecimalsInBulk(DecimalVector output) {
        for (int row = 0; row < rowCount; row++) {
            int length = advanceField(row);
            if (length < 0) {
                output.setNull(row);
            } else {
                NumericCodec.read(bytes, fieldOffsets[row] - length, length, output, row);
            }
        }
    }

    private void decodeUuidsInBulk(UuidVector output) {
        for (int row = 0; row < rowCount; row++) {
            int length = advanceField(row);
            int start = fieldOffsets[row] - length;
            if (length < 0) {
                output.setNull(row);
            } else {
                output.set(row, readLong(start), readLong(start + Long.BYTES));
            }
        }
    }

    private void decodeTextInBulk(BytesVector output) {
        output.setSharedBuffer(bytes);
        for (int row = 0; row < rowCount; row++) {
            int length = advanceField(row);
            if (length < 0) {
                output.setNull(row);
            } else {
                listener.addSize(row, length);
                output.setRange(row, fieldOffsets[row] - length, fieldOffsets[row]);
            }
        }
    }

    private void decodeArraysInBulk(DataType.ListOf type, ListVector output) {
        ArrayElements elements = new ArrayElements(output);
        for (int row = 0; row < rowCount; row++) {
            int length = advanceField(row);
            if (length < 0) {
                output.setNull(row);
            } else {
                elements.addArray(row, fieldOffsets[row] - length);
            }
        }
        elements.decodeValues(type);
    }

    /** Collects the elements of a column's arrays, and attributes their sizes and errors to the rows. */
    private final class ArrayElements implements RowListener {
        private final ListVector lists;
        private final Map<Integer, String> unsupportedBoundsByRow = new HashMap<>();
        private final Map<Integer, String> rejectionReasonsByRow = new HashMap<>();
        private int[] elementOffsets = {};
        private int currentRow;

        ArrayElements(ListVector lists) {
            this.lists = lists;
        }

        void addArray(int row, int start) {
            int dimensionCount = readInt(start);
            int offset = start + ARRAY_HEADER_BYTES;
            int elementCount = Math.min(dimensionCount, 1);
            for (int dimension = 0; dimension < dimensionCount; dimension++, offset += DIMENSION_BYTES) {
                int length = readInt(offset);
                int lowerBound = readInt(offset + Integer.BYTES);
                elementCount *= length;
                if (dimensionCount > 1 || lowerBound != 1) {
                    unsupportedBoundsByRow.merge(
                            row, "[" + lowerBound + ":" + (lowerBound + length - 1) + "]", String::concat);
                }
            }
            listener.addSize(row, (long) ELEMENT_BYTES * elementCount);
            int totalCount = lists.getElementCount() + elementCount;
            if (elementOffsets.length < totalCount) {
                elementOffsets = Arrays.copyOf(elementOffsets, Math.max(totalCount, 2 * elementOffsets.length));
                lists.getElements().ensureCapacity(totalCount);
            }
            lists.beginList(row);
            for (int i = 0; i < elementCount; i++) {
                elementOffsets[lists.addElement(row)] = offset;
                offset += Integer.BYTES + Math.max(readInt(offset), 0);
            }
        }

        void decodeValues(DataType.ListOf type) {
            new CopyColumnDecoder(bytes, elementOffsets, lists.getElementCount(), this)
                    .decodeColumn(type.element(), lists.getElements());
            unsupportedBoundsByRow.forEach((row, bounds) -> rejectionReasonsByRow.put(
                    row,
                    "has an array that cannot be represented as a list, so select it as to_json() or as text in a query: %s=%s"
                            .formatted(bounds, JsonWriter.formatValue(type, lists, row))));
            rejectionReasonsByRow.forEach(listener::rejectValue);
        }

        @Override
        public void addSize(int element, long size) {
            listener.addSize(findRow(element), size);
        }

        @Override
        public void rejectValue(int element, String reason) {
            rejectionReasonsByRow.put(findRow(element), reason);
        }

        /** Requires that {@code element} does not decrease between calls. */
        private int findRow(int element) {
            while (lists.isNull(currentRow) || lists.getEnd(currentRow) <= element) {
                currentRow++;
            }
            return currentRow;
        }
    }
}
