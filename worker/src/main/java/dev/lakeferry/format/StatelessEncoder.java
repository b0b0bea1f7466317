package dev.lakeferry.format;

import dev.lakeferry.io.RowRange;
import java.io.IOException;
import java.util.List;

/** An encoder for a format in which any range of rows can be a chunk. */
public interface StatelessEncoder<C> extends FileEncoder<C> {
    /** Encodes {@code rows} into one chunk. This method is thread-safe. */
    C encode(RowRange rows) throws IOException;

    @Override
    default ChunkBuilder<C> createChunkBuilder(long maxChunkBytes) {
        return (rows, sink) -> {
            long size = rows.estimateSize();
            List<RowRange> slices = rows.split(Math.ceilDiv(size, maxChunkBytes));
            for (RowRange slice : slices) {
                sink.add(encode(slice), size / slices.size());
            }
        };
    }
}
