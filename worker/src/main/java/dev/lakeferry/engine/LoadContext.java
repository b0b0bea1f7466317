package dev.lakeferry.engine;

import static java.util.stream.Collectors.toMap;

import dev.lakeferry.api.sync.SyncSpec.OnBadFile;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.engine.identity.SourceBinding;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.engine.schema.ColumnEvolution;
import dev.lakeferry.engine.schema.MergeKey;
import dev.lakeferry.engine.schema.SchemaInferrer;
import dev.lakeferry.engine.schema.StreamHints;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.source.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The state that all steps of one load attempt share. */
public record LoadContext(
        Source source,
        Destination destination,
        SourceBinding binding,
        LoadPolicy policy,
        LoadScope loadScope,
        RetryHints retryHints,
        LoadProgress progress,
        WorkerContext workerContext) {
    /** Returns the run id for ledger entries, which names the Stream even in a commit that several share. */
    public String getQualifiedRunId() {
        return binding.stream().getKey() + "/" + loadScope.getRunId();
    }

    public WarningCollector getWarnings() {
        return progress.getWarnings();
    }

    /** A table that is replaced without one of its files would silently lose that file's rows. */
    public boolean skipsBadFiles() {
        return policy.onBadFile() == OnBadFile.SKIP
                && !loadScope.isReplace()
                && source.getCapabilities().supportsSkippingItems();
    }

    public TargetSchema createTargetSchema(TableState target) {
        boolean isFullRefresh = loadScope.isReplace() && target.committedRuns().isRefreshPending(loadScope.run());
        return new TargetSchema(
                policy,
                destination::toStorageName,
                target,
                policy.isMerge() ? resolveMergeKey(target).withEqualities(source.getKeyEqualities()) : MergeKey.NONE,
                destination.getPartitionColumns(),
                retryHints,
                new ColumnEvolution(policy, target, retryHints, destination::toStorageColumn, isFullRefresh),
                StreamHints.createStreamKey(loadScope.run(), source));
    }

    private MergeKey resolveMergeKey(TableState target) {

        if (!policy.writeOptions().key().isEmpty()) {
            return MergeKey.of(policy.writeOptions().key());
        }
        List<String> sourceKey = source.getPrimaryKey();
        if (!sourceKey.isEmpty()) {
            for (String name : sourceKey) {
                if (!policy.columns().isLoaded(name)) {
                    throw MergeKey.createOmittedKeyFailure(name);
                }
            }
            return new MergeKey(
                    sourceKey.stream().map(policy.columns()::getTargetName).toList(), sourceKey);
        }
        if (target.primaryKey().isEmpty()) {
            throw new Failure.Misconfigured(
                    ErrorCode.PRIMARY_KEY_MISSING,
                    "Merge requires a primary key, and %s has none. Set spec.primaryKey in the Stream"
                            .formatted(destination.getName()));
        }
        return MergeKey.of(target.primaryKey());
    }

    /**
     * Returns the schema of {@code target} extended by the columns of other streams and those that {@code inferrer}
     * inferred.
     */
    public TargetSchema extendSchema(TableState target, List<Column> otherStreamColumns, SchemaInferrer inferrer) {
        List<Column> added = new ArrayList<>(otherStreamColumns);
        Map<String, Column> otherColumnsByName =
                otherStreamColumns.stream().collect(toMap(Column::name, column -> column));
        for (Column inferred : inferrer.getColumnCollector().resolveColumns()) {
            Column column = toStorageColumn(inferred);
            Column other = otherColumnsByName.get(column.name());
            if (other == null) {
                added.add(column);
            } else if (other.typeSource() != Column.TypeSource.DECLARED) {
                added.set(added.indexOf(other), column);
            }
        }
        if (!target.exists()
                && !added.isEmpty()
                && policy.addSourceFile()
                && added.stream().noneMatch(column -> column.name().equalsIgnoreCase(Transaction.SOURCE_FILE))) {
            added.add(toStorageColumn(Column.of(Transaction.SOURCE_FILE, Scalar.STRING)));
        }

        return createTargetSchema(target).withDerivedColumns(added);
    }

    private Column toStorageColumn(Column column) {
        Column stored = destination.toStorageColumn(column);
        if (column.type() instanceof DataType.Numeric && stored.type() == Scalar.STRING) {
            getWarnings()
                    .add(("the column '%s' is text, because no decimal type keeps every numeric that has no precision. "
                                    + "To store numbers, declare it as decimal(p,s) in spec.columns")
                            .formatted(column.name()));
        }
        return stored;
    }

    /**
     * Adds the file name to a failure that the destination raised. Returns a conflict instead if a concurrent writer
     * has loaded the file.
     */
    public RuntimeException attributeFailureToItem(CommitGroup.PendingItem pending, Failure failure) {
        String file = pending.item().name();
        LedgerEntry currentEntry = loadScope.isReplace()
                ? null
                : binding.findEntries(List.of(pending.item())).get(file);
        if (currentEntry != null && currentEntry.revision() >= pending.revision()) {
            // A unique constraint can detect a concurrent writer's rows before the ledger does.
            return new CommitConflictException("another worker loaded " + file);
        }
        return failure instanceof Failure.BadData && !failure.hasLocation()
                ? failure.withLocation(SourceLocation.of(file))
                : failure;
    }
}
