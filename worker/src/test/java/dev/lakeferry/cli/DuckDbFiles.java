package dev.lakeferry.cli;

import dev.lakeferry.connector.DuckDbFixture;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;

/** DuckDB as an independent writer and reader of files. */
final class DuckDbFiles {
    private DuckDbFiles() {}

    static Path writeParquet(Path file, String query, String... options) throws SQLException {
        query("COPY (%s) TO '%s' (FORMAT parquet, %s)"
                .formatted(query, file, String.join(", ", options))
                .replace(", )", ")"));
        return file;
    }

    /** Returns each row as its values joined by {@code |}. */
    static List<String> query(String sql) throws SQLException {
        return queryDatabase("", sql);
    }

    static List<String> queryDatabase(Object database, String sql) throws SQLException {
        try (Connection duckdb = DuckDbFixture.openDatabase(database.toString());
                Statement statement = duckdb.createStatement()) {
            return statement.execute(sql) ? TableDestinationTestBase.formatRows(statement.getResultSet()) : List.of();
        }
    }
}
