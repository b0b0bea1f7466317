package dev.lakeferry.data.vector;

import java.util.Arrays;

public final class UuidVector extends Vector {
    private long[] halves;

    UuidVector(int capacity) {
        super(capacity);
        halves = new long[2 * capacity];
    }

    public long getHighBits(int row) {
        return halves[2 * row];
    }

    public long getLowBits(int row) {
        return halves[2 * row + 1];
    }

    public void set(int row, long high, long low) {
        halves[2 * row] = high;
        halves[2 * row + 1] = low;
        setPresent(row);
    }

    public void copyFrom(UuidVector from, int rowCount) {
        System.arraycopy(from.halves, 0, halves, 0, 2 * rowCount);
        copyNulls(from, rowCount);
    }

    @Override
    void resize(int capacity) {
        halves = Arrays.copyOf(halves, 2 * capacity);
    }

    @Override
    void moveValue(int from, int to) {
        System.arraycopy(halves, 2 * from, halves, 2 * to, 2);
    }
}
