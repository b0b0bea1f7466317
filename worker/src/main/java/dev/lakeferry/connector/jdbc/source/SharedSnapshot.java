package dev.lakeferry.connector.jdbc.source;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.connector.jdbc.JdbcSession;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A pool of sessions whose transactions have the same snapshot of a table. It grows on demand, until a session cannot connect or
 * import the snapshot. The session that has exported the snapshot can read all splits alone. This class is thread-safe.
 */
final class SharedSnapshot implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SharedSnapshot.class);

    /** Bounds the load on the source, whatever the worker's core count. */
    private static final int MAX_SESSION_COUNT = 8;

    private final SourceDialect dialect;
    private final PagedTable table;
    private final String snapshotId;
    private final List<JdbcSession> sessions = new ArrayList<>();
    private final Deque<JdbcSession> idleSessions = new ArrayDeque<>();
    private boolean canGrow = true;
    private int nextSplitIndex;

    /** Exports the snapshot of the transaction in which {@code session} has found {@code table}, and takes over the session. */
    SharedSnapshot(SourceDialect dialect, PagedTable table, JdbcSession session) {
        this.dialect = dialect;
        this.table = table;
        this.snapshotId = session.call(table::exportSnapshot);
        sessions.add(session);
        idleSessions.add(session);
    }

    PagedTable getTable() {
        return table;
    }

    /**
     * Blocks until a session is available for the split {@code splitIndex}, and every split before it has had one. A split can
     * wait for those before it while it holds its session, so any other order could deadlock.
     */
    synchronized JdbcSession acquireSession(int splitIndex) {
        waitUntil(() -> nextSplitIndex == splitIndex);
        if (idleSessions.isEmpty() && canGrow) {
            addSession();
        }
        waitUntil(() -> !idleSessions.isEmpty());
        nextSplitIndex++;
        notifyAll();
        return idleSessions.remove();
    }

    /** Makes {@code session} available for another split. It must have no statement in progress. */
    synchronized void releaseSession(JdbcSession session) {
        idleSessions.add(session);
        notifyAll();
    }

    private void addSession() {
        JdbcSession session = new JdbcSession(dialect);
        sessions.add(session);
        try {
            session.beginTransaction();
            session.run(sql -> table.importSnapshot(sql, snapshotId));
            idleSessions.add(session);
            canGrow = sessions.size() < MAX_SESSION_COUNT;
        } catch (Failure e) {
            session.close();
            canGrow = false;
            LOG.debug("Reading on {} connections, because another failed: {}", sessions.size() - 1, e.getMessage());
        }
    }

    private synchronized void waitUntil(BooleanSupplier condition) {
        try {
            while (!condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        }
    }

    /** Closes all sessions. No split may be in progress. */
    @Override
    public synchronized void close() {
        sessions.forEach(JdbcSession::close);
    }
}
