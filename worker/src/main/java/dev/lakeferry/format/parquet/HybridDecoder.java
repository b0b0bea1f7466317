package dev.lakeferry.format.parquet;

import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.io.LibraryCall;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Decodes the hybrid of run-length encoding and bit packing, which stores levels, dictionary indexes and booleans. */
final class HybridDecoder implements IntDecoder {
    private final byte[] bytes;
    private final int end;
    private final int bitWidth;

    /** The offset of the next run's header. */
    private int position;

    private int remainingRunValues;
    private boolean isPacked;
    private int repeatedValue;
    private long packedBitOffset;

    /** Decodes the remaining bytes of {@code input}. */
    @SuppressWarnings("ByteBufferBackingArray") // The array offset is added.
    HybridDecoder(ByteBuffer input, int bitWidth) throws IOException {
        this.bytes = input.array();
        this.position = input.arrayOffset() + input.position();
        this.end = position + input.remaining();
        this.bitWidth = LibraryCall.requireInRange(bitWidth, Integer.SIZE, "the bit width");
    }

    /** Decodes data that starts with its length, and advances the little-endian buffer {@code input} past it. */
    static HybridDecoder ofLengthPrefixed(ByteBuffer input, int bitWidth) throws IOException {
        int length = LibraryCall.requireInRange(
                input.remaining() < Integer.BYTES ? -1 : input.getInt(), input.remaining(), "the length of RLE data");
        HybridDecoder decoder = new HybridDecoder(input.slice(input.position(), length), bitWidth);
        input.position(input.position() + length);
        return decoder;
    }

    @Override
    public boolean skipRepeated(int value, int count) throws IOException {
        while (remainingRunValues == 0) {
            startRun();
        }
        boolean isRepeated = !isPacked && repeatedValue == value && remainingRunValues >= count;
        remainingRunValues -= isRepeated ? count : 0;
        return isRepeated;
    }

    @Override
    public void decode(int[] output, int from, int to) throws IOException {
        for (int index = from; index < to; ) {
            if (remainingRunValues == 0) {
                startRun();
            }
            int count = Math.min(remainingRunValues, to - index);
            if (isPacked) {
                unpackInBulk(output, index, index + count);
            } else {
                Arrays.fill(output, index, index + count, repeatedValue);
            }
            remainingRunValues -= count;
            index += count;
        }
    }

    private void unpackInBulk(int[] output, int from, int to) throws IOException {
        byte[] input = bytes;
        int width = bitWidth;
        long mask = (1L << width) - 1;
        long bit = packedBitOffset;
        packedBitOffset += (long) (to - from) * width;
        // Some writers omit the padding of the last run, so only the decoded values must be present.
        if (packedBitOffset > (long) end * Byte.SIZE) {
            throw new IOException("a bit-packed run is truncated");
        }
        if ((packedBitOffset >>> 3) + Long.BYTES > input.length) {
            input = Arrays.copyOfRange(input, (int) (bit >>> 3), (int) (packedBitOffset >>> 3) + Long.BYTES);
            bit &= 7;
        }
        for (int i = from; i < to; i++, bit += width) {
            output[i] = (int) ((Swar.readWord(input, (int) (bit >>> 3)) >>> (bit & 7)) & mask);
        }
    }

    private void startRun() throws IOException {
        long header = 0;
        for (int shift = 0, next = 0x80; next >= 0x80; shift += 7) {
            next = readByte();
            header |= (long) (next & 0x7F) << LibraryCall.requireInRange(shift, 28, "the shift in a run header");
        }
        isPacked = (header & 1) != 0;
        long count = header >>> 1;
        remainingRunValues =
                LibraryCall.requireInRange(isPacked ? 8 * count : count, Integer.MAX_VALUE, "a run length");
        if (isPacked) {
            packedBitOffset = (long) position * Byte.SIZE;
            position = (int) Math.min(end, position + count * bitWidth);
        } else {
            repeatedValue = 0;
            for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
                repeatedValue |= readByte() << shift;
            }
        }
    }

    private int readByte() throws IOException {
        if (position == end) {
            throw new IOException("RLE data has fewer values than its page");
        }
        return bytes[position++] & 0xFF;
    }
}
