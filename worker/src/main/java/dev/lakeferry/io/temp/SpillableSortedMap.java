package dev.lakeferry.io.temp;

import dev.lakeferry.common.error.TempDirectoryFailures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.h2.mvstore.MVStore;
import org.jspecify.annotations.Nullable;

/**
 * A sorted string map that spills to the temporary directory when it is large, to bound heap usage. Not thread-safe.
 */
public final class SpillableSortedMap implements AutoCloseable {
    private static final long MAX_CHARACTERS_IN_HEAP = 4 << 20;
    private static final int CACHE_MEGABYTES = 8;

    private Map<String, String> entries = new TreeMap<>();
    private final TempStorage tempStorage;
    private long characterCount;
    private @Nullable MVStore diskStore;

    public SpillableSortedMap(TempStorage tempStorage) {
        this.tempStorage = tempStorage;
    }

    public void put(String key, String value) {
        entries.put(key, value);
        characterCount += key.length() + value.length();
        if (characterCount > MAX_CHARACTERS_IN_HEAP) {
            characterCount = 0;
            spillToDisk();
        }
    }

    private void spillToDisk() {
        if (diskStore == null) {
            try {
                Path file = tempStorage.createEmptyFile(null);
                diskStore = new MVStore.Builder()
                        .fileName(file.toString())
                        .cacheSize(CACHE_MEGABYTES)
                        .autoCommitDisabled()
                        .open();
                // Unlink the open file, so that it is removed even if the worker is killed.
                Files.delete(file);
            } catch (IOException e) {
                throw TempDirectoryFailures.translateError(e);
            }
            Map<String, String> diskEntries = diskStore.openMap("entries");
            diskEntries.putAll(entries);
            entries = diskEntries;
        }
        diskStore.commit();
    }

    public @Nullable String get(String key) {
        return entries.get(key);
    }

    public void remove(String key) {
        entries.remove(key);
    }

    /** Returns the entries in key order. The map must not be modified during iteration. */
    public Iterable<Map.Entry<String, String>> getEntries() {
        return entries.entrySet();
    }

    /** Empties the map, which can then be used again. */
    @Override
    public void close() {
        if (diskStore != null) {
            diskStore.closeImmediately();
            diskStore = null;
        }
        entries = new TreeMap<>();
        characterCount = 0;
    }
}
