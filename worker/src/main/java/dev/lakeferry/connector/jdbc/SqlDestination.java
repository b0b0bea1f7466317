package dev.lakeferry.connector.jdbc;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.source.SourceTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A table in a SQL database, whose ledger is stored in metadata tables of the same schema. */
final class SqlDestination implements Destination {
    private static final Logger LOG = LoggerFactory.getLogger(SqlDestination.class);

    private final JdbcSession session;
    private final SqlDialect dialect;
    private final TableName table;
    private final SqlDatabase.IfMissing ifMissing;
    private final MetadataTables metadataTables;

    /** The sessions of concurrent transactions other than the first. */
    private final List<JdbcSession> extraSessions = new ArrayList<>();

    SqlDestination(JdbcSession session, SqlDialect dialect, TableName table, SqlDatabase.IfMissing ifMissing) {
        this.ifMissing = ifMissing;
        this.session = session;
        this.dialect = dialect;
        this.table = table;
        this.metadataTables = MetadataTables.of(dialect, table);
    }

    @Override
    public String getName() {
        return table.toString();
    }

    @Override
    public TableState loadTableState() {
        return session.runInTransaction(sql -> {
            if (ifMissing == SqlDatabase.IfMissing.FAIL
                    && dialect.describeTable(sql, table).isEmpty()) {
                throw new Failure.Misconfigured(
                        ErrorCode.TABLE_NOT_FOUND,
                        "there is no table %s, and destination.table.createTable is false. Create it, or correct 'as' and the schema"
                                .formatted(table));
            }
            createStorageIfMissing(sql);
            StateTable.State state = metadataTables.stateTable().lockState(sql);
            Optional<SqlDialect.TableMetadata> found = dialect.describeTable(sql, table);
            String identity = found.map(SqlDialect.TableMetadata::identity).orElse(null);
            if (!dialect.matchesIdentity(state.identity(), identity)) {
                return new TableAdoption(sql, dialect, table, metadataTables)
                        .adoptTable(state)
                        .toTableState(dialect.describeTable(sql, table));
            }
            return state.toTableState(found);
        });
    }

    /** Checks for the metadata tables first, so that a role without the CREATE privilege can use existing ones. */
    private void createStorageIfMissing(SqlExecutor sql) throws SQLException {
        if (dialect.describeTable(sql, metadataTables.stateTable().getTableName())
                .isPresent()) {
            return;
        }
        if (!dialect.hasSchema(sql, table.schema())) {
            sql.execute(dialect.getTableStatements().createSchema(table.schema()));
        }
        metadataTables.createStorage(sql);
    }

    @Override
    public Ledger getLedger() {
        return new SqlLedger(session, metadataTables);
    }

    @Override
    public boolean isSameTable(SourceTable source, String tableId) {
        return session.call(sql -> dialect.isSameTable(sql, table, source, tableId));
    }

    @Override
    public String toStorageName(String column) {
        return dialect.getCapabilities().toStorageName(column);
    }

    @Override
    public Column toStorageColumn(Column column) {
        return dialect.toStorageColumn(column);
    }

    @Override
    public Transaction beginTransaction(TableState base, WritePlan writePlan) {
        return startTransaction(session, base, writePlan, _ -> {});
    }

    @Override
    public boolean supportsConcurrentAppends() {
        return session.call(sql -> dialect.supportsConcurrentInserts(sql, table));
    }

    @Override
    public List<Transaction> beginConcurrentAppends(TableState base, WritePlan writePlan, int maxCount) {
        while (extraSessions.size() < maxCount - 1) {
            extraSessions.add(new JdbcSession(dialect));
        }
        List<Transaction> transactions = new ArrayList<>();
        try {
            for (int index = 0; index < maxCount; index++) {
                transactions.add(startTransaction(
                        index == 0 ? session : extraSessions.get(index - 1),
                        base,
                        writePlan,
                        dialect::configureConcurrentTransaction));
            }
        } catch (Failure e) {
            LOG.debug("Began {} of {} concurrent transactions: {}", transactions.size(), maxCount, e.getMessage());
        } catch (RuntimeException e) {
            transactions.forEach(Transaction::close);
            throw e;
        }
        return transactions;
    }

    @Override
    public void close() {
        extraSessions.forEach(JdbcSession::close);
    }

    private Transaction startTransaction(
            JdbcSession transactionSession, TableState base, WritePlan writePlan, JdbcSession.SqlAction configuration) {
        CommitValidator validator =
                new CommitValidator(getName(), new SqlLedger(transactionSession, metadataTables), base, writePlan);
        SqlTransaction transaction =
                new SqlTransaction(transactionSession, dialect, table, metadataTables, base, writePlan, validator);
        try {
            transaction.start(configuration);
            return transaction;
        } catch (RuntimeException e) {
            transaction.close();
            throw e;
        }
    }
}
