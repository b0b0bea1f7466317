package dev.lakeferry.connector.postgres;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import java.sql.SQLException;
import org.postgresql.PGConnection;

/** The conditions and the settings under which several transactions of one worker insert into a table at once. */
final class ConcurrentInserts {
    /**
     * Has a row if an insert into the table or a partition can wait for another insert, or can depend on it. The triggers include
     * those of foreign keys. A default or a check may call only built-in functions that are not volatile, which excludes sequences; pg_depend
     * omits built-in functions, so the expression tree is searched.
     */
    private static final String FIND_ORDER_DEPENDENCY = """
            WITH RECURSIVE tree (id) AS (
              SELECT to_regclass(?)::oid UNION SELECT inhrelid FROM pg_inherits JOIN tree ON inhparent = id)
            SELECT FROM pg_class c WHERE c.oid IN (TABLE tree) AND (
              relkind NOT IN ('r', 'p') OR relhasrules OR (relkind = 'r' AND relhassubclass)
              OR EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid)
              OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND (indisunique OR indisexclusion))
              OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attidentity <> '')
              OR EXISTS (
                SELECT FROM (
                  SELECT adbin FROM pg_attrdef WHERE adrelid = c.oid
                  UNION ALL SELECT conbin FROM pg_constraint WHERE conrelid = c.oid
                  UNION ALL SELECT typdefaultbin FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = c.oid
                ) AS e (expression), regexp_matches(expression::text, 'funcid ([0-9]+)', 'g') AS m (ids), pg_proc p
                WHERE p.oid = ids[1]::oid AND (provolatile = 'v' OR pronamespace <> 'pg_catalog'::regnamespace)))""";

    private ConcurrentInserts() {}

    /** A pooler reports a process id of its own, and can keep a second transaction waiting until the first has ended. */
    static boolean isSupported(SqlExecutor sql, TableName table) throws SQLException {
        int processId = sql.connection().unwrap(PGConnection.class).getBackendPID();
        return sql.hasRows("SELECT WHERE pg_backend_pid() = ?", processId)
                && !sql.hasRows(FIND_ORDER_DEPENDENCY, STANDARD.quoteTable(table));
    }

    /**
     * A transaction is idle while it waits for the others. The server cannot detect a deadlock through that wait, such as with a DDL
     * statement that is queued between two of them, so the lock timeout resolves it.
     */
    static void configureTransaction(SqlExecutor sql) throws SQLException {
        sql.execute("SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL lock_timeout = '1s'");
    }
}
