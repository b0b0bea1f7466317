package dev.lakeferry.engine.schema;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Decimal;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.convert.ColumnConverter;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.convert.TypeUnion;
import dev.lakeferry.data.parse.ColumnParser;
import dev.lakeferry.data.parse.LocaleHints;
import dev.lakeferry.data.parse.ParseResult;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.DecimalVector;
import dev.lakeferry.data.vector.DoubleVector;
import dev.lakeferry.data.vector.Vector;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Finds types for a stored column that hold its values and a new one. The destination verifies the stored values. */
public final class TypeWidening {
    /** The minimum number of integer digits that a decimal keeps for later values when its scale grows. */
    private static final int MIN_INTEGER_DIGITS = 10;

    /** The scale that most float64 values fit in: 17 significant digits, from 0.01 upward. */
    private static final int FLOAT64_SCALE = 18;

    private TypeWidening() {}

    /** Returns the types that hold the value of {@code text}, in order of preference. */
    public static List<DataType> findTypes(
            DataType stored, String text, ValueFormat valueFormat, Supplier<LocaleHints> localeHints) {
        if (!TypeConversion.isNumber(stored) && stored != Scalar.DATE) {
            return List.of();
        }
        if (parse(stored, text, valueFormat, localeHints).isPresent()) {
            // An earlier value of the batch has already widened the column enough.
            return List.of();
        }
        DataType next = stored == Scalar.FLOAT32
                ? Scalar.FLOAT64
                : stored == Scalar.INT32 ? Scalar.INT64 : stored == Scalar.DATE ? Scalar.TIMESTAMP : null;
        if (next != null && parse(next, text, valueFormat, localeHints).isPresent()) {
            return List.of(next);
        }
        if (stored == Scalar.DATE || stored instanceof DataType.Numeric) {
            return List.of();
        }
        if (stored == Scalar.FLOAT32) {
            // The next attempt widens the float64 in turn.
            return parse(new DataType.Numeric(), text, valueFormat, localeHints).isPresent()
                    ? List.of(Scalar.FLOAT64)
                    : List.of();
        }
        return parse(new DataType.Numeric(), text, valueFormat, localeHints)
                .map(DecimalVector.class::cast)
                .filter(value -> value.isFinite(0))
                .map(value -> findDecimalTypes(stored, value.get(0).stripTrailingZeros()))
                .orElse(List.of())
                .stream()
                .filter(type -> !valueFormat.hasOption(ValueFormat.Option.KEY) || hasSameScale(stored, type))
                .toList();
    }

    /** A key column keeps its scale, because a greater one would print the stored key 1 as 1.0. */
    private static boolean hasSameScale(DataType stored, DataType wider) {
        int storedScale = stored instanceof Decimal decimal ? decimal.scale() : 0;
        return stored != Scalar.FLOAT64 && wider instanceof Decimal widerDecimal && widerDecimal.scale() == storedScale;
    }

    private static List<DataType> findDecimalTypes(DataType stored, BigDecimal value) {
        int minScale = Math.max(stored instanceof Decimal decimal ? decimal.scale() : 0, value.scale());
        int maxScale = Decimal.MAX_PRECISION - Math.max(MIN_INTEGER_DIGITS, value.precision() - value.scale());
        // The scale of the stored floats is unknown, so the destination may reject some of these.
        IntStream scales = stored == Scalar.FLOAT64
                ? IntStream.of(Math.max(minScale, FLOAT64_SCALE), maxScale, minScale)
                : IntStream.of(minScale);
        return scales.filter(scale -> scale >= minScale && scale <= maxScale)
                .distinct()
                .<DataType>mapToObj(scale -> new Decimal(Decimal.MAX_PRECISION, scale))
                .toList();
    }

    /** Returns the type that also holds the numbers nested in the {@code source} column of a typed file, if there is one. */
    public static List<DataType> findNestedTypes(DataType stored, Column source) {
        return TypeUnion.of(stored, source.type())
                .filter(union -> source.isTyped()
                        && TypeUnion.isPortable(union)
                        && TypeConversion.between(stored, union) == TypeConversion.LOSSLESS)
                .stream()
                .toList();
    }

    /** Returns {@code stored} with the struct fields that only {@code source} has, at any depth. */
    public static DataType addFields(DataType stored, DataType source) {
        DataType extended = switch (stored) {
            case DataType.ListOf list
            when source instanceof DataType.ListOf other ->
                new DataType.ListOf(addFields(list.element(), other.element()));
            case DataType.MapOf map
            when source instanceof DataType.MapOf other ->
                new DataType.MapOf(map.key(), addFields(map.value(), other.value()));
            case DataType.Struct struct
            when source instanceof DataType.Struct other -> {
                List<DataType.Field> fields = new ArrayList<>(struct.fields());
                for (DataType.Field field : other.fields()) {
                    int index = struct.indexOf(field.name());
                    if (index < 0) {
                        fields.add(field);
                    } else {
                        fields.set(
                                index,
                                new DataType.Field(
                                        fields.get(index).name(),
                                        addFields(fields.get(index).type(), field.type())));
                    }
                }
                yield new DataType.Struct(List.copyOf(fields));
            }
            default -> stored;
        };
        return TypeUnion.isPortable(extended) ? extended : stored;
    }

    /**
     * Returns whether any of {@code values} is inexact as float32. Widening a stored float32 of 19.99 later would yield
     * 19.989999771118164.
     */
    public static boolean needsFloat64(ColumnConverter converter, Column source, Vector values, int rowCount) {
        Column wide = Column.of(source.name(), Scalar.FLOAT64).withTypeSource(Column.TypeSource.INFERRED);
        DoubleVector exact = (DoubleVector) Vector.of(wide, rowCount);
        converter.convert(source, values, wide, exact, rowCount, (_, _) -> {});
        return IntStream.range(0, rowCount)
                .anyMatch(row -> !exact.isNull(row) && Double.compare((float) exact.get(row), exact.get(row)) != 0);
    }

    private static Optional<Vector> parse(
            DataType type, String text, ValueFormat valueFormat, Supplier<LocaleHints> localeHints) {
        BytesVector source = new BytesVector(1);
        source.put(0, text);
        Vector value = Vector.of(type, 1);
        ParseResult parseResult = new ColumnParser(
                        source,
                        value,
                        Column.of("", type).withTypeSource(Column.TypeSource.INFERRED),
                        valueFormat,
                        localeHints)
                .parse(0);
        return parseResult == ParseResult.SUCCESS && !value.isNull(0) ? Optional.of(value) : Optional.empty();
    }
}
