package dev.lakeferry.data.vector;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Decimal values. A value of up to 18 digits is compact: an unscaled long and a scale. A longer one is a {@link
 * BigDecimal}.
 */
public final class DecimalVector extends Vector {
    public static final int COMPACT_DIGITS = 18;

    private static final int NOT_FINITE = -1;

    private long[] unscaled;
    private byte[] scales;
    private @Nullable BigDecimal[] wideValues;

    DecimalVector(int capacity) {
        super(capacity);
        unscaled = new long[capacity];
        scales = new byte[capacity];
        wideValues = new BigDecimal[capacity];
    }

    /** Returns false for NaN and infinity, which PostgreSQL allows. Read such a value only with {@link #getNonFinite}. */
    public boolean isFinite(int row) {
        return wideValues[row] != null || scales[row] != NOT_FINITE;
    }

    public double getNonFinite(int row) {
        return Double.longBitsToDouble(unscaled[row]);
    }

    public void setNonFinite(int row, double value) {
        set(row, Double.doubleToLongBits(value), NOT_FINITE);
    }

    public boolean isCompact(int row) {
        return wideValues[row] == null;
    }

    /** Returns the unscaled value of a compact decimal. */
    public long getUnscaled(int row) {
        return unscaled[row];
    }

    /** Returns the scale of a compact value, from 0 to 18. */
    public int getScale(int row) {
        return scales[row];
    }

    public BigDecimal get(int row) {
        BigDecimal value = wideValues[row];
        return value != null ? value : BigDecimal.valueOf(unscaled[row], scales[row]);
    }

    /** Returns the unscaled value at {@code scale}, which must not require rounding. */
    public BigInteger getUnscaledAtScale(int row, int scale) {
        return get(row).setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
    }

    public void set(int row, long unscaledValue, int scale) {
        unscaled[row] = unscaledValue;
        scales[row] = (byte) scale;
        wideValues[row] = null;
        setPresent(row);
    }

    public void set(int row, BigDecimal value) {
        wideValues[row] = value;
        setPresent(row);
    }

    public void copyFrom(DecimalVector from, int rowCount) {
        System.arraycopy(from.unscaled, 0, unscaled, 0, rowCount);
        System.arraycopy(from.scales, 0, scales, 0, rowCount);
        System.arraycopy(from.wideValues, 0, wideValues, 0, rowCount);
        copyNulls(from, rowCount);
    }

    @Override
    void resize(int capacity) {
        unscaled = Arrays.copyOf(unscaled, capacity);
        scales = Arrays.copyOf(scales, capacity);
        wideValues = Arrays.copyOf(wideValues, capacity);
    }

    @Override
    void moveValue(int from, int to) {
        unscaled[to] = unscaled[from];
        scales[to] = scales[from];
        wideValues[to] = wideValues[from];
    }
}
