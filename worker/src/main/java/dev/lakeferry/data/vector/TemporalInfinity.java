package dev.lakeferry.data.vector;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;

/**
 * Infinite dates and timestamps are encoded as the maximum value of their integer width and its negation, as in
 * DuckDB's files.
 */
public final class TemporalInfinity {
    private TemporalInfinity() {}

    public static long getPositiveInfinity(DataType type) {
        return type == Scalar.DATE ? Integer.MAX_VALUE : Long.MAX_VALUE;
    }

    /** Returns whether {@code value} is positive or negative infinity. {@code type} must be a date or a timestamp. */
    public static boolean isInfinite(DataType type, long value) {
        return value >= getPositiveInfinity(type) || value <= -getPositiveInfinity(type);
    }
}
