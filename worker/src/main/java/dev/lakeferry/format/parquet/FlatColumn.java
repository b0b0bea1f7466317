package dev.lakeferry.format.parquet;

import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.typed.FieldDecoder;
import dev.lakeferry.format.typed.RecordAssembler;
import java.io.IOException;

/**
 * A column with one entry for each row, which is decoded in runs.
 *
 * @param index the index of the column in a batch
 * @param valueDecoder decodes the runs that {@code runDecoder} declines
 */
record FlatColumn(int index, ColumnCursor cursor, RunDecoder runDecoder, FieldDecoder.Decoder valueDecoder) {
    /** Sets this column in all rows of {@code batch}. */
    void decode(Batch batch, RecordAssembler records) throws IOException {
        for (int row = 0; row < batch.getRowCount(); ) {
            int count = Math.min(batch.getRowCount() - row, cursor.countDecodedEntries());
            int from = cursor.getIndex();
            if (runDecoder.decode(cursor.getBlock(), from, from + count, batch.getVector(index), row)) {
                cursor.advance(count);
            } else {
                for (int i = row; i < row + count; i++) {
                    records.decodeValue(valueDecoder, batch, index, i);
                }
            }
            row += count;
        }
    }

    /** Returns the total length of the byte strings of the unread rows from {@code from} to {@code to}, which must be decoded. */
    long countBytes(int from, int to) {
        return cursor.getBlock().countBytes(cursor.getIndex() + from, cursor.getIndex() + to);
    }
}
