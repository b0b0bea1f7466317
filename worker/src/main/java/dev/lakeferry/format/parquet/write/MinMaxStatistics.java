package dev.lakeferry.format.parquet.write;

import dev.lakeferry.common.type.DataType;
import dev.lakeferry.data.vector.Swar;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Computes the minimum and maximum of a column chunk, which readers use to skip row groups. */
final class MinMaxStatistics {
    /** Longer bounds are omitted, to limit the footer size. */
    private static final int MAX_BYTES = 256;

    /** The number of values in one call of a loop. */
    private static final int SLICE_SIZE = 4096;

    private final LeafColumnBuffer values;
    private final int @Nullable [] indexes;
    private final int width;

    /** For a floating-point type, the bits below the sign. Otherwise 0. */
    private final long magnitudeMask;

    // The bounds of the sort keys. A number's key is exact, and a byte string's key is a prefix.
    private long minKey = Long.MAX_VALUE;
    private long maxKey = Long.MIN_VALUE;

    // For byte strings, the indexes of the least and the greatest value.
    private int minIndex;
    private int maxIndex;

    private MinMaxStatistics(LeafColumnBuffer values, int @Nullable [] indexes) {
        this.values = values;
        this.indexes = indexes;
        this.width = values.getLeaf().getByteWidth();
        Type stored = values.getLeaf().physicalType();
        this.magnitudeMask = stored == Type.DOUBLE ? Long.MAX_VALUE : stored == Type.FLOAT ? Integer.MAX_VALUE : 0;
        this.minIndex = indexes == null ? 0 : indexes[0];
        this.maxIndex = minIndex;
    }

    /**
     * Computes the statistics of {@code candidateCount} values. {@code indexes} has their indexes, or is null for all values of the
     * chunk.
     */
    static Statistics of(LeafColumnBuffer values, int candidateCount, int @Nullable [] indexes) {
        Statistics statistics = new Statistics().setNull_count(values.getEntryCount() - values.getValueCount());
        if (candidateCount > 0) {
            new MinMaxStatistics(values, indexes).setBounds(candidateCount, statistics);
        }
        return statistics;
    }

    private void setBounds(int candidateCount, Statistics output) {
        for (int from = 0; from < candidateCount; from += SLICE_SIZE) {
            int to = Math.min(from + SLICE_SIZE, candidateCount);
            if (values.fitsInLong()) {
                addNumbersInBulk(from, to);
            } else {
                addByteStringsInBulk(from, to);
            }
        }
        if (!values.fitsInLong()) {
            setByteStringBounds(output);
        } else if (magnitudeMask == 0) {
            output.setMin_value(encodeNumber(minKey)).setMax_value(encodeNumber(maxKey));
        } else {
            setFloatBounds(output);
        }
    }

    private void addNumbersInBulk(int from, int to) {
        long min = minKey;
        long max = maxKey;
        for (int i = from; i < to; i++) {
            long key = flipNegativeFloat(values.getLongBits(indexes == null ? i : indexes[i]));
            min = Math.min(min, key);
            max = Math.max(max, key);
        }
        minKey = min;
        maxKey = max;
    }

    /** Converts between the bits of a number and its sort key, in either direction. NaN sorts beyond the infinities. */
    private long flipNegativeFloat(long bits) {
        return bits ^ ((bits >> 63) & magnitudeMask);
    }

    /** Readers disagree on the order of NaN, so a chunk with NaN has no bounds. The format requires a zero minimum to be -0.0, and a zero maximum +0.0. */
    private void setFloatBounds(Statistics output) {
        long minBits = flipNegativeFloat(minKey);
        long maxBits = flipNegativeFloat(maxKey);
        long infinityBits = width == Float.BYTES
                ? Float.floatToRawIntBits(Float.POSITIVE_INFINITY)
                : Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
        if (Math.max(minBits & magnitudeMask, maxBits & magnitudeMask) <= infinityBits) {
            output.setMin_value(encodeNumber((minBits & magnitudeMask) == 0 ? ~magnitudeMask : minBits))
                    .setMax_value(encodeNumber((maxBits & magnitudeMask) == 0 ? 0 : maxBits));
        }
    }

    private byte[] encodeNumber(long bits) {
        byte[] word = new byte[Long.BYTES];
        Swar.writeWord(word, 0, bits);
        return Arrays.copyOf(word, width);
    }

    /** The key is the first eight bytes as an order-preserving long, which decides most comparisons. */
    private void addByteStringsInBulk(int from, int to) {
        byte[] bytes = values.getBytes();
        long signFlip = values.getLeaf().type() instanceof DataType.Decimal ? 0 : Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
            int index = indexes == null ? i : indexes[i];
            int start = getStart(index);
            int halfBits = Math.min(getEnd(index) - start, Long.BYTES) * (Byte.SIZE / 2);
            long key = (Long.reverseBytes(Swar.readWord(bytes, start)) & ~(-1L >>> halfBits >>> halfBits)) ^ signFlip;
            if (key <= minKey && (key < minKey || compare(index, minIndex) < 0)) {
                minKey = key;
                minIndex = index;
            }
            if (key >= maxKey && (key > maxKey || compare(index, maxIndex) > 0)) {
                maxKey = key;
                maxIndex = index;
            }
        }
    }

    private void setByteStringBounds(Statistics output) {
        if (Math.max(getEnd(minIndex) - getStart(minIndex), getEnd(maxIndex) - getStart(maxIndex)) <= MAX_BYTES) {
            output.setMin_value(Arrays.copyOfRange(values.getBytes(), getStart(minIndex), getEnd(minIndex)))
                    .setMax_value(Arrays.copyOfRange(values.getBytes(), getStart(maxIndex), getEnd(maxIndex)));
        }
    }

    private int compare(int a, int b) {
        byte[] bytes = values.getBytes();
        return Arrays.compareUnsigned(bytes, getStart(a), getEnd(a), bytes, getStart(b), getEnd(b));
    }

    /** Returns the offset of a byte string, after its length prefix. */
    private int getStart(int index) {
        return values.getValueOffset(index) + (width == 0 ? Integer.BYTES : 0);
    }

    private int getEnd(int index) {
        return values.getValueOffset(index + 1);
    }
}
