package dev.lakeferry.format.parquet;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.LogicalTypeDecoders;
import dev.lakeferry.format.typed.RecordAssembler;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.concurrent.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.Float16LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntervalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.UnknownLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Decodes the non-null values of one primitive column. An unknown logical type is read as its physical type. */
record ParquetScalarDecoders(
        PrimitiveType physicalType, ColumnCursor cursor, RecordAssembler records, ParquetReader.Decimals decimals) {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;

    /** A field, and the decoder of whole runs of it if the type is common. */
    record ScalarField(FieldDecoder field, @Nullable RunDecoder runDecoder) {
        ScalarField(DataType type, FieldDecoder.Decoder decoder, @Nullable RunDecoder runDecoder) {
            this(FieldDecoder.of(type, decoder), runDecoder);
        }
    }

    ScalarField createField() {
        return switch (physicalType.getLogicalTypeAnnotation()) {
            case StringLogicalTypeAnnotation _, EnumLogicalTypeAnnotation _ -> createBytesField(Scalar.STRING);
            case JsonLogicalTypeAnnotation _ -> createBytesField(Scalar.JSON);
            case DecimalLogicalTypeAnnotation decimal -> createDecimalField(decimal.getPrecision(), decimal.getScale());
            case DateLogicalTypeAnnotation _ -> createLongField(Scalar.DATE);
            case TimeLogicalTypeAnnotation time -> createTimeField(Scalar.TIME, time.getUnit());
            case TimestampLogicalTypeAnnotation time ->
                createTimeField(time.isAdjustedToUTC() ? Scalar.TIMESTAMPTZ : Scalar.TIMESTAMP, time.getUnit());
            case IntLogicalTypeAnnotation integer
            when !integer.isSigned() && integer.getBitWidth() == Integer.SIZE ->
                new ScalarField(
                        Scalar.INT64,
                        (output, row) ->
                                ((LongVector) output).set(row, Integer.toUnsignedLong((int) cursor.getNumber())),
                        null);
            case IntLogicalTypeAnnotation integer
            when !integer.isSigned() && integer.getBitWidth() == Long.SIZE ->
                new ScalarField(new DataType.Decimal(20, 0), this::readUnsignedLong, null);
            case UUIDLogicalTypeAnnotation _ ->
                new ScalarField(
                        Scalar.UUID,
                        (output, row) -> LogicalTypeDecoders.setUuid(cursor.copyBytes(), output, row),
                        RunDecoders::decodeUuidsInBulk);
            case IntervalLogicalTypeAnnotation _ ->
                new ScalarField(
                        Scalar.STRING,
                        (output, row) -> LogicalTypeDecoders.setDuration(cursor.copyBytes(), output, row),
                        null);
            case Float16LogicalTypeAnnotation _ -> new ScalarField(Scalar.FLOAT32, this::readFloat16, null);
            case UnknownLogicalTypeAnnotation _ -> new ScalarField(FieldDecoder.ofNulls(Vector::setNull), null);
            case null, default -> createPrimitiveField();
        };
    }

    private ScalarField createPrimitiveField() {
        return switch (physicalType.getPrimitiveTypeName()) {
            case BOOLEAN -> createLongField(Scalar.BOOLEAN);
            case INT32 -> createLongField(Scalar.INT32);
            case INT64 -> createLongField(Scalar.INT64);
            case FLOAT ->
                new ScalarField(
                        Scalar.FLOAT32,
                        (output, row) ->
                                ((DoubleVector) output).set(row, Float.intBitsToFloat((int) cursor.getNumber())),
                        RunDecoders::decodeFloatsInBulk);
            case DOUBLE ->
                new ScalarField(
                        Scalar.FLOAT64,
                        (output, row) -> ((DoubleVector) output).set(row, Double.longBitsToDouble(cursor.getNumber())),
                        RunDecoders::decodeDoublesInBulk);
            case BINARY, FIXED_LEN_BYTE_ARRAY -> createBytesField(Scalar.BINARY);
            case INT96 ->
                new ScalarField(
                        FieldDecoder.ofTime(
                                Scalar.TIMESTAMP,
                                TimeUnit.NANOSECONDS,
                                (output, row) -> setInt96(cursor.copyBytes(), 0, (LongVector) output, row)),
                        RunDecoders::decodeInt96sInBulk);
        };
    }

    private ScalarField createLongField(DataType type) {
        return new ScalarField(
                type,
                (output, row) -> ((LongVector) output).set(row, cursor.getNumber()),
                RunDecoders::decodeLongsInBulk);
    }

    private ScalarField createBytesField(DataType type) {
        return new ScalarField(type, this::readBytes, RunDecoders::decodeBytes);
    }

    private ScalarField createTimeField(DataType type, LogicalTypeAnnotation.TimeUnit storedUnit) {
        TimeUnit unit = switch (storedUnit) {
            case MILLIS -> TimeUnit.MILLISECONDS;
            case MICROS -> TimeUnit.MICROSECONDS;
            case NANOS -> TimeUnit.NANOSECONDS;
        };
        return new ScalarField(
                FieldDecoder.ofTime(
                        type,
                        unit,
                        (output, row) ->
                                LogicalTypeDecoders.setTime(records, type, unit, cursor.getNumber(), output, row)),
                type != Scalar.TIME && unit == TimeUnit.MICROSECONDS
                        ? RunDecoders::decodeLongsInBulk
                        : RunDecoders.ofTimes(type, unit));
    }

    private ScalarField createDecimalField(int precision, int scale) {
        boolean isBinary = PhysicalValues.isBinary(physicalType);
        FieldDecoder.Decoder exact = isBinary
                ? (output, row) ->
                        LogicalTypeDecoders.setDecimal(cursor.copyBytes(), scale, (DecimalVector) output, row)
                : (output, row) ->
                        LogicalTypeDecoders.setDecimal(cursor.getNumber(), scale, (DecimalVector) output, row);
        DataType type = new DataType.Decimal(precision, scale);
        if (decimals == ParquetReader.Decimals.EXACT) {
            return new ScalarField(
                    type, exact, isBinary ? RunDecoders.ofBinaryDecimals(scale) : RunDecoders.ofIntegerDecimals(scale));
        }
        DecimalVector value = (DecimalVector) Vector.of(type, 1);
        FieldDecoder.Decoder approximate = (output, row) -> {
            exact.decode(value, 0);
            ((DoubleVector) output).set(row, value.get(0).doubleValue());
        };
        return new ScalarField(Scalar.FLOAT64, approximate, null);
    }

    private void readBytes(Vector output, int row) {
        int length = cursor.getLength();
        records.count(length);
        BytesVector strings = (BytesVector) output;
        int position = strings.reserve(length);
        cursor.copyBytes(strings.getBytes(), position);
        strings.setRange(row, position, position + length);
    }

    private void readUnsignedLong(Vector output, int row) {
        long value = cursor.getNumber();
        if (value >= 0) {
            LogicalTypeDecoders.setDecimal(value, 0, (DecimalVector) output, row);
        } else {
            ((DecimalVector) output).set(row, new BigDecimal(Long.toUnsignedString(value)));
        }
    }

    private void readFloat16(Vector output, int row) {
        short bits = ByteBuffer.wrap(cursor.copyBytes())
                .order(ByteOrder.LITTLE_ENDIAN)
                .getShort();
        ((DoubleVector) output).set(row, Float.float16ToFloat(bits));
    }

    /** An INT96 is the nanosecond of the day and the Julian day number. The sum wraps on overflow, as in Spark. */
    static void setInt96(byte[] bytes, int offset, LongVector output, int row) {
        long nanos = Swar.readWord(bytes, offset);
        long julianDay = Swar.readWord(bytes, offset + Integer.BYTES) >> Integer.SIZE;
        long micros = (julianDay - JULIAN_DAY_OF_1970) * TimeUnit.DAYS.toMicros(1) + Math.floorDiv(nanos, 1000);
        output.set(row, micros, Math.floorMod(nanos, 1000));
    }
}
