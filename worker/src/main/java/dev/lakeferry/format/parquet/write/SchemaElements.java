package dev.lakeferry.format.parquet.write;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.vector.DecimalVector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.JsonType;
import org.apache.parquet.format.ListType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MapType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.UUIDType;

/**
 * The footer's schema elements, in depth-first order. All fields except map keys are optional. Converted types are
 * included for old readers.
 */
final class SchemaElements {
    static final int WIDE_BYTES = 16;

    private static final int INT32_DIGITS = 9;

    private final Map<List<String>, ParquetFieldAnnotation> annotations;
    private final List<SchemaElement> elements = new ArrayList<>();
    private final List<Leaf> leaves = new ArrayList<>();

    /** A primitive column, with the greatest levels that its entries can have. */
    record Leaf(List<String> path, DataType type, Type physicalType, int maxRepetition, int maxDefinition) {
        /**
         * Returns the size of a value in bytes, or 0 for length-prefixed values. A boolean takes one byte until its
         * page is written.
         */
        int getByteWidth() {
            return switch (physicalType) {
                case BOOLEAN -> 1;
                case INT32, FLOAT -> Integer.BYTES;
                case INT64, DOUBLE -> Long.BYTES;
                case FIXED_LEN_BYTE_ARRAY -> WIDE_BYTES;
                default -> 0;
            };
        }
    }

    private record FieldPath(List<String> path, int repetition, int definition) {}

    SchemaElements(DataType.Struct rowType, Map<List<String>, ParquetFieldAnnotation> annotations) {
        this.annotations = annotations;
        elements.add(
                new SchemaElement("schema").setNum_children(rowType.fields().size()));
        rowType.fields()
                .forEach(field -> addField(
                        field.name(), FieldRepetitionType.OPTIONAL, field.type(), new FieldPath(List.of(), 0, 0)));
    }

    List<SchemaElement> getElements() {
        return elements;
    }

    List<Leaf> getLeaves() {
        return leaves;
    }

    private FieldPath addElement(String name, FieldRepetitionType repetition, FieldPath parent) {
        elements.add(new SchemaElement(name).setRepetition_type(repetition));
        return new FieldPath(
                Stream.concat(parent.path.stream(), Stream.of(name)).toList(),
                parent.repetition + (repetition == FieldRepetitionType.REPEATED ? 1 : 0),
                parent.definition + (repetition == FieldRepetitionType.REQUIRED ? 0 : 1));
    }

    private void addField(String name, FieldRepetitionType repetition, DataType type, FieldPath parent) {
        FieldPath fieldPath = addElement(name, repetition, parent);
        SchemaElement element = elements.getLast();
        Optional.ofNullable(annotations.get(fieldPath.path)).ifPresent(annotation -> annotation.applyTo(element));
        switch (type) {
            case DataType.Struct struct -> {
                element.setNum_children(struct.fields().size());
                struct.fields()
                        .forEach(
                                field -> addField(field.name(), FieldRepetitionType.OPTIONAL, field.type(), fieldPath));
            }
            case DataType.ListOf list -> {
                element.setNum_children(1)
                        .setConverted_type(ConvertedType.LIST)
                        .setLogicalType(LogicalType.LIST(new ListType()));
                addField(
                        "element",
                        FieldRepetitionType.OPTIONAL,
                        list.element(),
                        addRepeatedGroup("list", 1, fieldPath));
            }
            case DataType.MapOf map -> {
                element.setNum_children(1)
                        .setConverted_type(ConvertedType.MAP)
                        .setLogicalType(LogicalType.MAP(new MapType()));
                FieldPath entry = addRepeatedGroup("key_value", 2, fieldPath);
                addField("key", FieldRepetitionType.REQUIRED, map.key(), entry);
                addField("value", FieldRepetitionType.OPTIONAL, map.value(), entry);
            }
            default -> {
                Type physicalType = type instanceof Scalar scalar
                        ? annotate(element, scalar)
                        : annotate(element, (DataType.Decimal) type);
                element.setType(physicalType);
                if (physicalType == Type.FIXED_LEN_BYTE_ARRAY) {
                    element.setType_length(WIDE_BYTES);
                }
                leaves.add(new Leaf(fieldPath.path, type, physicalType, fieldPath.repetition, fieldPath.definition));
            }
        }
    }

    private FieldPath addRepeatedGroup(String name, int children, FieldPath parent) {
        FieldPath fieldPath = addElement(name, FieldRepetitionType.REPEATED, parent);
        elements.getLast().setNum_children(children);
        return fieldPath;
    }

    private static Type annotate(SchemaElement element, DataType.Decimal type) {
        element.setConverted_type(ConvertedType.DECIMAL)
                .setPrecision(type.precision())
                .setScale(type.scale())
                .setLogicalType(LogicalType.DECIMAL(new DecimalType(type.scale(), type.precision())));
        return type.precision() <= INT32_DIGITS
                ? Type.INT32
                : type.precision() <= DecimalVector.COMPACT_DIGITS ? Type.INT64 : Type.FIXED_LEN_BYTE_ARRAY;
    }

    private static Type annotate(SchemaElement element, Scalar type) {
        TimeUnit micros = TimeUnit.MICROS(new MicroSeconds());
        switch (type) {
            case STRING ->
                element.setConverted_type(ConvertedType.UTF8).setLogicalType(LogicalType.STRING(new StringType()));
            case JSON -> element.setConverted_type(ConvertedType.JSON).setLogicalType(LogicalType.JSON(new JsonType()));
            case DATE -> element.setConverted_type(ConvertedType.DATE).setLogicalType(LogicalType.DATE(new DateType()));
            case TIME ->
                element.setConverted_type(ConvertedType.TIME_MICROS)
                        .setLogicalType(LogicalType.TIME(new TimeType(false, micros)));
            case TIMESTAMP, TIMESTAMPTZ ->
                element.setConverted_type(ConvertedType.TIMESTAMP_MICROS)
                        .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(type == Scalar.TIMESTAMPTZ, micros)));
            case UUID -> element.setLogicalType(LogicalType.UUID(new UUIDType()));
            default -> {}
        }
        return switch (type) {
            case BOOLEAN -> Type.BOOLEAN;
            case INT32, DATE -> Type.INT32;
            case INT64, TIME, TIMESTAMP, TIMESTAMPTZ -> Type.INT64;
            case FLOAT32 -> Type.FLOAT;
            case FLOAT64 -> Type.DOUBLE;
            case STRING, JSON, BINARY -> Type.BYTE_ARRAY;
            case UUID -> Type.FIXED_LEN_BYTE_ARRAY;
        };
    }
}
