package dev.lakeferry.ledger.commitlog;

import dev.lakeferry.io.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The directory in which concurrent workers stage their files. {@code path} ends with a slash. */
public record StagingDirectory(ObjectStore store, String path, InstantSource clock) {
    /** If a file of a running worker is deleted after this time, its commit fails and is retried. */
    private static final Duration MAX_STAGING_AGE = Duration.ofDays(1);

    /** Deletes the files that terminated workers have left behind. */
    public void deleteExpiredFiles() {
        Instant cutoff = clock.instant().minus(MAX_STAGING_AGE);
        new CommitRecordStore(store, path)
                .listFiles(path).values().stream()
                        .filter(file -> file.modified().isBefore(cutoff))
                        .forEach(file -> store.delete(file.path()));
    }
}
