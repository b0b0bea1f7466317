package dev.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.spi.destination.Destination;
import org.jspecify.annotations.Nullable;

/** A destination database. The tables of a run use its single connection sequentially. */
public final class SqlDatabase implements AutoCloseable {
    public enum IfMissing {
        CREATE,
        FAIL
    }

    private final SqlDialect dialect;
    private final JdbcSession session;

    /** Throws {@link IllegalArgumentException} if {@code dialect} lacks transactional DDL. */
    public SqlDatabase(SqlDialect dialect) {
        if (!dialect.getCapabilities().hasTransactionalDdl()) {
            throw new IllegalArgumentException(
                    "hasTransactionalDdl is false for %s, so new columns cannot be committed atomically with their rows"
                            .formatted(dialect.getClass().getName()));
        }
        this.dialect = dialect;
        this.session = new JdbcSession(dialect);
    }

    /**
     * Returns the destination for the table {@code name} in {@code schema}, or in the default schema if that is null.
     */
    public Destination createDestination(@Nullable String schema, String name, IfMissing ifMissing) {
        String schemaName =
                dialect.getCapabilities().toStorageName(requireNonNullElse(schema, dialect.getDefaultSchema()));
        return new SqlDestination(
                session,
                dialect,
                new TableName(schemaName, dialect.getCapabilities().toStorageName(name)),
                ifMissing);
    }

    /** Starts connecting in the background, and returns this database. */
    public SqlDatabase connectAsync(TaskExecutor executor) {
        session.connectAsync(executor);
        return this;
    }

    /** Connects and authenticates immediately instead of on first use. */
    public void connect() {
        session.run(_ -> {});
    }

    @Override
    public void close() {
        session.close();
    }
}
