package dev.lakeferry.ledger.commitlog;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.temp.TempStorage;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The numbered commit records of one table. Creating record n if it is absent is the commit, and record n + 1 is
 * started only after n is finalized. Records are never deleted, so a stale worker cannot reuse a number. Not
 * thread-safe.
 */
public final class CommitLog implements AutoCloseable {
    private final CommitRecordStore records;
    private final CommitLogPaths paths;
    private final FileDeletions deletions;
    private final LedgerIndex index;
    private final TempStorage tempStorage;
    private CommitHeader header = CommitHeader.NONE;
    private long lastRecordNumber;
    private long snapshotNumber;
    /**
     * The first successful commit that the latest replay found, which is the only one that this process can have
     * written.
     */
    private @Nullable UUID firstReplayedCommitId;

    /** Opens the log in {@code directory}, which must end with a slash. */
    public CommitLog(ObjectStore store, String directory, TempStorage tempStorage) {
        this.tempStorage = tempStorage;
        this.index = new LedgerIndex(tempStorage);
        this.records = new CommitRecordStore(store, directory);
        this.paths = new CommitLogPaths(directory);
        this.deletions = new FileDeletions(store);
    }

    public CommitHeader getHeader() {
        return header;
    }

    public FileDeletions getFileDeletions() {
        return deletions;
    }

    public LedgerIndex getIndex() {
        return index;
    }

    /** Replays all new records, and finalizes any whose writer has not done so. */
    public void replayNewRecords() {
        try {
            if (lastRecordNumber == 0) {
                readSnapshot();
            }
            firstReplayedCommitId = null;
            while (replayGroup()) {}
        } catch (RuntimeException e) {
            // The index may contain a partially applied record.
            close();
            throw e;
        }
    }

    private void readSnapshot() {
        records.listFiles(paths.getSnapshotDirectory()).descendingMap().values().stream()
                .filter(file -> CommitLogPaths.parseRecordNumber(file.path()) > 0)
                .findFirst()
                .ifPresent(latest -> {
                    records.readRecord(latest, stored -> header = stored, entry -> {
                        index.applyEntry(entry);
                        if (entry.removed() != null) {
                            deletions.deleteFile(entry.removed(), CommitLogPaths.parseRecordNumber(latest.path()));
                        }
                    });
                    lastRecordNumber = CommitLogPaths.parseRecordNumber(latest.path());
                    snapshotNumber = lastRecordNumber;
                });
    }

    /** Replays the new records of one group, and returns whether more records may follow. */
    private boolean replayGroup() {
        long group = CommitLogPaths.getGroupNumber(lastRecordNumber + 1);
        NavigableMap<String, StoredObject> files = records.listFiles(paths.getGroupDirectory(lastRecordNumber + 1));
        while (files.containsKey(paths.getCommitPath(lastRecordNumber + 1))) {
            finalizeRecord(lastRecordNumber + 1, files);
            lastRecordNumber++;
        }
        if (files.keySet().stream().anyMatch(path -> CommitLogPaths.parseRecordNumber(path) > lastRecordNumber)) {
            // A listing is not a snapshot: it can miss a file that was created while it ran.
            if (records.store().find(paths.getCommitPath(lastRecordNumber + 1)).isEmpty()) {
                throw records.createCorruptRecordFailure(paths.getCommitPath(lastRecordNumber + 1), null);
            }
            return true;
        }
        return CommitLogPaths.getGroupNumber(lastRecordNumber + 1) > group;
    }

    private void finalizeRecord(long next, Map<String, StoredObject> files) {
        CommitFinalizer finalizer = new CommitFinalizer(records, next, files);
        if (!finalizer.resolveOutcome()) {
            finalizer.rollBackFiles(deletions);
            return;
        }
        records.readRecord(requireNonNull(files.get(paths.getCommitPath(next))), this::applyHeader, index::applyEntry);
        if (header.replaces()) {
            finalizer.removeReplacedFiles(deletions);
        }
    }

    private void applyHeader(CommitHeader next) {
        header = next;
        firstReplayedCommitId = firstReplayedCommitId == null ? next.commitId() : firstReplayedCommitId;
        if (next.replaces()) {
            index.close();
        }
    }

    /** Starts the next record. If {@code next} replaces the table, the record removes all existing data files. */
    public CommitRecordWriter createRecordWriter(CommitHeader next) {
        CommitRecordWriter recordWriter = new CommitRecordWriter(
                lastRecordNumber + 1, next, paths.getStagingPrefix(lastRecordNumber + 1, next.commitId()), tempStorage);
        if (next.replaces()) {
            index.streamDataFiles().map(CommitLogEntry::ofRemovedFile).forEach(recordWriter::addEntry);
        }
        return recordWriter;
    }

    /**
     * Creates the record and publishes its files. After any other exception the outcome is unknown, and the next replay
     * finalizes it.
     *
     * @return the number of data files that the record replaces and that could not be deleted
     * @throws CommitConflictException if the record was not applied
     */
    public long commit(CommitRecordWriter recordWriter) {
        records.createIfAbsent(
                paths.getCommitPath(recordWriter.getRecordNumber()),
                recordWriter.getStagingPrefix(),
                recordWriter::copyTo);
        replayNewRecords();
        boolean isCommitted = recordWriter.getHeader().commitId().equals(firstReplayedCommitId);
        compactLog();
        if (!isCommitted) {
            throw new CommitConflictException("another worker committed first, or a data file's path already exists");
        }
        return deletions.recordOwnCommit(recordWriter.getRecordNumber());
    }

    /**
     * Returns whether a concurrent writer has used the record number of {@code recordWriter}, and so may have deleted its
     * staged files.
     */
    public boolean isRecordNumberTaken(CommitRecordWriter recordWriter) {
        return records.store()
                .find(paths.getCommitPath(recordWriter.getRecordNumber()))
                .isPresent();
    }

    /** Deletes the staged files of a record that will not be committed. */
    public void discardStagedFiles(CommitRecordWriter recordWriter) {
        BestEffort.runIgnoringFailure(
                () -> deleteStagedFiles(path -> path.startsWith(recordWriter.getStagingPrefix())));
    }

    private void compactLog() {
        BestEffort.runIgnoringFailure(() -> {
            deleteStagedFiles(path -> CommitLogPaths.parseRecordNumber(path) > 0
                    && CommitLogPaths.parseRecordNumber(path) <= lastRecordNumber);
            if (lastRecordNumber - snapshotNumber >= CommitLogPaths.GROUP_SIZE) {
                writeSnapshot();
            }
        });
    }

    private void deleteStagedFiles(Predicate<String> isObsolete) {
        records.listFiles(paths.getStagingDirectory()).keySet().stream()
                .filter(isObsolete)
                .forEach(records.store()::delete);
    }

    /** Writes a snapshot. The previous one is kept, because another worker may be reading it. */
    private void writeSnapshot() {
        try (CommitRecordWriter snapshot = new CommitRecordWriter(
                lastRecordNumber, header, paths.getStagingPrefix(lastRecordNumber, UUID.randomUUID()), tempStorage)) {
            index.streamEntries("").forEach(snapshot::addEntry);
            deletions.getUndeletedFiles().map(CommitLogEntry::ofRemovedFile).forEach(snapshot::addEntry);
            records.createIfAbsent(
                    paths.getSnapshotPath(lastRecordNumber), snapshot.getStagingPrefix(), snapshot::copyTo);
        }
        records.listFiles(paths.getSnapshotDirectory()).keySet().stream()
                .filter(path -> CommitLogPaths.parseRecordNumber(path) > 0
                        && CommitLogPaths.parseRecordNumber(path) < snapshotNumber)
                .forEach(records.store()::delete);
        snapshotNumber = lastRecordNumber;
    }

    /** Discards all cached state. The log can be replayed again afterwards. */
    @Override
    public void close() {
        index.close();
        deletions.clear();
        header = CommitHeader.NONE;
        lastRecordNumber = 0;
        snapshotNumber = 0;
    }
}
