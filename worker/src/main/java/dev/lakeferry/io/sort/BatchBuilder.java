package dev.lakeferry.io.sort;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.RowRange;
import java.util.function.Consumer;

/** Collects single rows and passes them to a consumer in batches. */
public final class BatchBuilder {
    private final Batch batch;

    private final Consumer<RowRange> onFull;
    private long batchBytes;

    public BatchBuilder(Schema schema, Consumer<RowRange> onFull) {
        this.batch = new Batch(schema);

        this.onFull = onFull;
    }

    public Batch getBatch() {
        return batch;
    }

    /** Appends a row of about {@code estimatedBytes} bytes and returns its index. The caller must set its values. */
    public int appendRow(int estimatedBytes) {
        if (batch.getRowCount() == batch.getCapacity() || batchBytes >= FormatLimits.TARGET_BATCH_BYTES) {
            flush();
        }
        batchBytes += estimatedBytes;
        batch.setRowCount(batch.getRowCount() + 1);
        return batch.getRowCount() - 1;
    }

    public void flush() {
        if (batch.getRowCount() > 0) {
            onFull.accept(RowRange.of(batch));
        }
        batch.clear();
        batchBytes = 0;
    }
}
