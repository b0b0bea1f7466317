package dev.lakeferry.ledger.commitlog;

import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.io.temp.TempStorage;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Progress records for a table whose own log determines what is committed. A record is written first, and takes effect
 * once a table commit contains its marker. Each record either references its parent or is a full snapshot. Not
 * thread-safe.
 */
public final class LinkedCommitLog implements AutoCloseable {
    /** The marker of a table that has no record. Others are a record's number, followed by 32 random bits. */
    public static final long NONE = 0;

    /**
     * Every record whose number is a multiple of this is a snapshot, which bounds the number of records needed to
     * rebuild the index.
     */
    private static final int SNAPSHOT_INTERVAL = 20;

    /** Some readers of Delta logs fail on any file below the log whose name starts with a number. */
    private static final Pattern RECORD_NAME =
            Pattern.compile("/progress-(\\d{12})\\.(\\p{XDigit}{8})\\.(\\p{XDigit}{8}|whole)\\.jsonl$");

    private record RecordReference(StoredObject file, long parent) {}

    /** The state of the index relative to the records up to the marker. */
    private enum IndexState {
        CURRENT,
        RESET,
        RECORDS_LOST
    }

    private final CommitRecordStore records;
    private final StagingDirectory stagingDirectory;
    private final LedgerIndex index;
    private final TempStorage tempStorage;
    private CommitHeader header = CommitHeader.NONE;
    private long marker = NONE;
    private IndexState indexState = IndexState.CURRENT;

    /** Opens the records in {@code directory}, which must end with a slash. */
    public LinkedCommitLog(String directory, StagingDirectory stagingDirectory, TempStorage tempStorage) {
        this.tempStorage = tempStorage;
        this.index = new LedgerIndex(tempStorage);
        this.records = new CommitRecordStore(stagingDirectory.store(), directory);
        this.stagingDirectory = stagingDirectory;
    }

    public CommitHeader getHeader() {
        return header;
    }

    public LedgerIndex getIndex() {
        return index;
    }

    /** Replays the records up to the marker {@code targetMarker}. Returns false if one of them is missing. */
    public boolean replayTo(long targetMarker) {
        if (indexState != IndexState.CURRENT || (targetMarker == NONE && marker != NONE)) {
            close();
        }
        if (targetMarker == marker) {
            return true;
        }
        Map<Long, RecordReference> references = listRecords();
        Deque<StoredObject> unread = new ArrayDeque<>();
        long currentMarker = targetMarker;
        while (currentMarker != NONE && currentMarker != marker) {
            RecordReference reference = references.get(currentMarker);
            if (reference == null) {
                return false;
            }
            unread.push(reference.file);
            currentMarker = reference.parent;
        }
        if (currentMarker == NONE) {
            index.close();
        }
        try {
            unread.forEach(file -> records.readRecord(file, stored -> header = stored, index::applyEntry));
        } catch (RuntimeException e) {
            // The index may contain a partially applied record.
            close();
            throw e;
        }
        marker = targetMarker;
        return true;
    }

    /** Continues with an empty index from the marker {@code targetMarker}, whose records are missing. */
    public void skipTo(long targetMarker) {
        close();
        marker = targetMarker;
        indexState = IndexState.RECORDS_LOST;
    }

    public boolean hasLostRecords() {
        return indexState == IndexState.RECORDS_LOST;
    }

    private Map<Long, RecordReference> listRecords() {
        Map<Long, RecordReference> references = new HashMap<>();
        records.listFiles(records.directory()).forEach((path, file) -> {
            Matcher name = RECORD_NAME.matcher(path);
            if (name.find()) {
                long number = Long.parseLong(name.group(1));
                long parent = name.group(3).equals("whole") ? NONE : toMarker(number - 1, name.group(3));
                references.put(toMarker(number, name.group(2)), new RecordReference(file, parent));
            }
        });
        return references;
    }

    private static long toMarker(long number, String nonce) {
        return (number << Integer.SIZE) | Long.parseLong(nonce, 16);
    }

    private static String formatNonce(long marker) {
        return HexFormat.of().toHexDigits((int) marker);
    }

    /**
     * Clears the ledger and the committed runs until the next {@link #replayTo}. Committing a record before then makes
     * the reset permanent.
     */
    public void resetLedger() {
        index.close();
        header = header.resetGeneration();
        indexState = IndexState.RESET;
    }

    private long getNextRecordNumber() {
        return (marker >> Integer.SIZE) + 1;
    }

    /** A stored record that takes effect only when its marker is committed. */
    public record PendingRecord(long marker, String path) {}

    public PendingRecord writePendingRecord(CommitHeader next, LedgerIndex entries) {
        long number = getNextRecordNumber();
        boolean isSnapshot =
                marker == NONE || indexState == IndexState.RESET || next.replaces() || number % SNAPSHOT_INTERVAL == 0;
        String nonce = formatNonce(next.commitId().getLeastSignificantBits());
        String path = String.format(
                Locale.ROOT,
                "%sprogress-%012d.%s.%s.jsonl",
                records.directory(),
                number,
                nonce,
                isSnapshot ? "whole" : formatNonce(marker));
        try (CommitRecordWriter recordWriter =
                        new CommitRecordWriter(number, next, stagingDirectory.path(), tempStorage);
                Upload upload = records.store().startUpload(path, recordWriter.getStagingPrefix())) {
            if (isSnapshot && !next.replaces()) {
                index.streamEntries("").forEach(recordWriter::addEntry);
            }
            entries.streamEntries("").forEach(recordWriter::addEntry);
            recordWriter.copyTo(upload);
            if (records.store().publish(upload.finish()) != ObjectStore.PublishResult.DONE) {
                throw new CommitConflictException("the progress record " + path + " could not be stored");
            }
        }
        return new PendingRecord(toMarker(number, nonce), path);
    }

    public void deletePendingRecord(PendingRecord uncommitted) {
        records.store().delete(uncommitted.path);
    }

    /**
     * Applies committed entries to the index. {@code committed} is empty if no table exists yet, and the entries are
     * then not persisted.
     */
    public void applyCommit(Optional<PendingRecord> committed, CommitHeader next, LedgerIndex entries) {
        if (next.replaces()) {
            index.close();
        }
        entries.streamEntries("").forEach(index::applyEntry);
        committed.ifPresent(pendingRecord -> {
            header = next;
            marker = pendingRecord.marker;
            indexState = IndexState.CURRENT;
        });
    }

    /**
     * After a snapshot, deletes the records that are more than one snapshot interval old, which a slow reader no longer
     * needs.
     */
    public void deleteObsoleteRecords() {
        long number = marker >> Integer.SIZE;
        if (number % SNAPSHOT_INTERVAL == 0) {
            listRecords().forEach((oldMarker, reference) -> {
                if (oldMarker >> Integer.SIZE < number - SNAPSHOT_INTERVAL) {
                    records.store().delete(reference.file.path());
                }
            });
        }
    }

    /** Discards all cached state. The log can be replayed again afterwards. */
    @Override
    public void close() {
        index.close();
        header = CommitHeader.NONE;
        marker = NONE;
        indexState = IndexState.CURRENT;
    }
}
