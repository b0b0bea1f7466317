package dev.lakeferry.connector.delta;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.connector.delta.log.DeltaCommitAttempt;
import dev.lakeferry.connector.delta.log.DeltaLog;
import dev.lakeferry.connector.delta.log.DeltaSnapshot;
import dev.lakeferry.connector.delta.log.DeltaTableMetadata;
import dev.lakeferry.connector.delta.log.FileChanges;
import dev.lakeferry.connector.delta.log.TableLocation;
import dev.lakeferry.connector.delta.log.TableSchema;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.ledger.commitlog.BestEffort;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.ledger.commitlog.LedgerIndex;
import dev.lakeferry.ledger.commitlog.LinkedCommitLog;
import dev.lakeferry.ledger.commitlog.StagingDirectory;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The latest known snapshot of a Delta table, with the progress records that its log references. Not thread-safe. */
final class DeltaTableHandle implements AutoCloseable {
    private final TableLocation location;
    private final StagingDirectory stagingDirectory;
    private final LinkedCommitLog progressLog;
    private final DeltaLog log;
    private final WorkerContext workerContext;
    private Optional<DeltaSnapshot> snapshot = Optional.empty();
    private boolean isStagingCleaned;

    DeltaTableHandle(TableLocation location, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.location = location;
        this.stagingDirectory =
                new StagingDirectory(location.store(), location.getStagingDirectory(), workerContext.clock());
        this.progressLog =
                new LinkedCommitLog(location.getProgressDirectory(), stagingDirectory, workerContext.tempStorage());
        this.log = new DeltaLog(location, workerContext.clock());
    }

    TableLocation getLocation() {
        return location;
    }

    DeltaLog getLog() {
        return log;
    }

    LinkedCommitLog getProgressLog() {
        return progressLog;
    }

    Optional<DeltaSnapshot> getSnapshot() {
        return snapshot;
    }

    /**
     * Returns the ledger index. Throws if its records are lost, in which case only a commit that replaces all rows is
     * possible.
     */
    LedgerIndex getLedgerIndex() {
        if (progressLog.hasLostRecords()) {
            throw location.createFailure(
                    ErrorCode.STATE_CORRUPT,
                    "is missing its progress records in _delta_log/_lakeferry. Restore them, or do a full refresh");
        }
        return progressLog.getIndex();
    }

    /** Returns the state as of the latest refresh or commit. */
    TableState getTableState() {
        CommitHeader header = progressLog.getHeader();
        if (snapshot.isEmpty()) {
            return TableState.absent(header.generation(), header.served());
        }
        DeltaTableMetadata table = snapshot.get().getTableMetadata();
        TableSchema schema = table.getSchema();
        ColumnCatalog catalog = new ColumnCatalog(header.columns()).reconcile(schema.describeColumns());
        return new TableState(
                table.getTableId(),
                header.generation(),
                catalog.applyOrigins(schema.logical().columns()),
                Map.of(),
                List.of(),
                catalog,
                header.served());
    }

    void refresh() {
        snapshot = log.loadLatestSnapshot();
        long marker = getMarker(snapshot);
        if (!progressLog.replayTo(marker)) {
            if (getMarker(log.loadLatestSnapshot()) != marker) {
                throw new CommitConflictException("other workers committed while the progress was being read");
            }
            progressLog.skipTo(marker);
        }
        if (marker != LinkedCommitLog.NONE
                && snapshot.filter(table -> table.isEmpty() && table.wasRecreated())
                        .isPresent()) {
            progressLog.resetLedger();
        }
    }

    private static long getMarker(Optional<DeltaSnapshot> table) {
        return table.flatMap(DeltaSnapshot::findMarker).orElse(LinkedCommitLog.NONE);
    }

    /**
     * Commits the next version. Returns false if a concurrent writer created it first. After an exception the outcome
     * is unknown.
     */
    boolean tryCommit(DeltaTableMetadata metadata, CommitHeader header, LedgerIndex entries, FileChanges files) {
        LinkedCommitLog.PendingRecord record = progressLog.writePendingRecord(header, entries);
        Optional<DeltaCommitAttempt.CommitResult> result =
                new DeltaCommitAttempt(snapshot, metadata, record.marker(), files, workerContext.clock()).tryCommit();
        if (result.isEmpty()) {
            BestEffort.runIgnoringFailure(() -> progressLog.deletePendingRecord(record));
            return false;
        }
        snapshot = Optional.of(result.get().snapshot());
        progressLog.applyCommit(Optional.of(record), header, entries);
        BestEffort.runIgnoringFailure(result.get().postCommitTask());
        BestEffort.runIgnoringFailure(progressLog::deleteObsoleteRecords);
        if (!isStagingCleaned) {
            BestEffort.runIgnoringFailure(stagingDirectory::deleteExpiredFiles);
            isStagingCleaned = true;
        }
        return true;
    }

    @Override
    public void close() {
        progressLog.close();
    }
}
