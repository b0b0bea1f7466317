package dev.lakeferry.connector.file.destination;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.ledger.commitlog.CommitLog;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.ledger.commitlog.CommitRecordWriter;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.destination.Deletions;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.CommittedCounts;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.ObservedHints;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.util.List;
import java.util.OptionalLong;

/**
 * Stages data files where readers do not see them, and lists them in a pending commit record. The record's number is
 * fixed when the transaction begins, so the commit succeeds only if the state at that time is still current.
 */
final class FilesTransaction implements Transaction {
    private final CommitLog commitLog;
    private final CommitRecordWriter recordWriter;
    private final TableState current;
    private final List<StoredColumn> resultingColumns;
    private final CommitValidator validator;
    private final RollingFileWriter<?> fileWriter;
    /** Once the commit record may exist, the files that it lists must not be deleted. */
    private boolean mayBeCommitted;

    private Deletions deletions = Deletions.NONE;

    FilesTransaction(
            OutputDirectory outputDirectory,
            FileNameTemplate.TableInfo table,
            TableState current,
            WritePlan writePlan,
            CommitValidator validator,
            CommitLog commitLog) {
        Schema schema = new Schema(writePlan.getResultingColumns(current));
        this.resultingColumns = schema.columns().stream()
                .map(column -> StoredColumn.of(column, null, null))
                .toList();
        CommitHeader header = outputDirectory
                .format()
                .createHeader(
                        commitLog.getHeader(),
                        writePlan,
                        validator.createNextState(current, resultingColumns, Deletions.NONE));
        FileEncoder<?> encoder = outputDirectory.format().createEncoder(schema, header);
        FileNameTemplate.CommitInfo commitInfo = new FileNameTemplate.CommitInfo(header.toInstant(), header.commitId());
        this.current = current;
        this.validator = validator;
        this.commitLog = commitLog;
        this.recordWriter = commitLog.createRecordWriter(header);
        this.fileWriter = new RollingFileWriter<>(
                encoder,
                schema,
                outputDirectory.targetSize(),
                partNumber -> outputDirectory
                        .store()
                        .startUpload(
                                outputDirectory.prefix()
                                        + outputDirectory.layout().formatPath(table, commitInfo, partNumber),
                                recordWriter.getStagingPrefix()),
                file -> recordWriter.addEntry(CommitLogEntry.ofAddedFile(file)));
    }

    @Override
    public BatchEncoder createEncoder() {
        return fileWriter.createEncoder(this::runStagingAction);
    }

    @Override
    public OptionalLong getPreferredTaskBytes() {
        return fileWriter.getPreferredInputBytes();
    }

    private void runStagingAction(Runnable action) {
        try {
            action.run();
        } catch (Failure.Misconfigured | Failure.Transient e) {
            throw commitLog.isRecordNumberTaken(recordWriter)
                    ? new CommitConflictException("another worker committed first")
                    : e;
        }
    }

    @Override
    public void deleteRowsOfFiles(List<String> files) {
        if (!files.isEmpty()) {
            throw new IllegalArgumentException("rows cannot be removed from a file");
        }
    }

    @Override
    public void addLedgerEntries(List<LedgerEntry> entries) {
        validator.validateRevisions(entries);
        entries.stream().map(CommitLogEntry::of).forEach(recordWriter::addEntry);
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
        runStagingAction(fileWriter::finishFile);

        Deletions replaced = recordWriter.getHeader().replaces()
                ? new Deletions(
                        commitLog
                                .getIndex()
                                .streamLedgerEntries("")
                                .mapToLong(LedgerEntry::rowCount)
                                .sum(),
                        commitLog.getIndex().streamDataFiles().count())
                : Deletions.NONE;
        // The hints and the counts are complete only now.
        recordWriter.setState(validator.createNextState(current, resultingColumns, replaced));
        mayBeCommitted = true;
        long undeletedFileCount = commitLog.commit(recordWriter);
        deletions = new Deletions(replaced.rowCount(), replaced.fileCount() - undeletedFileCount);
        return Outcome.COMMITTED;
    }

    @Override
    public Deletions getDeletions() {
        return deletions;
    }

    @Override
    public void close() {
        try (recordWriter) {
            fileWriter.close();
        } finally {
            if (!mayBeCommitted) {
                commitLog.discardStagedFiles(recordWriter);
            }
        }
    }
}
