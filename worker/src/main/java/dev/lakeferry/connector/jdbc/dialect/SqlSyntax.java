package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import java.util.Collections;
import java.util.List;

/**
 * Quoting, literals, conditions and elementary queries, from which the other classes build statements. Every condition
 * that a method returns can be an operand of AND without further parentheses.
 */
public class SqlSyntax {
    public static final SqlSyntax STANDARD = new SqlSyntax();

    protected SqlSyntax() {}

    /** Quotes {@code name}, escaping any quotes in it. */
    public String quoteIdentifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Quotes each of {@code names}, and separates them by commas. */
    public String quoteIdentifiers(List<String> names) {
        return names.stream().map(this::quoteIdentifier).collect(joining(", "));
    }

    public String quoteTable(TableName table) {
        return quoteIdentifier(table.schema()) + "." + quoteIdentifier(table.name());
    }

    /** Returns {@code value} as a string literal. A database in which a backslash escapes must override this method. */
    public String quoteLiteral(String value) {
        return "'" + value.replace("'", "''") + "'";
    }

    /** Returns {@code count} parameter markers, separated by commas. */
    public String formatParameters(int count) {
        return String.join(", ", Collections.nCopies(count, "?"));
    }

    /** Returns the SQL name of a scalar type. */
    public String getTypeName(DataType type) {
        return switch (type) {
            case Scalar.INT32 -> "integer";
            case Scalar.INT64 -> "bigint";
            case Scalar.FLOAT32 -> "real";
            case Scalar.FLOAT64 -> "double precision";
            case Scalar.STRING -> "text";
            default -> type.toString();
        };
    }

    public String buildCast(String expression, String sqlType) {
        return "CAST(" + expression + " AS " + sqlType + ")";
    }

    public String buildTextCast(String expression) {
        return buildCast(expression, getTypeName(Scalar.STRING));
    }

    /** Returns a condition that has the same result for every row. */
    public String buildConstantCondition(boolean result) {
        return result ? "true" : "false";
    }

    /** Returns the condition that compares {@code expression} with a literal of the text {@code value}. */
    public String buildComparison(String expression, Comparison comparison, String value) {
        return expression + " " + comparison.getSymbol() + " " + quoteLiteral(value);
    }

    public String buildIsNull(String expression) {
        return expression + " IS NULL";
    }

    public String buildIsNotNull(String expression) {
        return expression + " IS NOT NULL";
    }

    public String buildIsDistinct(String left, String right) {
        return left + " IS DISTINCT FROM " + right;
    }

    /** Returns a condition that holds if {@code condition} is false or NULL. */
    public String buildIsNotTrue(String condition) {
        return "(" + condition + ") IS NOT TRUE";
    }

    public String buildNot(String condition) {
        return "NOT (" + condition + ")";
    }

    public String buildAnd(String left, String right) {
        return left + " AND " + right;
    }

    /** Returns a condition that holds if one of {@code conditions} does. The list must not be empty. */
    public String buildOr(List<String> conditions) {
        return "(" + String.join(" OR ", conditions) + ")";
    }

    /** Adds a WHERE clause to {@code rows}, which must have none. */
    public String filterRows(String rows, String condition) {
        return rows + " WHERE " + condition;
    }

    /** Adds {@code condition} to the WHERE clause in which {@code rows} ends. */
    public String addCondition(String rows, String condition) {
        return buildAnd(rows, condition);
    }

    /** Restricts the result of {@code query} to {@code rowCount} rows. */
    public String limitRows(String query, int rowCount) {
        return query + " LIMIT " + rowCount;
    }

    /** Returns a query that has one row if {@code rows} has any. */
    public String selectAnyRow(String rows) {
        return limitRows("SELECT 1 FROM " + rows, 1);
    }

    public String selectRowCount(String rows) {
        return "SELECT count(*) FROM " + rows;
    }

    /** Returns a query that has one row if two of {@code rows} are equal in all {@code keyExpressions}. */
    public String selectAnyDuplicate(String rows, List<String> keyExpressions) {
        return selectAnyRow("%s GROUP BY %s HAVING count(*) > 1".formatted(rows, String.join(", ", keyExpressions)));
    }
}
