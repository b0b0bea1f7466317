package dev.lakeferry.connector.postgres;

import dev.lakeferry.data.parse.PowersOfTen;
import dev.lakeferry.data.vector.DecimalVector;
import java.math.BigDecimal;
import org.postgresql.util.ByteConverter;

/** PostgreSQL's binary {@code numeric}: a header, then digits in base 10,000 that are aligned on the decimal point. */
final class NumericCodec {
    private static final int BASE = 10_000;
    private static final int BASE_DIGITS = 4;
    private static final int HEADER_BYTES = 8;
    private static final int NEGATIVE = 0x4000;
    private static final int NAN = 0xC000;
    private static final int INFINITY = 0xD000;
    private static final int NEGATIVE_INFINITY = 0xF000;

    private NumericCodec() {}

    /** Decodes the {@code length} bytes at {@code start}. */
    static void read(byte[] input, int start, int length, DecimalVector output, int row) {
        int groupCount = ByteConverter.int2(input, start);
        int integerGroupCount = ByteConverter.int2(input, start + 2) + 1;
        int sign = Short.toUnsignedInt(ByteConverter.int2(input, start + 4));
        int scale = ByteConverter.int2(input, start + 6);
        if (sign > NEGATIVE) {
            output.setNonFinite(
                    row,
                    sign == NAN ? Double.NaN : sign == INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY);
        } else if (BASE_DIGITS * Math.max(integerGroupCount, 0) + scale > DecimalVector.COMPACT_DIGITS) {
            output.set(row, (BigDecimal) ByteConverter.numeric(input, start, length));
        } else {
            long unscaled = 0;
            for (int group = 0; group < groupCount; group++) {
                int power = BASE_DIGITS * (integerGroupCount - 1 - group) + scale;
                int digits = ByteConverter.int2(input, start + HEADER_BYTES + Short.BYTES * group);
                unscaled += power >= 0 ? digits * PowersOfTen.getPower(power) : digits / PowersOfTen.getPower(-power);
            }
            output.set(row, sign == NEGATIVE ? -unscaled : unscaled, scale);
        }
    }

    static int getEncodedSize(DecimalVector values, int row) {
        if (!values.isFinite(row)) {
            return HEADER_BYTES;
        }
        if (!values.isCompact(row)) {
            return ByteConverter.numeric(values.get(row)).length;
        }
        int scale = values.getScale(row);
        return HEADER_BYTES
                + Short.BYTES
                        * (countIntegerGroups(Math.abs(values.getUnscaled(row)), scale)
                                + Math.ceilDiv(scale, BASE_DIGITS));
    }

    private static int countIntegerGroups(long magnitude, int scale) {
        int groupCount = 0;
        for (int digits = scale;
                digits <= DecimalVector.COMPACT_DIGITS && magnitude >= PowersOfTen.getPower(digits);
                digits += BASE_DIGITS) {
            groupCount++;
        }
        return groupCount;
    }

    /** Returns the number of bytes written, which is {@link #getEncodedSize}. */
    static int write(DecimalVector values, int row, byte[] output, int offset) {
        if (!values.isFinite(row)) {
            double value = values.getNonFinite(row);
            ByteConverter.int8(
                    output,
                    offset,
                    (long) (Double.isNaN(value) ? NAN : value > 0 ? INFINITY : NEGATIVE_INFINITY) << Short.SIZE);
            return HEADER_BYTES;
        }
        if (!values.isCompact(row)) {
            byte[] wide = ByteConverter.numeric(values.get(row));
            System.arraycopy(wide, 0, output, offset, wide.length);
            return wide.length;
        }
        int scale = values.getScale(row);
        long remaining = Math.abs(values.getUnscaled(row));
        int integerGroups = countIntegerGroups(remaining, scale);
        int groupCount = integerGroups + Math.ceilDiv(scale, BASE_DIGITS);
        ByteConverter.int2(output, offset, groupCount);
        ByteConverter.int2(output, offset + 2, integerGroups - 1);
        ByteConverter.int2(output, offset + 4, values.getUnscaled(row) < 0 ? NEGATIVE : 0);
        ByteConverter.int2(output, offset + 6, scale);

        int group = groupCount - 1;
        int partialGroupDigits = scale % BASE_DIGITS;
        if (partialGroupDigits > 0) {
            long last = remaining
                    % PowersOfTen.getPower(partialGroupDigits)
                    * PowersOfTen.getPower(BASE_DIGITS - partialGroupDigits);
            ByteConverter.int2(output, offset + HEADER_BYTES + Short.BYTES * group--, (int) last);
            remaining /= PowersOfTen.getPower(partialGroupDigits);
        }
        for (; group >= 0; group--, remaining /= BASE) {
            ByteConverter.int2(output, offset + HEADER_BYTES + Short.BYTES * group, (int) (remaining % BASE));
        }
        return HEADER_BYTES + Short.BYTES * groupCount;
    }
}
