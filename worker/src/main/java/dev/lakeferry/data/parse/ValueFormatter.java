package dev.lakeferry.data.parse;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.TemporalInfinity;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.UUID;

/**
 * The canonical text of each scalar: ISO 8601 with seconds, base64, and no exponent for magnitudes from 1e-7 up to
 * 1e15.
 */
public final class ValueFormatter {
    private ValueFormatter() {}

    /** Formats the value at {@code row}, which must be a non-null scalar. */
    public static String formatValue(DataType type, Vector values, int row) {
        return switch (values) {
            case BytesVector bytes when type == Scalar.BINARY -> BinaryText.encode(bytes.copyBytes(row));
            case BytesVector text -> text.getString(row);
            case DecimalVector decimals ->
                decimals.isFinite(row)
                        ? decimals.get(row).toPlainString()
                        : Double.toString(decimals.getNonFinite(row));
            case UuidVector ids -> new UUID(ids.getHighBits(row), ids.getLowBits(row)).toString();
            case DoubleVector floats -> formatFloat(type, floats.get(row));
            case LongVector longs -> formatLong((Scalar) type, longs.get(row), longs.getExtraNanos(row));
            case ListVector _, StructVector _ -> throw new IllegalArgumentException(type + " is not a scalar");
        };
    }

    /** Returns whether JSON writes values of this type without quotes. */
    public static boolean isLiteral(DataType type) {
        return switch (type) {
            case Scalar.STRING,
                    Scalar.BINARY,
                    Scalar.DATE,
                    Scalar.TIME,
                    Scalar.TIMESTAMP,
                    Scalar.TIMESTAMPTZ,
                    Scalar.UUID -> false;
            default -> true;
        };
    }

    public static String formatFloat(DataType type, double value) {
        String shortest = type == Scalar.FLOAT32 ? Float.toString((float) value) : Double.toString(value);
        return shortest.contains("E") && Math.abs(value) >= 1e-7 && Math.abs(value) < 1e15
                ? new BigDecimal(shortest).stripTrailingZeros().toPlainString()
                : shortest;
    }

    private static String formatLong(Scalar type, long value, int nanos) {
        if (type.isTemporal() && TemporalInfinity.isInfinite(type, value)) {
            return value > 0 ? "infinity" : "-infinity";
        }
        return switch (type) {
            case BOOLEAN -> value != 0 ? "true" : "false";
            case DATE -> LocalDate.ofEpochDay(value).toString();
            case TIME ->
                value == TimeReader.MICROS_PER_DAY
                        ? "24:00:00"
                        : DateTimeFormatter.ISO_LOCAL_TIME.format(LocalTime.ofNanoOfDay(value * 1000 + nanos));
            case TIMESTAMP ->
                DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(
                        toInstant(value, nanos).atOffset(ZoneOffset.UTC));
            case TIMESTAMPTZ -> toInstant(value, nanos).toString();
            default -> Long.toString(value);
        };
    }

    private static Instant toInstant(long micros, int nanos) {
        return Instant.EPOCH.plus(micros, ChronoUnit.MICROS).plusNanos(nanos);
    }
}
