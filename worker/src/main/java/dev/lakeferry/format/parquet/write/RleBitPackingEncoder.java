package dev.lakeferry.format.parquet.write;

import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.io.ByteArrayBuilder;
import java.util.Arrays;

/** Parquet's hybrid of run lengths and bit-packing, for levels and dictionary ids. */
final class RleBitPackingEncoder {
    private static final int GROUP_SIZE = 8;
    /** A shorter run is packed, since breaking the packing for it would cost more than it saves. */
    private static final int MIN_RUN_LENGTH = 24;
    /** Some readers expect no more, because parquet-java writes no more. */
    private static final int MAX_PACKED_VALUES = 63 * GROUP_SIZE;

    private RleBitPackingEncoder() {}

    static void writeLevels(short[] levels, int from, int to, int bitWidth, ByteArrayBuilder out) {
        if (Arrays.equals(levels, from, to - 1, levels, from + 1, to)) {
            writeRleRun(levels[from], to - from, bitWidth, out);
        } else {
            write(widenLevelsInBulk(levels, from, to), 0, to - from, bitWidth, out);
        }
    }

    private static int[] widenLevelsInBulk(short[] levels, int from, int to) {
        int[] wide = new int[to - from];
        for (int i = 0; i < wide.length; i++) {
            wide[i] = levels[from + i];
        }
        return wide;
    }

    /** {@code bitWidth} is at most 28. */
    static void write(int[] values, int from, int to, int bitWidth, ByteArrayBuilder out) {
        for (int index = from; index < to; ) {
            int packedLimit = Math.min(index + MAX_PACKED_VALUES, to);
            int packedEnd = findStartOfRunInBulk(values, index, packedLimit, to);
            writeBitPackedInBulk(values, index, packedEnd, bitWidth, out);
            index = packedEnd;
            if (packedEnd < packedLimit) {
                index = findEndOfRunInBulk(values, packedEnd, to);
                writeRleRun(values[packedEnd], index - packedEnd, bitWidth, out);
            }
        }
    }

    /** Returns the index of the first group before {@code limit} at which a run starts, or {@code limit}. The run ends by {@code to}. */
    private static int findStartOfRunInBulk(int[] values, int from, int limit, int to) {
        int end = Math.min(limit, to - MIN_RUN_LENGTH + 1);
        for (int index = from; index < end; index += GROUP_SIZE) {
            int value = values[index];
            // One branch tests several values, so it is predicted well even if values often repeat.
            int differences = (value ^ values[index + 5])
                    | (value ^ values[index + 11])
                    | (value ^ values[index + 17])
                    | (value ^ values[index + 23]);
            if (differences == 0
                    && findEndOfRunInBulk(values, index, index + MIN_RUN_LENGTH) == index + MIN_RUN_LENGTH) {
                return index;
            }
        }
        return limit;
    }

    private static int findEndOfRunInBulk(int[] values, int start, int to) {
        int end = start + 1;
        while (end < to && values[end] == values[start]) {
            end++;
        }
        return end;
    }

    static void writeRleRun(int value, int count, int bitWidth, ByteArrayBuilder out) {
        writeVarint(count << 1, out);
        out.writeNumber(value, Math.ceilDiv(bitWidth, Byte.SIZE));
    }

    /** Only the last group of all can be incomplete, and is padded. */
    private static void writeBitPackedInBulk(int[] values, int from, int to, int bitWidth, ByteArrayBuilder out) {
        if (from == to) {
            return;
        }
        int groups = Math.ceilDiv(to - from, GROUP_SIZE);
        writeVarint((groups << 1) | 1, out);
        int outputOffset = out.reserve(groups * bitWidth);
        byte[] output = out.getArray();
        long pending = 0;
        int pendingBits = 0;
        int index = from;
        for (; index < to - 1; index += 2) {
            pending |= (values[index] | ((long) values[index + 1] << bitWidth)) << pendingBits;
            pendingBits += 2 * bitWidth;
            Swar.writeWord(output, outputOffset, pending);
            outputOffset += pendingBits >>> 3;
            pending >>>= pendingBits & ~7;
            pendingBits &= 7;
        }
        Arrays.fill(output, outputOffset, out.getLength(), (byte) 0);
        Swar.writeWord(output, outputOffset, index < to ? pending | ((long) values[index] << pendingBits) : pending);
    }

    private static void writeVarint(int value, ByteArrayBuilder out) {
        int remaining = value;
        for (; remaining >= 0x80; remaining >>>= 7) {
            out.write(remaining | 0x80);
        }
        out.write(remaining);
    }
}
