package dev.lakeferry.connector.delta;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.delta.files.DeltaTable;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.connector.delta.log.DeltaTableMetadata;
import dev.lakeferry.connector.delta.log.DeltaTypes;
import dev.lakeferry.connector.delta.log.FileChanges;
import dev.lakeferry.connector.delta.log.ReaderVersionPolicy;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.delta.log.TableSchema;
import dev.lakeferry.connector.lakehouse.StoredValueChecker;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.ledger.commitlog.CommitLogLedger;
import dev.lakeferry.ledger.commitlog.LedgerIndex;
import dev.lakeferry.spi.destination.ColumnConversionException;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.RejectedFile;
import java.util.List;
import java.util.Optional;

/**
 * A Delta table as a destination. Only its log determines what is committed, and each Lakeferry commit references a
 * progress record.
 */
public final class DeltaDestination implements Destination {
    /** What to do if there is no table. */
    public sealed interface IfMissing {
        record Create() implements IfMissing {}

        /** Fails the load. {@code reason} is a clause that is appended to the error message. */
        record Fail(String reason) implements IfMissing {}
    }

    private final TableLocation location;
    private final List<String> partitionBy;
    private final IfMissing ifMissing;
    private final ReaderVersionPolicy readerPolicy;
    private final DeltaTableHandle tableHandle;
    private final WorkerContext workerContext;

    /** With no {@code partitionBy}, a new table has no partitions, and an existing one may have any. */
    public DeltaDestination(
            TableLocation location,
            List<String> partitionBy,
            IfMissing ifMissing,
            ReaderVersionPolicy readerPolicy,
            WorkerContext workerContext) {
        this.readerPolicy = readerPolicy;
        this.workerContext = workerContext;
        this.location = location;
        this.partitionBy = partitionBy;
        this.ifMissing = ifMissing;
        this.tableHandle = new DeltaTableHandle(location, workerContext);
    }

    @Override
    public String getName() {
        return location.getName();
    }

    @Override
    public Ledger getLedger() {
        return new CommitLogLedger(tableHandle::getLedgerIndex, this::commitRejection);
    }

    @Override
    public TableState loadTableState() {
        tableHandle.refresh();
        if (tableHandle.getSnapshot().isEmpty() && ifMissing instanceof IfMissing.Fail(String reason)) {
            throw new Failure.Misconfigured(
                    ErrorCode.TABLE_NOT_FOUND, "there is no Delta table at %s, and %s".formatted(getName(), reason));
        }
        tableHandle
                .getSnapshot()
                .map(DeltaSnapshot::getTableMetadata)
                .ifPresentOrElse(this::requireWritable, () -> TableLocationValidator.requireUnusedLocation(location));
        return tableHandle.getTableState();
    }

    private void requireWritable(DeltaTableMetadata table) {
        table.getFeatureValidator().requireAppendSupported();
        readerPolicy.validateTable(table);
        TableSchema schema = table.getSchema();
        List<Column> partitions = schema.partitionIndexes().stream()
                .map(schema.logical()::getColumn)
                .toList();
        List<String> names = new Schema(partitions).getColumnNames();
        if (!partitionBy.isEmpty() && !names.toString().equalsIgnoreCase(partitionBy.toString())) {
            throw location.createFailure(
                    ErrorCode.INVALID_PARTITIONING,
                    "is partitioned by %s, not by %s. Correct partitionBy, or omit it".formatted(names, partitionBy));
        }
        for (Column column : partitions) {
            if (column.type() instanceof DataType.Nested || column.type() == Scalar.BINARY) {
                throw location.createFailure(
                        ErrorCode.INVALID_PARTITIONING,
                        "cannot be partitioned by '%s', which is %s".formatted(column.name(), column.type()));
            }
        }
        if (!partitions.isEmpty() && partitions.size() == schema.logical().size()) {
            throw location.createFailure(ErrorCode.INVALID_PARTITIONING, "cannot be partitioned by all of its columns");
        }
    }

    private void commitRejection(RejectedFile rejection) {
        try (LedgerIndex entries = new LedgerIndex(workerContext.tempStorage())) {
            entries.applyEntry(CommitLogEntry.of(rejection));
            tableHandle.refresh();
            CommitHeader header = tableHandle.getProgressLog().getHeader().createMetadataOnlyNext();
            if (tableHandle.getSnapshot().isEmpty()) {
                tableHandle.getProgressLog().applyCommit(Optional.empty(), header, entries);
            } else if (!tableHandle.tryCommit(
                    tableHandle.getSnapshot().get().getTableMetadata(), header, entries, FileChanges.NONE)) {
                throw new CommitConflictException("another writer committed first");
            }
        }
    }

    @Override
    public boolean isOwnOutput(String file) {
        return file.startsWith(getName() + "/") && (file.endsWith(".parquet") || file.contains("/_delta_log/"));
    }

    @Override
    public List<String> getPartitionColumns() {
        return tableHandle
                .getSnapshot()
                .map(version -> version.getTableMetadata().getSchema())
                .map(schema -> schema.partitionIndexes().stream()
                        .map(index -> schema.logical().getColumn(index).name())
                        .toList())
                .orElse(partitionBy);
    }

    @Override
    public String toStorageName(String column) {
        return column;
    }

    @Override
    public Column toStorageColumn(Column column) {
        Column stored = DeltaTypes.toStorageColumn(column);
        return getPartitionNames().stream().anyMatch(column.name()::equalsIgnoreCase)
                ? TableSchema.toPartitionColumn(stored)
                : stored;
    }

    private List<String> getPartitionNames() {
        return tableHandle
                .getSnapshot()
                .map(version -> version.getTableMetadata().getPartitionNames())
                .orElse(partitionBy);
    }

    @Override
    public Transaction beginTransaction(TableState base, WritePlan writePlan) {
        CommitValidator validator = new CommitValidator(getName(), getLedger(), base, writePlan);
        validator.validateState(tableHandle.getTableState());
        if (!base.exists() && writePlan.added().isEmpty()) {
            return new LedgerOnlyTransaction(tableHandle, writePlan, validator, workerContext);
        }
        List<Column> retyped = writePlan.getRetypedColumns(base);
        retyped.forEach(column -> requireConvertible(column, base, writePlan));
        DeltaTableMetadata table = tableHandle
                .getSnapshot()
                .map(version -> version.getTableMetadata().withSchemaChanges(writePlan.added(), retyped, readerPolicy))
                .orElseGet(
                        () -> tableHandle.getLog().createTableMetadata(writePlan.added(), partitionBy, readerPolicy));
        requireWritable(table);
        return new DeltaTransaction(tableHandle, base, writePlan, validator, table, readerPolicy, workerContext);
    }

    private void requireConvertible(Column column, TableState base, WritePlan writePlan) {
        DeltaSnapshot version = tableHandle.getSnapshot().orElseThrow();
        try {
            DeltaTableMetadata converted =
                    version.getTableMetadata().withSchemaChanges(List.of(), List.of(column), readerPolicy);
            requireWritable(converted);
            if (!writePlan.isReplace()
                    && DeltaTypes.needsRewrite(base.getColumn(column.name()).type(), column.type())) {
                converted.getFeatureValidator().requireRewriteSupported();
            }
        } catch (Failure.Misconfigured e) {
            throw ColumnConversionException.ofRejection(column, e.getMessage());
        }
        if (!writePlan.isReplace()) {
            DeltaTable table = DeltaTable.of(location, version, workerContext);
            StoredValueChecker.requireLosslessConversion(
                    table.getSchema(), () -> table.streamFiles(version), column, writePlan, workerContext.executor());
        }
    }

    @Override
    public void close() {
        tableHandle.close();
    }
}
