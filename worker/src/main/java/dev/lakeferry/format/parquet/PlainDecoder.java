package dev.lakeferry.format.parquet;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.apache.parquet.schema.PrimitiveType;

/** Decodes the {@code PLAIN} encoding. Byte strings are not copied, and refer to the page. */
final class PlainDecoder implements ValueDecoder {
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int INT96_BYTES = 12;

    private final PrimitiveType type;
    private final byte[] bytes;
    private final int end;
    private int position;

    /** The number of bits at {@link #position} that booleans have consumed. */
    private int consumedBits;

    /** Decodes the remaining bytes of {@code input}. */
    @SuppressWarnings("ByteBufferBackingArray") // The array offset is added.
    PlainDecoder(PrimitiveType type, ByteBuffer input) {
        this.type = type;
        this.bytes = input.array();
        this.position = input.arrayOffset() + input.position();
        this.end = position + input.remaining();
    }

    /** Returns the number of bytes that each value has at least, or 1 for booleans. */
    static int getMinValueBytes(PrimitiveType type) {
        return switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> 1;
            case INT32, FLOAT, BINARY -> Integer.BYTES;
            case INT64, DOUBLE -> Long.BYTES;
            case INT96 -> INT96_BYTES;
            case FIXED_LEN_BYTE_ARRAY -> type.getTypeLength();
        };
    }

    @Override
    public void decode(PhysicalValues output, int from, int to) throws IOException {
        output.buffer = bytes;
        output.isContiguous = true;
        switch (type.getPrimitiveTypeName()) {
            case BOOLEAN -> decodeBooleansInBulk(output.numbers, from, to);
            case INT32, FLOAT -> decodeIntsInBulk(output.numbers, from, to);
            case INT64, DOUBLE -> decodeLongs(output.numbers, from, to);
            case BINARY -> decodeLengthPrefixedInBulk(output.starts, output.ends, from, to);
            case INT96, FIXED_LEN_BYTE_ARRAY -> decodeFixedLengthInBulk(output.starts, output.ends, from, to);
        }
    }

    private void decodeBooleansInBulk(long[] output, int from, int to) throws IOException {
        byte[] input = bytes;
        int bit = consumedBits;
        int start = consumeBytes(Math.ceilDiv(bit + to - from, Byte.SIZE));
        for (int i = from; i < to; i++, bit++) {
            output[i] = (input[start + (bit >>> 3)] >>> (bit & 7)) & 1L;
        }
        position = start + (bit >>> 3);
        consumedBits = bit & 7;
    }

    private void decodeIntsInBulk(long[] output, int from, int to) throws IOException {
        byte[] input = bytes;
        int start = consumeBytes((long) (to - from) * Integer.BYTES);
        for (int i = from; i < to; i++) {
            output[i] = (int) INT.get(input, start + (i - from) * Integer.BYTES);
        }
    }

    private void decodeLongs(long[] output, int from, int to) throws IOException {
        int start = consumeBytes((long) (to - from) * Long.BYTES);
        ByteBuffer.wrap(bytes, start, position - start)
                .order(ByteOrder.LITTLE_ENDIAN)
                .asLongBuffer()
                .get(output, from, to - from);
    }

    private void decodeLengthPrefixedInBulk(int[] starts, int[] ends, int from, int to) throws IOException {
        byte[] input = bytes;
        int limit = end - Integer.BYTES;
        int offset = position;
        for (int i = from; i < to; i++) {
            int length = offset > limit ? -1 : (int) INT.get(input, offset);
            if (length < 0 || length > limit - offset) {
                throw createTruncatedPageError();
            }
            starts[i] = offset + Integer.BYTES;
            offset += Integer.BYTES + length;
            ends[i] = offset;
        }
        position = offset;
    }

    private void decodeFixedLengthInBulk(int[] starts, int[] ends, int from, int to) throws IOException {
        int length = getMinValueBytes(type);
        int offset = consumeBytes((long) (to - from) * length);
        for (int i = from; i < to; i++) {
            starts[i] = offset;
            offset += length;
            ends[i] = offset;
        }
    }

    /** Returns the offset of the next {@code count} bytes. */
    private int consumeBytes(long count) throws IOException {
        if (count > end - position) {
            throw createTruncatedPageError();
        }
        position += (int) count;
        return position - (int) count;
    }

    private static IOException createTruncatedPageError() {
        return new IOException("the values of a page exceed its size");
    }
}
