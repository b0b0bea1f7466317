package dev.lakeferry.data.vector;

import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Integers, booleans as 0 and 1, dates as days since 1970, and times as microseconds since midnight or 1970. */
public final class LongVector extends Vector {
    private long[] values;
    private short @Nullable [] nanos;

    LongVector(int capacity) {
        super(capacity);
        values = new long[capacity];
    }

    public long get(int row) {
        return values[row];
    }

    public void set(int row, long value) {
        values[row] = value;
        setPresent(row);
    }

    /** Returns the sub-microsecond part of a source's time, in nanoseconds. */
    public int getExtraNanos(int row) {
        return nanos == null ? 0 : nanos[row];
    }

    /**
     * Sets a time with a sub-microsecond part, which no column type stores. Conversion rejects it or formats it as
     * text.
     */
    public void set(int row, long micros, int extraNanos) {
        set(row, micros);
        if (extraNanos != 0) {
            nanos = nanos == null ? new short[getCapacity()] : nanos;
            nanos[row] = (short) extraNanos;
        }
    }

    /** Puts the values of the rows from {@code from} to {@code to} into {@code output}. */
    public void copyTo(LongBuffer output, int from, int to) {
        output.put(values, from, to - from);
    }

    public void copyFrom(LongVector from, int rowCount) {
        System.arraycopy(from.values, 0, values, 0, rowCount);
        copyNulls(from, rowCount);
    }

    @Override
    public boolean hasSubMicrosecondValues() {
        return nanos != null;
    }

    @Override
    public void clear() {
        nanos = null;
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
        nanos = nanos == null ? null : Arrays.copyOf(nanos, capacity);
    }

    @Override
    void moveValue(int from, int to) {
        values[to] = values[from];
        if (nanos != null) {
            nanos[to] = nanos[from];
        }
    }
}
