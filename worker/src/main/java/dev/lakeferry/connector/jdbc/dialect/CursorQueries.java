package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;

/** The queries for the bounds and the distribution of a cursor column. Cursor values are passed and selected as text. */
public class CursorQueries {
    protected final SqlSyntax syntax;

    public CursorQueries(SqlSyntax syntax) {
        this.syntax = syntax;
    }

    /** Selects the greatest value of {@code column}, which must not be NULL in {@code rows}. Has no row if they have none. */
    public String selectGreatestValue(String rows, String column) {
        return selectFirstValue(rows, column, "DESC");
    }

    /** Like {@link #selectGreatestValue}, but permits NULL, at the cost of not using an index. */
    public String selectGreatestNullableValue(String rows, String column) {
        return selectFirstValue(rows, column, "DESC NULLS LAST");
    }

    /** Selects the least value of {@code column}, which must not be NULL in {@code rows}. Has no row if they have none. */
    public String selectLeastValue(String rows, String column) {
        return selectFirstValue(rows, column, "ASC");
    }

    private String selectFirstValue(String rows, String column, String direction) {
        return syntax.limitRows(
                "SELECT %s AS v FROM %s ORDER BY %s %s"
                        .formatted(syntax.buildTextCast(column), rows, column, direction),
                1);
    }

    /** Selects the minimum of the numeric {@code column}, which is NULL if there are no {@code rows}. */
    public String selectMinimum(String rows, String column) {
        return "SELECT %s FROM %s".formatted(syntax.buildTextCast("min(" + column + ")"), rows);
    }

    /** Extends {@code rows}, which ends in a WHERE condition, by all rows in which {@code column} is NULL. */
    public String includeNullRows(String rows, String column) {
        return rows + " OR " + syntax.buildIsNull(column);
    }

    public String formatInterval(Duration duration) {
        return "INTERVAL '%s seconds'".formatted(duration.toSeconds());
    }

    /** Returns a condition that holds if {@code column} is at least {@code value} minus the expression {@code window}. */
    public String buildLookbackCondition(String column, String sqlType, String value, String window) {
        return "%s >= %s - %s".formatted(column, buildTypedLiteral(value, sqlType), window);
    }

    /** Returns a query that fails unless {@code value} is valid for {@code sqlType}. */
    public String selectValue(String value, String sqlType) {
        return "SELECT " + buildTypedLiteral(value, sqlType);
    }

    /** Selects whether {@code value} is greater than {@code otherValue} in {@code sqlType}. */
    public String selectIsGreater(String value, String otherValue, String sqlType) {
        return "SELECT %s > %s".formatted(buildTypedLiteral(value, sqlType), buildTypedLiteral(otherValue, sqlType));
    }

    private String buildTypedLiteral(String value, String sqlType) {
        return syntax.buildCast(syntax.quoteLiteral(value), sqlType);
    }

    /** Selects each of {@code values}, in order, after a cast from {@code oldType} to {@code newSqlType}. */
    public String selectConvertedValues(List<String> values, DataType oldType, String newSqlType) {
        String rows = IntStream.range(0, values.size())
                .mapToObj(index -> "(%s, %s)".formatted(index, syntax.quoteLiteral(values.get(index))))
                .collect(joining(", "));
        String converted = syntax.buildCast(syntax.buildCast("v", syntax.getTypeName(oldType)), newSqlType);
        return "SELECT %s FROM (VALUES %s) AS stored (i, v) ORDER BY i"
                .formatted(syntax.buildTextCast(converted), rows);
    }

    /** Selects whether the greatest {@code maxRowCount} values of {@code column} are several, and all distinct. */
    public String selectHasUniqueValues(String rows, String column, int maxRowCount) {
        return "SELECT count(*) > 1 AND count(*) = count(DISTINCT v) FROM "
                + formatRecentValues(rows, column, maxRowCount);
    }

    /**
     * Selects the minimum, maximum and row count of ascending ranges that cover the greatest {@code maxRowCount} values of
     * {@code column}. Each range has about a fifth more rows than the next higher one.
     */
    public String selectHistogram(String rows, String column, DataType type, String sqlType, int maxRowCount) {
        boolean hasMinMax = hasMinMax(type, sqlType);
        return """
                SELECT %s, %s, count(*)
                FROM (SELECT v, floor(5 * ln(rank() OVER (ORDER BY v DESC))) AS bucket FROM %s) AS ranked
                GROUP BY bucket ORDER BY bucket DESC""".formatted(
                        syntax.buildTextCast(hasMinMax ? "min(v)" : "(array_agg(v ORDER BY v))[1]"),
                        syntax.buildTextCast(hasMinMax ? "max(v)" : "(array_agg(v ORDER BY v DESC))[1]"),
                        formatRecentValues(rows, column, maxRowCount));
    }

    /** Returns whether a type certainly has min() and max(). UUIDs and types that are only read as text can lack them. */
    protected boolean hasMinMax(DataType type, String sqlType) {
        return (type != Scalar.STRING && type != Scalar.UUID) || sqlType.matches("(?i)text|varchar");
    }

    private String formatRecentValues(String rows, String column, int maxRowCount) {
        return "(%s) AS recent"
                .formatted(syntax.limitRows(
                        "SELECT %s AS v FROM %s ORDER BY 1 DESC".formatted(column, rows), maxRowCount));
    }

    /** Returns an expression that is {@code below}, {@code within} or {@code above}, as {@code column} is to the inclusive range. */
    public String buildRangeCase(
            String column, String minValue, String maxValue, String below, String within, String above) {
        return "CASE WHEN %s THEN %s WHEN %s THEN %s ELSE %s END"
                .formatted(
                        syntax.buildComparison(column, Comparison.LESS, minValue),
                        below,
                        syntax.buildComparison(column, Comparison.GREATER, maxValue),
                        above,
                        within);
    }

    /** Selects each value of {@code slotExpression} and its row count, in ascending order. */
    public String selectSlotCounts(String rows, String slotExpression) {
        return "SELECT slot, count(*) FROM (SELECT %s AS slot FROM %s) AS slots GROUP BY slot ORDER BY slot"
                .formatted(slotExpression, rows);
    }

    /** Selects the first and last value of up to {@code maxRangeCount} ranges of consecutive integers, in ascending order. */
    public String selectKeyRanges(String rows, String keyExpression, int maxRangeCount) {
        return syntax.limitRows("""
                SELECT min(k), max(k)
                FROM (SELECT k, CAST(k AS decimal(38, 0)) - dense_rank() OVER (ORDER BY k) AS range_id
                      FROM (SELECT %s AS k FROM %s) AS keys) AS ranked
                GROUP BY range_id ORDER BY 1""".formatted(keyExpression, rows), maxRangeCount);
    }
}
