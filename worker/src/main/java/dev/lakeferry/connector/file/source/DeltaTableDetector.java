package dev.lakeferry.connector.file.source;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.io.storage.ObjectStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;

/**
 * Detects files of Delta tables by a log in an ancestor directory. Such files can contain deleted rows, so they must
 * not be read as plain Parquet.
 */
public final class DeltaTableDetector {
    private static final String LOG_DIRECTORY = "_delta_log/";
    private static final int MAX_CACHED_DIRECTORIES = 10_000;
    private static final int MAX_CONCURRENT_LOOKUPS = 32;

    private final ObjectStore store;
    private final Semaphore lookupPermits = new Semaphore(MAX_CONCURRENT_LOOKUPS, true);
    private final Map<String, Future<Boolean>> hasLogByDirectory = new LinkedHashMap<>() {
        @Override
        protected boolean removeEldestEntry(Map.Entry<String, Future<Boolean>> eldest) {
            return size() > MAX_CACHED_DIRECTORIES;
        }
    };
    private final TaskExecutor taskExecutor;

    public DeltaTableDetector(ObjectStore store, TaskExecutor taskExecutor) {
        this.taskExecutor = taskExecutor;
        this.store = store;
    }

    /** Starts the lookups for {@code path} in the background, so that {@link #requireOutsideTable} need not wait. */
    void prefetch(String path) {
        for (String directory : getAncestorDirectories(path)) {
            var _ = checkForLogAsync(directory);
        }
    }

    void requireOutsideTable(String path) {
        findEnclosingTable(path).ifPresent(directory -> {
            throw createDeltaFileFailure(path, directory);
        });
    }

    /** Returns the directory of the Delta table that contains the file {@code path}, which need not exist. */
    public Optional<String> findEnclosingTable(String path) {
        prefetch(path);
        return getAncestorDirectories(path).stream()
                .filter(directory -> Futures.await(checkForLogAsync(directory)))
                .findFirst();
    }

    void requireOutsideLog(String path) {
        int logIndex = ("/" + path).indexOf("/" + LOG_DIRECTORY);
        if (logIndex >= 0) {
            throw createDeltaFileFailure(path, path.substring(0, logIndex));
        }
    }

    private Failure createDeltaFileFailure(String path, String directory) {
        return new Failure.Misconfigured(
                ErrorCode.SOURCE_INSIDE_DELTA_TABLE,
                ("%s%s belongs to the Delta table %1$s%s, whose files also hold rows that were deleted or replaced. "
                                + "Read it with spec.delta.path, or exclude it with files.exclude")
                        .formatted(store.getRoot(), path, directory));
    }

    /** Returns the ancestors of {@code path}, except partition directories, which cannot be table roots. */
    private static List<String> getAncestorDirectories(String path) {
        List<String> directories = new ArrayList<>(List.of(""));
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            if (path.lastIndexOf('=', slash) <= path.lastIndexOf('/', slash - 1)) {
                directories.add(path.substring(0, slash + 1));
            }
        }
        return directories;
    }

    private synchronized Future<Boolean> checkForLogAsync(String directory) {
        return hasLogByDirectory.computeIfAbsent(directory, _ -> {
            FutureTask<Boolean> task = new FutureTask<>(() -> containsLog(directory));
            taskExecutor.startIoTask(task);
            return task;
        });
    }

    private boolean containsLog(String directory) throws InterruptedException {
        lookupPermits.acquire();
        try {
            return store.hasObjectWithPrefix(directory + LOG_DIRECTORY);
        } catch (Failure.Misconfigured e) {
            // The credential is scoped to a subdirectory, or has no list permission.
            return false;
        } finally {
            lookupPermits.release();
        }
    }
}
