package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import ch.randelshofer.fastdoubleparser.JavaFloatParser;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.Swar;
import java.math.BigDecimal;

/**
 * Scans a number in plain format (sign, digits, decimal point, exponent) without allocating, and holds the parts of the
 * last one.
 */
final class DecimalScanner {
    /** Bounds the work that one value can cause. */
    static final int MAX_LENGTH = 1000;

    private static final int MAX_EXPONENT_DIGITS = 4;

    /** Leaves a margin, so that a floating-point estimate of the magnitude also fits in a long. */
    private static final long MAX_MAGNITUDE = 9_200_000_000_000_000_000L;

    private byte[] text = {};
    private int from;
    private int to;
    private long magnitude;
    private int digitCount;

    /** Counted only if the digits would otherwise be too many for a long. */
    private int leadingZeros;

    private int integerDigitCount;
    private int scale;
    private boolean hasPoint;
    private boolean hasExponent;

    /** Returns false, leaving the parts undefined, if the text is not a number. */
    boolean scan(byte[] bytes, int start, int end) {
        text = bytes;
        from = start;
        to = end;
        int first = start + getSignLength(bytes[start]);
        magnitude = 0;
        int point = scanDigits(first);
        hasPoint = point < end && bytes[point] == '.';
        int position = hasPoint ? scanDigits(point + 1) : point;
        integerDigitCount = point - first;
        scale = hasPoint ? position - point - 1 : 0;
        digitCount = integerDigitCount + scale;
        leadingZeros = digitCount > DecimalVector.COMPACT_DIGITS ? countLeadingZeros(first, position) : 0;
        hasExponent = position < end;
        return digitCount > 0 && end - start <= MAX_LENGTH && (!hasExponent || scanExponent(position));
    }

    /** Branch-free, because the signs in a column are often unpredictable. */
    private static int getSignLength(byte first) {
        // Only + and - give zero here.
        return (((first - '+') & 0xFD) - 1) >>> 31;
    }

    /** Accumulates the digits from {@code start} into the magnitude, and returns the index after them. */
    private int scanDigits(int start) {
        int position = start;
        int count;
        do {
            long word = Swar.readPartialWord(text, position, to);
            count = Swar.countLeadingDigits(word);
            magnitude = magnitude * PowersOfTen.getPower(count) + Swar.parseDigits(word, count);
            position += count;
        } while (count == Long.BYTES);
        return position;
    }

    private int countLeadingZeros(int start, int end) {
        int zeros = 0;
        for (int position = start; position < end && text[position] <= '0'; position++) {
            zeros += text[position] == '0' ? 1 : 0;
        }
        return zeros;
    }

    private boolean scanExponent(int marker) {
        if ((text[marker] != 'e' && text[marker] != 'E') || marker + 1 == to) {
            return false;
        }
        byte sign = text[marker + 1];
        int first = sign == '-' || sign == '+' ? marker + 2 : marker + 1;
        int exponent = 0;
        for (int position = first; position < to; position++) {
            if (text[position] < '0' || text[position] > '9') {
                return false;
            }
            exponent = exponent * 10 + text[position] - '0';
        }
        scale += sign == '-' ? exponent : -exponent;
        return to > first && to - first <= MAX_EXPONENT_DIGITS;
    }

    boolean isNegative() {
        return text[from] == '-';
    }

    /** Returns the number of digits from the first that is not zero. */
    int getPrecision() {
        return isCompact() ? PowersOfTen.countDigits(magnitude) : digitCount - leadingZeros;
    }

    /** Returns whether the precision exceeds {@code count}, which is at most 18. Faster than {@link #getPrecision}. */
    boolean hasMoreDigitsThan(int count) {
        return !isCompact() || magnitude >= PowersOfTen.getPower(count);
    }

    /** Returns the scale: the value is the unscaled value divided by ten to this power. */
    int getScale() {
        return scale;
    }

    /** Returns whether {@link #magnitude} and {@link #getUnscaled} hold all the digits. */
    boolean isCompact() {
        return digitCount - leadingZeros <= DecimalVector.COMPACT_DIGITS;
    }

    /** Returns whether {@link #getMagnitude} holds all the digits, as it also does for most numbers of 19 digits. */
    boolean hasMagnitude() {
        return isCompact()
                || (digitCount - leadingZeros == DecimalVector.COMPACT_DIGITS + 1
                        && magnitude > 0
                        && magnitude < MAX_MAGNITUDE);
    }

    long getMagnitude() {
        return magnitude;
    }

    long getUnscaled() {
        return isNegative() ? -magnitude : magnitude;
    }

    boolean hasPoint() {
        return hasPoint;
    }

    boolean hasExponent() {
        return hasExponent;
    }

    boolean hasIntegerSyntax() {
        return !hasPoint && !hasExponent;
    }

    boolean isNegativeZero() {
        return !hasMoreDigitsThan(0) && isNegative();
    }

    /** Detects codes such as {@code 007} or the telephone number {@code +49.30}, whose format is part of the value. */
    boolean hasLeadingZeroOrPlus() {
        return (getFirstDigit() == '0' && integerDigitCount > 1) || text[from] == '+';
    }

    /**
     * Detects codes such as the part number {@code 12E3} or the hash {@code 1234e56}. Programs print an exponent after
     * a decimal point, with a sign, or in lower case after one digit.
     */
    boolean hasNonStandardExponent() {
        int last = to - 1;
        while (!hasPoint && last > from && text[last] >= '0' && text[last] <= '9') {
            last--;
        }
        return text[last] == 'E' || (text[last] == 'e' && integerDigitCount > 1);
    }

    /** Detects numbers such as {@code 1.234}, whose point could be a thousands separator. */
    boolean mayHaveGroupingPoint() {
        return scale == 3
                && hasPoint
                && !hasExponent
                && integerDigitCount >= 1
                && integerDigitCount <= 3
                && getFirstDigit() != '0';
    }

    private byte getFirstDigit() {
        return text[from + getSignLength(text[from])];
    }

    BigDecimal toBigDecimal() {
        return new BigDecimal(new String(text, from, to - from, US_ASCII));
    }

    double toDouble() {
        return JavaDoubleParser.parseDouble(text, from, to - from);
    }

    float toFloat() {
        return JavaFloatParser.parseFloat(text, from, to - from);
    }
}
