package dev.lakeferry.io;

import dev.lakeferry.data.vector.Swar;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/**
 * A growable byte array that is unsynchronized and exposes its backing array without copying. Numbers are
 * little-endian.
 */
public final class ByteArrayBuilder extends OutputStream {
    private byte[] array;
    private int length;

    public ByteArrayBuilder(int capacity) {
        array = new byte[capacity + Long.BYTES];
    }

    /**
     * Returns the backing array, which has at least eight bytes of padding so that it can be read one word at a time.
     */
    public byte[] getArray() {
        return array;
    }

    public int getLength() {
        return length;
    }

    public void setLength(int newLength) {
        length = newLength;
    }

    /**
     * Extends the length by {@code count} bytes, and returns the offset in {@link #array} that the caller must fill.
     */
    public int reserve(int count) {
        if (array.length - Long.BYTES - length < count) {
            array = Arrays.copyOf(
                    array, Math.max(Math.addExact(length + Long.BYTES, count), array.length + array.length / 2));
        }
        length += count;
        return length - count;
    }

    @Override
    public void write(int b) {
        int position = reserve(1);
        array[position] = (byte) b;
    }

    @Override
    public void write(byte[] bytes) {
        write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int count) {
        int position = reserve(count);
        System.arraycopy(bytes, from, array, position, count);
    }

    /** Writes the lowest {@code width} bytes of {@code value}. */
    public void writeNumber(long value, int width) {
        int position = reserve(width);
        Swar.writeWord(array, position, value);
    }

    public void writeAscii(String text) {
        int position = reserve(text.length());
        for (int i = 0; i < text.length(); i++) {
            array[position + i] = (byte) text.charAt(i);
        }
    }

    public void writeTo(OutputStream out) throws IOException {
        out.write(array, 0, length);
    }
}
