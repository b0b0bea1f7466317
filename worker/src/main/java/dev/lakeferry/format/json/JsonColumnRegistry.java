package dev.lakeferry.format.json;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.json.JsonString;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.io.FormatException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Maps a file's JSON keys to columns. Keys that differ only in case or surrounding whitespace share a column, unless a
 * record or the table has both.
 */
final class JsonColumnRegistry {
    static final int UNKNOWN = -1;
    static final int NOT_REQUESTED = -2;
    private static final int KEY_CACHE_SIZE = 256;

    private final ReadOptions readOptions;
    private final @Nullable LateKeyTracker lateKeys;
    private final Map<String, Integer> columnByKey = new HashMap<>();
    private final Map<String, Map<String, Integer>> columnsByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> names = new HashSet<>();
    private final List<Column> columns = new ArrayList<>();
    private final byte[][] cachedKeys = new byte[KEY_CACHE_SIZE][0];
    private final int[] cachedColumns = new int[KEY_CACHE_SIZE];
    private Schema schema = new Schema(List.of());
    private int requestedKeyCount;

    JsonColumnRegistry(ReadOptions readOptions) {
        this(readOptions, null);
    }

    private JsonColumnRegistry(ReadOptions readOptions, @Nullable LateKeyTracker lateKeys) {
        this.readOptions = readOptions;
        this.lateKeys = lateKeys;
    }

    /** Returns a copy that reports each further key to {@code tracker}. Threads can copy a registry that no longer changes. */
    JsonColumnRegistry copyForSplit(ReadOptions splitOptions, LateKeyTracker tracker) {
        JsonColumnRegistry copy = new JsonColumnRegistry(splitOptions, tracker);
        copy.columnByKey.putAll(columnByKey);
        columnsByName.forEach((name, variants) -> copy.columnsByName.put(name, new HashMap<>(variants)));
        copy.names.addAll(names);
        copy.columns.addAll(columns);
        copy.schema = schema;
        copy.requestedKeyCount = requestedKeyCount;
        return copy;
    }

    /** Returns the column index of {@code key}, or {@link #UNKNOWN} or {@link #NOT_REQUESTED}. */
    int findColumn(String key) {
        Integer column = columnByKey.get(key);
        if (column != null || readOptions.columnFilter().test(toColumnName(key))) {
            return column == null ? UNKNOWN : column;
        }
        if (columnByKey.size() < 2 * SchemaLimits.MAX_COLUMNS) {
            columnByKey.put(key, NOT_REQUESTED);
        }
        return NOT_REQUESTED;
    }

    /**
     * Cached lookup for the key at index {@code keyIndex} of a record. Most records have the same keys as the previous one.
     */
    int findColumn(JsonString key, int keyIndex) {
        int slot = keyIndex % KEY_CACHE_SIZE;
        if (cachedColumns[slot] == UNKNOWN || !key.matchesSnapshot(cachedKeys[slot])) {
            cachedKeys[slot] = key.createSnapshot();
            cachedColumns[slot] = findColumn(key.toString());
        }
        return cachedColumns[slot];
    }

    private static String toColumnName(String key) {
        return key.isBlank() ? "_empty" : key.strip();
    }

    /** Registers all keys of one record, and adds columns for new keys. */
    void registerKeys(List<String> keys, long line) {
        BitSet usedColumns = new BitSet();
        keys.stream().mapToInt(this::findColumn).filter(column -> column >= 0).forEach(usedColumns::set);
        for (String key : keys) {
            if (findColumn(key) != UNKNOWN) {
                continue;
            }
            if (requestedKeyCount == SchemaLimits.MAX_COLUMNS) {
                throw new FormatException(
                        ErrorCode.FORMAT_LIMIT_EXCEEDED,
                        line,
                        "the records have more than 10,000 different keys, which is the limit. "
                                + "Declare the columns that you need, and set undeclaredColumns to Ignore");
            }
            requestedKeyCount++;
            Map<String, Integer> columnByDestination =
                    columnsByName.computeIfAbsent(toColumnName(key), _ -> new HashMap<>());
            String destination = readOptions.targetColumnResolver().apply(toColumnName(key));
            if (lateKeys != null) {
                boolean isVariant = !columnByDestination.isEmpty() || names.contains(toColumnName(key));
                lateKeys.addKey(key, toColumnName(key), destination, isVariant);
            }
            int column = columnByDestination.getOrDefault(destination, UNKNOWN);
            if (column == UNKNOWN || usedColumns.get(column)) {
                String name = toColumnName(key);
                for (int suffix = 2; !names.add(name); suffix++) {
                    name = toColumnName(key) + "_" + suffix;
                }
                column = columns.size();
                columns.add(Column.ofTokens(name));
                columnByDestination.putIfAbsent(destination, column);
            }
            columnByKey.put(key, column);
            usedColumns.set(column);
        }
    }

    Schema getSchema() {
        if (schema.size() < columns.size()) {
            schema = new Schema(List.copyOf(columns));
        }
        return schema;
    }
}
