package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.spi.destination.KeyEquality;
import dev.lakeferry.spi.destination.WritePlan.MergeOptions;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The statements that insert or merge a staging table, aliased {@code s}, into its destination table, aliased {@code t}.
 * The strings in a list of columns are names.
 */
public class MergeStatements {
    private static final String MATCHED_TABLE = "_lakeferry_matched";

    protected final SqlSyntax syntax;
    private final TableStatements tableStatements;
    private final KeyExpressions keyExpressions;

    public MergeStatements(SqlSyntax syntax, TableStatements tableStatements, KeyExpressions keyExpressions) {
        this.syntax = syntax;
        this.tableStatements = tableStatements;
        this.keyExpressions = keyExpressions;
    }

    /** Returns the clause between the column list and the query of an INSERT. */
    protected String getInsertOptions() {
        return "";
    }

    /**
     * Returns a condition that is false only if the stored and the staged row have identical values in {@code columnNames}, and is
     * never NULL. Values that are merely equal, such as 1.0 and 1.00, or 0 and -0, are not identical.
     * The default compares nothing.
     */
    protected String buildIsChanged(StagedRows staged, List<String> columnNames) {
        return syntax.buildConstantCondition(true);
    }

    /** Returns a query without rows that has the columns of the staging table. */
    public String selectStagingColumns(StagedRows staged) {
        String columns = staged.schema().columns().stream()
                .map(column -> (staged.casts().containsKey(column.name())
                                ? tableStatements.buildNull(column.type()) + " AS "
                                : "")
                        + syntax.quoteIdentifier(column.name()))
                .collect(joining(", "));
        return syntax.limitRows("SELECT %s FROM %s".formatted(columns, syntax.quoteTable(staged.table())), 0);
    }

    public String dropStagingTable(StagedRows staged) {
        return "DROP TABLE " + syntax.quoteTable(staged.stagingTable());
    }

    public String insertStagedRows(StagedRows staged) {
        return "INSERT INTO %s (%s) %s SELECT %s FROM %s"
                .formatted(
                        syntax.quoteTable(staged.table()),
                        syntax.quoteIdentifiers(staged.schema().getColumnNames()),
                        getInsertOptions(),
                        formatStagedValues(staged),
                        formatStagingTable(staged));
    }

    /** Counts the staged rows whose key is not in the destination table. */
    public String selectMissingKeyCount(StagedRows staged, MergeOptions merge) {
        return syntax.selectRowCount(syntax.filterRows(
                formatStagingTable(staged), buildIsUnmatched(syntax.quoteTable(staged.table()), staged, merge)));
    }

    /** Has one row if two staged rows have equal keys. */
    public String selectAnyDuplicateKey(StagedRows staged, MergeOptions merge) {
        return syntax.selectAnyDuplicate(formatStagingTable(staged), formatStagedKey(staged, merge));
    }

    /** Deletes all staged rows of a key except the latest. The {@code orderExpression} increases in insertion order. */
    public String deleteSupersededRows(StagedRows staged, MergeOptions merge, String orderExpression) {
        String latestFirst =
                merge.latestBy() == null ? "" : formatStagedColumn(staged, merge.latestBy()) + " DESC NULLS LAST, ";
        return """
                DELETE FROM %1$s WHERE %2$s IN (
                  SELECT row_index FROM (
                    SELECT %2$s AS row_index, row_number() OVER (PARTITION BY %3$s ORDER BY %4$s%2$s DESC) AS rank FROM %1$s AS s
                  ) AS ranked WHERE rank > 1)""".formatted(
                        syntax.quoteTable(staged.stagingTable()),
                        orderExpression,
                        String.join(", ", formatStagedKey(staged, merge)),
                        latestFirst);
    }

    /** Has one row if a staged row and the stored row with its key differ in the column {@code columnName}. */
    public String selectAnyChangedValue(StagedRows staged, MergeOptions merge, String columnName) {
        return syntax.selectAnyRow("%s WHERE %s <> %s"
                .formatted(
                        formatJoin(staged, merge),
                        formatStoredColumn(columnName),
                        formatStagedColumn(staged, columnName)));
    }

    /** Sets {@code updatedColumns} of the matched rows, and inserts the other staged rows. */
    public String mergeStagedRows(
            StagedRows staged, MergeOptions merge, List<String> updatedColumns, boolean skipsUnchangedRows) {
        String whenMatched = updatedColumns.isEmpty()
                ? ""
                : "WHEN MATCHED%s%s THEN UPDATE SET %s"
                        .formatted(
                                buildLatestByClause(staged, merge),
                                skipsUnchangedRows ? " AND " + buildIsChanged(staged, updatedColumns) : "",
                                joinColumns(
                                        updatedColumns,
                                        name -> syntax.quoteIdentifier(name) + " = "
                                                + formatStagedColumn(staged, name)));
        return "MERGE INTO %s AS t USING %s ON %s %s WHEN NOT MATCHED THEN INSERT (%s) %s VALUES (%s)"
                .formatted(
                        syntax.quoteTable(staged.table()),
                        formatStagingTable(staged),
                        buildKeyCondition(staged, merge),
                        whenMatched,
                        syntax.quoteIdentifiers(staged.schema().getColumnNames()),
                        getInsertOptions(),
                        formatStagedValues(staged));
    }

    /** Creates the temporary matched table, with {@code savedColumns} of the stored rows whose key is staged. */
    public String createMatchedTable(StagedRows staged, MergeOptions merge, List<String> savedColumns) {
        return "CREATE TEMPORARY TABLE %s AS SELECT %s FROM %s"
                .formatted(
                        MATCHED_TABLE, joinColumns(savedColumns, this::formatStoredColumn), formatJoin(staged, merge));
    }

    public String selectAnyMatchedRow() {
        return syntax.selectAnyRow(MATCHED_TABLE);
    }

    /** Deletes the stored rows that a staged row replaces. */
    public String deleteReplacedRows(StagedRows staged, MergeOptions merge) {
        return "DELETE FROM %s AS t USING %s WHERE %s"
                .formatted(
                        syntax.quoteTable(staged.table()),
                        formatStagingTable(staged),
                        buildReplaceCondition(staged, merge));
    }

    /** Reinserts the deleted rows, with {@code updatedColumns} from the staging table and {@code preservedColumns} from the matched table. */
    public String insertReplacementRows(
            StagedRows staged, MergeOptions merge, List<String> updatedColumns, List<String> preservedColumns) {
        List<String> allColumns = Stream.concat(updatedColumns.stream(), preservedColumns.stream())
                .toList();
        return "INSERT INTO %s (%s) SELECT %s FROM %s JOIN %s AS t ON %s"
                .formatted(
                        syntax.quoteTable(staged.table()),
                        syntax.quoteIdentifiers(allColumns),
                        joinColumns(
                                allColumns,
                                name -> updatedColumns.contains(name)
                                        ? formatStagedColumn(staged, name)
                                        : formatStoredColumn(name)),
                        formatStagingTable(staged),
                        MATCHED_TABLE,
                        buildReplaceCondition(staged, merge));
    }

    /** Inserts the staged rows whose key is not in the matched table. */
    public String insertUnmatchedRows(StagedRows staged, MergeOptions merge) {
        return syntax.filterRows(insertStagedRows(staged), buildIsUnmatched(MATCHED_TABLE, staged, merge));
    }

    public String dropMatchedTable() {
        return "DROP TABLE " + MATCHED_TABLE;
    }

    /** Returns the join of the stored rows, on the left, with the staged rows that have their key. */
    protected final String formatJoin(StagedRows staged, MergeOptions merge) {
        return "%s AS t JOIN %s ON %s"
                .formatted(
                        syntax.quoteTable(staged.table()),
                        formatStagingTable(staged),
                        buildKeyCondition(staged, merge));
    }

    private String buildIsUnmatched(String table, StagedRows staged, MergeOptions merge) {
        return "NOT EXISTS (SELECT 1 FROM %s AS t WHERE %s)".formatted(table, buildKeyCondition(staged, merge));
    }

    private String buildReplaceCondition(StagedRows staged, MergeOptions merge) {
        return buildKeyCondition(staged, merge) + buildLatestByClause(staged, merge);
    }

    private String buildKeyCondition(StagedRows staged, MergeOptions merge) {
        return merge.key().stream()
                .map(name -> normalizeKey(merge, name, formatStoredColumn(name)) + " = "
                        + normalizeKey(merge, name, formatStagedColumn(staged, name)))
                .collect(joining(" AND "));
    }

    private List<String> formatStagedKey(StagedRows staged, MergeOptions merge) {
        return merge.key().stream()
                .map(name -> normalizeKey(merge, name, formatStagedColumn(staged, name)))
                .toList();
    }

    /** Returns an expression that is equal for those values of the key column that are equal in the source. */
    private String normalizeKey(MergeOptions merge, String columnName, String expression) {
        KeyEquality equality = merge.equalities().get(columnName);
        return equality == null ? expression : keyExpressions.normalizeKey(equality, expression);
    }

    private String buildLatestByClause(StagedRows staged, MergeOptions merge) {
        String columnName = merge.latestBy();
        return columnName == null
                ? ""
                : " AND (%s IS NULL OR %1$s <= %s)"
                        .formatted(formatStoredColumn(columnName), formatStagedColumn(staged, columnName));
    }

    private String formatStagingTable(StagedRows staged) {
        return syntax.quoteTable(staged.stagingTable()) + " AS s";
    }

    private String formatStagedValues(StagedRows staged) {
        return joinColumns(staged.schema().getColumnNames(), name -> formatStagedColumn(staged, name));
    }

    /** Returns a reference to a staged column, cast to the destination table's type. */
    protected final String formatStagedColumn(StagedRows staged, String columnName) {
        String sqlType = staged.casts().get(columnName);
        String reference = "s." + syntax.quoteIdentifier(columnName);
        return sqlType == null ? reference : syntax.buildCast(reference, sqlType);
    }

    protected final String formatStoredColumn(String columnName) {
        return "t." + syntax.quoteIdentifier(columnName);
    }

    protected static String joinColumns(List<String> columns, UnaryOperator<String> formatter) {
        return columns.stream().map(formatter).collect(joining(", "));
    }
}
