package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.Swar;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;

/** Accepts a number only if the nearest floating-point value, rounded to the same precision, equals it. */
final class FloatParser implements ValueParser {
    /** Up to this many digits always survive in a normal double, or float. */
    private static final int DOUBLE_DIGITS = 15;

    private static final int FLOAT_DIGITS = 6;
    private static final int MAX_EXACT_FLOAT_POWER = 10;
    private static final double HALF_WITH_MARGIN = 0.4999;

    /** The highest power of ten that a double holds exactly. */
    private static final int MAX_EXACT_POWER = 22;

    /** The powers of ten, rounded to doubles. */
    private static final double[] POWERS = new double[2 * MAX_EXACT_POWER + 1];
    /** The exact difference of each power of ten from its entry in {@link #POWERS}. */
    private static final double[] POWER_REMAINDERS = new double[POWERS.length];

    private static final double[] RECIPROCALS = new double[POWERS.length];

    static {
        POWERS[0] = 1;
        RECIPROCALS[0] = 1;
        for (int exponent = 1; exponent < POWERS.length; exponent++) {
            double left = exponent > MAX_EXACT_POWER ? POWERS[MAX_EXACT_POWER] : 10;
            double right = POWERS[exponent - (exponent > MAX_EXACT_POWER ? MAX_EXACT_POWER : 1)];
            POWERS[exponent] = left * right;
            POWER_REMAINDERS[exponent] = Math.fma(left, right, -POWERS[exponent]);
            RECIPROCALS[exponent] = 1 / POWERS[exponent];
        }
    }

    private final DoubleVector values;
    private final NumberReader reader;
    private final boolean isProvisional;
    private final boolean isTypeDeclared;
    private final boolean isFloat32;

    FloatParser(DoubleVector values, Column column, NumberReader reader) {
        this.values = values;
        this.reader = reader;
        this.isProvisional = column.typeSource() == Column.TypeSource.PROVISIONAL;
        this.isTypeDeclared = column.typeSource() == Column.TypeSource.DECLARED;
        this.isFloat32 = column.type() == DataType.Scalar.FLOAT32;
    }

    @Override
    public ParseResult parse(byte[] bytes, int from, int to, int row) {
        ParseResult result = reader.read(bytes, from, to);
        if (result != ParseResult.SUCCESS) {
            return result == ParseResult.INVALID_FORMAT && to - from < 10
                    ? parseNonFinite(new String(bytes, from, to - from, US_ASCII), row)
                    : result;
        }
        DecimalScanner digits = reader.getDigits();
        if (isProvisional && digits.hasIntegerSyntax() && digits.hasMoreDigitsThan(DOUBLE_DIGITS)) {
            return ParseResult.TOO_PRECISE;
        }
        double value = isFloat32 ? digits.toFloat() : toDouble(digits);
        if (Double.isInfinite(value) || (value == 0 && digits.hasMoreDigitsThan(0))) {
            return ParseResult.OUT_OF_RANGE;
        }
        values.set(row, value);
        return preservesDigits(value, digits) ? ParseResult.SUCCESS : ParseResult.TOO_PRECISE;
    }

    @Override
    public int parseCanonicalInBulk(BytesVector text, int from, int to) {
        int row = isFloat32 ? from : parseShortInBulk(text, from, to);
        return row < to ? parseAnyLengthInBulk(text, row, to) : to;
    }

    /** Accepts only values of up to eight bytes. Their digits and their power of ten are exact doubles, so the quotient is correctly rounded. */
    private int parseShortInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int length = text.getEnd(row) - start;
            if (!CanonicalNumbers.isShort(bytes, start, length)) {
                return row;
            }
            long word = Swar.readWord(bytes, start);
            int signLength = CanonicalNumbers.getSignLength((byte) word);
            word >>>= Byte.SIZE * signLength;
            length -= signLength;
            int integerLength = Math.min(Swar.countLeadingDigits(word), length);
            long magnitude = reader.parseShortMagnitude(word, integerLength, length);
            if (magnitude < 0) {
                return row;
            }
            values.set(row, applySign(magnitude / POWERS[Math.max(length - integerLength - 1, 0)], signLength));
        }
        return to;
    }

    private static double applySign(double magnitude, int signLength) {
        return Double.longBitsToDouble(Double.doubleToRawLongBits(magnitude) | ((long) signLength << 63));
    }

    private int parseAnyLengthInBulk(BytesVector text, int from, int to) {
        byte[] bytes = text.getBytes();
        for (int row = from; row < to; row++) {
            if (text.isNull(row)) {
                values.setNull(row);
                continue;
            }
            int start = text.getStart(row);
            int end = text.getEnd(row);
            if (!CanonicalNumbers.isReadable(bytes, end)) {
                return row;
            }
            int signLength = CanonicalNumbers.getSignLength(bytes[start]);
            int markIndex = CanonicalNumbers.skipDigits(bytes, start + signLength, end);
            long magnitude = reader.parseCanonicalMagnitude(bytes, start + signLength, markIndex, end);
            if (magnitude < 0) {
                return row;
            }
            int scale = Math.max(end - markIndex - 1, 0);
            double value = isFloat32 ? toExactFloat(magnitude, scale) : toExactDouble(magnitude, scale);
            if (Double.isNaN(value)) {
                return row;
            }
            values.set(row, applySign(value, signLength));
        }
        return to;
    }

    /** Returns the nearest float if it certainly preserves the digits, and otherwise NaN. */
    private static double toExactFloat(long unscaled, int scale) {
        // Both operands are exact, so the quotient is correctly rounded.
        return unscaled < PowersOfTen.getPower(FLOAT_DIGITS) && scale <= MAX_EXACT_FLOAT_POWER
                ? (float) unscaled / (float) POWERS[scale]
                : Double.NaN;
    }

    /** Returns the nearest double if it certainly preserves the digits and the text is no long integer, and otherwise NaN. */
    private static double toExactDouble(long unscaled, int scale) {
        double power = POWERS[scale];
        if (unscaled < PowersOfTen.getPower(DOUBLE_DIGITS) && scale <= MAX_EXACT_POWER) {
            // With few digits both operands are exact, so the quotient is correctly rounded.
            return unscaled / power;
        }
        // An estimate and its correction need not be exact, because the result is verified.
        double value = unscaled * RECIPROCALS[scale];
        value -= computeRoundingError(value, unscaled, scale) * RECIPROCALS[scale];
        double error = Math.abs(computeRoundingError(value, unscaled, scale));
        // The predecessor of a positive value has the preceding bit pattern. For zero, the gap is NaN.
        double gap = value - Double.longBitsToDouble(Double.doubleToRawLongBits(value) - 1);
        return scale > 0 && error < HALF_WITH_MARGIN && error < HALF_WITH_MARGIN * gap * power ? value : Double.NaN;
    }

    private static double toDouble(DecimalScanner digits) {
        double magnitude =
                hasMagnitudeAndPower(digits) ? toExactDouble(digits.getMagnitude(), digits.getScale()) : Double.NaN;
        if (Double.isNaN(magnitude)) {
            return digits.toDouble();
        }
        return digits.isNegative() ? -magnitude : magnitude;
    }

    /**
     * Returns the difference of {@code magnitude} from {@code unscaled / 10^scale}, in units of the last digit. The fused multiply-add recovers the rounding
     * error of the product.
     */
    private static double computeRoundingError(double magnitude, long unscaled, int scale) {
        double power = POWERS[scale];
        double scaled = magnitude * power;
        long integerPart = (long) scaled;
        return (integerPart - unscaled)
                + (scaled - integerPart)
                + Math.fma(magnitude, POWER_REMAINDERS[scale], Math.fma(magnitude, power, -scaled));
    }

    private static boolean hasMagnitudeAndPower(DecimalScanner digits) {
        return digits.hasMagnitude() && digits.getScale() >= 0 && digits.getScale() < POWERS.length;
    }

    private boolean preservesDigits(double value, DecimalScanner digits) {
        double magnitude = Math.abs(value);
        if (!digits.hasMoreDigitsThan(isFloat32 ? FLOAT_DIGITS : DOUBLE_DIGITS)
                && (value == 0 || magnitude >= (isFloat32 ? Float.MIN_NORMAL : Double.MIN_NORMAL))) {
            return true;
        }
        if (hasMagnitudeAndPower(digits)
                && Math.abs(computeRoundingError(magnitude, digits.getMagnitude(), digits.getScale()))
                        < HALF_WITH_MARGIN) {
            return true;
        }
        BigDecimal text = digits.toBigDecimal();
        BigDecimal shortest = new BigDecimal(isFloat32 ? Float.toString((float) value) : Double.toString(value));
        return text.compareTo(shortest) == 0
                || text.compareTo(new BigDecimal(value)
                                .round(new MathContext(digits.getPrecision(), RoundingMode.HALF_EVEN)))
                        == 0;
    }

    private ParseResult parseNonFinite(String name, int row) {
        // Nan and Inf could be personal names, so an inferred column accepts only the forms that programs print.
        switch (isTypeDeclared ? name.toLowerCase(Locale.ROOT) : name) {
            case "NaN", "nan" -> values.set(row, Double.NaN);
            case "Infinity", "infinity", "inf", "+inf", "+infinity" -> values.set(row, Double.POSITIVE_INFINITY);
            case "-Infinity", "-infinity", "-inf" -> values.set(row, Double.NEGATIVE_INFINITY);
            default -> {
                return ParseResult.INVALID_FORMAT;
            }
        }
        return ParseResult.SUCCESS;
    }
}
