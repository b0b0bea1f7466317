package dev.lakeferry.connector.postgres;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.FormatLimits;
import java.sql.SQLException;
import java.util.Arrays;
import org.postgresql.util.ByteConverter;

/** Reads binary COPY, in which the server sends each row as one message. It receives a batch of rows, then decodes each column. */
final class CopyReader implements SourceDialect.RowStream {
    private static final int FILE_HEADER_BYTES = 19;

    /** The size of the header and the trailer, which every COPY has once. */
    static final int FRAMING_BYTES = FILE_HEADER_BYTES + Short.BYTES;

    private final CopyInput input;
    private final SourceProperties sourceProperties;
    private final int columnCount;
    private long nextRowNumber;
    private long bytesRead;

    /** For each row, the offset of its next field in the batch's buffer. */
    private int[] fieldOffsets = {};

    /** For each row, the size of its decoded text and list elements. */
    private long[] recordBytes = {};

    CopyReader(CopyInput input, int columnCount, SourceProperties sourceProperties, long firstRowNumber) {
        this.input = input;
        this.columnCount = columnCount;
        this.sourceProperties = sourceProperties;
        this.nextRowNumber = firstRowNumber;
    }

    @Override
    public boolean read(Batch batch) throws SQLException {
        batch.clear();
        if (fieldOffsets.length < batch.getCapacity()) {
            fieldOffsets = new int[batch.getCapacity()];
            recordBytes = new long[batch.getCapacity()];
        }
        int rowCount = receiveRowsInBulk(batch);
        batch.setRowCount(rowCount);
        Arrays.fill(recordBytes, 0);
        for (int column = 0; column < columnCount; column++) {
            decodeColumn(batch, column);
        }
        return rowCount > 0;
    }

    private int receiveRowsInBulk(Batch batch) throws SQLException {
        int rowCount = 0;
        int usedBytes = 0;
        while (rowCount < batch.getCapacity() && usedBytes < FormatLimits.TARGET_BATCH_BYTES) {
            int length = input.readMessage(batch, usedBytes);
            if (length == CopyInput.END) {
                break;
            }
            int start = bytesRead == 0 ? FILE_HEADER_BYTES : usedBytes;
            bytesRead += length;
            // The trailer is a row of -1 fields. Only what follows it shows that the query has not failed.
            if (ByteConverter.int2(batch.getBuffer(), start) >= 0) {
                batch.setSourcePosition(rowCount, nextRowNumber++);
                fieldOffsets[rowCount++] = start + Short.BYTES;
                usedBytes += length;
            }
        }
        return rowCount;
    }

    private void decodeColumn(Batch batch, int column) {
        CopyColumnDecoder.RowListener listener = new CopyColumnDecoder.RowListener() {
            @Override
            public void addSize(int row, long bytes) {
                recordBytes[row] += bytes;
                if (recordBytes[row] > FormatLimits.MAX_RECORD_BYTES) {
                    throw new Failure.BadData(ErrorCode.FORMAT_LIMIT_EXCEEDED, FormatLimits.RECORD_TOO_LONG)
                            .withLocation(sourceProperties.getLocation(batch.getSourcePosition(row)));
                }
            }

            @Override
            public void rejectValue(int row, String reason) {
                batch.getVector(column).setNull(row);
                batch.rejectRow(
                        row,
                        "the column '%s' %s"
                                .formatted(batch.getSchema().getColumn(column).name(), reason));
            }
        };
        new CopyColumnDecoder(batch.getBuffer(), fieldOffsets, batch.getRowCount(), listener)
                .decodeColumn(batch.getSchema().getColumn(column).type(), batch.getVector(column));
    }

    @Override
    public long getSize() {
        return bytesRead;
    }

    @Override
    public void close() {}
}
