package dev.lakeferry.format.json;

import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.TokenVector;

/**
 * Assigns the values of JSON records to the columns of a batch. A column consists of ranges of the batch's buffer until one of its
 * values must be decoded or normalized; from then on it has copies.
 */
final class JsonBatchBuilder {
    private TokenVector[] vectors = {};
    private byte[] buffer = {};

    /** For each column, the number of leading rows that are set. NULLs are filled in later, one column at a time. */
    private int[] filledRowCounts = {};

    private int row;

    /** Starts an empty batch, whose first {@code columnCount} columns are those of the reader. */
    void startBatch(Batch batch, int columnCount) {
        buffer = batch.getBuffer();
        vectors = new TokenVector[columnCount];
        filledRowCounts = new int[columnCount];
        for (int column = 0; column < columnCount; column++) {
            vectors[column] = (TokenVector) batch.getVector(column);
            vectors[column].setSharedBuffer(buffer);
        }
    }

    /** Starts the row with the index {@code rowIndex}. Its columns are NULL unless they are assigned. */
    void startRow(int rowIndex) {
        row = rowIndex;
    }

    /** Discards the values that the current row has got. */
    void discardRow() {
        for (int column = 0; column < vectors.length; column++) {
            filledRowCounts[column] = Math.min(filledRowCounts[column], row);
        }
    }

    int getRow() {
        return row;
    }

    /** Returns false if the row already has a value for {@code column}. Otherwise the caller must set one. */
    boolean assignColumn(int column) {
        if (filledRowCounts[column] > row) {
            return false;
        }
        if (filledRowCounts[column] < row) {
            fillNulls(column, row);
        }
        filledRowCounts[column] = row + 1;
        return true;
    }

    private void fillNulls(int column, int rowCount) {
        TokenVector vector = vectors[column];
        for (int index = filledRowCounts[column]; index < rowCount; index++) {
            vector.setNull(index);
        }
    }

    /** Sets the value to a range of the batch's buffer. */
    @SuppressWarnings("ReferenceEquality") // The identity of the array tells whether the vector has copies.
    void setToken(int column, int start, int end, boolean isString) {
        TokenVector vector = vectors[column];
        if (vector.getBytes() == buffer) {
            vector.setRange(row, start, end);
        } else {
            vector.put(row, buffer, start, end);
        }
        if (isString) {
            vector.markString(row);
        } else {
            vector.markLiteral(row);
        }
    }

    void setNull(int column) {
        vectors[column].setNull(row);
    }

    /** Returns the vector of {@code column}, after copying its earlier rows, so that the caller can put any value into it. */
    @SuppressWarnings("ReferenceEquality") // The identity of the array tells whether the vector has copies.
    TokenVector detachVector(int column) {
        TokenVector vector = vectors[column];
        if (vector.getBytes() == buffer) {
            // Selects the vector's own array, even if all rows are NULL.
            vector.reserve(0);
            for (int earlierRow = 0; earlierRow < row; earlierRow++) {
                if (!vector.isNull(earlierRow)) {
                    vector.put(earlierRow, buffer, vector.getStart(earlierRow), vector.getEnd(earlierRow));
                }
            }
        }
        return vector;
    }

    /** Completes the batch, and releases the references to its values, which may be large. */
    void finishBatch(int rowCount) {
        for (int column = 0; column < vectors.length; column++) {
            fillNulls(column, rowCount);
        }
        vectors = new TokenVector[0];
    }
}
