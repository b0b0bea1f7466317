package dev.lakeferry.io.sort;

import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.ByteArrayBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

/** Serializes the values of a row for spilling. The format is private to one process. */
public final class RowCodec {
    private static final byte NULL = 0;
    private static final byte PRESENT = 1;
    private static final byte WIDE_DECIMAL = 2;

    private RowCodec() {}

    public static void write(List<Vector> columns, int row, ByteArrayBuilder out) {
        for (int i = 0; i < columns.size(); i++) {
            write(columns.get(i), row, out);
        }
    }

    public static void write(Vector values, int row, ByteArrayBuilder out) {
        if (values.isNull(row)) {
            out.write(NULL);
            return;
        }
        if (values instanceof DecimalVector decimals && !decimals.isCompact(row)) {
            byte[] digits = decimals.get(row).unscaledValue().toByteArray();
            out.write(WIDE_DECIMAL);
            out.writeNumber(decimals.get(row).scale(), Integer.BYTES);
            out.writeNumber(digits.length, Integer.BYTES);
            out.write(digits);
            return;
        }
        out.write(PRESENT);
        switch (values) {
            case LongVector longs -> out.writeNumber(longs.get(row), Long.BYTES);
            case BytesVector bytes -> {
                out.writeNumber(bytes.getLength(row), Integer.BYTES);
                out.write(bytes.getBytes(), bytes.getStart(row), bytes.getLength(row));
            }
            case DoubleVector floats -> out.writeNumber(Double.doubleToRawLongBits(floats.get(row)), Long.BYTES);
            case DecimalVector decimals -> {
                out.writeNumber(decimals.getUnscaled(row), Long.BYTES);
                out.write(decimals.getScale(row));
            }
            case UuidVector ids -> {
                out.writeNumber(ids.getHighBits(row), Long.BYTES);
                out.writeNumber(ids.getLowBits(row), Long.BYTES);
            }
            case ListVector list -> {
                out.writeNumber(list.getEnd(row) - list.getStart(row), Integer.BYTES);
                for (int element = list.getStart(row); element < list.getEnd(row); element++) {
                    write(list.getElements(), element, out);
                }
            }
            case StructVector struct -> write(struct.getFields(), row, out);
        }
    }

    /** Deserializes one row into {@code columns}, which must have the types of the vectors that were written. */
    public static void read(ByteBuffer in, List<Vector> columns, int row) {
        for (int i = 0; i < columns.size(); i++) {
            read(in, columns.get(i), row);
        }
    }

    public static void read(ByteBuffer in, Vector output, int row) {
        byte kind = in.get();
        if (kind == NULL) {
            output.setNull(row);
            return;
        }
        switch (output) {
            case LongVector longs -> longs.set(row, in.getLong());
            case BytesVector bytes -> {
                int length = in.getInt();
                int offset = bytes.reserve(length);
                in.get(bytes.getBytes(), offset, length);
                bytes.setRange(row, offset, offset + length);
            }
            case DoubleVector floats -> floats.set(row, in.getDouble());
            case DecimalVector decimals
            when kind == WIDE_DECIMAL -> {
                int scale = in.getInt();
                byte[] digits = new byte[in.getInt()];
                in.get(digits);
                decimals.set(row, new BigDecimal(new BigInteger(digits), scale));
            }
            case DecimalVector decimals -> decimals.set(row, in.getLong(), in.get());
            case UuidVector ids -> ids.set(row, in.getLong(), in.getLong());
            case ListVector list -> {
                list.beginList(row);
                for (int remaining = in.getInt(); remaining > 0; remaining--) {
                    read(in, list.getElements(), list.addElement(row));
                }
            }
            case StructVector struct -> {
                struct.beginStruct(row);
                read(in, struct.getFields(), row);
            }
        }
    }
}
