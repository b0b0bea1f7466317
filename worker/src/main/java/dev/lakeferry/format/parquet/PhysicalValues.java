package dev.lakeferry.format.parquet;

import dev.lakeferry.data.vector.Swar;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Values of one physical type, before their logical type is applied: a part of a data page, or a dictionary. */
final class PhysicalValues {
    /** Integers with their sign extended, booleans as 0 and 1, and the raw bits of floats. Empty for byte strings. */
    final long[] numbers;

    /** The ranges of byte strings in {@link #buffer}. Empty for numbers. */
    final int[] starts;

    final int[] ends;

    /** A page or a dictionary. */
    byte[] buffer = {};

    /** Whether the ranges ascend, with only their length prefixes between them. */
    boolean isContiguous;

    /** Replaces {@link #buffer} for an encoding that parquet-java decodes. Each range then covers its whole value. */
    Binary @Nullable [] binaries;

    PhysicalValues(PrimitiveType type, int capacity) {
        boolean isBinary = isBinary(type);
        numbers = new long[isBinary ? 0 : capacity];
        starts = new int[isBinary ? capacity : 0];
        ends = new int[starts.length];
    }

    static boolean isBinary(PrimitiveType type) {
        return type.getPrimitiveTypeName().javaType == Binary.class;
    }

    int getLength(int index) {
        return ends[index] - starts[index];
    }

    /** Copies a byte string to {@code output}, and may overwrite up to 16 bytes after it. */
    void copyBytes(int index, byte[] output, int offset) {
        if (binaries == null) {
            Swar.copy(buffer, starts[index], output, offset, getLength(index));
        } else {
            ByteBuffer value = binaries[index].toByteBuffer();
            value.get(value.position(), output, offset, getLength(index));
        }
    }

    /** Moves {@code count} values from the index {@code from} to the index 0. */
    void moveToStart(int from, int count) {
        if (numbers.length > 0) {
            System.arraycopy(numbers, from, numbers, 0, count);
            return;
        }
        System.arraycopy(starts, from, starts, 0, count);
        System.arraycopy(ends, from, ends, 0, count);
        if (binaries != null) {
            System.arraycopy(binaries, from, binaries, 0, count);
            Arrays.fill(binaries, count, from + count, Binary.EMPTY);
        }
    }

    /**
     * Distributes the values from {@code from} to {@code valueEnd} over the indexes from {@code from} to {@code to} that
     * are not NULL. A NULL becomes 0 or an empty range.
     */
    void insertNullsInBulk(boolean[] nulls, int from, int valueEnd, int to) {
        if (numbers.length > 0) {
            long[] values = numbers;
            for (int i = to - 1, source = valueEnd - 1; source < i; i--) {
                int present = nulls[i] ? 0 : 1;
                values[i] = values[Math.max(source, from)] & -present;
                source -= present;
            }
            return;
        }
        for (int i = to - 1, source = valueEnd - 1; source < i; i--) {
            int present = nulls[i] ? 0 : 1;
            starts[i] = starts[Math.max(source, from)] & -present;
            ends[i] = ends[Math.max(source, from)] & -present;
            source -= present;
        }
    }
}
