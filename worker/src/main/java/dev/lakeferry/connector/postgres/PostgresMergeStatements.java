package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.dialect.KeyExpressions;
import dev.lakeferry.connector.jdbc.dialect.MergeStatements;
import dev.lakeferry.connector.jdbc.dialect.StagedRows;
import dev.lakeferry.connector.jdbc.dialect.TableStatements;
import dev.lakeferry.spi.destination.WritePlan.MergeOptions;
import java.util.List;

/** The merge statements for PostgreSQL. */
final class PostgresMergeStatements extends MergeStatements {
    PostgresMergeStatements(TableStatements tableStatements) {
        super(STANDARD, tableStatements, new KeyExpressions(STANDARD));
    }

    /** Accepts explicit values for an identity column, as COPY does. */
    @Override
    protected String getInsertOptions() {
        return "OVERRIDING SYSTEM VALUE";
    }

    /** For one integer key, sorting takes less than half the time of grouping by a hash table. */
    @Override
    public String selectAnyDuplicateKey(StagedRows staged, MergeOptions merge) {
        boolean hasIntegerKey = merge.key().size() == 1
                && merge.equalities().isEmpty()
                && staged.schema().columns().stream()
                        .anyMatch(column -> merge.key().contains(column.name())
                                && (column.type() == Scalar.INT32 || column.type() == Scalar.INT64));
        if (!hasIntegerKey) {
            return super.selectAnyDuplicateKey(staged, merge);
        }
        return "SELECT 1 FROM %s AS s HAVING count(DISTINCT %s) < count(*)"
                .formatted(
                        syntax.quoteTable(staged.stagingTable()),
                        formatStagedColumn(staged, merge.key().getFirst()));
    }

    /** The operator compares binary images, so it needs no equality for the types. The casts prevent a comparison by field. */
    @Override
    protected String buildIsChanged(StagedRows staged, List<String> columnNames) {
        return "CAST(ROW(%s) AS record) *<> CAST(ROW(%s) AS record)"
                .formatted(
                        joinColumns(columnNames, this::formatStoredColumn),
                        joinColumns(columnNames, name -> formatStagedColumn(staged, name)));
    }
}
