package dev.lakeferry.ledger.commitlog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.common.Json;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * Finalizes a commit record: publishes its files, stores its outcome, and deletes the files that it makes obsolete. It
 * is idempotent, so several workers can run it concurrently or after a crash.
 */
final class CommitFinalizer {
    /** The content of the outcome file of a successful commit. */
    private record StoredOutcome(
            @JsonProperty("status") String status,
            @JsonProperty("time") String time,
            @JsonProperty("files") List<String> files) {}

    private final CommitRecordStore records;
    private final CommitLogPaths paths;
    private final ObjectStore store;
    private final long recordNumber;
    private final StoredObject commitRecord;
    private final Map<String, StoredObject> listedFiles;

    /** Prepares to finalize record {@code recordNumber}. {@code listedFiles} is a listing of its directory, which may be stale. */
    CommitFinalizer(CommitRecordStore records, long recordNumber, Map<String, StoredObject> listedFiles) {
        this.records = records;
        this.paths = new CommitLogPaths(records.directory());
        this.store = records.store();
        this.recordNumber = recordNumber;
        this.commitRecord = requireNonNull(listedFiles.get(paths.getCommitPath(recordNumber)));
        this.listedFiles = listedFiles;
    }

    /** Returns whether the record is committed. It is aborted if one of its files cannot be published. */
    boolean resolveOutcome() {
        StoredObject outcome = listedFiles.get(paths.getOutcomePath(recordNumber));
        return (outcome != null ? outcome : publishFiles()).size() > 0;
    }

    private StoredObject publishFiles() {
        List<CommitHeader> headers = new ArrayList<>();
        List<StagedFile> files = new ArrayList<>();
        records.readRecord(
                commitRecord,
                headers::add,
                entry -> Optional.ofNullable(entry.file()).ifPresent(files::add));
        boolean complete = files.stream().allMatch(file -> store.publish(file) == ObjectStore.PublishResult.DONE);
        String content = !complete
                ? ""
                : Json.write(new StoredOutcome(
                        "complete",
                        headers.getFirst().toInstant().toString(),
                        files.stream().map(StagedFile::path).toList()));
        createFile(paths.getOutcomePath(recordNumber), content);
        return store.find(paths.getOutcomePath(recordNumber))
                .orElseThrow(() -> new CommitConflictException("the outcome of a commit could not be stored"));
    }

    /**
     * Deletes the files of an aborted record. Each is published first, which consumes the staged upload so that a stale
     * worker cannot publish it later.
     */
    void rollBackFiles(FileDeletions deletions) {
        cleanUpFiles(entry -> entry.file() == null
                || store.publish(entry.file()) != ObjectStore.PublishResult.DONE
                || deletions.deleteFile(entry.file(), recordNumber));
    }

    void removeReplacedFiles(FileDeletions deletions) {
        cleanUpFiles(entry -> entry.removed() == null || deletions.deleteFile(entry.removed(), recordNumber));
    }

    /** Marks the record as cleaned only if {@code removal} returns true for every line, so that later runs retry. */
    private void cleanUpFiles(Predicate<CommitLogEntry> removal) {
        if (!listedFiles.containsKey(paths.getCleanedMarkerPath(recordNumber))) {
            AtomicBoolean isComplete = new AtomicBoolean(true);
            records.readRecord(commitRecord, _ -> {}, entry -> {
                if (!removal.test(entry)) {
                    isComplete.set(false);
                }
            });
            if (isComplete.get()) {
                createFile(paths.getCleanedMarkerPath(recordNumber), "");
            }
        }
    }

    private void createFile(String path, String content) {
        records.createIfAbsent(
                path,
                paths.getStagingPrefix(recordNumber, UUID.randomUUID()),
                upload -> upload.write(content.getBytes(UTF_8)));
    }
}
