package dev.lakeferry.connector.duckdb;

import static dev.lakeferry.connector.jdbc.dialect.SqlSyntax.STANDARD;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.io.context.WorkerContext;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.function.Consumer;
import org.apache.commons.lang3.StringUtils;
import org.duckdb.DuckDBDriver;

/**
 * A DuckDB database file. If another process holds its lock, connecting waits for up to {@code lockTimeout}.
 *
 * @param onLockHolderChange receives a description of that process during the wait, and empty when the wait ends
 */
public record DuckDbConnectionFactory(
        Path path, Duration lockTimeout, Consumer<Optional<String>> onLockHolderChange, WorkerContext workerContext) {
    /** The file is attached under this name, so that its own name cannot be mistaken for a schema's. */
    static final String CATALOG = "_lakeferry_target";

    static final String DEFAULT_SCHEMA = "main";

    private static final Duration LOCK_RETRY_DELAY = Duration.ofMillis(200);

    /** Opens a connection and attaches the file with the ATTACH {@code options}. */
    Connection connect(String options) throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("memory_limit", workerContext.memory().getEmbeddedDatabaseBytes() + "B");
        settings.setProperty("autoinstall_known_extensions", "false");
        // A new file should open in the DuckDB that its user has, which may be the long-term release.
        // An existing file keeps its format.
        settings.setProperty("storage_compatibility_version", "v1.4.0");
        settings.setProperty(
                "temp_directory", workerContext.tempStorage().createUniquePath().toString());
        SqlExecutor sql = new SqlExecutor(new DuckDBDriver().connect("jdbc:duckdb:", settings));
        try {
            attach(sql, options);
            sql.execute("USE " + CATALOG);
            return sql.connection();
        } catch (SQLException | RuntimeException e) {
            sql.connection().close();
            throw e;
        }
    }

    private void attach(SqlExecutor sql, String options) {
        long deadline = System.nanoTime() + lockTimeout.toNanos();
        try {
            for (Optional<String> holder = tryAttach(sql, options);
                    holder.isPresent();
                    holder = tryAttach(sql, options)) {
                onLockHolderChange.accept(holder);
                if (System.nanoTime() - deadline > 0) {
                    throw new Failure.Transient(
                            ErrorCode.DATABASE_LOCKED,
                            "the DuckDB file %s is still open in %s after %d s. Close it there"
                                    .formatted(path, holder.get(), lockTimeout.toSeconds()));
                }
                Thread.sleep(LOCK_RETRY_DELAY);
            }
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        } finally {
            onLockHolderChange.accept(Optional.empty());
        }
    }

    /** Returns empty on success, or else the process that holds the lock. */
    private Optional<String> tryAttach(SqlExecutor sql, String options) {
        try {
            sql.execute("ATTACH %s AS %s (%s)"
                    .formatted(STANDARD.quoteLiteral(path.toAbsolutePath().toString()), CATALOG, options));
            return Optional.empty();
        } catch (SQLException e) {
            if (DuckDbErrors.isLockConflict(e)) {
                return Optional.of(DuckDbErrors.describeLockHolder(e));
            }
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CONFIGURATION,
                    "cannot open the DuckDB file: %s. Check spec.duckdb.path"
                            .formatted(StringUtils.stripEnd(e.getMessage(), ".!")),
                    e);
        }
    }
}
