package dev.lakeferry.spi.destination;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/** Makes one fragment of each batch, for a destination that has no larger unit of rows. Writers are reused once they have written. */
public final class PerBatchEncoder implements BatchEncoder {
    /** A writer whose buffers a very large record has grown beyond this size is not reused. */
    private static final long MAX_POOLED_BYTES = 4 << 20;

    private record PooledWriter(Schema schema, BatchWriter writer) {}

    private final Function<Schema, BatchWriter> writerFactory;
    private final Queue<PooledWriter> pool = new ConcurrentLinkedQueue<>();

    public PerBatchEncoder(Function<Schema, BatchWriter> writerFactory) {
        this.writerFactory = writerFactory;
    }

    @Override
    public void append(Batch batch, FragmentSink sink) {
        PooledWriter pooled = acquireWriter(batch.getSchema());
        pooled.writer.prepare(batch);
        long retainedBytes = pooled.writer.getRetainedBytes();
        boolean isReusable = retainedBytes + batch.getRetainedBytes() <= MAX_POOLED_BYTES;
        Fragment fragment = new Fragment(retainedBytes, () -> {
            pooled.writer.write();
            if (isReusable) {
                pool.add(pooled);
            }
        });
        if (pooled.writer.retainsBatch()) {
            sink.addWithBatch(fragment);
        } else {
            sink.add(fragment);
        }
    }

    private PooledWriter acquireWriter(Schema schema) {
        PooledWriter pooled = pool.poll();
        return pooled != null && pooled.schema.equals(schema)
                ? pooled
                : new PooledWriter(schema, writerFactory.apply(schema));
    }
}
