package dev.lakeferry.connector.jdbc;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.spi.destination.BatchEncoder;
import java.sql.SQLException;

/** A bulk load into one table. While it is in progress, its connection cannot run other statements. */
public interface BulkLoader {
    /** Runs the writes of a loader on the transaction's thread, and translates their SQL errors. */
    @FunctionalInterface
    interface WriteRunner {
        /** Runs {@code write}, which sends {@code rowCount} rows. */
        void runWrite(int rowCount, JdbcSession.SqlAction write);
    }

    /**
     * Creates an encoder for batches of {@code schema} only. Any thread can call this. The write action of each fragment must use
     * the connection only through {@code runner}.
     */
    BatchEncoder createEncoder(Schema schema, WriteRunner runner);

    /** Completes what has been written, and frees the connection until the next write. It can throw the error of an earlier write. */
    void flush() throws SQLException;

    /** Returns how many of the flushed rows a trigger or a rule has kept out of the table. */
    default long getDiscardedRowCount() throws SQLException {
        return 0;
    }

    /** Aborts the load, so that the connection can roll back. */
    void abort() throws SQLException;

    /** Returns whether the data written since the last flush has reached the limit for one statement. */
    default boolean isFull() {
        return false;
    }
}
