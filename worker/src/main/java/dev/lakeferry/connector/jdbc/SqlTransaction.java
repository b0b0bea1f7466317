package dev.lakeferry.connector.jdbc;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.connector.jdbc.dialect.TableStatements;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.StoredState;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One database transaction for new columns, rows, ledger entries and the state row. An append does not lock the state
 * row until it commits.
 */
final class SqlTransaction implements Transaction {
    private final JdbcSession session;
    private final SqlDialect dialect;
    private final SqlSyntax syntax;
    private final TableStatements statements;
    private final TableName table;
    private final MetadataTables metadataTables;
    private final TableState base;
    private final WritePlan writePlan;
    private final CommitValidator validator;

    /** The table before the changes of this transaction. */
    private Optional<SqlDialect.TableMetadata> baseMetadata = Optional.empty();

    /** The table with the changes of this transaction. */
    private Optional<SqlDialect.TableMetadata> tableMetadata = Optional.empty();
    /** Null while there is no table, as when all files so far are empty. */
    private @Nullable BulkLoader bulkLoader;

    private long deletedRowCount;

    SqlTransaction(
            JdbcSession session,
            SqlDialect dialect,
            TableName table,
            MetadataTables metadataTables,
            TableState base,
            WritePlan writePlan,
            CommitValidator validator) {
        this.session = session;
        this.dialect = dialect;
        this.syntax = dialect.getSyntax();
        this.statements = dialect.getTableStatements();
        this.table = table;
        this.metadataTables = metadataTables;
        this.base = base;
        this.writePlan = writePlan;
        this.validator = validator;
    }

    /** Begins the transaction, and runs {@code configuration} before any statement that can wait for a lock. */
    void start(JdbcSession.SqlAction configuration) {
        session.beginTransaction();
        session.run(configuration);
        session.run(this::validateBaseState);
        List<Column> retyped = writePlan.getRetypedColumns(base);
        // A column that is NOT NULL, or part of the key, can be reset only once its rows are gone.
        boolean deletesFirst = !retyped.isEmpty() && dialect.getCapabilities().canAlterAfterDelete();
        if (deletesFirst) {
            deleteReplacedRows();
        }
        session.run(sql -> {
            if (!writePlan.added().isEmpty() || !retyped.isEmpty()) {
                addColumns(sql);
                changeColumnTypes(sql, retyped);
                tableMetadata = dialect.describeTable(sql, table);
                requireSameTable(tableMetadata.orElseThrow().columns().size()
                        == base.columns().size() + writePlan.added().size());
            }
            bulkLoader = tableMetadata.isPresent()
                    ? new StagingBulkLoader(
                            sql, dialect, table, tableMetadata.get(), writePlan.merge(), metadataTables.stateTable())
                    : null;
        });
        if (!deletesFirst) {
            deleteReplacedRows();
        }
    }

    private void deleteReplacedRows() {
        if (writePlan.isReplace() && base.exists()) {
            // TRUNCATE would show an empty table to older snapshots, and a rename would leave views on the old table.
            write(sql -> deleteRows(sql, syntax.quoteTable(table), List.of()));
        }
    }

    private void validateBaseState(SqlExecutor sql) throws SQLException {
        if (writePlan.isReplace()) {
            StateTable.State state = metadataTables.stateTable().lockState(sql);
            baseMetadata = dialect.describeTable(sql, table);
            validator.validateState(state.toTableState(baseMetadata));
            metadataTables.deleteFileRecords(sql);
        } else {
            baseMetadata = dialect.describeTable(sql, table);
            validator.validateTable(
                    baseMetadata.map(SqlDialect.TableMetadata::identity).orElse(null),
                    baseMetadata.map(SqlDialect.TableMetadata::columns).orElse(List.of()));
        }
        tableMetadata = baseMetadata;
    }

    private void addColumns(SqlExecutor sql) throws SQLException {
        if (base.exists()) {
            for (Column column : writePlan.added()) {
                sql.execute(statements.addColumn(table, column));
            }
            return;
        }
        sql.execute(statements.createTable(table, writePlan.added()));
        dialect.assignIdentity(sql, table);
        if (writePlan.merge() != null) {
            dialect.createKeyIndex(sql, table, writePlan.merge().key());
        }
    }

    private void changeColumnTypes(SqlExecutor sql, List<Column> retyped) {
        ColumnTypeChanger changer = new ColumnTypeChanger(sql, dialect, table);
        for (Column column : retyped) {
            if (writePlan.isReplace()) {
                changer.resetColumn(column);
            } else {
                Column stored = base.getColumn(column.name());
                if (writePlan.convertsNumericKeyToString(stored.type(), column)) {
                    changer.requireNoTrailingZeros(stored, column);
                }
                changer.convertColumn(stored, column);
            }
        }
    }

    /** Deletes the FROM clause {@code rows}, whose parameters are {@code files}. Without files it is the whole table. */
    private void deleteRows(SqlExecutor sql, String rows, List<String> files) throws SQLException {
        List<String> cascadeTables = dialect.findDeleteCascades(sql, table).stream()
                .filter(cascade -> !(cascade.isSelfReference() && files.isEmpty()))
                .map(SqlDialect.Cascade::table)
                .toList();
        if (!cascadeTables.isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.UNSAFE_DELETE,
                    "removing rows of %s would also delete or change rows of %s, through a foreign key or inheritance. Use mode: Merge, or drop the ON DELETE action or the inheritance"
                            .formatted(table, String.join(" and ", cascadeTables)));
        }
        Object[] parameters = files.toArray();
        // Count first: rows that remain afterwards may have been inserted by another session.
        long matchedRowCount = dialect.mayKeepDeletedRows(sql, table)
                ? sql.query(syntax.selectRowCount(rows), row -> row.getLong(1), parameters)
                        .getFirst()
                : 0;
        long rowCount = sql.update(statements.deleteRows(rows), parameters);
        deletedRowCount += rowCount;
        if (rowCount < matchedRowCount && sql.hasRows(syntax.selectAnyRow(rows), parameters)) {
            throw new Failure.Misconfigured(
                    ErrorCode.UNSAFE_DELETE,
                    "a trigger or a rule of %s prevents the deletion of rows, so the new rows would be added to the old ones. Use mode: Merge, or disable it"
                            .formatted(table));
        }
    }

    @Override
    public void deleteRowsOfFiles(List<String> files) {
        for (List<String> chunk : dialect.getCapabilities().splitIntoChunks(files, 1)) {
            String column = getSourceFileColumn();
            String rows = statements.filterByValues(table, column, chunk.size());
            write(sql -> {
                requireRowsOf(sql, chunk, statements.selectDistinctValues(rows, column));
                deleteRows(sql, rows, chunk);
            });
        }
    }

    private void requireRowsOf(SqlExecutor sql, List<String> files, String fileNamesQuery) throws SQLException {
        Set<String> found = Set.copyOf(sql.query(fileNamesQuery, row -> row.getString(1), files.toArray()));
        Optional<String> missing =
                files.stream().filter(file -> !found.contains(file)).findFirst();
        if (missing.isPresent()
                && sql.queryHasRows(syntax.selectAnyRow(syntax.quoteTable(table)))
                && !mayHaveDiscardedAllRows(sql)) {
            throw Transaction.createMissingRowsFailure(missing.get(), table.toString());
        }
    }

    /** If every row belongs to a file of the ledger, a file without rows is one whose rows a trigger has discarded. */
    private boolean mayHaveDiscardedAllRows(SqlExecutor sql) throws SQLException {
        return dialect.mayDiscardRows(sql, table)
                && !metadataTables.ledgerTable().hasUnknownFile(sql, table, getSourceFileColumn());
    }

    private String getSourceFileColumn() {
        return base.columns().stream()
                .map(Column::name)
                .filter(SOURCE_FILE::equalsIgnoreCase)
                .findFirst()
                .orElseThrow();
    }

    @Override
    public BatchEncoder createEncoder() {
        // Without a table there are no columns, and the engine writes no rows.
        return new PerSchemaEncoder(
                schema -> requireNonNull(bulkLoader).createEncoder(schema, (_, action) -> write(action)));
    }

    private void write(JdbcSession.SqlAction action) {
        try {
            session.run(action);
        } catch (Failure.BadData e) {
            throw createRejectedRowsFailure(e);
        }
    }

    private Failure createRejectedRowsFailure(Failure.BadData cause) {
        return new Failure.BadData(
                cause.getErrorCode() == ErrorCode.INVALID_DATA ? ErrorCode.ROWS_REJECTED : cause.getErrorCode(),
                "the table %s rejected the rows. %s".formatted(table, cause.getMessage()),
                cause);
    }

    @Override
    public void finishConcurrentWrite() {
        write(sql -> {
            requireNonNull(bulkLoader).flush();
            dialect.configureTransaction(sql);
        });
    }

    @Override
    public void addLedgerEntries(List<LedgerEntry> entries) {
        write(sql -> {
            if (bulkLoader != null) {
                bulkLoader.flush();
            }
            // The write is a compare-and-set on stored entries, but would insert any revision of a deleted entry.
            validator.validateRevisions(
                    entries.stream().filter(entry -> entry.revision() > 1).toList());
            metadataTables.writeEntries(sql, entries);
        });
    }

    @Override
    public void addHints(ObservedHints observed) {
        validator.addHints(observed);
    }

    @Override
    public void addCounts(AttemptCounts.Key key, CommittedCounts counts) {
        validator.addCounts(key, counts);
    }

    @Override
    public long getDiscardedRowCount() {
        return session.call(_ -> bulkLoader == null ? 0 : bulkLoader.getDiscardedRowCount());
    }

    @Override
    public Outcome commit() {
        session.run(sql -> {
            StateTable.State state = metadataTables.stateTable().lockState(sql);
            // Binary rows would be read as other values by a column whose type changed just before they were sent.
            requireSameTable(tableMetadata.equals(dialect.describeTable(sql, table)));
            StoredState next = validator.createNextState(
                    state.toTableState(baseMetadata),
                    tableMetadata.map(SqlDialect.TableMetadata::storedColumns).orElse(List.of()),
                    getDeletions());
            String identity =
                    tableMetadata.map(SqlDialect.TableMetadata::identity).orElse(null);
            metadataTables
                    .stateTable()
                    .writeState(
                            sql, new StateTable.State(identity, next.epoch(), next.catalog(), next.committedRuns()));
        });
        try {
            return session.call(SqlTransaction::commit);
        } catch (Failure.BadData e) {
            throw new Failure.BadData(
                    ErrorCode.DEFERRED_CONSTRAINT_VIOLATED,
                    "the table %s rejected the rows at the commit, which checks deferred constraints. %s"
                            .formatted(table, e.getMessage()),
                    e);
        }
    }

    @Override
    public Deletions getDeletions() {
        return new Deletions(deletedRowCount, 0);
    }

    private static Outcome commit(SqlExecutor sql) throws SQLException {
        try {
            sql.connection().commit();
            return Outcome.COMMITTED;
        } catch (SQLException e) {
            if (sql.connection().isClosed()) {
                return Outcome.UNKNOWN;
            }
            throw e;
        }
    }

    private void requireSameTable(boolean isSame) {
        if (!isSame) {
            throw validator.createTableChangedException();
        }
    }

    @Override
    public void close() {
        try {
            if (bulkLoader != null) {
                bulkLoader.abort();
            }
        } catch (SQLException e) {
            session.close();
        }
        session.endTransaction();
    }
}
