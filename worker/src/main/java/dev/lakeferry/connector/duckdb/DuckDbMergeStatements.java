package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.dialect.MergeStatements;
import dev.lakeferry.connector.jdbc.dialect.StagedRows;
import dev.lakeferry.connector.jdbc.dialect.TableStatements;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.WritePlan.MergeOptions;
import java.util.List;

/** The merge statements for DuckDB. */
final class DuckDbMergeStatements extends MergeStatements {
    DuckDbMergeStatements(TableStatements tableStatements) {
        super(STANDARD, tableStatements, new DuckDbKeyExpressions());
    }

    /** Deletes each staged row that is identical in {@code columnNames} to all stored rows with its key, of which there is at least one. */
    String deleteUnchangedRows(StagedRows staged, MergeOptions merge, List<String> columnNames) {
        String stagedKey = joinColumns(merge.key(), name -> "s." + syntax.quoteIdentifier(name));
        return "DELETE FROM %s AS s WHERE (%s) IN (SELECT %2$s FROM %s GROUP BY %2$s HAVING NOT bool_or(%s))"
                .formatted(
                        syntax.quoteTable(staged.stagingTable()),
                        stagedKey,
                        formatJoin(staged, merge),
                        staged.schema().columns().stream()
                                .filter(column -> columnNames.contains(column.name()))
                                .map(column -> buildIsValueChanged(staged, column))
                                .collect(joining(" OR ")));
    }

    /**
     * Equality ignores collations and the sign of zero, and equates intervals such as 1 month and 30 days. The text of a value keeps
     * these differences, and its bytes have no collation.
     */
    private String buildIsValueChanged(StagedRows staged, Column column) {
        DataType type = column.type();
        String template = "%1$s IS DISTINCT FROM %2$s";
        if (type == Scalar.FLOAT32 || type == Scalar.FLOAT64) {
            template += " OR signbit(%1$s) IS DISTINCT FROM signbit(%2$s)";
        } else if (type == Scalar.STRING || type == Scalar.JSON || type instanceof DataType.Nested) {
            template += " OR encode(CAST(%1$s AS VARCHAR)) IS DISTINCT FROM encode(CAST(%2$s AS VARCHAR))";
        }
        return template.formatted(formatStoredColumn(column.name()), formatStagedColumn(staged, column.name()));
    }
}
