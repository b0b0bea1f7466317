package dev.lakeferry.connector.lakehouse;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.context.TaskExecutor;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads selected columns of a table's files sequentially, and opens the next few in the background. Not thread-safe.
 */
public final class DataFileScanner implements AutoCloseable {
    private static final int PREFETCHED_FILE_COUNT = 6;

    private record PendingOpen(DataFile file, Future<DataFileReader> reader) {}

    private record OpenFile(DataFile file, DataFileReader reader) {}

    private final int[] columns;
    private final Iterator<DataFile> files;
    private final ExecutorService executor;
    private final Deque<PendingOpen> pendingFiles = new ArrayDeque<>();
    private @Nullable OpenFile current;

    public DataFileScanner(int[] columns, Stream<DataFile> files, TaskExecutor taskExecutor) {
        this.executor = taskExecutor.createIoExecutor();

        this.columns = columns;
        this.files = files.iterator();
    }

    /** Advances to the next file, discarding the unread rows of the current one. Returns false after the last file. */
    public boolean nextFile() {
        closeCurrent();
        while (pendingFiles.size() < PREFETCHED_FILE_COUNT && files.hasNext()) {
            DataFile file = files.next();
            pendingFiles.add(new PendingOpen(file, executor.submit(() -> file.openReader(columns))));
        }
        if (pendingFiles.isEmpty()) {
            return false;
        }
        PendingOpen next = pendingFiles.remove();
        current = new OpenFile(next.file, Futures.await(next.reader));
        return true;
    }

    public DataFile getCurrentFile() {
        return requireNonNull(current).file;
    }

    /** Fills a batch of the columns. Returns false at the end of the file, or before the first. */
    public boolean read(Batch output) {
        return current != null && current.reader.read(output);
    }

    private void closeCurrent() {
        if (current != null) {
            current.reader.close();
            current = null;
        }
    }

    /** A file that has not been read from holds only memory. */
    @Override
    public void close() {
        executor.shutdownNow();
        closeCurrent();
    }
}
