package dev.lakeferry.connector.postgres;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Waits for open transactions, which may hold an uncommitted cursor value below the greatest visible one. */
final class OpenTransactionWaiter {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    /**
     * Lists open transactions by their locks, which every role can see. A transaction locks its own id from its start,
     * when now() is fixed, and locks a sequence or table once it has called nextval() or written a row. Autovacuum
     * workers have no user and are excluded.
     */
    private static final String OPEN_TRANSACTIONS_QUERY = """
            SELECT l.virtualtransaction, 'process ' || l.pid FROM pg_locks l JOIN pg_stat_activity a ON a.pid = l.pid
            WHERE a.datname = current_database() AND a.usesysid IS NOT NULL AND a.application_name IS DISTINCT FROM ?
              AND (? OR (l.locktype = 'relation' AND l.mode <> 'AccessShareLock'))
            UNION
            SELECT 'prepared', 'the prepared transaction ' || gid FROM pg_prepared_xacts WHERE database = current_database()""";

    private record OpenTransaction(String id, String owner) {}

    private OpenTransactionWaiter() {}

    /** On a standby, {@code hasLookback} skips the wait, which there includes the writers of all databases. */
    static void awaitOpenTransactions(SqlExecutor sql, DataType cursorType, boolean hasLookback, Duration timeout)
            throws SQLException {
        if (sql.hasRows("SELECT 1 WHERE pg_is_in_recovery()")) {
            if (!hasLookback) {
                awaitPrimary(sql, timeout);
            }
            return;
        }
        boolean mayBeTimeBased = cursorType instanceof Scalar scalar
                && (scalar.isTemporal() || scalar == Scalar.STRING || scalar == Scalar.UUID);
        awaitCompletion(sql, listOpenTransactions(sql, mayBeTimeBased), timeout);
        // A transaction that was prepared in the meantime has no backend process, but is still open.
        Set<OpenTransaction> prepared = listOpenTransactions(sql, false);
        prepared.removeIf(transaction -> !transaction.id.equals("prepared"));
        awaitCompletion(sql, prepared, timeout);
    }

    /** A standby has no locks of the primary, but its snapshots show the oldest transaction there that has written. */
    private static void awaitPrimary(SqlExecutor sql, Duration timeout) throws SQLException {
        long nextId = sql.query("SELECT txid_snapshot_xmax(txid_current_snapshot())", row -> row.getLong(1))
                .getFirst();
        waitUntilClosed(
                () -> sql
                        .query(
                                "SELECT oldest FROM txid_snapshot_xmin(txid_current_snapshot()) AS oldest WHERE oldest < ?",
                                row -> "a session of the primary (transaction id %s)".formatted(row.getLong(1)),
                                nextId)
                        .stream()
                        .findFirst(),
                timeout);
    }

    private static void awaitCompletion(SqlExecutor sql, Set<OpenTransaction> transactions, Duration timeout)
            throws SQLException {
        if (!transactions.isEmpty()) {
            waitUntilClosed(
                    () -> {
                        transactions.retainAll(listOpenTransactions(sql, true));
                        return transactions.stream().findFirst().map(OpenTransaction::owner);
                    },
                    timeout);
        }
    }

    private interface OwnerQuery {
        /** Returns the owner of a transaction that is still open. */
        Optional<String> findOwner() throws SQLException;
    }

    private static void waitUntilClosed(OwnerQuery query, Duration timeout) throws SQLException {
        long deadlineNanos = System.nanoTime() + timeout.toNanos();
        for (Optional<String> owner = query.findOwner(); owner.isPresent(); owner = query.findOwner()) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new Failure.Transient(
                        ErrorCode.OPEN_TRANSACTION_TIMEOUT,
                        ("nothing was read, because %s has kept a transaction open for over %d s, and may still commit rows "
                                        + "before the cursor. End it, or run again when it has ended")
                                .formatted(owner.get(), timeout.toSeconds()));
            }
            try {
                Thread.sleep(POLL_INTERVAL);
            } catch (InterruptedException e) {
                throw Futures.createInterruptedFailure();
            }
        }
    }

    private static Set<OpenTransaction> listOpenTransactions(SqlExecutor sql, boolean includeReaders)
            throws SQLException {
        return new HashSet<>(sql.query(
                OPEN_TRANSACTIONS_QUERY,
                row -> new OpenTransaction(row.getString(1), row.getString(2)),
                PostgresSourceDialect.APPLICATION_NAME,
                includeReaders));
    }
}
