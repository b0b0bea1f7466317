package dev.lakeferry.format.parquet;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.typed.LogicalTypeDecoders;
import java.util.concurrent.TimeUnit;

/** The {@link RunDecoder}s of the common logical types. Each is one small loop over one type of vector. */
final class RunDecoders {
    private RunDecoders() {}

    static boolean decodeLongsInBulk(EntryBlock block, int from, int to, Vector output, int row) {
        LongVector longs = (LongVector) output;
        long[] numbers = block.values.numbers;
        for (int i = from; i < to; i++) {
            longs.set(row + i - from, numbers[i]);
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    static boolean decodeDoublesInBulk(EntryBlock block, int from, int to, Vector output, int row) {
        DoubleVector doubles = (DoubleVector) output;
        long[] numbers = block.values.numbers;
        for (int i = from; i < to; i++) {
            doubles.set(row + i - from, Double.longBitsToDouble(numbers[i]));
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    static boolean decodeFloatsInBulk(EntryBlock block, int from, int to, Vector output, int row) {
        DoubleVector floats = (DoubleVector) output;
        long[] numbers = block.values.numbers;
        for (int i = from; i < to; i++) {
            floats.set(row + i - from, Float.intBitsToFloat((int) numbers[i]));
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    /** Decodes counts of {@code unit}, and declines a run with a value that is out of range. */
    static RunDecoder ofTimes(DataType type, TimeUnit unit) {
        return (block, from, to, output, row) -> decodeTimesInBulk(type, unit, block, from, to, output, row);
    }

    private static boolean decodeTimesInBulk(
            DataType type, TimeUnit unit, EntryBlock block, int from, int to, Vector output, int row) {
        long[] numbers = block.values.numbers;
        for (int i = from; i < to; i++) {
            if (!LogicalTypeDecoders.trySetTime(type, unit, numbers[i], (LongVector) output, row + i - from)) {
                return false;
            }
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    static boolean decodeInt96sInBulk(EntryBlock block, int from, int to, Vector output, int row) {
        PhysicalValues values = block.values;
        if (values.binaries != null) {
            return false;
        }
        for (int i = from; i < to; i++) {
            if (!block.nulls[i]) {
                ParquetScalarDecoders.setInt96(values.buffer, values.starts[i], (LongVector) output, row + i - from);
            }
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    static RunDecoder ofIntegerDecimals(int scale) {
        return (block, from, to, output, row) -> decodeIntegerDecimalsInBulk(scale, block, from, to, output, row);
    }

    private static boolean decodeIntegerDecimalsInBulk(
            int scale, EntryBlock block, int from, int to, Vector output, int row) {
        long[] numbers = block.values.numbers;
        for (int i = from; i < to; i++) {
            LogicalTypeDecoders.setDecimal(numbers[i], scale, (DecimalVector) output, row + i - from);
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    static RunDecoder ofBinaryDecimals(int scale) {
        return (block, from, to, output, row) -> decodeBinaryDecimalsInBulk(scale, block, from, to, output, row);
    }

    private static boolean decodeBinaryDecimalsInBulk(
            int scale, EntryBlock block, int from, int to, Vector output, int row) {
        PhysicalValues values = block.values;
        if (values.binaries != null) {
            return false;
        }
        for (int i = from; i < to; i++) {
            LogicalTypeDecoders.setDecimal(
                    values.buffer, values.starts[i], values.ends[i], scale, (DecimalVector) output, row + i - from);
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    static boolean decodeUuidsInBulk(EntryBlock block, int from, int to, Vector output, int row) {
        PhysicalValues values = block.values;
        if (values.binaries != null) {
            return false;
        }
        for (int i = from; i < to; i++) {
            if (!block.nulls[i]) {
                long high = Long.reverseBytes(Swar.readWord(values.buffer, values.starts[i]));
                long low = Long.reverseBytes(Swar.readWord(values.buffer, values.starts[i] + Long.BYTES));
                ((UuidVector) output).set(row + i - from, high, low);
            }
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    /** Copies the values, because a batch can outlive the page or the dictionary, whose buffer is reused. */
    static boolean decodeBytes(EntryBlock block, int from, int to, Vector output, int row) {
        if (block.values.isContiguous) {
            copyContiguousBytesInBulk(block, from, to, (BytesVector) output, row);
        } else {
            copyScatteredBytesInBulk(block, from, to, (BytesVector) output, row);
        }
        return copyNullsInBulk(block, from, to, output, row);
    }

    /** Copies the values with the length prefixes between them, which takes one call. */
    private static void copyContiguousBytesInBulk(EntryBlock block, int from, int to, BytesVector output, int row) {
        int[] starts = block.values.starts;
        int[] ends = block.values.ends;
        int first = from;
        int last = to - 1;
        while (first < last && block.nulls[first]) {
            first++;
        }
        while (last > first && block.nulls[last]) {
            last--;
        }
        int start = starts[first];
        int offset = output.reserve(ends[last] - start);
        System.arraycopy(block.values.buffer, start, output.getBytes(), offset, ends[last] - start);
        for (int i = from; i < to; i++) {
            // The range of a NULL is 0 to 0.
            output.setRange(
                    row + i - from, offset + Math.max(starts[i] - start, 0), offset + Math.max(ends[i] - start, 0));
        }
    }

    private static void copyScatteredBytesInBulk(EntryBlock block, int from, int to, BytesVector output, int row) {
        PhysicalValues values = block.values;
        int offset = output.reserve(Math.toIntExact(block.countBytes(from, to)));
        byte[] bytes = output.getBytes();
        for (int i = from; i < to; i++) {
            int end = offset + values.getLength(i);
            values.copyBytes(i, bytes, offset);
            output.setRange(row + i - from, offset, end);
            offset = end;
        }
    }

    /** Completes a run, and returns true. */
    private static boolean copyNullsInBulk(EntryBlock block, int from, int to, Vector output, int row) {
        if (block.mayHaveNulls) {
            boolean[] nulls = block.nulls;
            for (int i = from; i < to; i++) {
                if (nulls[i]) {
                    output.setNull(row + i - from);
                }
            }
        }
        return true;
    }
}
