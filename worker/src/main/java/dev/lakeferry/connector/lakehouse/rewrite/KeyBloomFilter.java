package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.sort.ExternalSorter;
import java.nio.ByteBuffer;
import org.apache.parquet.column.values.bloomfilter.XxHash;

/**
 * A Bloom filter of key hashes. Beyond two million keys its false positive rate rises, which only causes unnecessary
 * rewrites.
 */
final class KeyBloomFilter {
    private static final int BITS_PER_KEY = 128;
    private static final int MAX_BITS = 1 << 28;
    private static final int HASH_FUNCTION_COUNT = 8;
    private static final XxHash HASH = new XxHash();

    private final long[] words;
    private final int mask;

    KeyBloomFilter(long keyCount) {
        int bitCount = Integer.highestOneBit(Math.clamp(2 * keyCount * BITS_PER_KEY, 1 << 16, MAX_BITS));
        words = new long[bitCount / Long.SIZE];
        mask = bitCount - 1;
    }

    /** Returns a hash that is narrow enough to be a {@link ExternalSorter} key. */
    static long hashKey(ByteArrayBuilder key, int from) {
        return HASH.hashByteBuffer(ByteBuffer.wrap(key.getArray(), from, key.getLength() - from))
                >>> (Long.SIZE - ExternalSorter.KEY_BITS);
    }

    void add(long hash) {
        for (int i = 0; i < HASH_FUNCTION_COUNT; i++) {
            int bit = getBitIndex(hash, i);
            words[bit / Long.SIZE] |= 1L << bit;
        }
    }

    boolean mightContain(long hash) {
        for (int i = 0; i < HASH_FUNCTION_COUNT; i++) {
            int bit = getBitIndex(hash, i);
            if ((words[bit / Long.SIZE] & (1L << bit)) == 0) {
                return false;
            }
        }
        return true;
    }

    private int getBitIndex(long hash, int probe) {
        return (int) (((hash + ((long) probe << ExternalSorter.KEY_BITS)) * 0x9E3779B97F4A7C15L + probe * (hash << 21))
                        >>> 34)
                & mask;
    }
}
