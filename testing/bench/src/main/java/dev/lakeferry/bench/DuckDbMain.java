package dev.lakeferry.bench;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** The DuckDB peer. The arguments are a database path, which is empty for an in-memory database, and a statement. */
public final class DuckDbMain {
    private DuckDbMain() {}

    public static void main(String[] args) throws SQLException {
        execute(args[0], args[1]);
    }

    static void execute(String database, String sql) throws SQLException {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:" + database);
                Statement statement = duckdb.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false");
            statement.execute(sql);
        }
    }
}
