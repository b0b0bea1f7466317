package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.EQUAL;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER_OR_EQUAL;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.Comparison;
import dev.lakeferry.connector.jdbc.dialect.CursorQueries;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/**
 * The cursor column of a relation, with the SQL conditions on it.
 *
 * @param start the least value to load, or null to load all values
 */
record CursorColumn(Relation relation, int index, @Nullable String start) {
    String getName() {
        return relation.nativeNames().get(index);
    }

    String getAlias() {
        return SourceDialect.formatAlias(index);
    }

    DataType getType() {
        return relation.columns().get(index).column().type();
    }

    String getSqlType() {
        return relation.columns().get(index).sqlType();
    }

    SqlSyntax getSyntax() {
        return relation.getSyntax();
    }

    CursorQueries getQueries() {
        return relation.dialect().getCursorQueries();
    }

    /** Returns the condition that compares the column with {@code value}. */
    String buildComparison(Comparison comparison, String value) {
        return getSyntax().buildComparison(getAlias(), comparison, value);
    }

    /** Returns the condition that holds for every row. */
    String buildMatchAll() {
        return getSyntax().buildConstantCondition(true);
    }

    /** Returns a FROM clause for the rows that match {@code condition} and have a value of at least {@code start}. */
    String filterRows(String condition) {
        SqlSyntax syntax = getSyntax();
        String isLoadable =
                start == null ? syntax.buildIsNotNull(getAlias()) : buildComparison(GREATER_OR_EQUAL, start);
        return syntax.filterRows(relation.fromClause(), syntax.buildAnd(isLoadable, condition));
    }

    /** Like {@link #filterRows(String)}, for the condition that compares the column with {@code value}. */
    String filterRows(Comparison comparison, String value) {
        return filterRows(buildComparison(comparison, value));
    }

    boolean hasRows(SqlExecutor sql, Comparison comparison, String value) throws SQLException {
        return relation.hasRows(sql, filterRows(comparison, value));
    }

    long countRows(SqlExecutor sql, Comparison comparison, String value) throws SQLException {
        return relation.countRows(sql, filterRows(comparison, value));
    }

    RowSet.Key toRowKey() {
        return new RowSet.Key(getAlias(), getType() == DataType.Scalar.INT32 || getType() == DataType.Scalar.INT64);
    }

    BoundaryRowTracker getBoundaryRowsAt(String value) {
        return new BoundaryRowTracker(relation, filterRows(EQUAL, value), "at the cursor value " + value);
    }

    BoundaryRowTracker getNullRows() {
        return new BoundaryRowTracker(
                relation,
                getSyntax().filterRows(relation.fromClause(), getSyntax().buildIsNull(getAlias())),
                "with NULL in the cursor column '%s'".formatted(getName()));
    }
}
