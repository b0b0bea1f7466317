package dev.lakeferry.connector.postgres;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.postgresql.PGConnection;

/** Finds the process that blocks a session. It reads no statement text, which can contain data. */
final class LockWaitQuery {
    /** A connection, with the process id that it received at login. */
    record Session(int processId, String applicationName) {}

    /**
     * A pooler invents the process ids that it gives to clients. The query detects that by its own id, and then matches
     * sessions by role and application. A row lock is a wait for a transaction id, while holding a lock on the tuple. A blocker that is
     * not itself waiting is preferred.
     */
    private static final String QUERY = """
            SELECT wait.locktype, wait.mode, blocker_pid, blocker.application_name, blocker.state,
                coalesce(wait.relation, (SELECT min(relation) FROM pg_locks WHERE pid = wait.pid AND locktype = 'tuple'))::regclass::text AS table_name,
                floor(extract(epoch FROM clock_timestamp() - blocker.xact_start) / 60)::bigint AS age_minutes
            FROM pg_stat_activity waiter
            JOIN pg_locks wait ON wait.pid = waiter.pid AND NOT wait.granted
            CROSS JOIN unnest(pg_blocking_pids(waiter.pid)) AS blocker_pid
            LEFT JOIN pg_stat_activity blocker ON blocker.pid = blocker_pid
            WHERE waiter.datname = current_database() AND waiter.usename = session_user
                AND CASE WHEN pg_backend_pid() = ? THEN waiter.pid = ANY (?) ELSE waiter.application_name = ANY (?) END
            ORDER BY cardinality(pg_blocking_pids(blocker_pid)), blocker.xact_start, blocker_pid
            LIMIT 1""";

    private LockWaitQuery() {}

    /** Describes a lock for which one of {@code sessions} waits, by querying the idle {@code connection}. */
    static Optional<String> findLockWait(Connection connection, List<Session> sessions) throws SQLException {
        return new SqlExecutor(connection)
                        .query(
                                QUERY,
                                LockWaitQuery::describeWait,
                                connection.unwrap(PGConnection.class).getBackendPID(),
                                sessions.stream().mapToInt(Session::processId).toArray(),
                                sessions.stream().map(Session::applicationName).toArray(String[]::new))
                        .stream()
                        .findFirst();
    }

    private static String describeWait(ResultSet row) throws SQLException {
        String lock = switch (row.getString("locktype")) {
            case "transactionid", "tuple" -> "a row lock";
            case "relation" -> row.getString("mode");
            case String lockType -> "%s (%s)".formatted(row.getString("mode"), lockType);
        };
        String table = row.getString("table_name");
        return "waiting for %s%s, blocked by %s"
                .formatted(lock, table == null ? "" : " on " + table, describeBlocker(row));
    }

    /** Without {@code pg_read_all_stats}, the state and the transaction's age are null for a session of another role. */
    private static String describeBlocker(ResultSet row) throws SQLException {
        int processId = row.getInt("blocker_pid");
        if (processId == 0) {
            return "a prepared transaction";
        }
        List<String> details = new ArrayList<>();
        String application = row.getString("application_name");
        details.add(
                application == null || application.isEmpty()
                        ? "no application name"
                        : "application '%s'".formatted(application));
        if (row.getString("state") != null) {
            details.add(row.getString("state"));
        }
        long ageMinutes = row.getLong("age_minutes");
        if (!row.wasNull()) {
            details.add("transaction age %s min".formatted(ageMinutes == 0 ? "under 1" : ageMinutes));
        }
        return "process %s (%s)".formatted(processId, String.join(", ", details));
    }
}
