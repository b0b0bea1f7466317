package dev.lakeferry.connector.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Executes SQL statements on one connection. */
public record SqlExecutor(Connection connection) {

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /** Executes a statement without parameters, so a question mark in a quoted name is not a placeholder. */
    public void execute(String sql) throws SQLException {
        try (Statement statement = createStatement()) {
            statement.execute(sql);
        }
    }

    /** Executes one DML statement without parameters and returns the number of affected rows. */
    long executeUpdate(String sql) throws SQLException {
        try (Statement statement = createStatement()) {
            return statement.executeLargeUpdate(sql);
        }
    }

    /** Executes a query without parameters and maps each row with {@code reader}. */
    public <T> List<T> queryText(String sql, RowReader<T> reader) throws SQLException {
        try (Statement statement = createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            return readAll(rows, reader);
        }
    }

    /** Creates a statement with JDBC escape processing disabled, so that braces are preserved. */
    public Statement createStatement() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setEscapeProcessing(false);
        return statement;
    }

    public int update(String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            return bind(statement, parameters).executeUpdate();
        }
    }

    public <T> List<T> query(String sql, RowReader<T> reader, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql);
                ResultSet rows = bind(statement, parameters).executeQuery()) {
            return readAll(rows, reader);
        }
    }

    private static <T> List<T> readAll(ResultSet rows, RowReader<T> reader) throws SQLException {
        List<T> results = new ArrayList<>();
        while (rows.next()) {
            results.add(reader.read(rows));
        }
        return results;
    }

    public boolean hasRows(String sql, @Nullable Object... parameters) throws SQLException {
        return !query(sql, _ -> true, parameters).isEmpty();
    }

    /** Executes a query without parameters and returns whether it has a row. */
    public boolean queryHasRows(String sql) throws SQLException {
        return !queryText(sql, _ -> true).isEmpty();
    }

    /** Executes a query without parameters and returns the integer in its first row. */
    public long queryLong(String sql) throws SQLException {
        return queryText(sql, row -> row.getLong(1)).getFirst();
    }

    private static PreparedStatement bind(PreparedStatement statement, @Nullable Object[] parameters)
            throws SQLException {
        for (int i = 0; i < parameters.length; i++) {
            statement.setObject(i + 1, parameters[i]);
        }
        return statement;
    }
}
