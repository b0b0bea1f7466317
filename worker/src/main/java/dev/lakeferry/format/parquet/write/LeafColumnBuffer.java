package dev.lakeferry.format.parquet.write;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.parse.ValueFormatter;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.parquet.write.SchemaElements.Leaf;
import dev.lakeferry.io.ByteArrayBuilder;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** One primitive column of a row group: the levels of its entries, and its values in the plain encoding. */
final class LeafColumnBuffer {
    private final Leaf leaf;
    private final int width;
    private ByteArrayBuilder plainValues = new ByteArrayBuilder(0);
    private short[] repetitions = {};
    private short[] definitions = {};
    private int entryCount;
    /** For a variable-length type, the offset of each value, and then the end of the last. */
    private int[] offsets = {0};

    /** The rows of the current vector that have a value. Its first {@code identityRowCount} elements equal their indexes. */
    private int[] presentRows = {};

    private int identityRowCount;

    /** Unless it is empty, this has all values, and {@link #plainValues} has none until {@link #storeRunValues}. */
    private final ValueRuns runs = new ValueRuns();

    private int valueCount;
    private int previousValueBytes;
    private int previousEntryCount;

    LeafColumnBuffer(Leaf leaf) {
        this.leaf = leaf;
        this.width = leaf.getByteWidth();
    }

    /** Adds the entries of a field inside a list or a struct. */
    void addEntries(RecordShredder newEntries, Vector values) {
        int[] rows = newEntries.getRows();
        ensureCapacity(rows.length);
        System.arraycopy(newEntries.getDefinitionLevels(), 0, definitions, entryCount, rows.length);
        if (leaf.maxRepetition() > 0) {
            System.arraycopy(newEntries.getRepetitionLevels(), 0, repetitions, entryCount, rows.length);
        }
        entryCount += rows.length;
        int count = 0;
        for (int row : rows) {
            presentRows[count] = row;
            count += row == RecordShredder.ABSENT ? 0 : 1;
        }
        identityRowCount = 0;
        addValues(values, 0, count);
    }

    /** Adds the rows from {@code from} to {@code to} of a top-level column. */
    void addRows(Vector values, int from, int to) {
        ensureCapacity(to - from);
        if (presentRows.length < to) {
            presentRows = Arrays.copyOf(presentRows, to);
        }
        if (values.hasNulls(from, to)) {
            addValues(values, 0, selectPresentRowsInBulk(values, from, to));
        } else {
            markPresentInBulk(to - from);
            if (width == Long.BYTES && values instanceof LongVector longs) {
                longs.copyTo(reserveWords(to - from).asLongBuffer(), from, to);
            } else if (width == Long.BYTES && values instanceof DoubleVector doubles) {
                doubles.copyTo(reserveWords(to - from).asDoubleBuffer(), from, to);
            } else if (values instanceof BytesVector bytes
                    && (valueCount == 0 || !runs.isEmpty())
                    && runs.tryAdd(bytes, from, to)) {
                valueCount += to - from;
            } else {
                selectAllRows(to);
                addValues(values, from, to);
            }
        }
        entryCount += to - from;
    }

    private void markPresentInBulk(int addedCount) {
        short[] levels = definitions;
        for (int entry = entryCount, end = entry + addedCount; entry < end; entry++) {
            levels[entry] = 1;
        }
    }

    /** Adds {@code addedCount} values of eight bytes, and returns the buffer that the caller must fill with them. */
    private ByteBuffer reserveWords(int addedCount) {
        int position = plainValues.reserve(addedCount * Long.BYTES);
        valueCount += addedCount;
        return ByteBuffer.wrap(plainValues.getArray(), position, addedCount * Long.BYTES)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private void selectAllRows(int rowCount) {
        for (; identityRowCount < rowCount; identityRowCount++) {
            presentRows[identityRowCount] = identityRowCount;
        }
    }

    private int selectPresentRowsInBulk(Vector values, int from, int to) {
        identityRowCount = 0;
        int count = 0;
        for (int row = from; row < to; row++) {
            int level = values.isNull(row) ? 0 : 1;
            definitions[entryCount + row - from] = (short) level;
            presentRows[count] = row;
            count += level;
        }
        return count;
    }

    /** Allocates memory for {@code factor} times the current content. */
    void preallocate(double factor) {
        int length = plainValues.getLength();
        plainValues.reserve((int) (length * (factor - 1)));
        plainValues.setLength(length);
        resizeEntries(Math.max(definitions.length, (int) (entryCount * factor)));
    }

    private void resizeEntries(int capacity) {
        definitions = Arrays.copyOf(definitions, capacity);
        repetitions = Arrays.copyOf(repetitions, leaf.maxRepetition() > 0 ? capacity : 0);
        offsets = Arrays.copyOf(offsets, width == 0 ? capacity + 1 : 0);
    }

    private void ensureCapacity(int addedCount) {
        if (definitions.length < entryCount + addedCount) {
            resizeEntries(entryCount + entryCount / 2 + addedCount);
        }
        if (presentRows.length < addedCount) {
            presentRows = Arrays.copyOf(presentRows, addedCount);
        }
    }

    /** Adds the values of the rows that {@link #presentRows} has from the index {@code from} to {@code to}. */
    private void addValues(Vector values, int from, int to) {
        if (from < to && !runs.isEmpty()) {
            expandRuns();
        }
        switch (values) {
            case LongVector _
            when leaf.type() == DataType.Scalar.STRING -> addAsStringsInBulk(DataType.Scalar.TIME, values, from, to);
            case UuidVector _
            when leaf.type() == DataType.Scalar.STRING -> addAsStringsInBulk(DataType.Scalar.UUID, values, from, to);
            case LongVector longs -> addLongsInBulk(longs, from, to);
            case DoubleVector floats -> addFloatsInBulk(floats, from, to);
            case BytesVector bytes -> addBytesInBulk(bytes, from, to);
            case DecimalVector decimals -> addDecimalsInBulk(decimals, from, to);
            default -> addUuidsInBulk((UuidVector) values, from, to);
        }
        valueCount += to - from;
    }

    private void expandRuns() {
        int index = 0;
        for (ValueRuns.Run run : runs.getRuns()) {
            for (int end = index + run.length(); index < end; index++) {
                storeByteString(index, run.value());
            }
        }
        runs.clear();
    }

    /** Returns the runs, if they hold the values, and stores the value of each as if the runs had the length 1. Call once, after the last row. */
    List<ValueRuns.Run> storeRunValues() {
        for (int index = 0; index < runs.getRuns().size(); index++) {
            storeByteString(index, runs.getRuns().get(index).value());
        }
        return runs.getRuns();
    }

    private void storeByteString(int index, byte[] value) {
        plainValues.writeNumber(value.length, Integer.BYTES);
        plainValues.write(value);
        offsets[index + 1] = plainValues.getLength();
    }

    private void addLongsInBulk(LongVector values, int from, int to) {
        int[] rows = presentRows;
        int step = width;
        int position = plainValues.reserve((to - from) * step);
        byte[] output = plainValues.getArray();
        for (int i = from; i < to; i++, position += step) {
            Swar.writeWord(output, position, values.get(rows[i]));
        }
    }

    private void addFloatsInBulk(DoubleVector values, int from, int to) {
        int[] rows = presentRows;
        int step = width;
        int position = plainValues.reserve((to - from) * step);
        byte[] output = plainValues.getArray();
        for (int i = from; i < to; i++, position += step) {
            double value = values.get(rows[i]);
            Swar.writeWord(
                    output,
                    position,
                    step == Float.BYTES ? Float.floatToRawIntBits((float) value) : Double.doubleToRawLongBits(value));
        }
    }

    private void addBytesInBulk(BytesVector values, int from, int to) {
        int[] rows = presentRows;
        int[] inputStarts = values.getStarts();
        int[] inputEnds = values.getEnds();
        long addedBytes = (long) Integer.BYTES * (to - from);
        for (int i = from; i < to; i++) {
            addedBytes += inputEnds[rows[i]] - inputStarts[rows[i]];
        }
        int position = plainValues.reserve(Math.toIntExact(addedBytes));
        byte[] input = values.getBytes();
        byte[] output = plainValues.getArray();
        int[] outputEnds = offsets;
        int firstEnd = valueCount + 1 - from;
        for (int i = from; i < to; i++) {
            int start = inputStarts[rows[i]];
            int length = inputEnds[rows[i]] - start;
            Swar.writeWord(output, position, length);
            Swar.copy(input, start, output, position + Integer.BYTES, length);
            position += Integer.BYTES + length;
            outputEnds[firstEnd + i] = position;
        }
    }

    private void addAsStringsInBulk(DataType type, Vector values, int from, int to) {
        for (int i = from; i < to; i++) {
            storeByteString(
                    valueCount + i - from,
                    ValueFormatter.formatValue(type, values, presentRows[i]).getBytes(US_ASCII));
        }
    }

    private void addDecimalsInBulk(DecimalVector values, int from, int to) {
        int scale = ((DataType.Decimal) leaf.type()).scale();
        for (int i = from; i < to; i++) {
            int row = presentRows[i];
            if (values.isCompact(row) && values.getScale(row) == scale) {
                addDigits(values.getUnscaled(row) >> (Long.SIZE - 1), values.getUnscaled(row));
            } else {
                BigInteger digits = values.getUnscaledAtScale(row, scale);
                addDigits(digits.shiftRight(Long.SIZE).longValue(), digits.longValue());
            }
        }
    }

    private void addDigits(long high, long low) {
        if (width == SchemaElements.WIDE_BYTES) {
            addBigEndian(high, low);
        } else {
            plainValues.writeNumber(low, width);
        }
    }

    private void addUuidsInBulk(UuidVector values, int from, int to) {
        for (int i = from; i < to; i++) {
            addBigEndian(values.getHighBits(presentRows[i]), values.getLowBits(presentRows[i]));
        }
    }

    private void addBigEndian(long high, long low) {
        plainValues.writeNumber(Long.reverseBytes(high), Long.BYTES);
        plainValues.writeNumber(Long.reverseBytes(low), Long.BYTES);
    }

    Leaf getLeaf() {
        return leaf;
    }

    int getEntryCount() {
        return entryCount;
    }

    short[] getRepetitionLevels() {
        return repetitions;
    }

    short[] getDefinitionLevels() {
        return definitions;
    }

    /** Returns how many of the entries have a value. */
    int getValueCount() {
        return valueCount;
    }

    int countValuesInBulk(int fromEntry, int toEntry) {
        if (valueCount == entryCount) {
            return toEntry - fromEntry;
        }
        int presentCount = 0;
        int max = leaf.maxDefinition();
        for (int entry = fromEntry; entry < toEntry; entry++) {
            presentCount += (max - 1 - definitions[entry]) >>> 31;
        }
        return presentCount;
    }

    /** Writes the plain encoding of the values at the first {@code count} of {@code indexes}. */
    void copyValuesInBulk(int[] indexes, int count, ByteArrayBuilder output) {
        for (int i = 0; i < count; i++) {
            int start = getValueOffset(indexes[i]);
            output.write(plainValues.getArray(), start, getValueOffset(indexes[i] + 1) - start);
        }
    }

    byte[] getBytes() {
        return plainValues.getArray();
    }

    /**
     * Returns the offset in {@link #getBytes} of the value at index {@code value}. For the value count, returns the end of
     * the last value.
     */
    int getValueOffset(int value) {
        return width > 0 ? value * width : offsets[value];
    }

    /** Returns whether {@link #getLongBits} applies. */
    boolean fitsInLong() {
        return width > 0 && width <= Long.BYTES;
    }

    /** Returns the bits of a value, with its sign extended. */
    long getLongBits(int value) {
        int unusedBits = Long.SIZE - Byte.SIZE * width;
        return Swar.readWord(plainValues.getArray(), value * width) << unusedBits >> unusedBits;
    }

    /** Returns the size of the values and levels. It includes the expanded runs, since a later batch can force their expansion. */
    long getRetainedBytes() {
        return plainValues.getLength()
                + runs.getPlainBytes()
                + (long) entryCount
                        * (Short.BYTES * (leaf.maxRepetition() > 0 ? 2 : 1) + (width == 0 ? Integer.BYTES : 0));
    }

    /**
     * Resets the buffer for the next row group. Arrays are reused, unless they are larger than {@code maxBytes} or were mostly unused
     * twice in a row. The last row group of a task is often small, and regrowing after each would fill the old generation with garbage.
     */
    void clear(long maxBytes) {
        int valueBytes = plainValues.getLength();
        int recentValueBytes = Math.max(valueBytes, previousValueBytes);
        if (valueBytes > maxBytes) {
            plainValues = new ByteArrayBuilder(0);
        } else if (recentValueBytes < plainValues.getArray().length / 4) {
            plainValues = new ByteArrayBuilder(recentValueBytes);
        }
        if (Math.max(entryCount, previousEntryCount) < definitions.length / 4) {
            definitions = new short[0];
        }
        previousValueBytes = valueBytes;
        previousEntryCount = entryCount;
        plainValues.setLength(0);
        runs.clear();
        entryCount = 0;
        valueCount = 0;
    }
}
