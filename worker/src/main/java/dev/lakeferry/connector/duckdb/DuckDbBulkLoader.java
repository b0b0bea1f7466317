package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.connector.jdbc.BulkLoader;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.destination.BatchEncoder;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Inserts {@linkplain StagedFile staged files} in the order of their writes. The statements run on a background thread, which owns
 * the connection until {@link #flush} or {@link #abort}.
 */
final class DuckDbBulkLoader implements BulkLoader {
    /** Enough for the tasks to continue while DuckDB compresses several row groups at once. */
    private static final long MAX_QUEUED_BYTES = 64 << 20;

    /** Bounds the queue if files are very small. */
    private static final int MAX_QUEUED_FILES = 64;

    private record PendingInsert(Future<?> result, long valueBytes) {}

    private final SqlExecutor sql;
    private final TableName table;
    private final int tableColumnCount;
    private final boolean isStagingTable;
    private final WideRowGuard wideRowGuard;
    private final CompressionMemoryLimiter compressionLimiter;
    private final WorkerContext workerContext;
    private final Path directory;
    private final Queue<PendingInsert> pendingInserts = new ArrayDeque<>();

    /** Null while the transaction's thread owns the connection. */
    private @Nullable ExecutorService insertThread;

    private long queuedBytes;
    private long bytesSinceFlush;

    DuckDbBulkLoader(
            SqlExecutor sql,
            TableName table,
            int tableColumnCount,
            boolean isStagingTable,
            WideRowGuard wideRowGuard,
            WorkerContext workerContext) {
        this.sql = sql;
        this.table = table;
        this.tableColumnCount = tableColumnCount;
        this.isStagingTable = isStagingTable;
        this.wideRowGuard = wideRowGuard;
        this.compressionLimiter = new CompressionMemoryLimiter(sql, workerContext.memory());
        this.workerContext = workerContext;
        this.directory = workerContext.tempStorage().createUniquePath();
    }

    @Override
    public BatchEncoder createEncoder(Schema schema, WriteRunner runner) {
        return new StagedFileEncoder(
                schema,
                directory,
                workerContext.memory(),
                file -> runner.runWrite(file.rowCount(), _ -> queueInsert(schema, file)));
    }

    private void queueInsert(Schema schema, StagedFile file) throws SQLException {
        if (insertThread == null) {
            // A parallel INSERT leaves partly filled row groups, which the next checkpoint rewrites, doubling the time
            // and the
            // file size. It also buffers row groups for each thread.
            sql.execute("SET threads = 1");
            insertThread = workerContext.executor().createComputePool("duckdb-insert", 1);
        }
        pendingInserts.add(new PendingInsert(insertThread.submit(() -> insertFile(schema, file)), file.valueBytes()));
        queuedBytes += file.valueBytes();
        bytesSinceFlush += file.valueBytes();
        while (queuedBytes > MAX_QUEUED_BYTES || pendingInserts.size() > MAX_QUEUED_FILES) {
            awaitOldestInsert();
        }
    }

    private void insertFile(Schema schema, StagedFile file) {
        try {
            wideRowGuard.recordFile(file);
            compressionLimiter.recordFile(file);
            if (schema.size() < tableColumnCount) {
                sql.execute(DuckDbDialect.SET_UTC_TIME_ZONE);
            }
            sql.execute("INSERT INTO %s (%s) FROM read_parquet(%s, hive_partitioning = false)"
                    .formatted(
                            STANDARD.quoteTable(table),
                            STANDARD.quoteIdentifiers(schema.getColumnNames()),
                            STANDARD.quoteLiteral(file.path().toString())));
        } catch (SQLException e) {
            throw DuckDbErrors.classifyError(e);
        } finally {
            file.delete();
        }
    }

    private void awaitOldestInsert() {
        PendingInsert insert = pendingInserts.remove();
        queuedBytes -= insert.valueBytes;
        Futures.await(insert.result);
    }

    /** A join that spills to disk, or a scan of many long strings, runs out of DuckDB's memory. */
    @Override
    public boolean isFull() {
        return bytesSinceFlush > workerContext.memory().heapBytes() / 8;
    }

    @Override
    public void flush() throws SQLException {
        if (insertThread == null) {
            return;
        }
        while (!pendingInserts.isEmpty()) {
            awaitOldestInsert();
        }
        stopInsertThread();
        bytesSinceFlush = 0;
        sql.execute("RESET threads");
        // The rows of a staging table are yet to be merged, which needs the unused memory too.
        if (!isStagingTable) {
            wideRowGuard.prepareCommit();
        }
    }

    @Override
    public void abort() {
        stopInsertThread();
        FileUtils.deleteQuietly(directory.toFile());
    }

    /** Drops the queued inserts, and waits for the running one. */
    private void stopInsertThread() {
        if (insertThread != null) {
            insertThread.shutdownNow();
            insertThread.close();
            insertThread = null;
        }
    }
}
