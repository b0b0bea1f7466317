package dev.lakeferry.data.vector;

import dev.lakeferry.data.schema.Schema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A batch of rows, stored as one vector per column. Batches are reused, and accessed by one thread at a time. */
public final class Batch {
    /** Limits rows times columns, so that a batch fits in the CPU cache at any row width. */
    private static final int MAX_VALUES = 32 * 1024;

    /** With fewer rows, the cost of starting on a column would exceed that of its values. */
    private static final int MIN_CAPACITY = 16;

    private final Schema schema;
    private final Vector[] vectors;
    private final long[] sourcePositions;
    private @Nullable String @Nullable [] rejectionReasons;
    private @Nullable BytesVector rawRecords;
    private byte[] buffer = {};
    private int rowCount;

    public Batch(Schema schema) {
        this(schema, Math.max(MIN_CAPACITY, MAX_VALUES / Math.max(schema.size(), 4)));
    }

    public Batch(Schema schema, int capacity) {
        this.schema = schema;
        this.vectors = schema.columns().stream()
                .map(column -> Vector.of(column, capacity))
                .toArray(Vector[]::new);
        this.sourcePositions = new long[capacity];
    }

    public Schema getSchema() {
        return schema;
    }

    public Vector getVector(int column) {
        return vectors[column];
    }

    public List<Vector> getVectors() {
        return List.of(vectors);
    }

    public int getCapacity() {
        return sourcePositions.length;
    }

    public int getRowCount() {
        return rowCount;
    }

    public void setRowCount(int count) {
        rowCount = count;
    }

    public void clear() {
        rowCount = 0;
        rejectionReasons = null;
        for (Vector vector : vectors) {
            vector.clear();
        }
        if (rawRecords != null) {
            rawRecords.clear();
        }
    }

    /** Returns the 1-based line on which {@code row} starts in its file, or its record number. */
    public long getSourcePosition(int row) {
        return sourcePositions[row];
    }

    public void setSourcePosition(int row, long sourcePosition) {
        sourcePositions[row] = sourcePosition;
    }

    /** Gives the rows consecutive source positions, from {@code firstPosition} on. */
    public void numberRowsInBulk(long firstPosition) {
        for (int row = 0; row < rowCount; row++) {
            sourcePositions[row] = firstPosition + row;
        }
    }

    /** Marks {@code row} as a bad record. The reader must still set each of its values, possibly to NULL. */
    public void rejectRow(int row, String reason) {
        if (rejectionReasons == null) {
            rejectionReasons = new String[getCapacity()];
        }
        rejectionReasons[row] = reason;
    }

    public int countRejectedRows() {
        return rejectionReasons == null
                ? 0
                : (int) Arrays.stream(rejectionReasons, 0, rowCount)
                        .filter(Objects::nonNull)
                        .count();
    }

    public boolean hasRejectedRows() {
        return rejectionReasons != null;
    }

    /** Returns the reason for which the reader rejected {@code row}, or null if it is valid. */
    public @Nullable String getRejectionReason(int row) {
        return rejectionReasons == null ? null : rejectionReasons[row];
    }

    /** Stores the raw text of a record. A reader calls this for all rows or for none. */
    public void putRawRecord(int row, byte[] bytes, int from, int to) {
        if (rawRecords == null) {
            rawRecords = new BytesVector(getCapacity());
        }
        rawRecords.put(row, bytes, from, to);
    }

    public Optional<String> findRawRecord(int row) {
        return Optional.ofNullable(rawRecords).map(vector -> vector.getString(row));
    }

    /** Returns the reader's input buffer, which the string vectors of this batch reference. */
    public byte[] getBuffer() {
        return buffer;
    }

    public void setBuffer(byte[] bytes) {
        buffer = bytes;
    }

    public void setNull(int row) {
        for (Vector vector : vectors) {
            vector.setNull(row);
        }
    }

    /** Removes the rows in {@code removedRows} by compacting the vectors. */
    public void removeRows(BitSet removedRows) {
        int retainedCount = 0;
        for (int row = removedRows.nextClearBit(0);
                row < rowCount;
                row = removedRows.nextClearBit(row + 1), retainedCount++) {
            for (Vector vector : vectors) {
                vector.moveRow(row, retainedCount);
            }
        }
        rowCount = retainedCount;
    }

    public long getRetainedBytes() {
        long bytes = buffer.length + (rawRecords == null ? 0 : rawRecords.getRetainedBytes());
        for (Vector vector : vectors) {
            bytes += vector.getRetainedBytes();
        }
        return bytes;
    }
}
