package dev.lakeferry.connector.delta;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.delta.files.DeltaTable;
import dev.lakeferry.connector.delta.files.TableSize;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.connector.delta.log.DeltaTableMetadata;
import dev.lakeferry.connector.delta.log.DeltaTypes;
import dev.lakeferry.connector.delta.log.FileChanges;
import dev.lakeferry.connector.delta.log.ReaderVersionPolicy;
import dev.lakeferry.connector.lakehouse.AddedDataFile;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.PartitionedWriter;
import dev.lakeferry.connector.lakehouse.StagedDataFiles;
import dev.lakeferry.connector.lakehouse.rewrite.CopyOnWriteRewriter;
import dev.lakeferry.connector.lakehouse.rewrite.DeleteOperation;
import dev.lakeferry.connector.lakehouse.rewrite.MergeOperation;
import dev.lakeferry.connector.lakehouse.rewrite.RowOperation;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.StoredState;
import dev.lakeferry.ledger.commitlog.BestEffort;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.ledger.commitlog.LedgerIndex;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.PerBatchEncoder;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Writes data files and commits them optimistically. It retries on top of concurrent commits unless those invalidate
 * the files.
 */
final class DeltaTransaction implements Transaction {
    /** Each failed attempt means that a concurrent writer has committed. */
    private static final int MAX_COMMIT_ATTEMPTS = 100;

    /** The number of ledger entries that are held in memory while their revisions are validated. */
    private static final int VALIDATION_BATCH_SIZE = 1000;

    private final DeltaTableHandle tableHandle;

    private final CommitValidator validator;
    private final WritePlan writePlan;
    private final Optional<DeltaTableMetadata> baseMetadata;
    private final DeltaTableMetadata metadata;
    private final ReaderVersionPolicy readerPolicy;

    /** The table with the schema of this commit. It reads stored files in their previous types. */
    private final DeltaTable table;

    private final Optional<MergeOperation> merge;
    private final StagedDataFiles appendedFiles;
    private final PartitionedWriter writer;
    private final Set<String> replacedSourceFiles = new HashSet<>();

    private final LedgerIndex logEntries;
    private final WorkerContext workerContext;
    private Optional<CopyOnWriteRewriter> rewriter = Optional.empty();

    /** Once a commit may reference the files, they must not be deleted. */
    private boolean mayBeCommitted;

    private Deletions deletions = Deletions.NONE;

    DeltaTransaction(
            DeltaTableHandle tableHandle,
            TableState base,
            WritePlan writePlan,
            CommitValidator validator,
            DeltaTableMetadata metadata,
            ReaderVersionPolicy readerPolicy,
            WorkerContext workerContext) {
        this.readerPolicy = readerPolicy;
        this.workerContext = workerContext;
        this.logEntries = new LedgerIndex(workerContext.tempStorage());
        if (writePlan.isReplace()) {
            metadata.getFeatureValidator().requireDeleteSupported();
        } else if (writePlan.merge() != null) {
            metadata.getFeatureValidator().requireRewriteSupported();
        }
        if (writePlan.merge() != null) {
            metadata.getFeatureValidator()
                    .requireComparableKey(writePlan.merge().key());
        }
        this.tableHandle = tableHandle;

        this.validator = validator;
        this.writePlan = writePlan;
        this.baseMetadata = tableHandle.getSnapshot().map(DeltaSnapshot::getTableMetadata);
        this.metadata = metadata;
        Map<String, DataType> previousTypes = new HashMap<>();
        for (Column column : writePlan.getRetypedColumns(base)) {
            DataType storedType = base.getColumn(column.name()).type();
            if (DeltaTypes.needsRewrite(storedType, column.type())) {
                previousTypes.put(column.name(), storedType);
            }
        }
        this.table = new DeltaTable(
                tableHandle.getLocation(), metadata.getSchema().withPreviousTypes(previousTypes), workerContext);
        this.merge = Optional.ofNullable(writePlan.merge())
                .map(options -> new MergeOperation(table.getSchema(), options, workerContext));
        this.appendedFiles = table.createStagedFiles();
        this.writer = new PartitionedWriter(table, appendedFiles, workerContext);
    }

    @Override
    public BatchEncoder createEncoder() {
        return merge.isPresent() ? new PerBatchEncoder(merge.get()::createWriter) : writer.createEncoder();
    }

    @Override
    public OptionalLong getPreferredTaskBytes() {
        return merge.isPresent() ? OptionalLong.empty() : writer.getPreferredInputBytes();
    }

    @Override
    public void deleteRowsOfFiles(List<String> files) {
        if (!files.isEmpty()) {
            metadata.getFeatureValidator().requireRewriteSupported();
            replacedSourceFiles.addAll(files);
        }
    }

    @Override
    public void addLedgerEntries(List<LedgerEntry> entries) {
        entries.stream().map(CommitLogEntry::of).forEach(logEntries::applyEntry);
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
    public Outcome commit() {
        writer.finish();
        appendedFiles.publishFiles();
        for (int attempt = 0; attempt < MAX_COMMIT_ATTEMPTS; attempt++) {
            tableHandle.refresh();
            validateCommit();
            updateRewrite();
            deletions = countDeletions();
            StoredState next = validator.createNextState(
                    tableHandle.getTableState(), table.schema().describeColumns(), deletions);
            CommitHeader header = tableHandle
                    .getProgressLog()
                    .getHeader()
                    .createNext(writePlan, next, workerContext.clock().instant());
            mayBeCommitted = true;
            if (tableHandle.tryCommit(
                    metadata,
                    header,
                    logEntries,
                    new FileChanges(
                            this::streamAddedFiles,
                            getRemovedFileFilter(),
                            rewriter.isEmpty() && !writePlan.isReplace()))) {
                return Outcome.COMMITTED;
            }
            mayBeCommitted = false;
        }
        throw new CommitConflictException("other writers kept committing first");
    }

    private Deletions countDeletions() {
        return (writePlan.isReplace()
                        ? tableHandle
                                .getSnapshot()
                                .map(version -> TableSize.countAll(table.location(), version, workerContext))
                        : rewriter.map(CopyOnWriteRewriter::getDeletions))
                .orElse(Deletions.NONE);
    }

    @Override
    public Deletions getDeletions() {
        return deletions;
    }

    @Override
    public Optional<String> findWarning() {
        return readerPolicy.findWarning(baseMetadata, metadata);
    }

    /** Validates the transaction against the latest snapshot. */
    private void validateCommit() {
        // The data files also depend on the protocol, the table properties and the partitioning.
        Optional<DeltaTableMetadata> currentMetadata = tableHandle.getSnapshot().map(DeltaSnapshot::getTableMetadata);
        if (!currentMetadata
                .map(definition -> baseMetadata.filter(definition::isSameAs).isPresent())
                .orElse(baseMetadata.isEmpty())) {
            throw validator.createTableChangedException();
        }
        validator.validateState(tableHandle.getTableState());
        logEntries
                .streamLedgerEntries("")
                .gather(Gatherers.windowFixed(VALIDATION_BATCH_SIZE))
                .forEach(validator::validateRevisions);
    }

    /** Returns the snapshot whose files are retained, or empty if there is no table or all rows are replaced. */
    private Optional<DeltaSnapshot> getRetainedSnapshot() {
        return tableHandle.getSnapshot().filter(_ -> !writePlan.isReplace());
    }

    private Stream<DataFile> streamRetainedFiles() {
        return getRetainedSnapshot().map(table::streamFiles).orElseGet(Stream::empty);
    }

    private void updateRewrite() {
        if (rewriter.isPresent()
                && (getRetainedSnapshot().isEmpty() || rewriter.get().isValidFor(this::streamRetainedFiles))) {
            return;
        }
        discardRewrite();
        Optional<RowOperation> rowOperation = replacedSourceFiles.isEmpty()
                        || getRetainedSnapshot().map(DeltaSnapshot::isEmpty).orElse(true)
                ? merge.map(RowOperation.class::cast)
                : Optional.of(new DeleteOperation(table, replacedSourceFiles));
        CopyOnWriteRewriter.RewriteScope scope = table.schema().previousTypes().isEmpty()
                ? CopyOnWriteRewriter.RewriteScope.AFFECTED_FILES
                : CopyOnWriteRewriter.RewriteScope.ALL;
        if (rowOperation.isPresent() || scope == CopyOnWriteRewriter.RewriteScope.ALL) {
            rewriter = Optional.of(
                    new CopyOnWriteRewriter(table, rowOperation, scope, table.createStagedFiles(), workerContext));
            rewriter.get().run(streamRetainedFiles());
            rewriter.get().getAddedFiles().publishFiles();
        }
    }

    private Stream<AddedDataFile> streamAddedFiles() {
        return Stream.concat(
                appendedFiles.streamFiles(),
                rewriter.map(completed -> completed.getAddedFiles().streamFiles())
                        .orElseGet(Stream::empty));
    }

    private Optional<Predicate<String>> getRemovedFileFilter() {
        return writePlan.isReplace()
                ? Optional.of(_ -> true)
                : rewriter.map(CopyOnWriteRewriter::getRemovedFileIds)
                        .filter(ids -> !ids.isEmpty())
                        .map(ids -> ids::contains);
    }

    private void discardRewrite() {
        rewriter.ifPresent(unused -> {
            BestEffort.runIgnoringFailure(unused.getAddedFiles()::deleteFiles);
            unused.close();
        });
        rewriter = Optional.empty();
    }

    @Override
    public void close() {
        writer.close();
        if (!mayBeCommitted) {
            BestEffort.runIgnoringFailure(appendedFiles::deleteFiles);
            discardRewrite();
        }
        rewriter.ifPresent(CopyOnWriteRewriter::close);
        merge.ifPresent(MergeOperation::close);
        appendedFiles.close();
        logEntries.close();
    }
}
