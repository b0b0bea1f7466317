package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.RelationQueries;
import dev.lakeferry.connector.jdbc.source.PagedTable;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.vector.Batch;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;

/** A heap table that is read by ranges of {@code ctid}. */
record PostgresPagedTable(String quotedTable, long oid, long pageCount, long sizeBytes) implements PagedTable {
    private static final int FIRST_VERSION_WITH_TID_RANGE_SCAN = 14;

    /**
     * Reading {@code ctid} needs the privilege on the whole table. A row security policy could select other rows in each statement.
     * A pooler reports a process id of its own, and can keep a second transaction waiting until the first has ended.
     */
    private static final String FIND_TABLE = """
            SELECT c.oid, pg_relation_size(c.oid) / current_setting('block_size')::int, pg_table_size(c.oid)
            FROM pg_class c JOIN pg_am a ON a.oid = c.relam
            WHERE c.oid = to_regclass(?) AND c.relkind IN ('r', 'm') AND a.amname = 'heap' AND NOT c.relhassubclass
              AND has_table_privilege(c.oid, 'SELECT') AND NOT row_security_active(c.oid)
              AND has_function_privilege('pg_catalog.pg_export_snapshot()', 'EXECUTE')
              AND NOT pg_is_in_recovery() AND pg_backend_pid() = ?""";

    /** A transaction is idle between splits. Only a TID range scan is certain to return rows in page order. */
    private static final String CONFIGURE_TRANSACTION = """
            SET LOCAL idle_in_transaction_session_timeout = 0;
            SET LOCAL enable_tidscan = on;
            SET LOCAL enable_seqscan = off;
            SET LOCAL enable_indexscan = off;
            SET LOCAL enable_bitmapscan = off;
            SET LOCAL max_parallel_workers_per_gather = 0""";

    static Optional<PagedTable> findTable(SqlExecutor sql, String quotedTable) throws SQLException {
        if (sql.connection().getMetaData().getDatabaseMajorVersion() < FIRST_VERSION_WITH_TID_RANGE_SCAN) {
            return Optional.empty();
        }
        return sql
                .<PagedTable>query(
                        FIND_TABLE,
                        row -> new PostgresPagedTable(quotedTable, row.getLong(1), row.getLong(2), row.getLong(3)),
                        quotedTable,
                        sql.connection().unwrap(PGConnection.class).getBackendPID())
                .stream()
                .findFirst();
    }

    @Override
    public long getPageCount() {
        return pageCount;
    }

    @Override
    public long getSizeBytes() {
        return sizeBytes;
    }

    @Override
    public String exportSnapshot(SqlExecutor sql) throws SQLException {
        SourceCatalog.requireNoRewriteSinceSnapshot(sql);
        sql.execute(CONFIGURE_TRANSACTION);
        return sql.queryText("SELECT pg_export_snapshot()", row -> row.getString(1))
                .getFirst();
    }

    /** Unlike LOCK TABLE, planning a query also locks the table's indexes, for which a REINDEX can be waiting. */
    @Override
    public void importSnapshot(SqlExecutor sql, String snapshotId) throws SQLException {
        sql.execute("""
                SET TRANSACTION SNAPSHOT %s;
                SET LOCAL lock_timeout = '100ms';
                SELECT FROM ONLY %s LIMIT 0;
                SET LOCAL lock_timeout = '%s';
                %s""".formatted(
                        STANDARD.quoteLiteral(snapshotId),
                        quotedTable,
                        PostgresSourceDialect.LOCK_TIMEOUT,
                        CONFIGURE_TRANSACTION));
    }

    @Override
    public SourceDialect.RowStream readPages(
            SqlExecutor sql,
            List<SourceDialect.ProjectedColumn> columns,
            List<String> aliases,
            PageRange pages,
            SourceProperties sourceProperties,
            AllocationGate allocationGate)
            throws SQLException {
        // The lock does not prevent another table from inheriting from this one.
        String from = STANDARD.filterRows(
                new RelationQueries(STANDARD).aliasColumns("ONLY " + quotedTable, aliases),
                "ctid >= '(%s,0)' AND ctid < '(%s,0)'".formatted(pages.start(), pages.end()));
        CopyReader reader = new CopyReader(
                new CopyInput(sql.connection(), PostgresSourceDialect.formatCopy(columns, from), allocationGate),
                columns.size(),
                sourceProperties,
                pages.getFirstRowNumber());
        return new SourceDialect.RowStream() {
            @Override
            public boolean read(Batch batch) throws SQLException {
                boolean hasRows = reader.read(batch);
                if (!hasRows) {
                    requireSameTable(sql);
                }
                return hasRows;
            }

            @Override
            public long getSize() {
                return reader.getSize() - (pages.start() == 0 ? 0 : CopyReader.FRAMING_BYTES);
            }

            @Override
            public void close() {
                reader.close();
            }
        };
    }

    /** Each statement resolves the name again, and the lock does not prevent renaming the schema. */
    private void requireSameTable(SqlExecutor sql) throws SQLException {
        if (!sql.hasRows("SELECT 1 WHERE to_regclass(?)::oid::bigint = ?", quotedTable, oid)) {
            throw new Failure.Transient(
                    ErrorCode.TRANSIENT_ERROR, "the table %s was replaced during the run".formatted(quotedTable));
        }
    }
}
