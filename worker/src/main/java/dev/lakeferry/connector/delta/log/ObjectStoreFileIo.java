package dev.lakeferry.connector.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.io.storage.ObjectStore;
import dev.lakeferry.io.storage.StoredObject;
import dev.lakeferry.io.storage.Upload;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Implements Kernel's file I/O on an object store. Kernel sees every table at {@link #ROOT}, so it never parses a
 * user-supplied path.
 */
final class ObjectStoreFileIo implements FileIO {
    static final String ROOT = "lakeferry://store/table";

    /** The versions that share this many leading digits of their twenty are listed together. */
    private static final int GROUP_DIGITS = 17;

    /** A checkpoint's row group is held in memory. */
    private static final Map<String, String> SETTINGS =
            Map.of("parquet.block.size", Integer.toString(16 << 20), "parquet.compression", "snappy");

    private final TableLocation location;
    private final ObjectStore store;

    /** The latest listing, which avoids a request for each file's ETag. */
    private NavigableMap<String, StoredObject> listingCache = new TreeMap<>();

    /** The file that is being written. */
    private @Nullable ObjectStoreOutputStream currentOutput;

    ObjectStoreFileIo(TableLocation location) {
        this.location = location;
        this.store = location.store();
    }

    private String toStorePath(String path) {

        if (!path.startsWith(ROOT + "/") || (path + "/").contains("/../")) {
            throw location.createExternalFileFailure();
        }
        return location.prefix() + path.substring(ROOT.length() + 1);
    }

    /**
     * Lists the log from {@code path}. Not every store can start a listing at a name, so this lists one version group
     * after another; there are no gaps after a checkpoint.
     */
    @Override
    public CloseableIterator<FileStatus> listFrom(String path) {
        String firstPath = toStorePath(path);
        String logDirectory = firstPath.substring(0, firstPath.lastIndexOf('/') + 1);
        listingCache = new TreeMap<>();
        if (firstPath.substring(logDirectory.length()).matches("\\d{20}\\..*")) {
            long group = Long.parseLong(firstPath, logDirectory.length(), logDirectory.length() + GROUP_DIGITS, 10);
            while (group > 0 && listVersionGroup(logDirectory + String.format(Locale.ROOT, "%017d", group))) {
                group++;
            }
        }
        if (listingCache.isEmpty()) {
            listPrefix(logDirectory);
        }
        return Utils.toCloseableIterator(listingCache.tailMap(firstPath, true).values().stream()
                .filter(file -> file.path().indexOf('/', logDirectory.length()) < 0)
                .map(this::toFileStatus)
                .iterator());
    }

    private boolean listVersionGroup(String group) {
        listPrefix(group);
        return listingCache.containsKey(group + "999.json");
    }

    private void listPrefix(String prefix) {
        store.list(prefix, StringUtils.countMatches(prefix, '/') + 1)
                .forEachRemaining(page -> page.forEach(file -> listingCache.put(file.path(), file)));
    }

    private FileStatus toFileStatus(StoredObject file) {
        return FileStatus.of(
                ROOT + "/" + file.path().substring(location.prefix().length()),
                file.size(),
                file.modified().toEpochMilli());
    }

    private StoredObject findObject(String path) throws FileNotFoundException {
        // The pointer to the last checkpoint is the one file that changes.
        return Optional.ofNullable(path.endsWith("_last_checkpoint") ? null : listingCache.get(toStorePath(path)))
                .or(() -> store.find(toStorePath(path)))
                .orElseThrow(() -> new FileNotFoundException(path + " is missing"));
    }

    @Override
    public FileStatus getFileStatus(String path) throws FileNotFoundException {
        // Kernel asks for the size of a checkpoint as soon as it has closed it.
        return currentOutput != null && path.endsWith(".parquet")
                ? FileStatus.of(path, currentOutput.getPos(), 0)
                : toFileStatus(findObject(path));
    }

    @Override
    public InputFile newInputFile(String path, long size) {
        return new InputFile() {
            @Override
            public long length() throws IOException {
                return findObject(path).size();
            }

            @Override
            public String path() {
                return path;
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                return new ObjectStoreInputStream(store, findObject(path));
            }
        };
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return new OutputFile() {
            @Override
            public String path() {
                return path;
            }

            @Override
            public PositionOutputStream create(boolean atomic) {
                return requireNonNull(currentOutput);
            }

            @Override
            public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
                if (overwrite) {
                    // Only the pointer to the last checkpoint is overwritten, and readers can do without it.
                    store.delete(toStorePath(path));
                }
                createIfComplete(path, out -> {
                    while (lines.hasNext()) {
                        out.write((lines.next() + "\n").getBytes(UTF_8));
                    }
                });
            }
        };
    }

    /** Publishes the file atomically if {@code writer} returns normally and {@code path} does not exist. */
    void createIfComplete(String path, IOConsumer<OutputStream> writer) throws IOException {
        try (Upload upload = store.startUpload(toStorePath(path), location.getStagingDirectory())) {
            ObjectStoreOutputStream output = new ObjectStoreOutputStream(store, upload);
            currentOutput = output;
            writer.accept(output);
            output.publish();
        } finally {
            currentOutput = null;
        }
    }

    @Override
    public String resolvePath(String path) {
        return path;
    }

    @Override
    public boolean mkdirs(String path) {
        return true;
    }

    @Override
    public Optional<String> getConf(String key) {
        return Optional.ofNullable(SETTINGS.get(key));
    }

    @Override
    public boolean delete(String path) {
        throw new UnsupportedOperationException("nothing is deleted from a log");
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) {
        throw new UnsupportedOperationException("only catalog-managed tables copy commits");
    }
}
