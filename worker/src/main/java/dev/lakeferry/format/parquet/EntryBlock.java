package dev.lakeferry.format.parquet;

import org.apache.parquet.column.ColumnDescriptor;

/** Consecutive decoded entries of one data page. All arrays have one element for each entry, including the NULLs. */
final class EntryBlock {
    /** All 0 for a column that is not repeated. */
    final int[] repetitionLevels;

    final int[] definitionLevels;

    /** Whether the definition level is less than the maximum, so that the entry has no value. */
    final boolean[] nulls;

    /** False if no entry is NULL. */
    boolean mayHaveNulls;

    final PhysicalValues values;
    final int[] workArray;

    /** For byte strings, the total length of the values before each index. Only differences are meaningful. */
    private final long[] cumulativeBytes;

    EntryBlock(ColumnDescriptor column, int capacity) {
        repetitionLevels = new int[capacity];
        definitionLevels = new int[capacity];
        nulls = new boolean[capacity];
        values = new PhysicalValues(column.getPrimitiveType(), capacity);
        workArray = new int[capacity];
        cumulativeBytes = new long[values.starts.length + 1];
    }

    int getCapacity() {
        return nulls.length;
    }

    /** Makes {@link #countBytes} include the new entries from {@code from} to {@code to}. */
    void sumLengthsInBulk(int from, int to) {
        int[] starts = values.starts;
        int[] ends = values.ends;
        if (starts.length > 0) {
            long total = cumulativeBytes[from];
            for (int i = from; i < to; i++) {
                total += ends[i] - starts[i];
                cumulativeBytes[i + 1] = total;
            }
        }
    }

    /** Returns the total length of the byte strings from {@code from} to {@code to}. */
    long countBytes(int from, int to) {
        return cumulativeBytes[to] - cumulativeBytes[from];
    }

    /** Moves {@code count} entries from the index {@code from} to the index 0. */
    void moveToStart(int from, int count) {
        System.arraycopy(repetitionLevels, from, repetitionLevels, 0, count);
        System.arraycopy(definitionLevels, from, definitionLevels, 0, count);
        System.arraycopy(nulls, from, nulls, 0, count);
        values.moveToStart(from, count);
        sumLengthsInBulk(0, count);
    }
}
