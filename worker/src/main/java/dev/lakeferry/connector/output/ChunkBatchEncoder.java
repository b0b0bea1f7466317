package dev.lakeferry.connector.output;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.io.RowRange;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.Fragment;
import dev.lakeferry.spi.destination.FragmentSink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Encodes batches into the chunks of a data file, such as row groups. Columns that a batch lacks are written as NULL. */
public final class ChunkBatchEncoder<C> implements BatchEncoder {
    private final Schema tableSchema;
    private final FileEncoder.ChunkBuilder<C> builder;
    private final Consumer<C> chunkWriter;
    private @Nullable Schema inputSchema;
    private Function<Batch, RowRange> projection = RowRange::of;

    /** The transaction's thread calls {@code chunkWriter} with each chunk. */
    public ChunkBatchEncoder(Schema tableSchema, FileEncoder.ChunkBuilder<C> builder, Consumer<C> chunkWriter) {
        this.tableSchema = tableSchema;
        this.builder = builder;
        this.chunkWriter = chunkWriter;
    }

    @Override
    public void append(Batch batch, FragmentSink sink) {
        if (!batch.getSchema().equals(inputSchema)) {
            inputSchema = batch.getSchema();
            projection = RowRange.createProjection(inputSchema, tableSchema);
        }
        try {
            builder.append(projection.apply(batch), toChunkSink(sink));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void flush(FragmentSink sink) {
        try {
            builder.flush(toChunkSink(sink));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private FileEncoder.ChunkSink<C> toChunkSink(FragmentSink sink) {
        return (chunk, retainedBytes) -> sink.add(new Fragment(retainedBytes, () -> chunkWriter.accept(chunk)));
    }
}
