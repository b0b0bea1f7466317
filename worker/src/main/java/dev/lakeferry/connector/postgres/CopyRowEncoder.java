package dev.lakeferry.connector.postgres;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.TemporalInfinity;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;

/**
 * Turns a batch into the tuples of binary COPY. It works a column at a time, first to measure the rows and then to fill
 * them in, so that each loop deals with one type.
 */
final class CopyRowEncoder {
    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    /** PostgreSQL counts from the year 2000. */
    static final long EPOCH_DAYS = LocalDate.of(2000, 1, 1).toEpochDay();

    static final long EPOCH_MICROS = TimeUnit.DAYS.toMicros(EPOCH_DAYS);
    private static final int NULL_LENGTH = -1;
    private static final byte JSONB_VERSION = 1;

    /** The number of dimensions, whether there are NULLs, and the elements' type; then the length and the first index. */
    private static final int ARRAY_HEADER_BYTES = 5 * Integer.BYTES;

    private final List<String> storedTypes;
    private final int rowHeaderBytes;

    /** By column. Each encodes a list's elements as rows of one field, and with no header. */
    private final Map<Integer, CopyRowEncoder> elementEncoders = new HashMap<>();

    private byte[] bytes = {};
    private int length;

    /** For each row: its size during the first pass, and the offset of its next field during the second. */
    private int[] rowOffsets = {};

    private int encodedRowCount;

    /** @param storedTypes PostgreSQL's name for the type of each of the table's columns */
    CopyRowEncoder(Schema schema, Map<String, String> storedTypes) {
        this(
                schema.getColumnNames().stream()
                        .map(name -> requireNonNull(storedTypes.get(name)))
                        .toList(),
                Short.BYTES);
    }

    private CopyRowEncoder(List<String> storedTypes, int rowHeaderBytes) {
        this.storedTypes = storedTypes;
        this.rowHeaderBytes = rowHeaderBytes;
    }

    /** Returns the stored type of an array, whose binary form names the object id of its elements' type. */
    static String formatArrayType(String elementType, String elementOid) {
        return elementType + "[" + elementOid;
    }

    byte[] getBytes() {
        return bytes;
    }

    int getLength() {
        return length;
    }

    long getRetainedBytes() {
        long retainedBytes = bytes.length + (long) Integer.BYTES * rowOffsets.length;
        for (CopyRowEncoder elements : elementEncoders.values()) {
            retainedBytes += elements.getRetainedBytes();
        }
        return retainedBytes;
    }

    void encode(Batch batch) {
        encode(batch::getVector, batch.getRowCount());
    }

    private void encode(IntFunction<Vector> vectors, int rowCount) {
        encodedRowCount = rowCount;
        if (rowOffsets.length < encodedRowCount) {
            rowOffsets = new int[encodedRowCount + encodedRowCount / 4];
        }
        int columnCount = storedTypes.size();
        Arrays.fill(rowOffsets, 0, encodedRowCount, 0);
        int commonBytes = rowHeaderBytes + columnCount * Integer.BYTES;
        for (int column = 0; column < columnCount; column++) {
            commonBytes += addFieldSizes(vectors.apply(column), column);
        }
        startRowsInBulk(columnCount, commonBytes);
        for (int column = 0; column < columnCount; column++) {
            String type = storedTypes.get(column);
            switch (vectors.apply(column)) {
                case LongVector longs -> writeIntegersInBulk(longs, getFixedWidth(type), getEpoch(type));
                case DoubleVector doubles -> writeFloatsInBulk(doubles, getFixedWidth(type));
                case BytesVector text -> writeTextInBulk(text, getFixedWidth(type));
                case DecimalVector decimals -> writeDecimalsInBulk(decimals);
                case UuidVector ids -> writeUuidsInBulk(ids);
                case ListVector lists ->
                    writeArraysInBulk(
                            lists,
                            getElementEncoder(column),
                            Integer.parseUnsignedInt(type.substring(type.lastIndexOf('[') + 1)));
                case StructVector _ -> throw new IllegalArgumentException("a struct is stored as JSON");
            }
        }
    }

    private CopyRowEncoder getElementEncoder(int column) {
        String type = storedTypes.get(column);
        return elementEncoders.computeIfAbsent(
                column, _ -> new CopyRowEncoder(List.of(type.substring(0, type.lastIndexOf('['))), 0));
    }

    /** Returns the offset at which {@code row} starts. Valid only after all rows are encoded. */
    private int getRowOffset(int row) {
        return row == 0 ? 0 : rowOffsets[row - 1];
    }

    /** Returns the size in bytes of a fixed-width value, or of the prefix before variable-width text. */
    private static int getFixedWidth(String type) {
        return switch (type) {
            case "bool", "jsonb" -> 1;
            case "int2" -> 2;
            case "int4", "float4", "date" -> 4;
            case "int8", "float8", "time", "timestamp", "timestamptz" -> 8;
            case "uuid" -> 16;
            default -> 0;
        };
    }

    private static long getEpoch(String type) {
        return type.equals("date") ? EPOCH_DAYS : type.startsWith("timestamp") ? EPOCH_MICROS : 0;
    }

    /** Adds the size of each value to its row, except for the returned number of bytes, which all rows have. */
    private int addFieldSizes(Vector values, int column) {
        int width = getFixedWidth(storedTypes.get(column));
        switch (values) {
            case ListVector lists -> addArraySizesInBulk(lists, getElementEncoder(column));
            case BytesVector text -> addTextSizesInBulk(text, width);
            case DecimalVector decimals -> addDecimalSizesInBulk(decimals);
            default -> {
                if (!values.hasNulls(0, encodedRowCount)) {
                    return width;
                }
                addFixedSizesInBulk(values, width);
            }
        }
        return 0;
    }

    private void addArraySizesInBulk(ListVector lists, CopyRowEncoder elements) {
        elements.encode(_ -> lists.getElements(), lists.getElementCount());
        for (int row = 0; row < encodedRowCount; row++) {
            rowOffsets[row] += lists.isNull(row)
                    ? 0
                    : ARRAY_HEADER_BYTES
                            + elements.getRowOffset(lists.getEnd(row))
                            - elements.getRowOffset(lists.getStart(row));
        }
    }

    private void addTextSizesInBulk(BytesVector text, int prefixLength) {
        for (int row = 0; row < encodedRowCount; row++) {
            rowOffsets[row] += text.isNull(row) ? 0 : prefixLength + text.getLength(row);
        }
    }

    private void addDecimalSizesInBulk(DecimalVector decimals) {
        for (int row = 0; row < encodedRowCount; row++) {
            rowOffsets[row] += decimals.isNull(row) ? 0 : NumericCodec.getEncodedSize(decimals, row);
        }
    }

    private void addFixedSizesInBulk(Vector values, int width) {
        for (int row = 0; row < encodedRowCount; row++) {
            rowOffsets[row] += values.isNull(row) ? 0 : width;
        }
    }

    private void startRowsInBulk(int columnCount, int commonBytes) {
        length = 0;
        for (int row = 0; row < encodedRowCount; row++) {
            int size = commonBytes + rowOffsets[row];
            rowOffsets[row] = length + rowHeaderBytes;
            length += size;
        }
        if (bytes.length < length) {
            bytes = new byte[length + Math.min(length / 8, 1 << 16)];
        }
        for (int row = 0; rowHeaderBytes > 0 && row < encodedRowCount; row++) {
            SHORT.set(bytes, rowOffsets[row] - Short.BYTES, (short) columnCount);
        }
    }

    /** Writes the length of the row's next field, and returns the offset for its value. */
    private int startField(int row, int size) {
        int offset = rowOffsets[row] + Integer.BYTES;
        INT.set(bytes, offset - Integer.BYTES, size);
        rowOffsets[row] = offset + Math.max(size, 0);
        return offset;
    }

    private void writeIntegersInBulk(LongVector values, int width, long epoch) {
        DataType time = epoch == EPOCH_DAYS ? DataType.Scalar.DATE : DataType.Scalar.TIMESTAMP;
        for (int row = 0; row < encodedRowCount; row++) {
            long value = values.get(row);
            if (epoch != 0 && TemporalInfinity.isInfinite(time, value)) {
                value = value > 0
                        ? TemporalInfinity.getPositiveInfinity(time)
                        : -TemporalInfinity.getPositiveInfinity(time) - 1;
            } else {
                value -= epoch;
            }
            if (values.isNull(row)) {
                startField(row, NULL_LENGTH);
            } else if (width == Long.BYTES) {
                LONG.set(bytes, startField(row, width), value);
            } else if (width == Integer.BYTES) {
                INT.set(bytes, startField(row, width), (int) value);
            } else if (width == Short.BYTES) {
                SHORT.set(bytes, startField(row, width), (short) value);
            } else {
                bytes[startField(row, width)] = (byte) value;
            }
        }
    }

    private void writeFloatsInBulk(DoubleVector values, int width) {
        for (int row = 0; row < encodedRowCount; row++) {
            if (values.isNull(row)) {
                startField(row, NULL_LENGTH);
            } else if (width == Double.BYTES) {
                LONG.set(bytes, startField(row, width), Double.doubleToRawLongBits(values.get(row)));
            } else {
                INT.set(bytes, startField(row, width), Float.floatToRawIntBits((float) values.get(row)));
            }
        }
    }

    private void writeTextInBulk(BytesVector values, int prefixLength) {
        for (int row = 0; row < encodedRowCount; row++) {
            if (values.isNull(row)) {
                startField(row, NULL_LENGTH);
                continue;
            }
            int offset = startField(row, prefixLength + values.getLength(row));
            if (prefixLength > 0) {
                bytes[offset] = JSONB_VERSION;
            }
            System.arraycopy(
                    values.getBytes(), values.getStart(row), bytes, offset + prefixLength, values.getLength(row));
        }
    }

    private void writeDecimalsInBulk(DecimalVector values) {
        for (int row = 0; row < encodedRowCount; row++) {
            if (values.isNull(row)) {
                startField(row, NULL_LENGTH);
            } else {
                startField(row, NumericCodec.write(values, row, bytes, rowOffsets[row] + Integer.BYTES));
            }
        }
    }

    private void writeArraysInBulk(ListVector lists, CopyRowEncoder elements, int elementOid) {
        for (int row = 0; row < encodedRowCount; row++) {
            if (lists.isNull(row)) {
                startField(row, NULL_LENGTH);
                continue;
            }
            int from = elements.getRowOffset(lists.getStart(row));
            int size = elements.getRowOffset(lists.getEnd(row)) - from;
            // The server recomputes the has-nulls flag.
            ByteBuffer.wrap(bytes)
                    .position(startField(row, ARRAY_HEADER_BYTES + size))
                    .putInt(1)
                    .putInt(0)
                    .putInt(elementOid)
                    .putInt(lists.getEnd(row) - lists.getStart(row))
                    .putInt(1)
                    .put(elements.bytes, from, size);
        }
    }

    private void writeUuidsInBulk(UuidVector values) {
        for (int row = 0; row < encodedRowCount; row++) {
            if (values.isNull(row)) {
                startField(row, NULL_LENGTH);
            } else {
                int offset = startField(row, 2 * Long.BYTES);
                LONG.set(bytes, offset, values.getHighBits(row));
                LONG.set(bytes, offset + Long.BYTES, values.getLowBits(row));
            }
        }
    }
}
