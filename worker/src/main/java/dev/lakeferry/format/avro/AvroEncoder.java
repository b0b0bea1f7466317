package dev.lakeferry.format.avro;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.parse.ValueFormatter;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.LongVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.UuidVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.SequentialOutput;
import dev.lakeferry.format.StatelessEncoder;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.io.compression.CompressionType;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/**
 * Writes each row range as one block of a container file, so that blocks are compressed in parallel. All fields are
 * nullable.
 */
public final class AvroEncoder implements StatelessEncoder<ByteArrayBuilder> {
    private final DataType.Struct row;
    private final CompressionType codec;
    private final byte[] sync = new byte[DataFileConstants.SYNC_SIZE];

    /** The keys of maps must be strings. */
    public AvroEncoder(dev.lakeferry.data.schema.Schema schema, CompressionType codec) {
        this.row = schema.toStruct();
        this.codec = codec;
        new Random().nextBytes(sync);
    }

    @Override
    public ByteArrayBuilder encode(RowRange rows) throws IOException {
        ByteArrayBuilder uncompressed =
                new ByteArrayBuilder((int) Math.min(rows.estimateSize(), FormatLimits.TARGET_BATCH_BYTES * 2L));
        BinaryEncoder values = EncoderFactory.get().binaryEncoder(uncompressed, null);
        writeRowsInBulk(values, rows);
        values.flush();
        ByteArrayBuilder compressed = new ByteArrayBuilder(uncompressed.getLength() / 2);
        codec.compress(uncompressed, compressed);
        if (codec == CompressionType.SNAPPY) {
            CRC32 checksum = new CRC32();
            checksum.update(uncompressed.getArray(), 0, uncompressed.getLength());
            compressed.writeNumber(Integer.reverseBytes((int) checksum.getValue()), Integer.BYTES);
        }
        ByteArrayBuilder block = new ByteArrayBuilder(compressed.getLength() + 4 * sync.length);
        BinaryEncoder frame = EncoderFactory.get().directBinaryEncoder(block, null);
        frame.writeLong(rows.getRowCount());
        frame.writeBytes(compressed.getArray(), 0, compressed.getLength());
        frame.writeFixed(sync);
        return block;
    }

    private void writeRowsInBulk(BinaryEncoder out, RowRange rows) throws IOException {
        for (int rowIndex = rows.from(); rowIndex < rows.to(); rowIndex++) {
            writeFields(out, row, rows.columns(), rowIndex);
        }
    }

    private static void writeFields(BinaryEncoder out, DataType.Struct type, List<Vector> fields, int row)
            throws IOException {
        for (int i = 0; i < fields.size(); i++) {
            write(out, type.fields().get(i).type(), fields.get(i), row);
        }
    }

    private static void write(BinaryEncoder out, DataType type, Vector values, int row) throws IOException {
        out.writeIndex(values.isNull(row) ? 0 : 1);
        if (values.isNull(row)) {
            return;
        }
        switch (values) {
            case LongVector flags when type == Scalar.BOOLEAN -> out.writeBoolean(flags.get(row) != 0);
            // An int and a long of one value have the same bytes.
            case LongVector longs -> out.writeLong(longs.get(row));
            case BytesVector bytes -> out.writeBytes(bytes.getBytes(), bytes.getStart(row), bytes.getLength(row));
            case DoubleVector floats when type == Scalar.FLOAT32 -> out.writeFloat((float) floats.get(row));
            case DoubleVector doubles -> out.writeDouble(doubles.get(row));
            case DecimalVector decimals ->
                out.writeBytes(decimals.getUnscaledAtScale(row, ((DataType.Decimal) type).scale())
                        .toByteArray());
            case UuidVector _ -> out.writeString(ValueFormatter.formatValue(type, values, row));
            case StructVector struct -> writeFields(out, (DataType.Struct) type, struct.getFields(), row);
            case ListVector list -> writeElements(out, (DataType.Repeated) type, list, row);
        }
    }

    private static void writeElements(BinaryEncoder out, DataType.Repeated type, ListVector list, int row)
            throws IOException {
        out.setItemCount(list.getEnd(row) - list.getStart(row));
        for (int i = list.getStart(row); i < list.getEnd(row); i++) {
            if (type instanceof DataType.MapOf map) {
                StructVector entries = (StructVector) list.getElements();
                out.writeBytes(((BytesVector) entries.getField(0)).copyBytes(i));
                write(out, map.value(), entries.getField(1), i);
            } else {
                write(out, type.element(), list.getElements(), i);
            }
        }
        out.writeArrayEnd();
    }

    @Override
    public Output<ByteArrayBuilder> open(OutputStream out) throws IOException {
        ByteArrayBuilder header = new ByteArrayBuilder(0);
        BinaryEncoder encoder = EncoderFactory.get().directBinaryEncoder(header, null);
        encoder.writeFixed(DataFileConstants.MAGIC);
        encoder.setItemCount(2);
        encoder.writeString(DataFileConstants.SCHEMA);
        encoder.writeString(toAvroSchema(row, "row").toString());
        encoder.writeString(DataFileConstants.CODEC);
        encoder.writeString(
                switch (codec) {
                    case SNAPPY -> DataFileConstants.SNAPPY_CODEC;
                    case DEFLATE -> DataFileConstants.DEFLATE_CODEC;
                    case ZSTD -> DataFileConstants.ZSTANDARD_CODEC;
                    default -> DataFileConstants.NULL_CODEC;
                });
        encoder.writeMapEnd();
        encoder.writeFixed(sync);
        SequentialOutput file = new SequentialOutput(out, CompressionType.NONE);
        file.write(header);
        return file;
    }

    /** Each Avro record needs a unique name, which is derived from its position in the schema. */
    private static Schema toAvroSchema(DataType type, String recordName) {
        return switch (type) {
            case DataType.ListOf list -> Schema.createArray(toNullableSchema(list.element(), recordName));
            case DataType.MapOf map -> Schema.createMap(toNullableSchema(map.value(), recordName));
            case DataType.Struct struct ->
                Schema.createRecord(
                        recordName,
                        null,
                        null,
                        false,
                        IntStream.range(0, struct.fields().size())
                                .mapToObj(i -> AvroNames.createField(
                                        struct.fields().get(i).name(),
                                        toNullableSchema(struct.fields().get(i).type(), recordName + "_" + i)))
                                .toList());
            case DataType.Decimal decimal ->
                createLogicalSchema(Schema.Type.BYTES, LogicalTypes.decimal(decimal.precision(), decimal.scale()));
            case DataType.Numeric _ -> throw new IllegalArgumentException("a numeric is stored as text");
            case Scalar scalar ->
                switch (scalar) {
                    case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
                    case INT32 -> Schema.create(Schema.Type.INT);
                    case INT64 -> Schema.create(Schema.Type.LONG);
                    case FLOAT32 -> Schema.create(Schema.Type.FLOAT);
                    case FLOAT64 -> Schema.create(Schema.Type.DOUBLE);
                    case STRING, JSON -> Schema.create(Schema.Type.STRING);
                    case BINARY -> Schema.create(Schema.Type.BYTES);
                    case DATE -> createLogicalSchema(Schema.Type.INT, LogicalTypes.date());
                    case TIME -> createLogicalSchema(Schema.Type.LONG, LogicalTypes.timeMicros());
                    case TIMESTAMP -> createLogicalSchema(Schema.Type.LONG, LogicalTypes.localTimestampMicros());
                    case TIMESTAMPTZ -> createLogicalSchema(Schema.Type.LONG, LogicalTypes.timestampMicros());
                    case UUID -> createLogicalSchema(Schema.Type.STRING, LogicalTypes.uuid());
                };
        };
    }

    private static Schema toNullableSchema(DataType type, String recordName) {
        return Schema.createUnion(Schema.create(Schema.Type.NULL), toAvroSchema(type, recordName));
    }

    private static Schema createLogicalSchema(Schema.Type physicalType, LogicalType logicalType) {
        return logicalType.addToSchema(Schema.create(physicalType));
    }
}
