package dev.lakeferry.ledger;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.LedgerReader;
import dev.lakeferry.spi.ledger.ObservedHints;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SequencedMap;
import org.jspecify.annotations.Nullable;

/**
 * The commit rules of one transaction: whether it may commit on top of the current table state, and which state it
 * then stores. A violated rule throws {@link CommitConflictException}. Not thread-safe.
 *
 * <p>A destination must call {@link #validateRevisions} for all ledger entries and store the result of {@link
 * #createNextState}. It must also ensure, by a lock or a compare-and-set, that no other commit comes between the state
 * that it passes in and its own commit. The other methods let it detect a conflict before it writes rows.
 */
public final class CommitValidator {
    private final String tableName;
    private final LedgerReader ledger;
    private final TableState base;
    private final WritePlan writePlan;
    private final List<ObservedHints> hints = new ArrayList<>();
    private final SequencedMap<AttemptCounts.Key, CommittedCounts> counts = new LinkedHashMap<>();

    /**
     * Creates the validator of a transaction that applies {@code writePlan}.
     *
     * @param tableName the name to use in messages
     * @param base the state on which {@code writePlan} was planned
     */
    public CommitValidator(String tableName, LedgerReader ledger, TableState base, WritePlan writePlan) {
        this.tableName = tableName;
        this.ledger = ledger;
        this.base = base;
        this.writePlan = writePlan;
    }

    /**
     * Requires the identity and the column definitions of the base state.
     *
     * @param identity null if the table does not exist
     * @param columns the current columns, without the changes of this transaction
     */
    public void validateTable(@Nullable String identity, List<Column> columns) {
        if (!Objects.equals(identity, base.identity())
                || !withoutTypeSources(columns).equals(withoutTypeSources(base.columns()))) {
            throw createTableChangedException();
        }
    }

    private static List<Column> withoutTypeSources(List<Column> columns) {
        return columns.stream()
                .map(column -> column.withTypeSource(Column.TypeSource.DECLARED))
                .toList();
    }

    /** Applies all rules except the one for revisions to {@code current}, which excludes this transaction's changes. */
    public void validateState(TableState current) {
        validateTable(current.identity(), current.columns());
        if (current.epoch() != base.epoch()
                || !writePlan.widened().stream().allMatch(column -> hasBaseTypeOrigin(current, column.name()))) {
            throw createTableChangedException();
        }
        validateRun(current.committedRuns());
    }

    /** A plan may redefine a column only because its type was inferred, or because it had no values. */
    private boolean hasBaseTypeOrigin(TableState current, String columnName) {
        StoredColumn expected = base.catalog().findColumn(columnName).orElseThrow();
        StoredColumn actual = current.catalog().findColumn(columnName).orElseThrow();
        return actual.inferred() == expected.inferred()
                && actual.declared() == expected.declared()
                && actual.empty() == expected.empty();
    }

    private void validateRun(CommittedRuns committedRuns) {
        CommittedRuns.StreamRun run = writePlan.run();
        if (committedRuns.findLatestRun(run).stream().anyMatch(latest -> latest.supersedes(run.trigger()))) {
            throw new CommitConflictException("a later run has committed");
        }
        Provenance.Update update = run.update();
        if (update == null) {
            return;
        }
        // The next value is accepted too, because a run has many commits and can have many workers.
        Provenance provenance = committedRuns.resolveProvenance();
        if (!provenance.equals(update.expected()) && !provenance.equals(update.next())) {
            throw new CommitConflictException("another run changed the sources of the table");
        }
    }

    /**
     * Requires that each of {@code entries} has the revision after the stored one, or 1 if none is stored. A
     * transaction that replaces the table starts from an empty ledger, so the stored ledger is not read.
     */
    public void validateRevisions(List<LedgerEntry> entries) {
        Map<String, LedgerEntry> storedEntries = writePlan.isReplace()
                ? Map.of()
                : ledger.findEntries(
                        entries.stream().map(entry -> entry.file().name()).toList());
        for (LedgerEntry entry : entries) {
            LedgerEntry stored = storedEntries.get(entry.file().name());
            if (entry.revision() != (stored == null ? 1 : stored.revision() + 1)) {
                throw createRevisionConflictException();
            }
        }
    }

    /** Adds hints to the catalog that {@link #createNextState} returns. */
    public void addHints(ObservedHints observed) {
        hints.add(observed);
    }

    /** Adds {@code delta} to the counts that {@link #createNextState} returns. */
    public void addCounts(AttemptCounts.Key key, CommittedCounts delta) {
        counts.merge(key, delta, CommittedCounts::plus);
    }

    /**
     * Validates {@code current} like {@link #validateState}, and returns the state to store with the commit. It keeps
     * the hints, runs and counts that concurrent commits have added since the base state.
     *
     * @param resultingColumns the table's columns with the changes of this transaction
     * @param deletions what this transaction removes
     */
    public StoredState createNextState(TableState current, List<StoredColumn> resultingColumns, Deletions deletions) {
        validateState(current);
        CommittedRuns runs = current.committedRuns().withRun(writePlan.run());
        for (Map.Entry<AttemptCounts.Key, CommittedCounts> entry : counts.entrySet()) {
            runs = runs.plusCounts(entry.getKey(), entry.getValue());
        }
        if (!counts.isEmpty()) {
            runs = runs.plusCounts(
                    counts.firstEntry().getKey(),
                    CommittedCounts.ofDeletions(deletions.rowCount(), deletions.fileCount()));
        }
        return new StoredState(
                current.epoch() + (writePlan.isReplace() ? 1 : 0),
                current.catalog().commit(resultingColumns, writePlan, hints),
                runs);
    }

    /** Creates the conflict for a change of the table, including one that {@link TableState} does not describe. */
    public CommitConflictException createTableChangedException() {
        return new CommitConflictException(tableName + " was changed during the load");
    }

    /** Creates the conflict for a ledger entry that does not follow the stored revision. */
    public static CommitConflictException createRevisionConflictException() {
        return new CommitConflictException("another worker loaded some of the same files");
    }
}
