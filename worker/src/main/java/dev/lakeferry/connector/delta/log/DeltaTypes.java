package dev.lakeferry.connector.delta.log;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.data.schema.Schema;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BinaryType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FieldMetadata;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Maps between Delta types and Lakeferry types. */
public final class DeltaTypes {
    /**
     * The field metadata key that marks a column whose Delta type is not its Lakeferry type: {@code json} in a string, or
     * {@code timestamp} in a UTC timestamp. Later runs must write the column as the first did.
     */
    private static final String LAKEFERRY_TYPE_KEY = "lakeferry.type";

    private static final String CHAR_VARCHAR_TYPE_KEY = "__CHAR_VARCHAR_TYPE_STRING";
    private static final Pattern CHAR_VARCHAR_TYPE = Pattern.compile("(?:var)?char\\((\\d+)\\)");
    private static final Pattern SPECIAL_CHARACTERS = Pattern.compile("[ ,;{}()\n\t=]");

    private static final Map<Scalar, io.delta.kernel.types.DataType> SCALARS = Map.of(
            Scalar.BOOLEAN, BooleanType.BOOLEAN,
            Scalar.INT32, IntegerType.INTEGER,
            Scalar.INT64, LongType.LONG,
            Scalar.FLOAT32, FloatType.FLOAT,
            Scalar.FLOAT64, DoubleType.DOUBLE,
            Scalar.STRING, StringType.STRING,
            Scalar.BINARY, BinaryType.BINARY,
            Scalar.DATE, DateType.DATE,
            Scalar.TIMESTAMP, TimestampNTZType.TIMESTAMP_NTZ,
            Scalar.TIMESTAMPTZ, TimestampType.TIMESTAMP);

    private DeltaTypes() {}

    /** Returns a new column as a Delta table would store it. Types that Delta lacks become strings. */
    public static Column toStorageColumn(Column column) {
        Column stored =
                toColumn(toStructField(column, ReaderVersionPolicy.UNLIMITED)).withTypeSource(column.typeSource());
        return stored.type().equals(column.type()) ? column.withAddedConstraints(stored.constraints()) : stored;
    }

    static StructField toStructField(Column column, ReaderVersionPolicy readerPolicy) {
        boolean isStoredAsUtc = column.type() == Scalar.TIMESTAMP && !readerPolicy.allowsTimestampNtz();
        FieldMetadata.Builder fieldMetadata = FieldMetadata.builder();
        if (column.type() == Scalar.JSON || isStoredAsUtc) {
            fieldMetadata.putString(LAKEFERRY_TYPE_KEY, column.type().toString());
        }
        return new StructField(
                column.name(),
                toDelta(isStoredAsUtc ? Scalar.TIMESTAMPTZ : column.type()),
                true,
                fieldMetadata.build());
    }

    /** Returns whether {@code field} stores timestamps without a time zone as the same date and time in UTC. */
    static boolean isLocalTimestampStoredAsUtc(StructField field) {
        return field.getDataType() instanceof TimestampType
                && Scalar.TIMESTAMP.toString().equals(field.getMetadata().get(LAKEFERRY_TYPE_KEY));
    }

    static boolean hasNestedLocalTimestamp(Column column) {
        return column.type() instanceof DataType.Nested && containsLocalTimestamp(column.type());
    }

    private static boolean containsLocalTimestamp(DataType type) {
        return switch (type) {
            case DataType.Struct struct ->
                struct.fields().stream().anyMatch(field -> containsLocalTimestamp(field.type()));
            case DataType.Repeated repeated -> containsLocalTimestamp(repeated.element());
            default -> type == Scalar.TIMESTAMP;
        };
    }

    static StructField widenField(StructField field, Column wider, ReaderVersionPolicy readerPolicy) {
        StructField widerField = toStructField(wider, readerPolicy);
        FieldMetadata.Builder metadata = FieldMetadata.builder()
                .fromMetadata(field.getMetadata())
                .remove(LAKEFERRY_TYPE_KEY)
                .fromMetadata(widerField.getMetadata());
        return new StructField(
                field.getName(),
                copyFieldMetadata(field.getDataType(), widerField.getDataType()),
                field.isNullable(),
                metadata.build());
    }

    /** Keeps the identifiers and physical names of the nested fields that {@code stored} already has. */
    private static io.delta.kernel.types.DataType copyFieldMetadata(
            io.delta.kernel.types.DataType stored, io.delta.kernel.types.DataType type) {
        return switch (type) {
            case ArrayType list
            when stored instanceof ArrayType old ->
                new ArrayType(copyFieldMetadata(old.getElementType(), list.getElementType()), true);
            case MapType map
            when stored instanceof MapType old ->
                new MapType(
                        copyFieldMetadata(old.getKeyType(), map.getKeyType()),
                        copyFieldMetadata(old.getValueType(), map.getValueType()),
                        true);
            case StructType struct
            when stored instanceof StructType old ->
                new StructType(struct.fields().stream()
                        .map(field -> old.indexOf(field.getName()) < 0
                                ? field
                                : new StructField(
                                        field.getName(),
                                        copyFieldMetadata(
                                                old.get(field.getName()).getDataType(), field.getDataType()),
                                        true,
                                        old.get(field.getName()).getMetadata()))
                        .toList());
            default -> type;
        };
    }

    /** Returns whether stored files must be rewritten for a new type. Readers fill in the struct fields that a file lacks. */
    public static boolean needsRewrite(DataType stored, DataType type) {
        return switch (stored) {
            case DataType.Repeated old
            when type instanceof DataType.Repeated repeated -> needsRewrite(old.element(), repeated.element());
            case DataType.Struct old
            when type instanceof DataType.Struct struct ->
                IntStream.range(0, Math.min(old.fields().size(), struct.fields().size()))
                        .anyMatch(i -> needsRewrite(
                                old.fields().get(i).type(),
                                struct.fields().get(i).type()));
            default -> !stored.equals(type);
        };
    }

    private static io.delta.kernel.types.DataType toDelta(DataType type) {
        return switch (type) {
            case DataType.ListOf list -> new ArrayType(toDelta(list.element()), true);
            case DataType.MapOf map -> new MapType(toDelta(map.key()), toDelta(map.value()), true);
            case DataType.Struct struct ->
                new StructType(struct.fields().stream()
                        .map(field -> new StructField(field.name(), toDelta(field.type()), true))
                        .toList());
            case DataType.Decimal decimal
            when decimal.precision() <= DataType.Decimal.MAX_PRECISION
                    && decimal.scale() >= 0
                    && decimal.scale() <= decimal.precision() -> new DecimalType(decimal.precision(), decimal.scale());
            default -> SCALARS.getOrDefault(type, StringType.STRING);
        };
    }

    private static DataType getLakeferryType(StructField field) {
        if (field.getDataType() instanceof StringType
                && Scalar.JSON.toString().equals(field.getMetadata().get(LAKEFERRY_TYPE_KEY))) {
            return Scalar.JSON;
        }
        return isLocalTimestampStoredAsUtc(field)
                ? Scalar.TIMESTAMP
                : fromDelta(field.getDataType(), StructField::getName);
    }

    static Column toColumn(StructField field) {
        List<Constraint> constraints = new ArrayList<>(getConstraints(field.getDataType()));
        if (!field.isNullable()) {
            constraints.add(Constraint.NotNull.OF_TABLE);
        }
        Matcher limit =
                CHAR_VARCHAR_TYPE.matcher(String.valueOf(field.getMetadata().get(CHAR_VARCHAR_TYPE_KEY)));
        if (limit.matches()) {
            constraints.add(new Constraint.MaxLength(Integer.parseInt(limit.group(1))));
        }
        return Column.of(field.getName(), getLakeferryType(field)).withAddedConstraints(constraints);
    }

    static boolean isPadded(StructField field) {
        return String.valueOf(field.getMetadata().get(CHAR_VARCHAR_TYPE_KEY)).startsWith("char(");
    }

    static boolean hasNestedLengthLimit(StructField field) {
        return field.getMetadata().get(CHAR_VARCHAR_TYPE_KEY) instanceof String type
                && !CHAR_VARCHAR_TYPE.matcher(type).matches();
    }

    /** Throws {@link UnsupportedTypeException} for a type that has no equivalent. */
    static DataType fromDelta(io.delta.kernel.types.DataType type, Function<StructField, String> nameOf) {
        return switch (type) {
            case ArrayType list -> new DataType.ListOf(fromDelta(list.getElementType(), nameOf));
            case MapType map ->
                new DataType.MapOf(fromDelta(map.getKeyType(), nameOf), fromDelta(map.getValueType(), nameOf));
            case StructType struct ->
                new DataType.Struct(struct.fields().stream()
                        .map(field -> new DataType.Field(nameOf.apply(field), fromDelta(field.getDataType(), nameOf)))
                        .toList());
            case DecimalType decimal -> new DataType.Decimal(decimal.getPrecision(), decimal.getScale());
            case ByteType _, ShortType _ -> Scalar.INT32;
            case StringType _ -> Scalar.STRING;
            default ->
                SCALARS.entrySet().stream()
                        .filter(pair -> pair.getValue().equals(type))
                        .findAny()
                        .orElseThrow(() -> new UnsupportedTypeException(type))
                        .getKey();
        };
    }

    private static List<Constraint> getConstraints(io.delta.kernel.types.DataType type) {
        return switch (type) {
            case ByteType _ -> List.of(new Constraint.IntegerRange(Byte.MIN_VALUE, Byte.MAX_VALUE));
            case ShortType _ -> List.of(new Constraint.IntegerRange(Short.MIN_VALUE, Short.MAX_VALUE));
            case DecimalType _ -> List.of(new Constraint.Finite());
            case DateType _ -> List.of(new Constraint.FiniteTime(Scalar.DATE));
            case TimestampType _, TimestampNTZType _ -> List.of(new Constraint.FiniteTime(Scalar.TIMESTAMP));
            case ArrayType list ->
                Stream.<Constraint>concat(
                                getConstraints(list.getElementType()).stream().map(Constraint.OnElements::new),
                                Stream.of(new Constraint.NoNullElements()).filter(_ -> !list.containsNull()))
                        .toList();
            case MapType map ->
                getConstraints(new ArrayType(new StructType(List.of(map.getKeyField(), map.getValueField())), true));
            case StructType struct ->
                IntStream.range(0, struct.length())
                        .boxed()
                        .flatMap(i -> Stream.<Constraint>concat(
                                getConstraints(struct.at(i).getDataType()).stream()
                                        .map(constraint -> new Constraint.OnField(i, constraint)),
                                Stream.of(new Constraint.RequiredField(
                                                i, struct.at(i).getName()))
                                        .filter(_ -> !struct.at(i).isNullable())))
                        .toList();
            default -> List.of();
        };
    }

    static boolean needsColumnMapping(Column column) {
        return hasSpecialCharacterInName(new Schema(List.of(column)).toStruct());
    }

    private static boolean hasSpecialCharacterInName(DataType type) {
        return switch (type) {
            case DataType.Struct struct ->
                struct.fields().stream()
                        .anyMatch(field ->
                                SPECIAL_CHARACTERS.matcher(field.name()).find()
                                        || hasSpecialCharacterInName(field.type()));
            case DataType.Repeated repeated -> hasSpecialCharacterInName(repeated.element());
            default -> false;
        };
    }
}
