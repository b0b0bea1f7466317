package dev.lakeferry.connector.jdbc;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.FragmentSink;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes each run of batches with equal schemas to an encoder of its own, so that no fragment mixes column lists. */
final class PerSchemaEncoder implements BatchEncoder {
    private final Function<Schema, BatchEncoder> encoderFactory;
    private @Nullable Schema schema;
    private @Nullable BatchEncoder encoder;

    PerSchemaEncoder(Function<Schema, BatchEncoder> encoderFactory) {
        this.encoderFactory = encoderFactory;
    }

    @Override
    public void append(Batch batch, FragmentSink sink) {
        if (encoder == null || !batch.getSchema().equals(schema)) {
            flush(sink);
            schema = batch.getSchema();
            encoder = encoderFactory.apply(schema);
        }
        encoder.append(batch, sink);
    }

    @Override
    public void flush(FragmentSink sink) {
        if (encoder != null) {
            encoder.flush(sink);
        }
    }
}
