package dev.lakeferry.format.typed;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.parse.PowersOfTen;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** The encodings of values that Parquet and Avro have in common. */
public final class LogicalTypeDecoders {
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    private static final long MAX_COMPACT_VALUE = PowersOfTen.getPower(DecimalVector.COMPACT_DIGITS) - 1;

    private LogicalTypeDecoders() {}

    /** Sets a time of day, or a timestamp, from a count of units. */
    public static void setTime(
            RecordAssembler records, DataType type, TimeUnit unit, long count, Vector output, int row) {
        if (!trySetTime(type, unit, count, (LongVector) output, row)) {
            records.rejectRecord(
                    output,
                    row,
                    "has %d %s, which is out of the range of %s"
                            .formatted(count, unit.name().toLowerCase(Locale.ROOT), type));
        }
    }

    /** Like {@link #setTime}, but returns false for a value that is out of range. */
    public static boolean trySetTime(DataType type, TimeUnit unit, long count, LongVector output, int row) {
        long micros = unit == TimeUnit.NANOSECONDS ? Math.floorDiv(count, 1000) : unit.toMicros(count);
        boolean overflows = unit == TimeUnit.MILLISECONDS && micros / 1000 != count;
        if (overflows || (type == Scalar.TIME && (micros < 0 || micros > MICROS_PER_DAY))) {
            return false;
        }
        output.set(row, micros, unit == TimeUnit.NANOSECONDS ? Math.floorMod(count, 1000) : 0);
        return true;
    }

    public static void setDecimal(long unscaled, int scale, DecimalVector output, int row) {
        if (unscaled >= -MAX_COMPACT_VALUE
                && unscaled <= MAX_COMPACT_VALUE
                && scale >= 0
                && scale <= DecimalVector.COMPACT_DIGITS) {
            output.set(row, unscaled, scale);
        } else {
            output.set(row, BigDecimal.valueOf(unscaled, scale));
        }
    }

    /** Sets a decimal whose unscaled value {@code digits} is in big-endian two's complement. */
    public static void setDecimal(byte[] digits, int scale, DecimalVector output, int row) {
        setDecimal(digits, 0, digits.length, scale, output, row);
    }

    public static void setDecimal(byte[] digits, int from, int to, int scale, DecimalVector output, int row) {
        long unscaled = from < to && digits[from] < 0 ? -1 : 0;
        for (int i = from; i < to; i++) {
            if (unscaled << 8 >> 8 != unscaled) {
                output.set(row, new BigDecimal(new BigInteger(digits, from, to - from), scale));
                return;
            }
            unscaled = (unscaled << 8) | (digits[i] & 0xFF);
        }
        setDecimal(unscaled, scale, output, row);
    }

    public static void setUuid(byte[] bytes, Vector output, int row) {
        ByteBuffer halves = ByteBuffer.wrap(bytes);
        ((UuidVector) output).set(row, halves.getLong(), halves.getLong());
    }

    /** Formats months, days and milliseconds as an ISO 8601 duration. */
    public static void setDuration(byte[] bytes, Vector output, int row) {
        ByteBuffer parts = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        long months = Integer.toUnsignedLong(parts.getInt());
        long days = Integer.toUnsignedLong(parts.getInt());
        BigDecimal seconds = BigDecimal.valueOf(Integer.toUnsignedLong(parts.getInt()), 3);
        ((BytesVector) output)
                .put(
                        row,
                        "P" + months + "M" + days + "DT"
                                + seconds.stripTrailingZeros().toPlainString() + "S");
    }
}
