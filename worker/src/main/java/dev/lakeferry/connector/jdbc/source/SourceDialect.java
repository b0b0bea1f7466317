package dev.lakeferry.connector.jdbc.source;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.ConnectionFactory;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.CursorQueries;
import dev.lakeferry.connector.jdbc.dialect.DigestQueries;
import dev.lakeferry.connector.jdbc.dialect.RelationQueries;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.SourceTable;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The database-specific behavior of a SQL source. Connections are read-only, a transaction sees one snapshot, and
 * values have the same text format in every session.
 */
public interface SourceDialect extends ConnectionFactory {
    /**
     * A column, and the expression that selects it in its Lakeferry type.
     *
     * @param expression refers to the column by its {@link #formatAlias}
     * @param sqlType the database's name for its type
     */
    record ProjectedColumn(Column column, String expression, String sqlType) {}

    /**
     * Opaque values that change when rows of a table may have been replaced. Each is null if the database cannot tell.
     *
     * @param deletes changes when rows are deleted, or the table is truncated or created again
     * @param sequence changes when the sequence of the cursor column is restarted or created again
     */
    record TableVersion(
            @JsonProperty("deletes") @Nullable String deletes,
            @JsonProperty("sequence") @Nullable String sequence) {
        public static final TableVersion UNKNOWN = new TableVersion(null, null);
    }

    /** A table's quoted name or a query in brackets, as {@code relation}, that leaves out {@code unreadableColumns}. */
    record Projection(String relation, List<String> unreadableColumns) {}

    /** Identifies the rows of a table that were inserted or updated after a snapshot. */
    interface RowVersions {
        /** Returns the oldest transaction id whose writes the current snapshot may lack. */
        long getHorizon(SqlExecutor sql) throws SQLException;

        /** Returns a condition that holds at least for the rows written by transaction {@code horizon} or a later one. */
        String buildWrittenSince(SqlExecutor sql, long horizon) throws SQLException;
    }

    /**
     * A sequence that can generate a value below one that is already committed.
     *
     * @param cycleMidpoint the middle of the sequence's range if it has CYCLE, and otherwise null
     */
    record UnorderedSequence(String name, @Nullable Long cycleMidpoint) {}

    interface RowStream extends AutoCloseable {
        /** As {@link dev.lakeferry.data.BatchReader#read}. */
        boolean read(Batch batch) throws SQLException;

        /** Returns the number of bytes received from the database. Valid after all rows are read. */
        long getSize();

        @Override
        void close();
    }

    default RelationQueries getRelationQueries() {
        return new RelationQueries(getSyntax());
    }

    default CursorQueries getCursorQueries() {
        return new CursorQueries(getSyntax());
    }

    default DigestQueries getDigestQueries() {
        return new DigestQueries(getSyntax());
    }

    /**
     * Returns the type to which a constant is cast for a comparison with a column of {@code sqlType}. The result is empty
     * unless {@code sqlType} is a text type, whose collation can treat different texts as equal.
     */
    Optional<String> findTextLiteralType(String sqlType);

    /** Returns the name that identifies the database in ledgers, which is independent of the credentials. */
    String getDatabaseName();

    /**
     * Adds the catalog's identifiers to {@code byName}. It runs after {@link #describeColumns}, in the same transaction.
     *
     * @param table the SQL name of the table that is read whole; null for any other query
     */
    default SourceTable identifyTable(SqlExecutor sql, TableIdentity byName, @Nullable String table)
            throws SQLException {
        return new SourceTable(byName);
    }

    /** Returns the primary key columns of {@code table}, or an empty list if it has none. */
    List<String> findPrimaryKey(SqlExecutor sql, TableName table) throws SQLException;

    default TableVersion getTableVersion(SqlExecutor sql, TableName table, String cursorColumn) throws SQLException {
        return TableVersion.UNKNOWN;
    }

    /** Returns null unless {@code relation} is a table whose row versions the role may read. */
    default @Nullable RowVersions findRowVersions(SqlExecutor sql, String relation) throws SQLException {
        return null;
    }

    /** Returns the sequence that generates {@code column} of the FROM clause {@code from}, if its values can be out of order. */
    default Optional<UnorderedSequence> findUnorderedSequence(SqlExecutor sql, String from, String column)
            throws SQLException {
        return Optional.empty();
    }

    /** Returns empty unless the table can be read in page ranges. It runs after {@link #describeColumns}, in the same transaction. */
    default Optional<PagedTable> findPagedTable(SqlExecutor sql, String quotedTable) throws SQLException {
        return Optional.empty();
    }

    /** Returns whether {@code chr()} accepts the code points up to 255 in the database's encoding. */
    default boolean hasAccentedLetters(SqlExecutor sql) throws SQLException {
        return true;
    }

    /** Restricts {@code relation} to the columns that the role may select. */
    default Projection projectReadableColumns(SqlExecutor sql, String relation) throws SQLException {
        return new Projection(relation, List.of());
    }

    /** Returns the readable columns of {@code relation}, which is a quoted table name or a parenthesized query. */
    List<ProjectedColumn> describeColumns(SqlExecutor sql, String relation) throws SQLException;

    /**
     * Waits until no transaction that is open now can still commit a row with a cursor value that has already been
     * passed. Runs outside any transaction.
     *
     * @param hasLookback whether later runs read the most recent rows again
     */
    void awaitWriters(SqlExecutor sql, DataType cursorType, boolean hasLookback) throws SQLException;

    /**
     * Starts reading {@code columns} from the FROM clause {@code from}. Only closing the connection cancels the read.
     * The implementation may close the connection itself.
     */
    RowStream read(SqlExecutor sql, List<ProjectedColumn> columns, String from, SourceProperties sourceProperties)
            throws SQLException;

    /**
     * Returns the alias for a column index. Columns are addressed by index because a query's column names can be
     * missing or duplicated.
     */
    static String formatAlias(int column) {
        return "c" + column;
    }

    static List<String> formatAliases(int columnCount) {
        return IntStream.range(0, columnCount)
                .mapToObj(SourceDialect::formatAlias)
                .toList();
    }
}
