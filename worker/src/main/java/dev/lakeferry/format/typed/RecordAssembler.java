package dev.lakeferry.format.typed;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Fills batches one record at a time, and enforces the size limit on each decoded record, regardless of its encoded
 * size.
 */
public final class RecordAssembler {
    /** The size that is counted for each list element, in addition to its own bytes. */
    private static final int ELEMENT_BYTES = 8;

    /** The format-specific iterator over a file's records. */
    public interface Cursor {
        /** Returns false at the end of the file. */
        boolean nextRecord() throws IOException;

        /** Called before each requested column and after the last, so that the format can skip the other columns. */
        default void skipBefore(int column) throws IOException {}

        /** Returns the size of the current record's values in the columns that have no decoder. */
        default long countOtherBytes() {
            return 0;
        }
    }

    private final AllocationGate allocationGate;
    private long recordNumber;
    private long recordBytes;
    private @Nullable String rejectionReason;

    public RecordAssembler(AllocationGate allocationGate) {
        this.allocationGate = allocationGate;
    }

    /** For a reader that starts after this many records. */
    public void resumeAfter(long skippedRecordCount) {
        recordNumber = skippedRecordCount;
    }

    public long count() {
        return recordNumber;
    }

    /** Sets the columns whose decoder is not null. Returns false if there was no record left. */
    public boolean fillBatchInBulk(Batch batch, FieldDecoder.@Nullable Decoder[] columns, Cursor cursor)
            throws IOException {
        batch.clear();
        int rowCount = 0;
        for (long bytes = 0;
                rowCount < batch.getCapacity() && bytes < FormatLimits.TARGET_BATCH_BYTES && cursor.nextRecord();
                rowCount++) {
            batch.setSourcePosition(rowCount, ++recordNumber);
            recordBytes = 0;
            count(cursor.countOtherBytes());
            for (int i = 0; i < columns.length; i++) {
                cursor.skipBefore(i);
                FieldDecoder.Decoder decoder = columns[i];
                if (decoder != null) {
                    decodeValue(decoder, batch, i, rowCount);
                }
            }
            cursor.skipBefore(columns.length);
            bytes += recordBytes;
        }
        batch.setRowCount(rowCount);
        return rowCount > 0;
    }

    /** Clears {@code batch} and numbers its rows, for a caller that then sets one column at a time. */
    public void startBatch(Batch batch, int rowCount) {
        batch.clear();
        batch.setRowCount(rowCount);
        batch.numberRowsInBulk(recordNumber + 1);
        recordNumber += rowCount;
        recordBytes = 0;
    }

    /** Decodes one value, and marks its row if {@code decoder} rejects it. */
    public void decodeValue(FieldDecoder.Decoder decoder, Batch batch, int column, int row) throws IOException {
        decoder.decode(batch.getVector(column), row);
        if (rejectionReason != null) {
            batch.getVector(column).setNull(row);
            batch.rejectRow(
                    row,
                    "the column '%s' %s"
                            .formatted(batch.getSchema().getColumn(column).name(), rejectionReason));
            rejectionReason = null;
        }
    }

    /** Adds {@code bytes} to the size of the current record, and checks the limit. Call before allocating them. */
    public void count(long bytes) {
        recordBytes += bytes;
        if (bytes > FormatLimits.MAX_RECORD_BYTES || recordBytes > FormatLimits.TARGET_BATCH_BYTES) {
            admitLargeRecord(Math.max(bytes, recordBytes));
        }
    }

    private void admitLargeRecord(long bytes) {
        if (bytes > FormatLimits.MAX_RECORD_BYTES) {
            throw new FormatException(
                    ErrorCode.FORMAT_LIMIT_EXCEEDED,
                    SourceLocation.Unit.RECORD,
                    recordNumber,
                    FormatLimits.RECORD_TOO_LONG);
        }
        allocationGate.awaitMemory(bytes);
    }

    /** Like {@link ListVector#addElement}, but counts the element toward the record size. */
    public int addElement(ListVector list, int row) {
        count(ELEMENT_BYTES);
        return list.addElement(row);
    }

    /** Marks the current record as bad. {@code reason} is the predicate of a sentence whose subject is the column. */
    public void rejectRecord(Vector output, int row, String reason) {
        output.setNull(row);
        rejectionReason = reason;
    }
}
