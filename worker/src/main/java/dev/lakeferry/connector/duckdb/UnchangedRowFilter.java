package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.StagedRows;
import dev.lakeferry.spi.destination.WritePlan.MergeOptions;
import java.sql.SQLException;
import java.util.List;

/**
 * Removes the rows that a merge would not change from the staging table. The comparison reads whole vectors of stored rows, so it
 * is skipped if those may not fit in memory.
 *
 * @param stagingGuard has recorded the uncommitted rows, which the table's storage statistics omit
 */
record UnchangedRowFilter(DuckDbMergeStatements statements, WideRowGuard stagingGuard) {
    void removeUnchangedRows(SqlExecutor sql, StagedRows staged, MergeOptions merge, List<String> updatedColumns)
            throws SQLException {
        if (stagingGuard.hasWideRows() || stagingGuard.isWideRow(estimateStoredRowBytes(sql, staged))) {
            return;
        }
        // The hash table must hold the staged rows, whose size is bounded, even if the stored rows are fewer.
        sql.execute("SET disabled_optimizers = 'join_order,build_side_probe_side'");
        sql.execute(statements.deleteUnchangedRows(staged, merge, updatedColumns));
        sql.execute("RESET disabled_optimizers");
    }

    /** Adds up the widest row group of each column, counting each string as its longest and any other value as 8 bytes. */
    private static long estimateStoredRowBytes(SqlExecutor sql, StagedRows staged) throws SQLException {
        return sql.queryLong("""
            WITH columns AS (
              SELECT row_group_id, column_path, sum(count) AS value_count,
                max(coalesce(TRY_CAST(regexp_extract(CAST(stats AS VARCHAR), 'max_string_length\\D*(\\d+)', 1) AS BIGINT), 8)) AS value_bytes
              FROM pragma_storage_info(%s) WHERE segment_type <> 'VALIDITY' GROUP BY ALL)
            SELECT CAST(coalesce(sum(row_bytes), 0) AS BIGINT) FROM (
              SELECT max(c.value_count * c.value_bytes / r.row_count) AS row_bytes
              FROM columns AS c JOIN (
                SELECT row_group_id, sum(count) AS row_count FROM pragma_storage_info(%1$s)
                WHERE column_path = '[0, 0]' GROUP BY ALL) AS r USING (row_group_id)
              GROUP BY column_path)""".formatted(STANDARD.quoteLiteral(STANDARD.quoteTable(staged.table()))));
    }
}
