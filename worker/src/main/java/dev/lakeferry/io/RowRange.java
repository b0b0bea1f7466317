package dev.lakeferry.io;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.data.vector.ListVector;
import dev.lakeferry.data.vector.StructVector;
import dev.lakeferry.data.vector.Vector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The rows from {@code from} (inclusive) to {@code to} (exclusive) of a list of column vectors. */
public record RowRange(List<Vector> columns, int from, int to) {
    public static RowRange of(Batch batch) {
        return new RowRange(batch.getVectors(), 0, batch.getRowCount());
    }

    /**
     * Returns a function that projects batches of the schema {@code sourceSchema} to {@code targetSchema}. Missing columns are NULL.
     */
    public static Function<Batch, RowRange> createProjection(Schema sourceSchema, Schema targetSchema) {
        Map<String, Integer> indexByName = new HashMap<>();
        IntStream.range(0, sourceSchema.size())
                .forEach(i -> indexByName.put(sourceSchema.getColumn(i).name(), i));
        return batch -> new RowRange(
                targetSchema.columns().stream()
                        .map(column -> {
                            Integer index = indexByName.get(column.name());
                            return index != null
                                    ? batch.getVector(index)
                                    : createNullVector(column, batch.getRowCount());
                        })
                        .toList(),
                0,
                batch.getRowCount());
    }

    private static Vector createNullVector(Column column, int rowCount) {
        Vector values = Vector.of(column.type(), rowCount);
        IntStream.range(0, rowCount).forEach(values::setNull);
        return values;
    }

    public int getRowCount() {
        return to - from;
    }

    /** Returns the approximate size of the values in bytes. */
    public long estimateSize() {
        return columns.stream()
                .mapToLong(column -> estimateSize(column, from, to))
                .sum();
    }

    private static long estimateSize(Vector values, int from, int to) {
        long bytes = (long) Long.BYTES * (to - from);
        if (values instanceof BytesVector text) {
            return bytes + text.sumLengthsInBulk(from, to);
        }
        for (int row = from; row < to && (values instanceof ListVector || values instanceof StructVector); row++) {
            bytes += values.isNull(row) ? 0 : estimateNestedSize(values, row);
        }
        return bytes;
    }

    private static long estimateNestedSize(Vector values, int row) {
        if (values instanceof ListVector list) {
            return estimateSize(list.getElements(), list.getStart(row), list.getEnd(row));
        }
        return ((StructVector) values)
                .getFields().stream()
                        .mapToLong(field -> estimateSize(field, row, row + 1))
                        .sum();
    }

    /** Splits the rows into at most {@code maxRanges} ranges of approximately equal length. */
    public List<RowRange> split(long maxRanges) {
        int step = (int) Math.ceilDiv(getRowCount(), Math.max(maxRanges, 1));
        return IntStream.iterate(from, start -> start < to, start -> start + step)
                .mapToObj(start -> new RowRange(columns, start, Math.min(start + step, to)))
                .toList();
    }

    /**
     * Allocates a buffer for the encoded rows, which are typically {@code expansionFactor} times their estimated size. A very
     * large range gets its full size at once, since there may be no memory to grow the buffer.
     */
    public ByteArrayBuilder allocateBuffer(int expansionFactor) {
        long estimatedSize = estimateSize();
        return new ByteArrayBuilder((int)
                (estimatedSize > FormatLimits.TARGET_BATCH_BYTES * 16L
                        ? estimatedSize + estimatedSize / 16
                        : expansionFactor * Math.min(estimatedSize, FormatLimits.TARGET_BATCH_BYTES)));
    }
}
