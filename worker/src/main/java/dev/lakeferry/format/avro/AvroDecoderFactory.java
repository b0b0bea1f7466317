package dev.lakeferry.format.avro;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.data.json.JsonWriter;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.TokenVector;
import dev.lakeferry.data.vector.Utf8;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.RecordAssembler;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.LibraryCall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;

/**
 * Creates decoders for Avro schemas. Unions of incompatible types and recursive records have no equivalent type, and
 * become JSON.
 */
final class AvroDecoderFactory {
    private static final Set<DataType> INTEGERS = Set.of(Scalar.INT32, Scalar.INT64);
    private static final Set<DataType> FLOATS = Set.of(Scalar.FLOAT32, Scalar.FLOAT64);

    /** Named records that reference each other can expand to an unbounded number of fields. */
    private static final int MAX_FIELDS = 100 * SchemaLimits.MAX_COLUMNS;

    private final BinaryDecoder in;
    private final RecordAssembler records;
    private final AvroScalarDecoders scalars;
    private final JsonWriter jsonWriter = new JsonWriter();
    private final Set<String> enclosingRecords = new HashSet<>();
    private int fieldCount;

    AvroDecoderFactory(BinaryDecoder in, RecordAssembler records, AvroReader.Doubles doubles) {
        this.in = in;
        this.records = records;
        this.scalars = new AvroScalarDecoders(in, records, doubles);
    }

    FieldDecoder createField(Schema schema, int depth) {
        if (depth > DataType.MAX_DEPTH) {
            throw new FormatException(ErrorCode.FORMAT_LIMIT_EXCEEDED, "a value " + FormatLimits.TOO_DEEP);
        }
        if (++fieldCount > MAX_FIELDS) {
            throw new FormatException(
                    ErrorCode.FORMAT_LIMIT_EXCEEDED, "its schema has more than 1,000,000 fields, which is the limit");
        }
        return switch (schema.getType()) {
            case RECORD ->
                enclosingRecords.contains(schema.getFullName())
                        ? createRecursiveField(schema, depth)
                        : createRecordField(schema, depth);
            case ARRAY -> createListField(createField(schema.getElementType(), depth + 1));
            case MAP -> createMapField(createField(schema.getValueType(), depth + 1));
            case UNION -> createUnionField(schema.getTypes(), depth);
            default -> scalars.createField(schema);
        };
    }

    private FieldDecoder createRecordField(Schema schema, int depth) {
        enclosingRecords.add(schema.getFullName());
        FieldDecoder struct = FieldDecoder.ofStruct(
                schema.getFields().stream().map(AvroNames::getOriginalName).toList(),
                schema.getFields().stream()
                        .map(field -> createField(field.schema(), depth + 1))
                        .toList());
        enclosingRecords.remove(schema.getFullName());
        return struct;
    }

    /** Creates the decoder of each nesting level lazily, when a value first reaches it. */
    private FieldDecoder createRecursiveField(Schema schema, int depth) {
        List<FieldDecoder.Decoder> lazyDecoder = new ArrayList<>(1);
        return FieldDecoder.of(Scalar.JSON, (into, row) -> {
            if (lazyDecoder.isEmpty()) {
                lazyDecoder.add(createJsonDecoder(createRecordField(schema, depth)));
            }
            lazyDecoder.getFirst().decode(into, row);
        });
    }

    private FieldDecoder createListField(FieldDecoder element) {
        return FieldDecoder.ofNested(
                new DataType.ListOf(element.type()), List.of(element), createRepeatedDecoder(element.decoder()));
    }

    private FieldDecoder createMapField(FieldDecoder value) {
        FieldDecoder entry = FieldDecoder.ofStruct(
                List.of("key", "value"), List.of(scalars.createField(Schema.create(Schema.Type.STRING)), value));
        return FieldDecoder.ofNested(
                new DataType.MapOf(Scalar.STRING, value.type()),
                List.of(value),
                createRepeatedDecoder(entry.decoder()));
    }

    /** Elements are encoded in blocks. A negative count is followed by the block's size in bytes. */
    private FieldDecoder.Decoder createRepeatedDecoder(FieldDecoder.Decoder element) {
        return (into, row) -> {
            ListVector list = (ListVector) into;
            list.beginList(row);
            for (long count = in.readLong(); count != 0; count = in.readLong()) {
                if (count < 0) {
                    in.readLong();
                }
                for (long i = Math.abs(count); i > 0; i--) {
                    element.decode(list.getElements(), records.addElement(list, row));
                }
            }
        };
    }

    private FieldDecoder createUnionField(List<Schema> schemas, int depth) {
        List<FieldDecoder> branches =
                schemas.stream().map(branch -> createField(branch, depth)).toList();
        List<FieldDecoder> typedBranches = branches.stream()
                .filter(branch -> branch.typeSource() != Column.TypeSource.UNTYPED)
                .toList();
        List<DataType> types = typedBranches.stream().map(FieldDecoder::type).toList();
        if (branches.isEmpty()) {
            throw new FormatException(ErrorCode.FILE_FEATURE_UNSUPPORTED, "its schema has a union of no types");
        }
        if (typedBranches.size() <= 1) {
            return (typedBranches.isEmpty() ? branches : typedBranches)
                    .getFirst()
                    .withDecoder(createUnionDecoder(branches.stream().map(FieldDecoder::decoder)));
        }
        if (INTEGERS.containsAll(types) || FLOATS.containsAll(types)) {
            return FieldDecoder.of(
                    INTEGERS.containsAll(types) ? Scalar.INT64 : Scalar.FLOAT64,
                    createUnionDecoder(branches.stream().map(FieldDecoder::decoder)));
        }
        return new FieldDecoder(
                Scalar.JSON,
                Column.TypeSource.UNTYPED,
                createUnionDecoder(branches.stream().map(this::createJsonDecoder)));
    }

    private FieldDecoder.Decoder createUnionDecoder(Stream<FieldDecoder.Decoder> branches) {
        FieldDecoder.Decoder[] decoders = branches.toArray(FieldDecoder.Decoder[]::new);
        return (into, row) ->
                decoders[LibraryCall.requireInRange(in.readIndex(), decoders.length - 1L, "the union index")].decode(
                        into, row);
    }

    private FieldDecoder.Decoder createJsonDecoder(FieldDecoder field) {
        Vector value = Vector.of(field.type(), 1);
        return (into, row) -> {
            value.clear();
            field.decoder().decode(value, 0);
            if (value.isNull(0)) {
                into.setNull(row);
            } else if (into instanceof TokenVector tokens) {
                jsonWriter.putToken(field.type(), value, 0, tokens, row);
                if (Utf8.findFirstInvalidByte(tokens.getBytes(), tokens.getStart(row), tokens.getEnd(row)) >= 0) {
                    records.rejectRecord(into, row, "has text that is not valid UTF-8");
                }
            } else {
                jsonWriter.put(field.type(), value, 0, (BytesVector) into, row);
            }
        };
    }
}
