package dev.lakeferry.data.convert;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Computes common supertypes for the columns of typed files. */
public final class TypeUnion {
    private TypeUnion() {}

    /** Returns the narrowest type that represents every value of {@code a} and {@code b}, or empty if there is none. */
    public static Optional<DataType> of(DataType a, DataType b) {
        if (a.equals(b)) {
            return Optional.of(a);
        }
        if (a instanceof DataType.ListOf first && b instanceof DataType.ListOf second) {
            return of(first.element(), second.element()).map(DataType.ListOf::new);
        }
        if (a instanceof DataType.MapOf first && b instanceof DataType.MapOf second) {
            return of(first.key(), second.key())
                    .flatMap(key -> of(first.value(), second.value()).map(value -> new DataType.MapOf(key, value)));
        }
        if (a instanceof DataType.Struct first && b instanceof DataType.Struct second) {
            return mergeStructs(first, second);
        }
        return Optional.ofNullable(mergeScalars(a, b)).or(() -> Optional.ofNullable(mergeScalars(b, a)));
    }

    private static Optional<DataType> mergeStructs(DataType.Struct a, DataType.Struct b) {
        List<DataType.Field> fields = new ArrayList<>(a.fields());
        for (DataType.Field field : b.fields()) {
            int index = a.indexOf(field.name());
            if (index < 0) {
                fields.add(field);
                continue;
            }
            DataType.Field existing = fields.get(index);
            Optional<DataType> merged = of(existing.type(), field.type());
            if (merged.isEmpty()) {
                return merged;
            }
            fields.set(index, new DataType.Field(existing.name(), merged.get()));
        }
        return Optional.of(new DataType.Struct(List.copyOf(fields)));
    }

    private static @Nullable DataType mergeScalars(DataType a, DataType b) {
        if (b == Scalar.JSON
                || (a == Scalar.INT32 && b == Scalar.INT64)
                || (a == Scalar.DATE && b == Scalar.TIMESTAMP)
                || (a == Scalar.STRING && b == Scalar.BINARY)) {
            return b;
        }
        if ((a == Scalar.INT32 || a == Scalar.FLOAT32) && (b == Scalar.FLOAT32 || b == Scalar.FLOAT64)) {
            return Scalar.FLOAT64;
        }
        DataType exact =
                a == Scalar.INT32 ? new DataType.Decimal(10, 0) : a == Scalar.INT64 ? new DataType.Decimal(19, 0) : a;
        if (exact instanceof DataType.Decimal && b instanceof DataType.Numeric) {
            return b;
        }
        if (exact instanceof DataType.Decimal first && b instanceof DataType.Decimal second) {
            int scale = Math.max(first.scale(), second.scale());
            return new DataType.Decimal(
                    Math.max(first.precision() - first.scale(), second.precision() - second.scale()) + scale, scale);
        }
        return null;
    }

    /**
     * Returns whether values of type {@code narrow} can be copied to a vector of type {@code wide} without conversion.
     */
    static boolean isCopyCompatible(DataType wide, DataType narrow) {
        if (narrow instanceof DataType.Decimal from && wide instanceof DataType.Decimal to) {
            return from.scale() == to.scale() && from.precision() <= to.precision();
        }
        return wide.equals(narrow)
                || (narrow == Scalar.INT32 && wide == Scalar.INT64)
                || (narrow == Scalar.FLOAT32 && wide == Scalar.FLOAT64)
                || (narrow instanceof DataType.Decimal && wide instanceof DataType.Numeric);
    }

    /** Returns whether every destination can store {@code type}, natively or as JSON or text. */
    public static boolean isPortable(DataType type) {
        return switch (type) {
            case Scalar _, DataType.Numeric _ -> true;
            case DataType.Decimal decimal -> decimal.precision() <= DataType.Decimal.MAX_PRECISION;
            case DataType.Repeated repeated -> isPortable(repeated.element());
            case DataType.Struct struct -> {
                Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
                yield !struct.fields().isEmpty()
                        && struct.fields().stream()
                                .allMatch(field ->
                                        !field.name().isEmpty() && names.add(field.name()) && isPortable(field.type()));
            }
        };
    }
}
