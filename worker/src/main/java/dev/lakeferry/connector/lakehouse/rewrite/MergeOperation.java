package dev.lakeferry.connector.lakehouse.rewrite;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.Vector;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.sort.ExternalSorter;
import dev.lakeferry.io.sort.RowCodec;
import dev.lakeferry.spi.destination.BatchWriter;
import dev.lakeferry.spi.destination.WritePlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Updates stored rows by key, and adds the others. New rows are sorted on disk by the hash of their key, and joined
 * there with the keys of stored rows. Both keep their order, so files stay as well clustered as they were.
 */
public final class MergeOperation implements RowOperation, AutoCloseable {
    private final Schema schema;
    private final WritePlan.MergeOptions options;
    private final int[] keyIndexes;
    private final KeyEncoder keyEncoder;
    private final List<KeyRangePruner> pruners;
    private final ExternalSorter updates;

    /** The distinct column sets of the new rows, each as indexes into the table's columns. */
    private final List<List<Integer>> columnSets = new ArrayList<>();

    private final WorkerContext workerContext;

    public MergeOperation(Schema schema, WritePlan.MergeOptions options, WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.updates = new ExternalSorter(workerContext);
        this.schema = schema;
        this.options = options;
        this.keyEncoder = new KeyEncoder(options);
        this.keyIndexes = options.key().stream()
                .mapToInt(schema.getColumnNames()::indexOf)
                .toArray();
        Stream.concat(options.key().stream(), Stream.ofNullable(options.latestBy()))
                .filter(name ->
                        schema.getColumn(schema.getColumnNames().indexOf(name)).type() instanceof DataType.Nested)
                .forEach(name -> {
                    throw new Failure.Misconfigured(
                            ErrorCode.INVALID_CONFIGURATION,
                            "the column '%s' is nested, so it cannot be in spec.primaryKey or spec.latestBy"
                                    .formatted(name));
                });
        this.pruners = Arrays.stream(keyIndexes)
                .mapToObj(column -> new KeyRangePruner(schema, column))
                .toList();
    }

    private synchronized int getColumnSetId(Schema inputSchema) {
        Map<String, Integer> indexesByName = new HashMap<>();
        IntStream.range(0, schema.size())
                .forEach(i -> indexesByName.put(schema.getColumn(i).name(), i));
        List<Integer> columnSet = inputSchema.getColumnNames().stream()
                .map(name -> requireNonNull(indexesByName.get(name)))
                .toList();
        if (!columnSets.contains(columnSet)) {
            columnSets.add(columnSet);
        }
        return columnSets.indexOf(columnSet);
    }

    /**
     * Creates a writer for batches of {@code inputSchema}. Columns that it lacks keep their stored values. Any thread can
     * call this.
     */
    public BatchWriter createWriter(Schema inputSchema) {
        int columnSet = getColumnSetId(inputSchema);
        int[] inputKeyIndexes = options.key().stream()
                .mapToInt(inputSchema.getColumnNames()::indexOf)
                .toArray();
        int latestByIndex =
                options.latestBy() == null ? -1 : inputSchema.getColumnNames().indexOf(options.latestBy());
        return new BatchWriter() {
            private final ByteArrayBuilder encoded = new ByteArrayBuilder(0);
            private @Nullable Batch prepared;
            private long[] hashes = {};
            private int[] recordOffsets = {};

            @Override
            public void prepare(Batch batch) {
                prepared = batch;
                hashes = new long[batch.getRowCount()];
                recordOffsets = new int[batch.getRowCount() + 1];
                encoded.setLength(0);
                List<Vector> vectors = batch.getVectors();
                for (int row = 0; row < batch.getRowCount(); row++) {
                    hashes[row] = UpsertRecord.writeHeader(
                            batch, row, keyEncoder, inputKeyIndexes, latestByIndex, columnSet, encoded);
                    RowCodec.write(vectors, row, encoded);
                    recordOffsets[row + 1] = encoded.getLength();
                }
            }

            @Override
            public void write() {
                for (int i = 0; i < keyIndexes.length; i++) {
                    pruners.get(i).addValues(requireNonNull(prepared).getVector(inputKeyIndexes[i]), hashes.length);
                }
                for (int row = 0; row < hashes.length; row++) {
                    UpsertRecord.setSequenceNumber(encoded, recordOffsets[row], updates.getRecordCount());
                    updates.add(hashes[row], encoded.getArray(), recordOffsets[row], recordOffsets[row + 1]);
                }
            }
        };
    }

    @Override
    public int[] getProbeColumns() {
        return keyIndexes;
    }

    @Override
    public boolean mayAffect(DataFile file) {
        // File statistics order text by its bytes, so they exclude no file for a column with another equality.
        return updates.getRecordCount() > 0
                && IntStream.range(0, keyIndexes.length)
                        .allMatch(i ->
                                options.equalities().containsKey(options.key().get(i))
                                        || pruners.get(i).mayOverlap(file));
    }

    @Override
    public Execution createExecution() {
        return new MergeExecution(
                schema,
                keyEncoder,
                options.latestBy() == null ? -1 : schema.getColumnNames().indexOf(options.latestBy()),
                updates,
                columnSets,
                workerContext);
    }

    @Override
    public void close() {
        updates.close();
    }
}
