package dev.lakeferry.engine.report;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.plan.RejectedFileTracker;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.RunProgress;
import dev.lakeferry.protocol.StreamReport;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.CommittedRuns;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The counters and warnings of a load, which remain valid if it later fails. */
public final class LoadProgress {
    private final AttemptCounts.Key countsKey;
    private final Consumer<LoadCounts> onCommit;
    private final WarningCollector warnings = new WarningCollector();
    private volatile LoadCounts committed = LoadCounts.NONE;
    private final AtomicLong uncommittedRows = new AtomicLong();
    private Deletions deletions = Deletions.NONE;
    private long commitCount;
    private long skippedFileCount;
    private long failedFileCount;
    private List<FailedFile> failedFiles = List.of();
    private @Nullable CursorStatus cursor;

    /** Calls {@code onCommit} with the running total after each commit that adds files or rows. */
    public LoadProgress(AttemptCounts.Key countsKey, Consumer<LoadCounts> onCommit) {
        this.countsKey = countsKey;
        this.onCommit = onCommit;
    }

    public AttemptCounts.Key getCountsKey() {
        return countsKey;
    }

    /** Adopts the stored counts if they include commits that were not recorded here, such as those of an earlier pod. */
    public void restoreCounts(CommittedRuns committedRuns) {
        CommittedCounts stored = committedRuns.getCounts(countsKey);
        if (stored.commitCount() > commitCount) {
            commitCount = stored.commitCount();
            committed = new LoadCounts(
                    stored.fileCount(),
                    stored.rowCount(),
                    stored.byteCount(),
                    new BadRecordSummary(
                            stored.rejectedRowCount(),
                            stored.rescuedRowCount(),
                            committed.badRecords().examples()));
            deletions = new Deletions(stored.deletedRowCount(), stored.deletedFileCount());
        }
    }

    public void recordCommit(LoadCounts delta) {
        resetUncommittedRows();
        commitCount++;
        committed = committed.plus(delta);
        if (delta.fileCount() + delta.rowCount() > 0) {
            onCommit.accept(committed);
        }
    }

    public void recordDeletions(Deletions delta) {
        deletions = deletions.plus(delta);
    }

    public void addUncommittedRows(long rowCount) {
        uncommittedRows.addAndGet(rowCount);
    }

    public void resetUncommittedRows() {
        uncommittedRows.set(0);
    }

    /** Returns the current progress, including uncommitted rows. Any thread can call this. */
    public RunProgress getSnapshot() {
        LoadCounts counts = committed;
        return new RunProgress(
                counts.rowCount() + uncommittedRows.get(),
                counts.rowCount(),
                counts.fileCount(),
                counts.byteCount(),
                null);
    }

    public LoadCounts getCommittedCounts() {
        return committed;
    }

    public void setSkippedFileCount(long files) {
        skippedFileCount = files;
    }

    public void setFailedFiles(RejectedFileTracker files) {
        failedFileCount = files.countRejections();
        failedFiles = files.getExamples();
    }

    public void setCursor(CursorStatus latest) {
        cursor = latest;
    }

    public WarningCollector getWarnings() {
        return warnings;
    }

    public StreamReport createReport(String stream, @Nullable Failure failure) {
        return new StreamReport(
                stream,
                committed.fileCount(),
                skippedFileCount,
                committed.rowCount(),
                deletions.rowCount(),
                deletions.fileCount(),
                committed.badRecords().rejectedCount(),
                committed.badRecords().rescuedCount(),
                committed.badRecords().formatExamples(),
                failedFileCount,
                failedFiles,
                committed.byteCount(),
                cursor,
                warnings.toList(),
                failure == null ? null : failure.getErrorCode(),
                failure == null ? null : failure.getMessage());
    }
}
