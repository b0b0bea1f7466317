package dev.lakeferry.format.json;

import java.util.Map;
import java.util.TreeMap;

/**
 * Decides whether a split can give another result than a sequential read, because of a key that the file's first records lack. A
 * split does not know which of these keys the splits before it have, nor in which order.
 */
final class LateKeyTracker {
    /** The late keys of all splits of one file. This class is thread-safe. */
    static final class FileKeys {
        private final Map<String, String> keyByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

        /** Returns false if another key has a case variant of the name {@code columnName}. */
        private synchronized boolean reserveName(String columnName, String key) {
            return keyByName.computeIfAbsent(columnName, _ -> key).equals(key);
        }
    }

    private final FileKeys fileKeys;
    private boolean hasUnmappedKey;
    private boolean needsSequentialRead;

    LateKeyTracker(FileKeys fileKeys) {
        this.fileKeys = fileKeys;
    }

    /**
     * Records a new key of the split.
     *
     * @param targetColumn the table's column for the key, or the empty string
     * @param isVariant whether the split already has a key or column with the same name, apart from case and whitespace
     */
    void addKey(String key, String columnName, String targetColumn, boolean isVariant) {
        hasUnmappedKey |= targetColumn.isEmpty();
        needsSequentialRead |= isVariant
                || !fileKeys.reserveName(columnName, key)
                || (!targetColumn.isEmpty() && !fileKeys.reserveName(targetColumn, key));
    }

    /**
     * Must be called before each batch. If the engine continues although a key has no column in the table, it collects or omits the
     * key. The order of collected keys, and the warning about omitted ones, depend on all earlier records.
     */
    void startBatch() {
        needsSequentialRead |= hasUnmappedKey;
    }

    boolean needsSequentialRead() {
        return needsSequentialRead;
    }
}
