package dev.lakeferry.format.avro;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.parse.UuidParser;
import dev.lakeferry.data.parse.ValueFormatter;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.LogicalTypeDecoders;
import dev.lakeferry.format.typed.RecordAssembler;
import dev.lakeferry.io.LibraryCall;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;

/**
 * Decoders for Avro's primitive, enum and fixed types, and their logical types. An unknown logical type is read as its
 * underlying type.
 */
record AvroScalarDecoders(BinaryDecoder in, RecordAssembler records, AvroReader.Doubles doubles) {
    FieldDecoder createField(Schema schema) {
        return switch (schema.getLogicalType() == null
                ? ""
                : schema.getLogicalType().getName()) {
            case "decimal" -> createDecimalField(schema, (LogicalTypes.Decimal) schema.getLogicalType());
            case "big-decimal" -> FieldDecoder.of(new DataType.Numeric(), this::readBigDecimal);
            case "uuid" ->
                FieldDecoder.of(
                        Scalar.UUID,
                        schema.getType() == Schema.Type.FIXED
                                ? (output, row) -> LogicalTypeDecoders.setUuid(readByteArray(schema), output, row)
                                : this::readUuid);
            case "duration" ->
                FieldDecoder.of(
                        Scalar.STRING,
                        (output, row) -> LogicalTypeDecoders.setDuration(readByteArray(schema), output, row));
            case "date" -> FieldDecoder.of(Scalar.DATE, (output, row) -> ((LongVector) output).set(row, in.readInt()));
            case "time-millis" -> createTimeField(Scalar.TIME, TimeUnit.MILLISECONDS);
            case "time-micros" -> createTimeField(Scalar.TIME, TimeUnit.MICROSECONDS);
            case "timestamp-millis" -> createTimeField(Scalar.TIMESTAMPTZ, TimeUnit.MILLISECONDS);
            case "timestamp-micros" -> createTimeField(Scalar.TIMESTAMPTZ, TimeUnit.MICROSECONDS);
            case "timestamp-nanos" -> createTimeField(Scalar.TIMESTAMPTZ, TimeUnit.NANOSECONDS);
            case "local-timestamp-millis" -> createTimeField(Scalar.TIMESTAMP, TimeUnit.MILLISECONDS);
            case "local-timestamp-micros" -> createTimeField(Scalar.TIMESTAMP, TimeUnit.MICROSECONDS);
            case "local-timestamp-nanos" -> createTimeField(Scalar.TIMESTAMP, TimeUnit.NANOSECONDS);
            default -> createPrimitiveField(schema);
        };
    }

    private FieldDecoder createPrimitiveField(Schema schema) {
        return switch (schema.getType()) {
            case NULL -> FieldDecoder.ofNulls(Vector::setNull);
            case BOOLEAN ->
                FieldDecoder.of(
                        Scalar.BOOLEAN, (output, row) -> ((LongVector) output).set(row, in.readBoolean() ? 1 : 0));
            case INT -> FieldDecoder.of(Scalar.INT32, (output, row) -> ((LongVector) output).set(row, in.readInt()));
            case LONG -> FieldDecoder.of(Scalar.INT64, (output, row) -> ((LongVector) output).set(row, in.readLong()));
            case FLOAT ->
                FieldDecoder.of(Scalar.FLOAT32, (output, row) -> ((DoubleVector) output).set(row, in.readFloat()));
            case DOUBLE ->
                doubles == AvroReader.Doubles.AS_STRINGS
                        ? FieldDecoder.of(
                                Scalar.STRING,
                                (output, row) -> ((BytesVector) output)
                                        .put(row, ValueFormatter.formatFloat(Scalar.FLOAT64, in.readDouble())))
                        : FieldDecoder.of(
                                Scalar.FLOAT64, (output, row) -> ((DoubleVector) output).set(row, in.readDouble()));
            case STRING -> FieldDecoder.of(Scalar.STRING, (output, row) -> readBytes(readLength(), output, row));
            case BYTES -> FieldDecoder.of(Scalar.BINARY, (output, row) -> readBytes(readLength(), output, row));
            case FIXED ->
                FieldDecoder.of(
                        Scalar.BINARY, (output, row) -> readBytes(accountLength(schema.getFixedSize()), output, row));
            case ENUM ->
                FieldDecoder.of(Scalar.STRING, (output, row) -> {
                    List<String> symbols = schema.getEnumSymbols();
                    String symbol = symbols.get(
                            LibraryCall.requireInRange(in.readEnum(), symbols.size() - 1L, "the enum index"));
                    records.count(symbol.length());
                    ((BytesVector) output).put(row, symbol);
                });
            case RECORD, ARRAY, MAP, UNION -> throw new IllegalArgumentException(schema.getType() + " is not a scalar");
        };
    }

    private FieldDecoder createTimeField(DataType type, TimeUnit unit) {
        return FieldDecoder.ofTime(
                type,
                unit,
                (output, row) -> LogicalTypeDecoders.setTime(records, type, unit, in.readLong(), output, row));
    }

    private FieldDecoder createDecimalField(Schema schema, LogicalTypes.Decimal type) {
        return FieldDecoder.of(
                new DataType.Decimal(type.getPrecision(), type.getScale()),
                (output, row) -> LogicalTypeDecoders.setDecimal(
                        readByteArray(schema), type.getScale(), (DecimalVector) output, row));
    }

    /** A big-decimal is a bytes value that contains the unscaled value as bytes, followed by the scale. */
    private void readBigDecimal(Vector output, int row) throws IOException {
        readLength();
        byte[] digits = readByteArray(readLength());
        int scale = in.readInt();
        records.count(Math.abs((long) scale));
        LogicalTypeDecoders.setDecimal(digits, scale, (DecimalVector) output, row);
    }

    private void readUuid(Vector output, int row) throws IOException {
        byte[] text = readByteArray(readLength());
        if (new UuidParser((UuidVector) output).parse(text, 0, text.length, row) != ParseResult.SUCCESS) {
            records.rejectRecord(output, row, "has a value that is not a valid uuid");
        }
    }

    private void readBytes(int length, Vector output, int row) throws IOException {
        BytesVector values = (BytesVector) output;
        int position = values.reserve(length);
        in.readFixed(values.getBytes(), position, length);
        values.setRange(row, position, position + length);
    }

    private byte[] readByteArray(Schema schema) throws IOException {
        return readByteArray(
                schema.getType() == Schema.Type.FIXED ? accountLength(schema.getFixedSize()) : readLength());
    }

    private byte[] readByteArray(int length) throws IOException {
        byte[] bytes = new byte[length];
        in.readFixed(bytes);
        return bytes;
    }

    private int readLength() throws IOException {
        return accountLength(in.readLong());
    }

    private int accountLength(long length) throws IOException {
        if (length < 0) {
            throw new IOException("a negative length");
        }
        records.count(length);
        return (int) length;
    }
}
