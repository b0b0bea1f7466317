package dev.lakeferry.connector.jdbc;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.convert.TypeConversion;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.ColumnConversionException;
import java.sql.SQLException;

/** Changes the types of stored columns within the open transaction, if no stored value changes. */
record ColumnTypeChanger(SqlExecutor sql, SqlDialect dialect, TableName table) {
    /**
     * Converts the stored values of a column.
     *
     * @throws ColumnConversionException if a value would change, or the database rejects the change
     */
    void convertColumn(Column stored, Column column) {
        SqlSyntax syntax = dialect.getSyntax();
        String name = syntax.quoteIdentifier(column.name());
        TypeConversion conversion = TypeConversion.between(stored.type(), column.type());
        if (conversion == TypeConversion.UNSUPPORTED) {
            requireNoRows(syntax.buildIsNotNull(name), ColumnConversionException.ofLoss(column));
            resetColumn(column);
            return;
        }
        String converted = dialect.convertValue(name, stored.type(), column.type());
        if (conversion == TypeConversion.CHECKED) {
            requireNoRows(
                    syntax.buildIsDistinct(dialect.convertValue(converted, column.type(), stored.type()), name),
                    ColumnConversionException.ofLoss(column));
        }
        alterType(column, converted);
    }

    /** Throws {@link ColumnConversionException} if the text of a stored number has a fraction that ends in zero. */
    void requireNoTrailingZeros(Column stored, Column column) {
        String text =
                dialect.convertValue(dialect.getSyntax().quoteIdentifier(column.name()), stored.type(), column.type());
        requireNoRows(
                dialect.getTableStatements().buildHasTrailingZero(text),
                ColumnConversionException.ofKeyWithTrailingZero(column));
    }

    /** Changes the type of a column whose rows the transaction deletes. */
    void resetColumn(Column column) {
        alterType(column, dialect.getTableStatements().buildNull(column.type()));
    }

    /**
     * Throws if a row matches {@code condition}. Checking before locking avoids taking an exclusive lock in every run
     * when the conversion is lossy.
     */
    private void requireNoRows(String condition, ColumnConversionException failure) {
        SqlSyntax syntax = dialect.getSyntax();
        String query = syntax.selectAnyRow(syntax.filterRows(syntax.quoteTable(table), condition));
        try {
            if (sql.queryHasRows(query) || (dialect.lockTable(sql, table) && sql.queryHasRows(query))) {
                throw failure;
            }
        } catch (SQLException e) {
            throw translateError(failure.getColumn(), e);
        }
    }

    private void alterType(Column column, String expression) {
        try {
            sql.execute(dialect.getTableStatements().alterColumnType(table, column, expression));
        } catch (SQLException e) {
            throw translateError(column, e);
        }
    }

    private RuntimeException translateError(Column column, SQLException exception) {
        return switch (dialect.translateError(exception)) {
            case Failure.BadData _ -> ColumnConversionException.ofLoss(column);
            case Failure.Misconfigured failure -> ColumnConversionException.ofRejection(column, failure.getMessage());
            case RuntimeException other -> other;
        };
    }
}
