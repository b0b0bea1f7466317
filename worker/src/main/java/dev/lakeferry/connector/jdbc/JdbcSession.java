package dev.lakeferry.connector.jdbc;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.TaskExecutor;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A JDBC connection that is opened lazily, and reopened if it is closed outside a transaction. */
public final class JdbcSession implements AutoCloseable {
    public interface SqlFunction<T> {
        T run(SqlExecutor sql) throws SQLException;
    }

    public interface SqlAction {
        void run(SqlExecutor sql) throws SQLException;
    }

    private final ConnectionFactory connectionFactory;
    private @Nullable SqlExecutor executor;
    private @Nullable CompletableFuture<SqlExecutor> pendingConnection;
    private boolean inTransaction;

    public JdbcSession(ConnectionFactory connectionFactory) {
        this.connectionFactory = connectionFactory;
    }

    /** Connects on a background thread. A failure is thrown on first use. */
    void connectAsync(TaskExecutor executor) {
        pendingConnection = CompletableFuture.supplyAsync(this::connect, executor::startThread);
    }

    private SqlExecutor connect() {
        try {
            return new SqlExecutor(connectionFactory.connect());
        } catch (SQLException e) {
            throw connectionFactory.translateError(e);
        }
    }

    public <T> T call(SqlFunction<T> function) {
        try {
            // A transaction must fail with its connection, and never continue on a new one.
            if (executor == null || (!inTransaction && executor.connection().isClosed())) {
                CompletableFuture<SqlExecutor> started = pendingConnection;
                pendingConnection = null;
                executor = started != null ? Futures.await(started) : connect();
            }
            return function.run(executor);
        } catch (SQLException e) {
            throw connectionFactory.translateError(e);
        }
    }

    public void run(SqlAction action) {
        call(sql -> {
            action.run(sql);
            return true;
        });
    }

    /** Must be followed by {@link #endTransaction}, even if it throws. */
    public void beginTransaction() {
        run(sql -> {
            inTransaction = true;
            sql.connection().setAutoCommit(false);
            connectionFactory.configureTransaction(sql);
        });
    }

    /** Rolls back whatever is not committed. */
    void endTransaction() {
        inTransaction = false;
        try {
            if (executor != null) {
                executor.connection().rollback();
                executor.connection().setAutoCommit(true);
            }
        } catch (SQLException e) {
            // Closing also rolls back, and the original exception is already propagating.
            close();
        }
    }

    public <T> T runInTransaction(SqlFunction<T> function) {
        try {
            beginTransaction();
            return call(sql -> {
                T result = function.run(sql);
                sql.connection().commit();
                return result;
            });
        } finally {
            endTransaction();
        }
    }

    @Override
    public void close() {
        if (pendingConnection != null) {
            var _ = pendingConnection.thenAccept(JdbcSession::close);
        }
        if (executor != null) {
            close(executor);
        }
        pendingConnection = null;
        executor = null;
    }

    private static void close(SqlExecutor sql) {
        try {
            sql.connection().close();
        } catch (SQLException e) {
            // A failure to close cannot affect committed data.
        }
    }
}
