package dev.lakeferry.connector.file.source;

import static java.util.stream.Collectors.toCollection;

import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.temp.SpillableSortedMap;
import dev.lakeferry.spi.source.FileChangedException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * Applies the directory commit protocol of Databricks to one listing. A job creates {@code _started_N} in a directory,
 * writes files with {@code -tid-N-} in their names, and then creates {@code _committed_N}, whose JSON lists the names
 * that the job {@code added} and {@code removed}. The markers of a directory are indexed once, on disk if they are many.
 */
final class DatabricksCommits implements AutoCloseable {
    private static final String STARTED = "_started_";
    private static final String COMMITTED = "_committed_";
    private static final Pattern TRANSACTION_ID = Pattern.compile("-tid-(\\d+)-[^/]*$");
    private static final int MAX_CONCURRENT_DIRECTORIES = 16;
    private static final JsonFactory JSON = new JsonFactory();

    /** The sets in the index. Each holds paths. */
    private enum EntryKind {
        INDEXED_DIRECTORY,
        MARKER,
        /** A commit marker that has a complete list of added files. */
        MARKER_WITH_FILE_LIST,
        ADDED_FILE,
        REMOVED_FILE
    }

    private final ObjectStore store;
    private final QuietPeriod quietPeriod;
    private final SpillableSortedMap index;
    private final WorkerContext workerContext;

    DatabricksCommits(ObjectStore store, QuietPeriod quietPeriod, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.index = new SpillableSortedMap(workerContext.tempStorage());
        this.store = store;
        this.quietPeriod = quietPeriod;
    }

    /**
     * Returns the committed files among {@code selected}.
     *
     * @param page the listed files, with any markers, from which {@code selected} was taken
     */
    List<StoredObject> retainCommitted(List<StoredObject> selected, List<StoredObject> page) {
        Set<String> directories = page.stream()
                .map(StoredObject::path)
                .filter(path ->
                        path.startsWith(COMMITTED, path.lastIndexOf('/') + 1) || findTransactionId(path) != null)
                .map(DatabricksCommits::getDirectory)
                .collect(toCollection(LinkedHashSet::new));
        if (!directories.isEmpty()) {
            // A marker can be on an earlier page than the files that it removes, so a page of markers is indexed too.
            Set<String> inUse = selected.stream()
                    .map(object -> getDirectory(object.path()))
                    .collect(toCollection(LinkedHashSet::new));
            inUse.add(getDirectory(page.getLast().path()));
            directories.retainAll(inUse);
            directories.stream()
                    .filter(directory -> !contains(EntryKind.INDEXED_DIRECTORY, directory))
                    .gather(Gatherers.mapConcurrent(MAX_CONCURRENT_DIRECTORIES, this::indexDirectory))
                    .forEach(directory -> add(EntryKind.INDEXED_DIRECTORY, directory));
        }
        return selected.stream().filter(object -> isCommitted(object.path())).toList();
    }

    /** A file whose transaction has no marker is committed, because VACUUM deletes the markers of old commits. */
    private boolean isCommitted(String path) {
        if (contains(EntryKind.REMOVED_FILE, path)) {
            return false;
        }
        String transactionId = findTransactionId(path);
        if (transactionId == null) {
            return true;
        }
        String commitMarker = getDirectory(path) + COMMITTED + transactionId;
        if (contains(EntryKind.MARKER_WITH_FILE_LIST, commitMarker)) {
            // A failed or speculative task can leave a copy of rows that another task committed.
            return contains(EntryKind.ADDED_FILE, path);
        }
        return contains(EntryKind.MARKER, commitMarker)
                || !contains(EntryKind.MARKER, getDirectory(path) + STARTED + transactionId);
    }

    private String indexDirectory(String directory) {
        int depth = directory.split("/", -1).length;
        for (Iterator<List<StoredObject>> pages = store.list(directory + "_", depth); pages.hasNext(); ) {
            for (StoredObject object : pages.next()) {
                String path = object.path();
                boolean isCommitMarker = path.startsWith(directory + COMMITTED);
                if (getDirectory(path).equals(directory) && (isCommitMarker || path.startsWith(directory + STARTED))) {
                    add(EntryKind.MARKER, path);
                    if (isCommitMarker) {
                        indexCommit(object);
                    }
                }
            }
        }
        return directory;
    }

    /** A marker that stays unreadable after its quiet period commits all the files of its transaction. */
    private void indexCommit(StoredObject marker) {
        Instant readStart = workerContext.clock().instant();
        if (!tryIndexFileLists(marker)) {
            quietPeriod.awaitCurrentVersion(marker, readStart).ifPresent(this::tryIndexFileLists);
        }
    }

    /** Returns false if {@code marker} is not a complete JSON object. */
    private boolean tryIndexFileLists(StoredObject marker) {
        try (BlockPrefetcher blocks = new BlockPrefetcher(
                        store, List.of(BlockPrefetcher.RangeRequest.ofWholeFile(marker)), workerContext.executor());
                InputStream bytes = new ChecksumInputStream(blocks, List.of());
                JsonParser parser = JSON.createParser(ObjectReadContext.empty(), bytes)) {
            if (parser.nextToken() != JsonToken.START_OBJECT) {
                return false;
            }
            for (String field = parser.nextName(); field != null; field = parser.nextName()) {
                boolean isAdded = field.equals("added");
                if (parser.nextToken() != JsonToken.START_ARRAY || !(isAdded || field.equals("removed"))) {
                    parser.skipChildren();
                    continue;
                }
                while (parser.nextToken() == JsonToken.VALUE_STRING) {
                    add(
                            isAdded ? EntryKind.ADDED_FILE : EntryKind.REMOVED_FILE,
                            getDirectory(marker.path()) + parser.getString());
                }
                if (isAdded) {
                    add(EntryKind.MARKER_WITH_FILE_LIST, marker.path());
                }
            }
            return true;
        } catch (IOException | JacksonException | FileChangedException e) {
            return false;
        }
    }

    private static @Nullable String findTransactionId(String path) {
        if (!path.contains("-tid-")) {
            return null;
        }
        Matcher matcher = TRANSACTION_ID.matcher(path);
        return matcher.find() ? matcher.group(1) : null;
    }

    private static String getDirectory(String path) {
        return path.substring(0, path.lastIndexOf('/') + 1);
    }

    private synchronized void add(EntryKind kind, String path) {
        index.put(kind + ":" + path, "");
    }

    private synchronized boolean contains(EntryKind kind, String path) {
        return index.get(kind + ":" + path) != null;
    }

    @Override
    public synchronized void close() {
        index.close();
    }
}
