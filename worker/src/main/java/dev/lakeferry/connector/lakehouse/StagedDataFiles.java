package dev.lakeferry.connector.lakehouse;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.storage.Upload;
import dev.lakeferry.io.temp.SpillableSortedMap;
import dev.lakeferry.spi.destination.CommitConflictException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * Data files that are not committed yet. They stay staged until just before the commit, so that a killed worker leaves
 * none in the table's directory. A long list is spilled to disk. Not thread-safe.
 */
public final class StagedDataFiles implements AutoCloseable {
    /** Small files are finished several at once, since there may be one for each of thousands of partitions. */
    private static final int MAX_CONCURRENT_REQUESTS = 16;

    private static final long SMALL_FILE_BYTES = 1 << 20;

    private record Entry(AddedDataFile file, StagedFile staged) {}

    private final String tableName;
    private final ObjectStore store;
    private final String tablePrefix;
    private final String stagingDirectory;
    private final SpillableSortedMap entries;
    private final ExecutorService executor;
    private final Deque<Future<Entry>> pendingUploads = new ArrayDeque<>();
    private boolean mayBePublished;

    /** {@code tablePrefix} is the table's directory in {@code store}. It is empty, or ends with a slash. */
    public StagedDataFiles(
            String tableName,
            ObjectStore store,
            String tablePrefix,
            String stagingDirectory,
            WorkerContext workerContext) {
        this.executor = workerContext.executor().createIoExecutor();
        this.entries = new SpillableSortedMap(workerContext.tempStorage());
        this.tableName = tableName;
        this.store = store;
        this.tablePrefix = tablePrefix;
        this.stagingDirectory = stagingDirectory;
    }

    /** Starts the upload of a file whose {@code path} is relative to the table's directory. */
    public Upload startUpload(String path) {
        return store.startUpload(tablePrefix + path, stagingDirectory);
    }

    /** Finishes and closes {@code upload}, possibly in the background. */
    public void finishUpload(Upload upload, AddedDataFile file) {
        pendingUploads.add(executor.submit(() -> {
            try (upload) {
                return new Entry(file, upload.finish());
            }
        }));
        awaitUploads(file.size() < SMALL_FILE_BYTES ? MAX_CONCURRENT_REQUESTS : 0);
    }

    void awaitUploads(int maxPending) {
        while (pendingUploads.size() > maxPending) {
            Entry entry = Futures.await(pendingUploads.remove());
            entries.put(entry.file.path(), Json.write(entry));
        }
    }

    public void publishFiles() {
        mayBePublished = true;
        forEachStaged(file -> {
            if (store.publish(file) != ObjectStore.PublishResult.DONE) {
                throw new CommitConflictException("a staged file of " + tableName + " was removed");
            }
        });
    }

    public Stream<AddedDataFile> streamFiles() {
        return streamEntries().map(Entry::file);
    }

    /** Deletes all files. Call it only if no commit can reference them. */
    public void deleteFiles() {
        awaitUploads(0);
        forEachStaged(file -> {
            store.delete(file.resolveWorkPath());
            if (mayBePublished) {
                store.delete(file.path());
            }
        });
    }

    private void forEachStaged(Consumer<StagedFile> action) {
        streamEntries()
                .map(Entry::staged)
                .gather(Gatherers.mapConcurrent(MAX_CONCURRENT_REQUESTS, file -> {
                    action.accept(file);
                    return file;
                }))
                .forEach(_ -> {});
    }

    private Stream<Entry> streamEntries() {
        return StreamSupport.stream(entries.getEntries().spliterator(), false).map(entry -> {
            return Json.read(entry.getValue(), Entry.class);
        });
    }

    @Override
    public void close() {
        executor.shutdownNow();
        entries.close();
    }
}
