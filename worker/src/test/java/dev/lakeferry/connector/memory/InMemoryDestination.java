package dev.lakeferry.connector.memory;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.StoredState;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.ColumnConversionException;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.Fragment;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A table and its ledger in memory, with injectable faults. All workers of the table share one instance, which can have several
 * open transactions on one thread.
 *
 * <p>Values are stored as text, which a change of their column's type leaves as it is. A merge compares keys by that text, and does
 * not support {@code latestBy}.
 */
public final class InMemoryDestination implements Destination {
    /** The point at which the connection is lost, so that a commit returns {@link Transaction.Outcome#UNKNOWN}. */
    public enum ConnectionLoss {
        BEFORE_COMMIT,
        AFTER_COMMIT
    }

    private final InMemoryLedger ledger = new InMemoryLedger();
    private final Queue<Runnable> commitHooks = new ArrayDeque<>();
    private final Queue<ConnectionLoss> connectionLosses = new ArrayDeque<>();
    private TableState state = TableState.absent(0, CommittedRuns.NONE);
    private List<Map<String, String>> rows = List.of();
    private Predicate<Map<String, String>> isRowRejected = _ -> false;
    private Consumer<Column> conversionHook = _ -> {};
    private int commitCount;
    private int maxConcurrentAppends = 1;

    /** Creates the table as a user would, so that Lakeferry may not change the types of {@code columns}. */
    public void createTable(List<String> primaryKey, Column... columns) {
        state = createState(
                List.of(columns),
                primaryKey,
                new StoredState(
                        state.epoch(), new ColumnCatalog(toStoredColumns(List.of(columns))), state.committedRuns()));
    }

    /** Runs {@code hook} at the start of one commit. Hooks are used in the order in which they were added. */
    public void runBeforeNextCommit(Runnable hook) {
        commitHooks.add(hook);
    }

    public void injectConflict() {
        runBeforeNextCommit(() -> {
            throw new CommitConflictException("injected conflict");
        });
    }

    /** Allows that many transactions to write at once, each on its own thread. */
    public void setMaxConcurrentAppends(int count) {
        maxConcurrentAppends = count;
    }

    /** Makes the outcome of one commit unknown. */
    public void injectConnectionLoss(ConnectionLoss loss) {
        connectionLosses.add(loss);
    }

    /** Fails each write of a row that matches {@code condition}. As for a database constraint, the failure names no file. */
    public void rejectRows(Predicate<Map<String, String>> condition) {
        isRowRejected = condition;
    }

    /** Passes each column whose type is to change to {@code hook}, which can throw {@link ColumnConversionException}. */
    public void runBeforeConversions(Consumer<Column> hook) {
        conversionHook = hook;
    }

    /** Returns each row in insertion order, as its values joined by commas. It omits {@code _source_file}, and NULL is empty. */
    public List<String> getRows() {
        return rows.stream()
                .map(row -> streamDataColumns()
                        .map(column -> row.getOrDefault(column.name(), ""))
                        .collect(joining(",")))
                .toList();
    }

    /** Returns each column except {@code _source_file} as its name and type, for example {@code id int64}. */
    public List<String> describeColumns() {
        return streamDataColumns()
                .map(column -> column.name() + " " + column.type())
                .toList();
    }

    /** Returns the number of stored commits, including those whose outcome was reported as unknown. */
    public int getCommitCount() {
        return commitCount;
    }

    private Stream<Column> streamDataColumns() {
        return state.columns().stream().filter(column -> !column.name().equals(Transaction.SOURCE_FILE));
    }

    @Override
    public String getName() {
        return "destination";
    }

    @Override
    public TableState loadTableState() {
        return state;
    }

    @Override
    public Ledger getLedger() {
        return ledger;
    }

    @Override
    public String toStorageName(String column) {
        return column;
    }

    @Override
    public Column toStorageColumn(Column column) {
        return column;
    }

    @Override
    public Transaction beginTransaction(TableState base, WritePlan writePlan) {
        writePlan.getRetypedColumns(base).forEach(conversionHook);
        return new BufferedTransaction(base, writePlan);
    }

    @Override
    public boolean supportsConcurrentAppends() {
        return maxConcurrentAppends > 1;
    }

    @Override
    public List<Transaction> beginConcurrentAppends(TableState base, WritePlan writePlan, int maxCount) {
        return Stream.generate(() -> beginTransaction(base, writePlan))
                .limit(Math.min(maxCount, maxConcurrentAppends))
                .toList();
    }

    private static List<StoredColumn> toStoredColumns(List<Column> columns) {
        return columns.stream()
                .map(column -> StoredColumn.of(column, null, null))
                .toList();
    }

    /** As in a real table, only the catalog records that a column's type was inferred, or that it has had no values. */
    private static TableState createState(List<Column> columns, List<String> primaryKey, StoredState stored) {
        List<Column> definitions = columns.stream()
                .map(column -> Column.of(column.name(), column.type())
                        .withAddedConstraints(column.constraints().stream()
                                .filter(constraint -> !(constraint instanceof Constraint.AllBlank))
                                .toList()))
                .toList();
        return new TableState(
                columns.isEmpty() ? null : "table",
                stored.epoch(),
                stored.catalog().applyOrigins(definitions),
                Map.of(),
                primaryKey,
                stored.catalog(),
                stored.committedRuns());
    }

    /** Collects its changes, and applies them to the current table at the commit. */
    private final class BufferedTransaction implements Transaction {
        private final TableState base;
        private final WritePlan writePlan;
        private final CommitValidator validator;
        private final RowChanges changes;
        private final List<LedgerEntry> entries = new ArrayList<>();
        private Deletions deletions = Deletions.NONE;

        BufferedTransaction(TableState base, WritePlan writePlan) {
            this.base = base;
            this.writePlan = writePlan;
            this.validator = new CommitValidator(getName(), ledger, base, writePlan);
            this.changes = new RowChanges(writePlan);
        }

        @Override
        public BatchEncoder createEncoder() {
            return (batch, sink) -> {
                List<Map<String, String>> batchRows = TextRows.formatRows(batch);
                sink.add(new Fragment(0, () -> batchRows.forEach(this::writeRow)));
            };
        }

        private void writeRow(Map<String, String> row) {
            if (isRowRejected.test(row)) {
                throw new Failure.BadData(ErrorCode.ROWS_REJECTED, "the table rejected a row");
            }
            changes.addRow(row);
        }

        @Override
        public void deleteRowsOfFiles(List<String> files) {
            changes.deleteRowsOfFiles(files);
        }

        @Override
        public void addLedgerEntries(List<LedgerEntry> newEntries) {
            entries.addAll(newEntries);
        }

        @Override
        public void addHints(ObservedHints hints) {
            validator.addHints(hints);
        }

        @Override
        public void addCounts(AttemptCounts.Key key, CommittedCounts counts) {
            validator.addCounts(key, counts);
        }

        @Override
        public Outcome commit() {
            if (!commitHooks.isEmpty()) {
                commitHooks.remove().run();
            }
            ConnectionLoss loss = connectionLosses.poll();
            if (loss != ConnectionLoss.BEFORE_COMMIT) {
                applyChanges();
            }
            return loss == null ? Outcome.COMMITTED : Outcome.UNKNOWN;
        }

        private void applyChanges() {
            List<Column> columns = writePlan.getResultingColumns(base);
            validator.validateRevisions(entries);

            List<Map<String, String>> retainedRows = changes.removeDeletedRows(rows);
            deletions = new Deletions(rows.size() - retainedRows.size(), 0);
            state = createState(
                    columns, base.primaryKey(), validator.createNextState(state, toStoredColumns(columns), deletions));
            rows = changes.writeAddedRows(retainedRows);
            if (writePlan.isReplace()) {
                ledger.clear();
            }
            entries.forEach(ledger::addEntry);
            commitCount++;
        }

        @Override
        public Deletions getDeletions() {
            return deletions;
        }

        @Override
        public void close() {}
    }
}
