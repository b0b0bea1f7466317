package dev.lakeferry.data.vector;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import java.util.Arrays;

/** One column of a batch, or the elements or a field of another vector. The value at a NULL row is undefined. */
public abstract sealed class Vector
        permits BytesVector, DecimalVector, DoubleVector, ListVector, LongVector, StructVector, UuidVector {
    private static final boolean[] NO_NULLS = new boolean[1024];

    private boolean[] nulls;

    Vector(int capacity) {
        nulls = new boolean[capacity];
    }

    public static Vector of(Column column, int capacity) {
        return column.holdsTokens() ? new TokenVector(capacity) : of(column.type(), capacity);
    }

    public static Vector of(DataType type, int capacity) {
        return switch (type) {
            case DataType.Decimal _, DataType.Numeric _ -> new DecimalVector(capacity);
            case DataType.Repeated repeated -> new ListVector(repeated, capacity);
            case DataType.Struct struct -> new StructVector(struct, capacity);
            case DataType.Scalar scalar ->
                switch (scalar) {
                    case BOOLEAN, INT32, INT64, DATE, TIME, TIMESTAMP, TIMESTAMPTZ -> new LongVector(capacity);
                    case FLOAT32, FLOAT64 -> new DoubleVector(capacity);
                    case STRING, BINARY, JSON -> new BytesVector(capacity);
                    case UUID -> new UuidVector(capacity);
                };
        };
    }

    public final boolean isNull(int row) {
        return nulls[row];
    }

    public void setNull(int row) {
        nulls[row] = true;
    }

    public final boolean hasNulls(int from, int to) {
        return findNull(from, to) < to;
    }

    /** Returns the first NULL row from {@code from} on, or {@code to}. */
    public final int findNull(int from, int to) {
        for (int start = from; start < to; start += NO_NULLS.length) {
            int count = Math.min(NO_NULLS.length, to - start);
            int index = Arrays.mismatch(nulls, start, start + count, NO_NULLS, 0, count);
            if (index >= 0) {
                return start + index;
            }
        }
        return to;
    }

    final void setNullFlag(int row, boolean isNull) {
        nulls[row] = isNull;
    }

    final void setPresent(int row) {
        nulls[row] = false;
    }

    public final void copyNulls(Vector from, int rowCount) {
        System.arraycopy(from.nulls, 0, nulls, 0, rowCount);
    }

    final int getCapacity() {
        return nulls.length;
    }

    public final void ensureCapacity(int rowCount) {
        if (rowCount > nulls.length) {
            nulls = Arrays.copyOf(nulls, Math.max(rowCount, nulls.length + nulls.length / 2));
            resize(nulls.length);
        }
    }

    /** Makes the storage of the current values available for reuse. */
    public void clear() {}

    /** Returns whether any time value, at any depth, has a sub-microsecond part. */
    public boolean hasSubMicrosecondValues() {
        return false;
    }

    final void moveRow(int from, int to) {
        nulls[to] = nulls[from];
        moveValue(from, to);
    }

    long getRetainedBytes() {
        return 2L * Long.BYTES * nulls.length;
    }

    abstract void resize(int capacity);

    abstract void moveValue(int from, int to);
}
