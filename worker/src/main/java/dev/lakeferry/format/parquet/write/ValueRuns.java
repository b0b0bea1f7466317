package dev.lakeferry.format.parquet.write;

import dev.lakeferry.data.vector.BytesVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The values of a column chunk as runs of one byte string, such as the name of the source file or a partition value. Each run is stored
 * and hashed once, instead of once for each row.
 */
final class ValueRuns {
    // Together these keep the dictionary below its maximum size.
    private static final int MAX_RUNS = 1024;
    private static final int MAX_VALUE_BYTES = 1024;

    /** Fewer values may be smaller without a dictionary. */
    private static final int MIN_FIRST_RUN_LENGTH = 16;

    @SuppressWarnings("ArrayRecordComponent") // Runs are never compared as records.
    record Run(byte[] value, int length) {}

    private final List<Run> runs = new ArrayList<>();
    private long plainBytes;

    /** Adds the rows from {@code from} to {@code to}, none of which is NULL, if they are all one range of the vector's buffer. */
    boolean tryAdd(BytesVector values, int from, int to) {
        int length = to - from;
        if (length < (runs.isEmpty() ? MIN_FIRST_RUN_LENGTH : 1)
                || runs.size() == MAX_RUNS
                || values.getLength(from) > MAX_VALUE_BYTES
                || !isConstant(values.getStarts(), from, to)
                || !isConstant(values.getEnds(), from, to)) {
            return false;
        }
        byte[] value = values.copyBytes(from);
        boolean continuesRun = !runs.isEmpty() && Arrays.equals(runs.getLast().value, value);
        runs.add(new Run(value, continuesRun ? runs.removeLast().length + length : length));
        plainBytes += (long) length * (Integer.BYTES + value.length);
        return true;
    }

    private static boolean isConstant(int[] offsets, int from, int to) {
        return offsets[from] == offsets[to - 1] && Arrays.equals(offsets, from, to - 1, offsets, from + 1, to);
    }

    List<Run> getRuns() {
        return runs;
    }

    boolean isEmpty() {
        return runs.isEmpty();
    }

    /** Returns the size that all values would have in the plain encoding. */
    long getPlainBytes() {
        return plainBytes;
    }

    void clear() {
        runs.clear();
        plainBytes = 0;
    }
}
