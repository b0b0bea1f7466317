package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.schema.Column;
import java.util.List;
import java.util.function.Function;

/** The statements that create and alter a destination table, and that delete its rows. */
public class TableStatements {
    protected final SqlSyntax syntax;
    private final Function<DataType, String> typeNames;

    /** The function {@code typeNames} returns the SQL name of each storable type. */
    public TableStatements(SqlSyntax syntax, Function<DataType, String> typeNames) {
        this.syntax = syntax;
        this.typeNames = typeNames;
    }

    public String createSchema(String schemaName) {
        return "CREATE SCHEMA IF NOT EXISTS " + syntax.quoteIdentifier(schemaName);
    }

    public String createTable(TableName table, List<Column> columns) {
        return "CREATE TABLE %s (%s)"
                .formatted(
                        syntax.quoteTable(table),
                        columns.stream().map(this::formatColumnDefinition).collect(joining(", ")));
    }

    public String addColumn(TableName table, Column column) {
        return "ALTER TABLE %s ADD COLUMN %s".formatted(syntax.quoteTable(table), formatColumnDefinition(column));
    }

    protected String formatColumnDefinition(Column column) {
        return syntax.quoteIdentifier(column.name()) + " " + typeNames.apply(column.type());
    }

    /** Changes the stored column to the type of {@code column}, and its values to {@code expression}. */
    public String alterColumnType(TableName table, Column column, String expression) {
        return "ALTER TABLE %s ALTER COLUMN %s TYPE %s USING %s"
                .formatted(
                        syntax.quoteTable(table),
                        syntax.quoteIdentifier(column.name()),
                        typeNames.apply(column.type()),
                        expression);
    }

    /** Returns an expression for a NULL of {@code type}. */
    public String buildNull(DataType type) {
        return syntax.buildCast("NULL", typeNames.apply(type));
    }

    /** Returns a condition that holds if the text of a number has a fraction that ends in zero. */
    public String buildHasTrailingZero(String text) {
        return "(" + text + ") LIKE '%.%0'";
    }

    /** Returns a FROM clause for the rows in which the column {@code columnName} equals one of the parameters. */
    public String filterByValues(TableName table, String columnName, int parameterCount) {
        return syntax.filterRows(
                syntax.quoteTable(table),
                "%s IN (%s)".formatted(syntax.quoteIdentifier(columnName), syntax.formatParameters(parameterCount)));
    }

    public String selectDistinctValues(String rows, String columnName) {
        return "SELECT DISTINCT %s FROM %s".formatted(syntax.quoteIdentifier(columnName), rows);
    }

    public String deleteRows(String rows) {
        return "DELETE FROM " + rows;
    }
}
