package dev.lakeferry.connector.duckdb;

import java.nio.file.Path;
import org.apache.commons.io.FileUtils;

/**
 * A temporary Parquet file that DuckDB is yet to insert.
 *
 * @param valueBytes the approximate size of the decoded values
 * @param widestColumnBytes the share of {@code valueBytes} that the largest column has
 */
record StagedFile(Path path, int rowCount, long valueBytes, long widestColumnBytes) {
    void delete() {
        FileUtils.deleteQuietly(path.toFile());
    }
}
