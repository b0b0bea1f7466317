package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.io.context.MemoryManager;
import java.sql.SQLException;

/**
 * Disables the compression methods whose analysis would exhaust memory. In a file of an old format, DuckDB copies a row group's
 * strings for a dictionary, and a quarter of them for FSST, outside its memory limit.
 */
final class CompressionMemoryLimiter {
    private static final long ROW_GROUP_SIZE = 122_880;

    private final SqlExecutor sql;
    private final long maxDictionaryValueBytes;
    private final long maxFsstValueBytes;

    /** Below this total size, long values cannot exhaust memory, so no compression method is disabled. */
    private final long wideValueThresholdBytes;

    private long bytesOverDictionaryLimit;
    private long bytesOverFsstLimit;
    private String disabledMethods = "";

    CompressionMemoryLimiter(SqlExecutor sql, MemoryManager memoryManager) {
        this.sql = sql;
        this.maxDictionaryValueBytes = memoryManager.heapBytes() / 8 / ROW_GROUP_SIZE;
        this.maxFsstValueBytes = memoryManager.heapBytes() / 2 / ROW_GROUP_SIZE;
        this.wideValueThresholdBytes = memoryManager.heapBytes() / 32;
    }

    /**
     * Records a file that is about to be inserted. A disabled compression method stays disabled until the database is closed,
     * which compresses the last row group.
     */
    void recordFile(StagedFile file) throws SQLException {
        long averageValueBytes = file.widestColumnBytes() / file.rowCount();
        bytesOverDictionaryLimit += averageValueBytes > maxDictionaryValueBytes ? file.valueBytes() : 0;
        bytesOverFsstLimit += averageValueBytes > maxFsstValueBytes ? file.valueBytes() : 0;
        String methodsToDisable = bytesOverFsstLimit > wideValueThresholdBytes
                ? "dictionary,fsst"
                : bytesOverDictionaryLimit > wideValueThresholdBytes ? "dictionary" : "";
        if (!methodsToDisable.equals(disabledMethods)) {
            sql.execute("SET disabled_compression_methods = " + STANDARD.quoteLiteral(methodsToDisable));
            disabledMethods = methodsToDisable;
        }
    }
}
