package dev.lakeferry.format.typed;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.Vector;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/**
 * A type in a file's schema, and the decoder of its values.
 *
 * @param typeSource the type source of a column that is created from this field
 */
public record FieldDecoder(DataType type, Column.TypeSource typeSource, Decoder decoder) {
    /** Reads the next value into a row. */
    @FunctionalInterface
    public interface Decoder {
        void decode(Vector output, int row) throws IOException;
    }

    public static FieldDecoder of(DataType type, Decoder decoder) {
        return new FieldDecoder(type, Column.TypeSource.DECLARED, decoder);
    }

    /** Creates a field whose values are all NULL, which does not determine the type of its column. */
    public static FieldDecoder ofNulls(Decoder decoder) {
        return new FieldDecoder(Scalar.STRING, Column.TypeSource.UNTYPED, decoder);
    }

    /**
     * Creates a temporal field. With nanosecond precision its type is provisional, since it stores only microseconds.
     */
    public static FieldDecoder ofTime(DataType type, TimeUnit unit, Decoder decoder) {
        return new FieldDecoder(
                type,
                unit == TimeUnit.NANOSECONDS ? Column.TypeSource.PROVISIONAL : Column.TypeSource.DECLARED,
                decoder);
    }

    public static FieldDecoder ofNested(DataType type, List<FieldDecoder> children, Decoder decoder) {
        boolean hasNanos = children.stream().anyMatch(child -> child.typeSource == Column.TypeSource.PROVISIONAL);
        return new FieldDecoder(type, hasNanos ? Column.TypeSource.PROVISIONAL : Column.TypeSource.DECLARED, decoder);
    }

    public static FieldDecoder ofStruct(List<String> names, List<FieldDecoder> fields) {
        List<DataType.Field> types = IntStream.range(0, names.size())
                .mapToObj(i -> new DataType.Field(names.get(i), fields.get(i).type))
                .toList();
        Decoder[] decoders = fields.stream().map(FieldDecoder::decoder).toArray(Decoder[]::new);
        return ofNested(new DataType.Struct(types), fields, (output, row) -> {
            StructVector struct = (StructVector) output;
            struct.beginStruct(row);
            for (int i = 0; i < decoders.length; i++) {
                decoders[i].decode(struct.getField(i), row);
            }
        });
    }

    public FieldDecoder withDecoder(Decoder newDecoder) {
        return new FieldDecoder(type, typeSource, newDecoder);
    }

    public Column toColumn(String name) {
        return new Column(name, type, typeSource, List.of());
    }
}
