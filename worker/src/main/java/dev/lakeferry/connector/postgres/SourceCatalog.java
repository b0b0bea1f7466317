package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;
import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.Digests;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGResultSetMetaData;

/** Catalog queries about a source table. Every role may run them. */
final class SourceCatalog {
    /**
     * TRUNCATE gives a table a new file, and RESTART gives one to a sequence. The count of deleted rows is not replicated
     * to a standby.
     */
    private static final String TABLE_VERSION = """
            SELECT (SELECT string_agg(pg_relation_filenode(id) || ':' || pg_stat_get_tuples_deleted(id), ',' ORDER BY id)
                    FROM (SELECT c.oid UNION SELECT relid::oid FROM pg_partition_tree(c.oid)) AS parts (id)
                    WHERE NOT pg_is_in_recovery()),
                   (SELECT min(pg_relation_filenode(d.objid)::text) FROM pg_depend d
                    JOIN pg_class s ON s.oid = d.objid AND s.relkind = 'S'
                    JOIN pg_attribute a ON a.attrelid = d.refobjid AND a.attnum = d.refobjsubid
                    WHERE d.classid = 'pg_class'::regclass AND d.refclassid = d.classid AND d.refobjid = c.oid
                      AND lower(a.attname) = lower(?))
            FROM pg_class c WHERE c.oid = to_regclass(?) AND c.relkind IN ('r', 'p')""";

    /**
     * The sequences of a column's identity or default. The catalog does not map a view's columns to those of its tables,
     * so the column with the same name is used, or else every column that the view reads.
     */
    private static final String UNORDERED_SEQUENCE = """
            WITH RECURSIVE used (relid, attnum) AS (
                SELECT attrelid, attnum::int FROM pg_attribute WHERE attrelid = to_regclass(?) AND attname = ?
                UNION
                SELECT d.refobjid, d.refobjsubid
                FROM used JOIN pg_rewrite r ON r.ev_class = used.relid AND r.ev_type = '1'
                JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = r.oid
                    AND d.refclassid = 'pg_class'::regclass AND d.refobjsubid > 0),
            origin AS (
                SELECT a.attrelid, a.attnum, rank() OVER (ORDER BY a.attname = ? DESC) AS name_rank
                FROM used JOIN pg_attribute a ON a.attrelid = used.relid AND a.attnum = used.attnum
                JOIN pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p'))
            SELECT s.seqrelid::regclass::text, CASE WHEN s.seqcycle THEN s.seqmin / 2 + s.seqmax / 2 END
            FROM origin o, LATERAL (
                SELECT objid FROM pg_depend
                WHERE classid = 'pg_class'::regclass AND refclassid = classid AND refobjid = o.attrelid AND refobjsubid = o.attnum
                UNION
                SELECT d.refobjid FROM pg_attrdef a
                JOIN pg_depend d ON d.classid = 'pg_attrdef'::regclass AND d.objid = a.oid AND d.refclassid = 'pg_class'::regclass
                WHERE a.adrelid = o.attrelid AND a.adnum = o.attnum) AS generator (id)
            JOIN pg_sequence s ON s.seqrelid = generator.id
            WHERE o.name_rank = 1 AND (s.seqcache > 1 OR s.seqcycle OR s.seqincrement < 0)
            ORDER BY 2 LIMIT 1""";

    /** The snapshot determines the rows of pg_class, whereas the functions return the current file and name. */
    private static final String REWRITTEN_TABLE = """
        SELECT l.relation::regclass::text FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
        WHERE l.pid = pg_backend_pid() AND l.locktype = 'relation'
          AND (c.oid IS NULL OR (c.relkind = 'r' AND c.relfilenode NOT IN (0, pg_relation_filenode(c.oid)))
            OR CASE WHEN c.relkind IN ('r', 'p', 'v', 'm') THEN
              (pg_identify_object_as_address('pg_class'::regclass, c.oid, 0)).object_names
                <> (SELECT ARRAY[n.nspname::text, c.relname::text] COLLATE "default" FROM pg_catalog.pg_namespace n WHERE n.oid = c.relnamespace) END)
        LIMIT 1""";

    private record ColumnPrivilege(String name, boolean canSelect) {}

    private SourceCatalog() {}

    static SourceDialect.TableVersion getTableVersion(SqlExecutor sql, TableName table, String cursorColumn)
            throws SQLException {
        return sql
                .query(
                        TABLE_VERSION,
                        row -> new SourceDialect.TableVersion(
                                row.getString(1) == null ? null : Digests.computeHexDigest(row.getString(1), 16),
                                row.getString(2)),
                        cursorColumn,
                        STANDARD.quoteTable(table))
                .stream()
                .findFirst()
                .orElse(SourceDialect.TableVersion.UNKNOWN);
    }

    /**
     * Fails if a table that this transaction has locked was created, renamed, truncated or rewritten after the transaction's snapshot was taken,
     * because the snapshot then lacks its rows. A query takes its snapshot before it waits for a lock.
     */
    static void requireNoRewriteSinceSnapshot(SqlExecutor sql) throws SQLException {
        List<String> rewrittenTables = sql.query(REWRITTEN_TABLE, row -> row.getString(1));
        if (!rewrittenTables.isEmpty()) {
            throw new Failure.Transient(
                    ErrorCode.TRANSIENT_ERROR,
                    "the table %s was renamed, truncated or rewritten during the run"
                            .formatted(rewrittenTables.getFirst()));
        }
    }

    static boolean hasRowVersions(SqlExecutor sql, String quotedTable) throws SQLException {
        return sql.hasRows("""
                SELECT 1 FROM pg_class c
                WHERE c.oid = to_regclass(?) AND c.relkind IN ('r', 'p') AND has_table_privilege(c.oid, 'SELECT')
                    AND NOT (c.relhassubclass AND EXISTS (
                        SELECT 1 FROM pg_foreign_table f JOIN pg_inherits i ON i.inhrelid = f.ftrelid))""", quotedTable);
    }

    static Optional<SourceDialect.UnorderedSequence> findUnorderedSequence(SqlExecutor sql, String from, String column)
            throws SQLException {
        try (Statement statement = sql.createStatement();
                ResultSet result = statement.executeQuery("SELECT %s FROM %s LIMIT 0".formatted(column, from))) {
            PGResultSetMetaData metadata = result.getMetaData().unwrap(PGResultSetMetaData.class);
            if (metadata.getBaseTableName(1).isEmpty()) {
                return Optional.empty();
            }
            return sql
                    .query(
                            UNORDERED_SEQUENCE,
                            row -> new SourceDialect.UnorderedSequence(row.getString(1), row.getObject(2, Long.class)),
                            STANDARD.quoteTable(
                                    new TableName(metadata.getBaseSchemaName(1), metadata.getBaseTableName(1))),
                            metadata.getBaseColumnName(1),
                            metadata.getBaseColumnName(1))
                    .stream()
                    .findFirst();
        }
    }

    /** A role without any privilege gets the whole table, so that PostgreSQL reports the error. */
    static SourceDialect.Projection projectReadableColumns(SqlExecutor sql, String quotedTable) throws SQLException {
        List<ColumnPrivilege> columns =
                sql.query("""
                SELECT attname, has_column_privilege(attrelid, attnum, 'SELECT') FROM pg_attribute
                WHERE attrelid = to_regclass(?) AND attnum > 0 AND NOT attisdropped
                  AND NOT has_table_privilege(attrelid, 'SELECT') AND has_any_column_privilege(attrelid, 'SELECT')
                ORDER BY attnum""", row -> new ColumnPrivilege(row.getString(1), row.getBoolean(2)), quotedTable);
        List<String> unreadable = columns.stream()
                .filter(column -> !column.canSelect)
                .map(ColumnPrivilege::name)
                .toList();
        if (unreadable.isEmpty()) {
            return new SourceDialect.Projection(quotedTable, List.of());
        }
        String readable = columns.stream()
                .filter(ColumnPrivilege::canSelect)
                .map(column -> STANDARD.quoteIdentifier(column.name))
                .collect(joining(", "));
        return new SourceDialect.Projection("(SELECT %s FROM %s)".formatted(readable, quotedTable), unreadable);
    }
}
