package dev.lakeferry.data.vector;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Byte strings, stored as ranges of one buffer. The buffer is either owned, or shared between vectors to avoid copying.
 */
public sealed class BytesVector extends Vector permits TokenVector {
    /** Testing this many bytes in one pass costs about as much as starting on a value. */
    private static final int SPAN_BYTES_PER_ROW = 64;

    private int[] starts;
    private int[] ends;
    private byte[] bytes = {};
    private byte[] ownBuffer = {};
    private int usedBytes;

    public BytesVector(int capacity) {
        super(capacity);
        starts = new int[capacity];
        ends = new int[capacity];
    }

    public byte[] getBytes() {
        return bytes;
    }

    /** Returns the start offset of each row, without a copy, for a loop that keeps the array in a local variable. */
    public int[] getStarts() {
        return starts;
    }

    /** Like {@link #getStarts}, for the end offsets. */
    public int[] getEnds() {
        return ends;
    }

    public int getStart(int row) {
        return starts[row];
    }

    public int getEnd(int row) {
        return ends[row];
    }

    public int getLength(int row) {
        return ends[row] - starts[row];
    }

    public String getString(int row) {
        return new String(bytes, starts[row], getLength(row), UTF_8);
    }

    /** Returns the start offset of the value, after leading spaces and tabs. */
    public int getTrimmedStart(int row) {
        int start = starts[row];
        while (start < ends[row] && isSpace(bytes[start])) {
            start++;
        }
        return start;
    }

    /** Returns the end offset of the value, before trailing spaces and tabs. The value must not be blank. */
    public int getTrimmedEnd(int row) {
        int end = ends[row];
        while (isSpace(bytes[end - 1])) {
            end--;
        }
        return end;
    }

    /** Returns whether the value is non-null and non-empty, with no leading or trailing space or tab. */
    public boolean isTrimmed(int row) {
        return !isNull(row)
                && starts[row] < ends[row]
                && !isSpace(bytes[starts[row]])
                && !isSpace(bytes[ends[row] - 1]);
    }

    public boolean isBlank(int row) {
        return isNull(row) || getTrimmedStart(row) == ends[row];
    }

    private static boolean isSpace(byte b) {
        return b == ' ' || b == '\t';
    }

    public boolean containsNul(int row) {
        int end = ends[row];
        int position = starts[row];
        for (; position < end && position + Long.BYTES <= bytes.length; position += Long.BYTES) {
            long nulMatches = Swar.matchEqualBytes(Swar.readWord(bytes, position), 0);
            if (nulMatches != 0) {
                return position + Swar.findFirstMatch(nulMatches) < end;
            }
        }
        for (; position < end; position++) {
            if (bytes[position] == 0) {
                return true;
            }
        }
        return false;
    }

    /** Returns the total length of the values from {@code from} to {@code to}. */
    public long sumLengthsInBulk(int from, int to) {
        long sum = 0;
        for (int row = from; row < to; row++) {
            sum += isNull(row) ? 0 : getLength(row);
        }
        return sum;
    }

    /**
     * Returns true only if the first {@code rowCount} values are valid UTF-8. It validates the span of the buffer that holds them in one
     * pass, and returns false if that has much else in it, or invalid bytes between the values.
     */
    public boolean isValidUtf8SpanInBulk(int rowCount) {
        int spanStart = Integer.MAX_VALUE;
        int spanEnd = 0;
        long valueBytes = 0;
        for (int row = 0; row < rowCount; row++) {
            if (!isNull(row)) {
                spanStart = Math.min(spanStart, starts[row]);
                spanEnd = Math.max(spanEnd, ends[row]);
                valueBytes += getLength(row);
            }
        }
        if (valueBytes == 0) {
            return true;
        }
        if (spanEnd - spanStart > 2 * valueBytes + (long) SPAN_BYTES_PER_ROW * rowCount) {
            return false;
        }
        return Swar.findFirstNonAsciiInBulk(bytes, spanStart, spanEnd) == spanEnd
                || (Utf8.isValidInBulk(bytes, spanStart, spanEnd) && !splitsCharacterInBulk(rowCount, spanEnd));
    }

    /** Returns whether a value starts or ends inside a character of the valid text that ends at {@code spanEnd}. */
    private boolean splitsCharacterInBulk(int rowCount, int spanEnd) {
        for (int row = 0; row < rowCount; row++) {
            if (!isNull(row)
                    && ((starts[row] < spanEnd && Utf8.isContinuationByte(bytes[starts[row]]))
                            || (ends[row] < spanEnd && Utf8.isContinuationByte(bytes[ends[row]])))) {
                return true;
            }
        }
        return false;
    }

    public byte[] copyBytes(int row) {
        return Arrays.copyOfRange(bytes, starts[row], ends[row]);
    }

    /** Returns the first 256 bytes of the value, for an error message. */
    public String getExcerpt(int row) {
        return new String(bytes, starts[row], Math.min(getLength(row), 256), UTF_8);
    }

    /** Sets the array that all ranges refer to. */
    public void setSharedBuffer(byte[] sharedBuffer) {
        bytes = sharedBuffer;
    }

    public void setRange(int row, int start, int end) {
        starts[row] = start;
        ends[row] = end;
        setPresent(row);
    }

    /** Sets the range and the null flag without a branch, for a column whose NULLs are unpredictable. */
    public void setRange(int row, int start, int end, boolean isNull) {
        starts[row] = start;
        ends[row] = end;
        setNullFlag(row, isNull);
    }

    /** Copies the ranges and null flags of {@code from}, and shares its buffer. */
    public void shareValues(BytesVector from, int rowCount) {
        bytes = from.bytes;
        System.arraycopy(from.starts, 0, starts, 0, rowCount);
        System.arraycopy(from.ends, 0, ends, 0, rowCount);
        copyNulls(from, rowCount);
    }

    public void fillInBulk(@Nullable String value, int rowCount) {
        bytes = value == null ? new byte[0] : value.getBytes(UTF_8);
        for (int row = 0; row < rowCount; row++) {
            if (value == null) {
                setNull(row);
            } else {
                setRange(row, 0, bytes.length);
            }
        }
    }

    /** Starts a value in the vector's own array, to which {@link #append} adds until {@link #finishValue}. */
    public void beginValue(int row) {
        starts[row] = usedBytes;
    }

    public void append(byte[] source, int from, int to) {
        int position = reserve(to - from);
        Swar.copy(source, from, ownBuffer, position, to - from);
    }

    public void appendByte(byte b) {
        int position = reserve(1);
        ownBuffer[position] = b;
    }

    /** Frees the bytes of the value that {@link #beginValue} has started at {@code row}. */
    public void discardValue(int row) {
        usedBytes = starts[row];
    }

    /**
     * Extends the current value by {@code length} bytes, and returns the offset in {@link #bytes} that the caller must
     * fill.
     */
    public int reserve(int length) {
        if (ownBuffer.length - usedBytes < length) {
            ownBuffer = Arrays.copyOf(
                    ownBuffer,
                    Math.max(Math.addExact(usedBytes, length) + Long.BYTES, ownBuffer.length + ownBuffer.length / 2));
        }
        selectOwnBuffer();
        usedBytes += length;
        return usedBytes - length;
    }

    @SuppressWarnings("ReferenceEquality") // Storing a reference costs more than comparing it.
    private void selectOwnBuffer() {
        if (bytes != ownBuffer) {
            bytes = ownBuffer;
        }
    }

    public void finishValue(int row) {
        selectOwnBuffer();
        setRange(row, starts[row], usedBytes);
    }

    /** Sets the row to a copy of the bytes. */
    public void put(int row, byte[] source, int from, int to) {
        beginValue(row);
        append(source, from, to);
        finishValue(row);
    }

    public void put(int row, String value) {
        byte[] encoded = value.getBytes(UTF_8);
        put(row, encoded, 0, encoded.length);
    }

    @Override
    public void clear() {
        usedBytes = 0;
    }

    @Override
    long getRetainedBytes() {
        return super.getRetainedBytes() + ownBuffer.length;
    }

    @Override
    void resize(int capacity) {
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
    }

    @Override
    void moveValue(int from, int to) {
        starts[to] = starts[from];
        ends[to] = ends[from];
    }
}
