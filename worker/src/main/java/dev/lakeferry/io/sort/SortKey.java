package dev.lakeferry.io.sort;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.ByteArrayBuilder;
import java.math.BigInteger;

/** Encodes scalar values of one type as bytes with the same equality and order. NULL sorts first and NaN last. */
public final class SortKey {
    private SortKey() {}

    public static void write(DataType type, Vector values, int row, ByteArrayBuilder out) {
        if (values.isNull(row)) {
            return;
        }
        out.write(1);
        switch (values) {
            case LongVector longs -> writeSigned(longs.get(row), out);
            case BytesVector bytes -> out.write(bytes.getBytes(), bytes.getStart(row), bytes.getLength(row));
            case DoubleVector floats -> {
                // Adding 0.0 normalizes -0.0 to 0.0.
                long bits = Double.doubleToLongBits(floats.get(row) + 0.0);
                writeSigned(bits < 0 ? bits ^ Long.MAX_VALUE : bits, out);
            }
            case DecimalVector decimals -> {
                BigInteger digits = decimals.getUnscaledAtScale(row, ((DataType.Decimal) type).scale());
                writeSigned(digits.shiftRight(Long.SIZE).longValue(), out);
                out.writeNumber(Long.reverseBytes(digits.longValue()), Long.BYTES);
            }
            default -> throw new IllegalArgumentException(type + " has no order");
        }
    }

    private static void writeSigned(long value, ByteArrayBuilder out) {
        out.writeNumber(Long.reverseBytes(value ^ Long.MIN_VALUE), Long.BYTES);
    }
}
