package dev.lakeferry.ledger.commitlog;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Deletes obsolete data files. Files whose deletion the store rejects are tracked, so that they do not block later
 * commits.
 */
public final class FileDeletions {
    private record UndeletedFile(StagedFile file, long recordNumber, String reason) {}

    private final ObjectStore store;
    private final Map<String, UndeletedFile> undeletedByPath = new LinkedHashMap<>();
    private boolean isOwnCommitIncomplete;

    FileDeletions(ObjectStore store) {
        this.store = store;
    }

    /**
     * Deletes a file that record {@code recordNumber} has made obsolete, and returns false if the store refuses. A file
     * of another size is not the one that Lakeferry wrote, and is left alone.
     */
    boolean deleteFile(StagedFile file, long recordNumber) {
        boolean exists = store.find(file.path())
                .filter(found -> found.size() == file.size())
                .isPresent();
        try {
            if (exists) {
                store.delete(file.path());
            }
            return true;
        } catch (Failure.Misconfigured e) {
            undeletedByPath.put(file.path(), new UndeletedFile(file, recordNumber, e.getMessage()));
            return false;
        }
    }

    /** Marks {@code recordNumber} as committed by this process, and returns how many of its files are undeleted. */
    long recordOwnCommit(long recordNumber) {
        long undeletedCount = undeletedByPath.values().stream()
                .filter(undeleted -> undeleted.recordNumber == recordNumber)
                .count();
        isOwnCommitIncomplete |= undeletedCount > 0;
        return undeletedCount;
    }

    Stream<StagedFile> getUndeletedFiles() {
        return undeletedByPath.values().stream().map(UndeletedFile::file);
    }

    /**
     * Reports the undeleted files, whose rows readers see beside the current ones.
     *
     * @param warn receives the message if only earlier runs made these files obsolete
     * @throws Failure.Misconfigured if a commit of this process made one of them obsolete
     */
    public void reportUndeletedFiles(Consumer<String> warn) {
        if (undeletedByPath.isEmpty()) {
            return;
        }
        String message = String.format(
                Locale.ROOT,
                "readers still see obsolete rows in %,d undeleted data file(s). The new rows are committed, and each run retries the deletion: %s",
                undeletedByPath.size(),
                undeletedByPath.values().iterator().next().reason);
        if (isOwnCommitIncomplete) {
            throw new Failure.Misconfigured(ErrorCode.REPLACED_FILE_NOT_DELETED, message);
        }
        warn.accept(message);
    }

    /** Discards the list, which reading the journal again rebuilds. */
    void clear() {
        undeletedByPath.clear();
    }
}
