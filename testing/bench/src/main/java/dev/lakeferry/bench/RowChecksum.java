package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** Computes checksums of the rows in files with DuckDB. */
final class RowChecksum {
    private RowChecksum() {}

    /**
     * Returns the row count and an order-independent checksum. Tools infer different types, so values are first cast to
     * the column types of {@code generator}.
     */
    static String compute(TableGenerator generator, String from) throws IOException {
        String values = generator.getColumnTypes().entrySet().stream()
                .map(column -> (column.getValue().equals("json") ? "\"%s\"::JSON ->> '$.user.name'" : "\"%s\"::%s")
                        .formatted(column.getKey(), column.getValue()))
                .collect(joining(", "));
        return queryScalar("SELECT count(*) || ' rows, ' || sum(hash(%s)) FROM %s".formatted(values, from));
    }

    /** Returns the first value of the result. */
    static String queryScalar(String query) throws IOException {
        try (Connection duckdb = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duckdb.createStatement()) {
            statement.execute("SET autoinstall_known_extensions = false; SET TimeZone = 'UTC'");
            try (ResultSet result = statement.executeQuery(query)) {
                result.next();
                return result.getString(1);
            }
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
