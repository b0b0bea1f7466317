package dev.lakeferry.connector.jdbc;

import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import java.sql.Connection;
import java.sql.SQLException;

/** Opens connections to one database and classifies its errors. */
public interface ConnectionFactory {
    /** Opens a connection in auto-commit mode. */
    Connection connect() throws SQLException;

    String getDefaultSchema();

    /** Returns the database's quoting, literals and conditions. */
    default SqlSyntax getSyntax() {
        return SqlSyntax.STANDARD;
    }

    /** Returns the canonical form of {@code name}, which is equal for all names that identify the same table. */
    default String normalizeTableName(String name) {
        return name;
    }

    /** Applies session settings. It is called at the start of each transaction. */
    void configureTransaction(SqlExecutor sql) throws SQLException;

    /**
     * Converts {@code e} to the matching {@link dev.lakeferry.common.error.Failure}, or to a {@link
     * dev.lakeferry.spi.destination.CommitConflictException}.
     */
    RuntimeException translateError(SQLException e);
}
