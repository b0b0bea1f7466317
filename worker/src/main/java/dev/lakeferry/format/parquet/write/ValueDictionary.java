package dev.lakeferry.format.parquet.write;

import dev.lakeferry.data.vector.Swar;
import java.util.Arrays;
import java.util.List;

/** The distinct values of a column chunk, and the dictionary ID of each value. One instance serves many chunks, one at a time. */
final class ValueDictionary {
    /** A reader must hold a dictionary whole. */
    private static final int MAX_BYTES = 2 << 20;

    /** The number of values between cardinality checks. Encoding is abandoned if nearly all of them are distinct. */
    private static final int SAMPLE_SIZE = 4 * 1024;

    private static final long HASH_MULTIPLIER = 0x9E3779B97F4A7C15L;

    /** Copying zeros is fast even before the JIT compiler has optimized a loop. */
    private static final int[] EMPTY_SLOTS = new int[4096];

    private int[] ids = {};
    private int[] firstValueIndexes = {};

    /** For each ID: a value of up to eight bytes itself, or else its hash. */
    private long[] fingerprints = {};

    /** Open addressing in the first {@code 1 << slotBits} elements, at most half full. Each slot has an ID plus one, or 0. */
    private int[] slots = {};

    private int slotBits;
    private int size;
    private long bytes;

    /** Builds the dictionary of {@code values}. Returns false if it would be too large or would not reduce the size. */
    boolean buildIfSmaller(LeafColumnBuffer values) {
        int count = values.getValueCount();
        reset(count);
        for (int start = 0; start < count; start += SAMPLE_SIZE) {
            int end = Math.min(count, start + SAMPLE_SIZE);
            int previousSize = size;
            ensureCapacity(size + end - start);
            if (values.fitsInLong()) {
                addNumbersInBulk(values, start, end);
            } else {
                addByteStringsInBulk(values, start, end);
            }
            bytes += countBytesInBulk(values, previousSize);
            if (bytes > MAX_BYTES || size > getDistinctCountLimit(end, count)) {
                return false;
            }
        }
        return bytes + (long) count * getIdBitWidth() / Byte.SIZE < values.getValueOffset(count);
    }

    /** Builds the dictionary of {@code runs}, the result of {@link LeafColumnBuffer#storeRunValues}. */
    void buildFromRuns(LeafColumnBuffer values, List<ValueRuns.Run> runs) {
        int end = values.getValueCount();
        reset(end);
        ensureCapacity(runs.size());
        addByteStringsInBulk(values, 0, runs.size());
        // Filling from the last run on overwrites no ID that is still needed.
        for (int run = runs.size() - 1; run >= 0; run--) {
            int start = end - runs.get(run).length();
            Arrays.fill(ids, start, end, ids[run]);
            end = start;
        }
    }

    private void reset(int valueCount) {
        if (ids.length < valueCount) {
            ids = new int[valueCount + valueCount / 8];
        }
        size = 0;
        bytes = 0;
        slotBits = 0;
    }

    /** Returns the size of the values of the IDs from {@code firstId} on. */
    private long countBytesInBulk(LeafColumnBuffer values, int firstId) {
        long byteCount = 0;
        for (int id = firstId; id < size; id++) {
            byteCount +=
                    values.getValueOffset(firstValueIndexes[id] + 1) - values.getValueOffset(firstValueIndexes[id]);
        }
        return byteCount;
    }

    /** Returns the expected distinct count of {@code addedCount} values, if they are drawn at random from the largest dictionary that would reduce the size. */
    private static double getDistinctCountLimit(int addedCount, int totalCount) {
        double maxDistinctCount = totalCount / 3.0;
        double expectedCount = -maxDistinctCount * Math.expm1(-addedCount / maxDistinctCount);
        // Values that repeat with a period, such as the hours of a year, are all distinct at first.
        return addedCount < Math.min(totalCount, 4 * SAMPLE_SIZE)
                ? addedCount
                : Math.min(expectedCount, addedCount - addedCount / 16.0);
    }

    private void addNumbersInBulk(LeafColumnBuffer values, int from, int to) {
        int[] table = slots;
        long[] keys = fingerprints;
        int shift = Long.SIZE - slotBits;
        int mask = (1 << slotBits) - 1;
        int count = size;
        for (int value = from; value < to; value++) {
            long key = values.getLongBits(value);
            int slot = getSlot(key, shift);
            int id;
            while ((id = table[slot]) != 0 && keys[id - 1] != key) {
                slot = (slot + 1) & mask;
            }
            if (id == 0) {
                firstValueIndexes[count] = value;
                keys[count] = key;
                id = ++count;
                table[slot] = id;
            }
            ids[value] = id - 1;
        }
        size = count;
    }

    private void addByteStringsInBulk(LeafColumnBuffer values, int from, int to) {
        byte[] data = values.getBytes();
        int[] table = slots;
        long[] keys = fingerprints;
        int shift = Long.SIZE - slotBits;
        int mask = (1 << slotBits) - 1;
        int count = size;
        int start = values.getValueOffset(from);
        for (int value = from; value < to; value++) {
            int end = values.getValueOffset(value + 1);
            // A short string includes its length, so its fingerprint identifies it. The low bit marks the others.
            boolean isShort = end - start < Long.BYTES;
            long key = isShort
                    ? Swar.readWord(data, start) << (Byte.SIZE * (Long.BYTES - end + start))
                    : computeHash(data, start, end) | 1;
            int slot = getSlot(key, shift);
            int id;
            while ((id = table[slot]) != 0
                    && !(keys[id - 1] == key
                            && (isShort
                                    || areEqual(data, values.getValueOffset(firstValueIndexes[id - 1]), start, end)))) {
                slot = (slot + 1) & mask;
            }
            if (id == 0) {
                firstValueIndexes[count] = value;
                keys[count] = key;
                id = ++count;
                table[slot] = id;
            }
            ids[value] = id - 1;
            start = end;
        }
        size = count;
    }

    /** The range has at least eight bytes. */
    private static long computeHash(byte[] data, int from, int to) {
        long hash = 0;
        for (int position = from; position < to - Long.BYTES; position += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ Swar.readWord(data, position)) * HASH_MULTIPLIER, 29);
        }
        return (hash ^ Swar.readWord(data, to - Long.BYTES)) * HASH_MULTIPLIER;
    }

    /** A value of varying size starts with its length, and {@code otherStart} precedes {@code from}, so no read leaves the data. */
    private static boolean areEqual(byte[] data, int otherStart, int from, int to) {
        int distance = otherStart - from;
        long differences = Swar.readWord(data, to - Long.BYTES) ^ Swar.readWord(data, to - Long.BYTES + distance);
        for (int position = from; position < to - Long.BYTES; position += Long.BYTES) {
            differences |= Swar.readWord(data, position) ^ Swar.readWord(data, position + distance);
        }
        return differences == 0;
    }

    private void ensureCapacity(int maxSize) {
        if (firstValueIndexes.length < maxSize) {
            firstValueIndexes = Arrays.copyOf(firstValueIndexes, 2 * maxSize);
            fingerprints = Arrays.copyOf(fingerprints, 2 * maxSize);
        }
        if (2L * maxSize <= 1L << slotBits) {
            return;
        }
        slotBits = Integer.SIZE - Integer.numberOfLeadingZeros(8 * maxSize - 1);
        if (slots.length < 1 << slotBits) {
            slots = new int[1 << slotBits];
        } else {
            for (int from = 0; from < 1 << slotBits; from += EMPTY_SLOTS.length) {
                System.arraycopy(EMPTY_SLOTS, 0, slots, from, Math.min(EMPTY_SLOTS.length, (1 << slotBits) - from));
            }
        }
        insertIdsInBulk();
    }

    private void insertIdsInBulk() {
        for (int id = 0; id < size; id++) {
            int slot = getSlot(fingerprints[id], Long.SIZE - slotBits);
            while (slots[slot] != 0) {
                slot = (slot + 1) & ((1 << slotBits) - 1);
            }
            slots[slot] = id + 1;
        }
    }

    private static int getSlot(long key, int shift) {
        return (int) (((key ^ (key >>> 32)) * HASH_MULTIPLIER) >>> shift);
    }

    int size() {
        return size;
    }

    int getIdBitWidth() {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(size - 1));
    }

    int[] getIds() {
        return ids;
    }

    /** Returns, for each dictionary ID, the index of the first value in the chunk that has it. */
    int[] getFirstValueIndexes() {
        return firstValueIndexes;
    }
}
