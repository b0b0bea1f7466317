package dev.lakeferry.data.vector;

import java.nio.DoubleBuffer;
import java.util.Arrays;

/** Floating-point numbers of either width. */
public final class DoubleVector extends Vector {
    private double[] values;

    DoubleVector(int capacity) {
        super(capacity);
        values = new double[capacity];
    }

    public double get(int row) {
        return values[row];
    }

    public void set(int row, double value) {
        values[row] = value;
        setPresent(row);
    }

    /** Puts the values of the rows from {@code from} to {@code to} into {@code output}. */
    public void copyTo(DoubleBuffer output, int from, int to) {
        output.put(values, from, to - from);
    }

    public void copyFrom(DoubleVector from, int rowCount) {
        System.arraycopy(from.values, 0, values, 0, rowCount);
        copyNulls(from, rowCount);
    }

    @Override
    void resize(int capacity) {
        values = Arrays.copyOf(values, capacity);
    }

    @Override
    void moveValue(int from, int to) {
        values[to] = values[from];
    }
}
