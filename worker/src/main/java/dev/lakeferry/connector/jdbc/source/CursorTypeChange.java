package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.EQUAL;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Converts a stored position after the type of the cursor column has changed. */
final class CursorTypeChange {
    static final Set<DataType> DATED_TYPES = Set.of(Scalar.DATE, Scalar.TIMESTAMP, Scalar.TIMESTAMPTZ);
    private static final Set<DataType> FLOAT_TYPES = Set.of(Scalar.FLOAT32, Scalar.FLOAT64);
    private static final Set<DataType> INTEGER_TYPES = Set.of(Scalar.INT32, Scalar.INT64);

    private CursorTypeChange() {}

    /**
     * Returns {@code checkpoint} with its values in the column's current type. The result is empty if the loaded rows are
     * not where a cast puts them, as after a conversion in another time zone or one that rounds.
     */
    static Optional<CursorCheckpoint> convert(SqlExecutor sql, CursorColumn cursor, CursorCheckpoint checkpoint)
            throws SQLException {
        String value = checkpoint.value();
        if (value == null) {
            return Optional.of(checkpoint);
        }
        CursorHistory history = checkpoint.history();
        DataType oldType = history == null ? inferType(sql, cursor, value) : DataType.parseStored(history.type());
        DataType newType = cursor.getType();
        boolean isSameType =
                oldType.equals(newType) && (history == null || history.sqlType().equals(cursor.getSqlType()));
        if (isSameType || keepsValues(oldType, newType)) {
            return Optional.of(checkpoint);
        }
        if (!oldType.equals(newType) && !canCastBack(newType, oldType)) {
            return Optional.empty();
        }
        CursorHistogram histogram = history == null ? CursorHistogram.EMPTY : history.histogram();
        List<String> values = new ArrayList<>();
        histogram.ranges().forEach(range -> values.addAll(List.of(range.min(), range.max())));
        values.add(value);
        List<String> converted = sql.queryText(
                cursor.getQueries().selectConvertedValues(values, oldType, cursor.getSqlType()),
                row -> row.getString(1));
        BoundaryRowTracker.BoundaryRows boundaryRows = checkpoint.ties().withDefaultTypes(cursor, oldType);
        if (!cursor.getBoundaryRowsAt(converted.getLast()).matches(sql, boundaryRows)) {
            return Optional.empty();
        }
        // After a shift by whole hours, another row of a regular time series can match the ties. The least value
        // cannot.
        boolean canBeShifted = (oldType == Scalar.TIMESTAMPTZ) != (newType == Scalar.TIMESTAMPTZ)
                && boundaryRows.identity().stream()
                        .anyMatch(name -> cursor.relation().indexOf(name) == cursor.index());
        if (canBeShifted
                && cursor.hasRows(sql, GREATER, converted.getLast())
                && (history == null || !cursor.hasRows(sql, EQUAL, converted.getFirst()))) {
            return Optional.empty();
        }
        List<CursorHistogram.Range> ranges = IntStream.range(
                        0, histogram.ranges().size())
                .mapToObj(index -> new CursorHistogram.Range(
                        converted.get(2 * index),
                        converted.get(2 * index + 1),
                        histogram.ranges().get(index).rowCount()))
                .toList();
        return Optional.of(new CursorCheckpoint(
                checkpoint.column(),
                converted.getLast(),
                boundaryRows,
                checkpoint.queryDigest(),
                history == null
                        ? null
                        : new CursorHistory(
                                newType.toString(),
                                cursor.getSqlType(),
                                history.start(),
                                history.hasRowsBeforeStart(),
                                new CursorHistogram(ranges, histogram.isComplete()),
                                null,
                                history.nullRows(),
                                null)));
    }

    /** Returns whether a column that was converted to {@code newType} gives its old values when it is cast to {@code oldType}. */
    static boolean canCastBack(DataType newType, DataType oldType) {
        return (DATED_TYPES.contains(newType) && DATED_TYPES.contains(oldType))
                || (FLOAT_TYPES.contains(newType)
                        && (FLOAT_TYPES.contains(oldType) || INTEGER_TYPES.contains(oldType)));
    }

    /** Returns whether the conversion preserves every value, the order of values, and their text apart from trailing zeros. */
    static boolean keepsValues(DataType oldType, DataType newType) {
        return (oldType == Scalar.STRING && newType == Scalar.STRING)
                || (getScale(oldType) >= 0 && getScale(oldType) <= getScale(newType));
    }

    static boolean isExactNumber(DataType type) {
        return getScale(type) >= 0;
    }

    /** Returns -1 for a type that is not an exact number. */
    private static int getScale(DataType type) {
        return switch (type) {
            case Scalar.INT32, Scalar.INT64 -> 0;
            case DataType.Decimal decimal -> decimal.scale();
            case DataType.Numeric _ -> Integer.MAX_VALUE;
            default -> -1;
        };
    }

    /** Format version 1 has no type, but the text of {@code value} and the rows near it show the type that it had. */
    private static DataType inferType(SqlExecutor sql, CursorColumn cursor, String value) throws SQLException {
        if (DATED_TYPES.contains(cursor.getType()) && value.matches("\\d+-\\d\\d-\\d\\d.*")) {
            if (!value.contains(":")) {
                return Scalar.DATE;
            }
            return value.matches(".*:.*[+-]\\d\\d.*") ? Scalar.TIMESTAMPTZ : Scalar.TIMESTAMP;
        }
        if (cursor.getType() == Scalar.FLOAT64
                && value.matches("-?[\\d.]+(e[+-]?\\d+)?")
                && Double.parseDouble(Float.toString(Float.parseFloat(value))) == Double.parseDouble(value)
                && !cursor.hasRows(sql, EQUAL, value)
                && cursor.hasRows(sql, EQUAL, Double.toString(Float.parseFloat(value)))) {
            return Scalar.FLOAT32;
        }
        return cursor.getType();
    }
}
