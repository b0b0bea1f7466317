package dev.lakeferry.data.parse;

import java.util.stream.LongStream;

public final class PowersOfTen {
    private static final long[] POWERS =
            LongStream.iterate(1, power -> power * 10).limit(19).toArray();

    private PowersOfTen() {}

    /** Returns ten to the power of {@code exponent}, which is 0 to 18. */
    public static long getPower(int exponent) {
        return POWERS[exponent];
    }

    /** Returns the number of decimal digits of a non-negative {@code value} below 10^18, or 0 for zero. */
    static int countDigits(long value) {
        // 1233 / 4096 is the logarithm of two, which gives the count or one less.
        int estimate = ((Long.SIZE - Long.numberOfLeadingZeros(value)) * 1233) >>> 12;
        return estimate + (int) ((POWERS[estimate] - 1 - value) >>> 63);
    }
}
