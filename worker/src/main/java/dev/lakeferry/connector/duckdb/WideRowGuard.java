package dev.lakeferry.connector.duckdb;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.io.context.MemoryManager;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/**
 * Lets DuckDB commit very wide rows. A commit of less than one row group holds a whole vector of rows in memory, and
 * copies it twice more for the write-ahead log. A commit of a full row group does neither.
 */
final class WideRowGuard {
    /** The number of rows that DuckDB processes at once, which is also the smallest row group. */
    static final int VECTOR_SIZE = 2048;

    /** The heap has half of a pod's memory. */
    private final long podBytes;

    private final long maxLoggedVectorBytes;
    private final long maxVectorBytes;

    /** What DuckDB allocates outside its memory limit during a checkpoint. */
    private static final long CHECKPOINT_BYTES = 48L << 20;

    private final SqlExecutor sql;
    private final AtomicBoolean usesSmallRowGroups;
    private final MemoryManager memoryManager;
    private long rowCount;
    private long vectorBytes;
    private boolean skipsLog;

    /** @param usesSmallRowGroups whether the file is attached with row groups of {@link #VECTOR_SIZE} rows */
    WideRowGuard(SqlExecutor sql, AtomicBoolean usesSmallRowGroups, MemoryManager memoryManager) {
        this.memoryManager = memoryManager;
        this.podBytes = memoryManager.getPodBytes();
        this.maxLoggedVectorBytes = memoryManager.getEmbeddedDatabaseBytes() / 8;
        this.maxVectorBytes = memoryManager.getEmbeddedDatabaseBytes() / 2;
        this.sql = sql;
        this.usesSmallRowGroups = usesSmallRowGroups;
    }

    /**
     * Records a file that is about to be inserted.
     *
     * @throws CommitConflictException after closing the connection, if the load must start again with small row groups
     */
    void recordFile(StagedFile file) throws SQLException {
        long rowBytes = file.valueBytes() / file.rowCount();
        long freeRowCount = VECTOR_SIZE - rowCount % VECTOR_SIZE;
        long filledVectorBytes = vectorBytes + rowBytes * Math.min(file.rowCount(), freeRowCount);
        rowCount += file.rowCount();
        vectorBytes = file.rowCount() < freeRowCount ? filledVectorBytes : rowBytes * (rowCount % VECTOR_SIZE);
        if (filledVectorBytes > maxLoggedVectorBytes && !skipsLog) {
            // The commit then writes a checkpoint, which is as durable as the log.
            sql.execute("SET checkpoint_threshold = '1B'; SET auto_checkpoint_skip_wal_threshold = 0");
            skipsLog = true;
        }
        if (filledVectorBytes > maxVectorBytes && !usesSmallRowGroups.getAndSet(true)) {
            // The size of row groups is an option of ATTACH.
            sql.connection().close();
            throw new CommitConflictException("the rows are too wide for DuckDB's default row groups");
        }
    }

    /** Returns whether any vector of the recorded rows is wide. */
    boolean hasWideRows() {
        return skipsLog;
    }

    /** Returns whether a vector of rows of {@code rowBytes} is too large to be copied several times. */
    boolean isWideRow(long rowBytes) {
        return rowBytes * VECTOR_SIZE > maxLoggedVectorBytes;
    }

    /** Gives DuckDB the pod's unused memory, if the rows so far are wide and fill no row group. */
    void prepareCommit() throws SQLException {
        if (rowCount >= VECTOR_SIZE || vectorBytes <= maxVectorBytes) {
            return;
        }
        long usedByDuckDb = sql.queryText("SELECT sum(memory_usage_bytes) FROM duckdb_memory()", row -> row.getLong(1))
                .getFirst();
        long limit = usedByDuckDb + podBytes - readResidentBytes().orElse(podBytes) - CHECKPOINT_BYTES;
        if (limit > memoryManager.getEmbeddedDatabaseBytes()) {
            sql.execute("SET memory_limit = '%sB'".formatted(limit));
        }
    }

    /** Returns the anonymous memory of this process, or empty if the system is not Linux. */
    private static Optional<Long> readResidentBytes() {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
            return lines.filter(line -> line.startsWith("RssAnon:"))
                    .findFirst()
                    .map(line -> 1024 * Long.parseLong(line.replaceAll("\\D", "")));
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
