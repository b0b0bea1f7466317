package dev.lakeferry.engine.commit;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Completed;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.AttemptResult.MissingHints;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.RetryHints;
import dev.lakeferry.engine.pipeline.BatchPipeline;
import dev.lakeferry.engine.pipeline.ItemResult;
import dev.lakeferry.engine.pipeline.PipelineOptions;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.plan.CommitGroupMerger;
import dev.lakeferry.engine.report.BadRecordSummary;
import dev.lakeferry.engine.report.LoadCounts;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.destination.ColumnConversionException;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs one transaction, which commits the new columns, rows and ledger entries of some commit groups. */
public final class TransactionRunner {
    /** The input of one stream. Only a full refresh of a shared table has several inputs. */
    record StreamInput(LoadContext load, TargetSchema targetSchema, Iterator<CommitGroup> groups) {}

    /** The commit group that was being written when the transaction failed. */
    record FailedGroup(LoadContext load, CommitGroup group) {}

    private final UUID commitId = UUID.randomUUID();
    private final List<StreamInput> inputs;
    private final LoadContext primaryLoad;
    private final Destination destination;
    private @Nullable SourceItem lastLedgerItem;
    private @Nullable FailedGroup currentGroup;
    private long discardedRowCount;
    private final List<LoadCounts> countsByInput;
    /** The entries of the last group of each source. Those of all groups would not fit in memory. */
    private final IdentityHashMap<Source, List<LedgerEntry>> lastEntries = new IdentityHashMap<>();

    public TransactionRunner(LoadContext load, TargetSchema targetSchema, Iterator<CommitGroup> groups) {
        this(List.of(new StreamInput(load, targetSchema, groups)));
    }

    /** The schema of the last of {@code inputs} must include the new columns of all of them. */
    TransactionRunner(List<StreamInput> inputs) {
        this.inputs = inputs;
        this.countsByInput = new ArrayList<>(Collections.nCopies(inputs.size(), LoadCounts.NONE));
        this.primaryLoad = inputs.getFirst().load;
        this.destination = primaryLoad.destination();
    }

    /** Writes and commits all groups. The result is {@link Completed} only if the commit succeeded. */
    public AttemptResult run(TableState base) {
        WritePlan writePlan = createWritePlan(primaryLoad, inputs.getLast().targetSchema);
        // Planning the first group can wait for other transactions, so it must happen before this one begins.
        requireRows(
                base,
                inputs.stream().filter(input -> input.groups.hasNext()).toList().size());
        return runTransaction(base, writePlan, () -> destination.beginTransaction(base, writePlan), this::writeInputs);
    }

    /** Commits the group of {@code write}, and closes its transaction. */
    static AttemptResult commitWrite(LoadContext load, TableState base, ConcurrentGroupWriter.GroupWrite write) {
        TransactionRunner runner = new TransactionRunner(load, write.targetSchema(), Collections.emptyIterator());
        return runner.runTransaction(
                base,
                createWritePlan(load, write.targetSchema()),
                write::transaction,
                transaction -> write.awaitResult().consumeValue(results -> {
                    write.warnings().toList().forEach(load.getWarnings()::add);
                    runner.recordGroup(0, write.group(), results, transaction);
                    runner.finishInput(0, transaction);
                }));
    }

    static WritePlan createWritePlan(LoadContext load, TargetSchema targetSchema) {
        return new WritePlan(
                targetSchema.getAddedColumns(),
                targetSchema.getRedefinedColumns(),
                load.loadScope().isReplace() ? WritePlan.WriteMode.REPLACE_EXISTING : WritePlan.WriteMode.KEEP_EXISTING,
                targetSchema.getMergeOptions().orElse(null),
                load.loadScope().run());
    }

    private AttemptResult runTransaction(
            TableState base,
            WritePlan writePlan,
            Supplier<Transaction> transactionSupplier,
            Function<Transaction, AttemptResult> writer) {
        Transaction.Outcome outcome;
        Deletions deletions;
        try (Transaction transaction = transactionSupplier.get()) {
            if (writer.apply(transaction) instanceof Restart restart) {
                return restart;
            }
            requireRows(
                    base, countsByInput.stream().mapToLong(LoadCounts::rowCount).sum());
            // A failure of the commit itself, such as a deferred constraint violation, cannot be attributed to one
            // group.
            currentGroup = null;
            for (int i = 0; i < inputs.size(); i++) {
                transaction.addCounts(
                        inputs.get(i).load.progress().getCountsKey(),
                        countsByInput.get(i).toCommittedCounts());
            }
            outcome = transaction.commit();
            transaction.findWarning().ifPresent(primaryLoad.getWarnings()::add);
            deletions = transaction.getDeletions();
        } catch (ColumnConversionException e) {
            return keepStoredType(e);
        }
        if (outcome == Transaction.Outcome.UNKNOWN && !isInLedger()) {
            return new Conflict("the connection was lost during a commit");
        }
        primaryLoad.progress().recordDeletions(deletions);
        for (int i = 0; i < inputs.size(); i++) {
            inputs.get(i).load.progress().recordCommit(countsByInput.get(i));
        }
        lastEntries.forEach((source, entries) -> source.acknowledgeCommit(entries));
        if (base.exists()) {
            reportWarnings(base, writePlan);
        }
        return COMPLETED;
    }

    /** If the destination cannot convert a column, the next attempt keeps the stored type. */
    private Restart keepStoredType(ColumnConversionException e) {
        Column column = e.getColumn();
        if (!e.isLossy()
                && column.type().equals(primaryLoad.retryHints().widerTypes().get(column.name()))) {
            throw new Failure.Misconfigured(
                    ErrorCode.COLUMN_NOT_CONVERTIBLE,
                    "cannot widen the column '%s' of %s to %s for a new value: %s. Change its type manually, or set onSchemaChange to Freeze"
                            .formatted(column.name(), destination.getName(), column.type(), e.getMessage()));
        }
        return new MissingHints(RetryHints.ofRejectedType(column, requireNonNull(e.getMessage())));
    }

    /** For a merge, the files of all inputs are written in order of modification time. */
    private AttemptResult writeInputs(Transaction transaction) {
        inputs.forEach(input -> input.load.progress().resetUncommittedRows());
        if (inputs.size() == 1
                || !primaryLoad.policy().isMerge()
                || inputs.stream()
                        .anyMatch(
                                input -> !input.load.source().getCapabilities().hasModificationTimes())) {
            for (int index = 0; index < inputs.size(); index++) {
                if (writeGroups(index, inputs.get(index).groups, transaction) instanceof Restart restart) {
                    return restart;
                }
            }
            return COMPLETED;
        }
        CommitGroupMerger slices =
                new CommitGroupMerger(inputs.stream().map(StreamInput::groups).toList());
        while (slices.hasNext()) {
            CommitGroupMerger.Slice slice = slices.next();
            if (writeGroups(slice.planIndex(), List.of(slice.group()).iterator(), transaction)
                    instanceof Restart restart) {
                return restart;
            }
        }
        return COMPLETED;
    }

    private AttemptResult writeGroups(int inputIndex, Iterator<CommitGroup> groups, Transaction transaction) {
        StreamInput input = inputs.get(inputIndex);
        BatchPipeline pipeline =
                new BatchPipeline(input.load, input.targetSchema, transaction, PipelineOptions.ofExclusive(input.load));
        while (groups.hasNext()) {
            CommitGroup group = groups.next();
            currentGroup = new FailedGroup(input.load, group);
            transaction.deleteRowsOfFiles(group.getReplacedFileNames());
            if (pipeline.run(group.getItems())
                            .consumeValue(results -> recordGroup(inputIndex, group, results, transaction))
                    instanceof Restart restart) {
                return restart;
            }
        }
        finishInput(inputIndex, transaction);
        return COMPLETED;
    }

    private void finishInput(int inputIndex, Transaction transaction) {
        transaction.addHints(inputs.get(inputIndex).targetSchema.getHints().getNewHints());
        long discardedByInput = transaction.getDiscardedRowCount() - discardedRowCount;
        discardedRowCount += discardedByInput;
        addCounts(inputIndex, new LoadCounts(0, -discardedByInput, 0, BadRecordSummary.NONE));
    }

    private void recordGroup(int inputIndex, CommitGroup group, List<ItemResult> results, Transaction transaction) {
        LoadContext load = inputs.get(inputIndex).load;
        List<LedgerEntry> entries = createLedgerEntries(load, group, results);
        transaction.addLedgerEntries(entries);
        lastEntries.put(load.source(), entries);
        for (int i = 0; i < results.size(); i++) {
            addCounts(inputIndex, countItemResult(group.pendingItems().get(i).item(), results.get(i)));
        }
    }

    private void addCounts(int inputIndex, LoadCounts counts) {
        countsByInput.set(inputIndex, countsByInput.get(inputIndex).plus(counts));
    }

    /** Returns the group on which {@link #run} failed, or empty if the failure cannot be attributed to one. */
    public Optional<FailedGroup> getFailedGroup() {
        return Optional.ofNullable(currentGroup);
    }

    private void requireRows(TableState base, long count) {
        if (count == 0
                && primaryLoad.loadScope().isReplace()
                && !primaryLoad.policy().writeOptions().allowEmpty()) {
            currentGroup = null;
            throw new Failure.BadData(
                    ErrorCode.EMPTY_REPLACEMENT,
                    "there are no rows to replace those of %s, which %s. If that is intended, set allowEmpty to true"
                            .formatted(destination.getName(), base.exists() ? "keeps its rows" : "is not changed"));
        }
    }

    private void reportWarnings(TableState base, WritePlan writePlan) {
        if (discardedRowCount > 0) {
            primaryLoad
                    .getWarnings()
                    .add("a trigger or a rule of %s discarded rows, which are not counted as written"
                            .formatted(destination.getName()));
        }
        if (!writePlan.added().isEmpty()) {
            primaryLoad
                    .getWarnings()
                    .add("added the columns %s to %s"
                            .formatted(new Schema(writePlan.added()).getColumnNames(), destination.getName()));
        }
        for (Column column : writePlan.getRetypedColumns(base)) {
            primaryLoad
                    .getWarnings()
                    .add("changed the type of column '%s' of %s from %s to %s"
                            .formatted(
                                    column.name(),
                                    destination.getName(),
                                    base.getColumn(column.name()).type(),
                                    column.type()));
        }
    }

    private List<LedgerEntry> createLedgerEntries(LoadContext load, CommitGroup group, List<ItemResult> results) {
        List<LedgerEntry> entries = new ArrayList<>();
        for (int i = 0; i < results.size(); i++) {
            CommitGroup.PendingItem pending = group.pendingItems().get(i);
            ItemResult result = results.get(i);
            RowRequirements.requireRows(load, pending, result);
            entries.add(new LedgerEntry(
                    pending.item().toLedgerItem(),
                    result.checkpoint(),
                    pending.previousRowCount() + result.rowCount(),
                    pending.revision(),
                    commitId,
                    load.getQualifiedRunId()));
        }
        for (CommitGroup.MetadataUpdate update : group.metadataUpdates()) {
            LedgerEntry previousEntry = update.previousEntry();
            entries.add(new LedgerEntry(
                    update.file().toLedgerItem(),
                    previousEntry.checkpoint(),
                    previousEntry.rowCount(),
                    previousEntry.revision() + 1,
                    commitId,
                    previousEntry.runId()));
        }
        lastLedgerItem = entries.getFirst().file();
        return entries;
    }

    private static LoadCounts countItemResult(SourceItem item, ItemResult result) {
        if (item.range() != null) {
            return new LoadCounts(0, result.rowCount(), result.checkpoint().size(), result.badRecords());
        }
        boolean hasNoNewRows = item.checkpoint() != null
                && result.rowCount() + result.badRecords().rejectedCount() == 0;
        return new LoadCounts(hasNoNewRows ? 0 : 1, result.rowCount(), item.getUnreadBytes(), result.badRecords());
    }

    /**
     * Returns whether the ledger has an entry of this commit. Returns false if the transaction wrote no entries; the
     * retry then checks the committed runs.
     */
    private boolean isInLedger() {
        // This waits for the commit if it is still in progress.
        var _ = destination.loadTableState();
        return lastLedgerItem != null
                && destination.getLedger().findEntries(List.of(lastLedgerItem.name())).values().stream()
                        .anyMatch(entry -> entry.commitId().equals(commitId));
    }
}
