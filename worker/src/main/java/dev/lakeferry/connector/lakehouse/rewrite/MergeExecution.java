package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.connector.lakehouse.PartitionedWriter;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.ByteArrayBuilder;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.sort.BatchBuilder;
import dev.lakeferry.io.sort.ExternalSorter;
import dev.lakeferry.io.sort.RowCodec;
import dev.lakeferry.io.sort.SortKey;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A {@link MergeOperation} into one version of a table. The outcome is that of applying the new rows one after another. */
final class MergeExecution implements RowOperation.Execution {
    /**
     * The updates of one key that affect the result: among those that are not older than an earlier one, the last for
     * each column set.
     */
    private static final class LatestUpdates {
        private final List<UpsertRecord> orderedUpdates = new ArrayList<>(1);
        private boolean isStored;

        void add(UpsertRecord update) {
            if (orderedUpdates.isEmpty()
                    || update.isNoOlderThan(orderedUpdates.getLast().latestBy())) {
                orderedUpdates.removeIf(earlier -> earlier.columnSetId() == update.columnSetId());
                orderedUpdates.add(update);
            }
        }
    }

    private final Schema columns;
    private final KeyEncoder keyEncoder;
    private final int latestByIndex;
    private final ExternalSorter updates;
    private final List<List<Integer>> columnSets;
    private final ByteArrayBuilder buffer = new ByteArrayBuilder(0);

    /** The position and the key of stored rows that may have updates, by the key's hash. */
    private final ExternalSorter candidates;

    private final ExternalSorter changesByPosition;
    private final ExternalSorter insertsBySequence;
    private @Nullable KeyBloomFilter filter;
    private ExternalSorter.@Nullable Cursor changes;

    /** {@code latestByIndex} is the index of the latestBy column, or -1. */
    MergeExecution(
            Schema columns,
            KeyEncoder keyEncoder,
            int latestByIndex,
            ExternalSorter updates,
            List<List<Integer>> columnSets,
            WorkerContext workerContext) {
        this.candidates = new ExternalSorter(workerContext);
        this.changesByPosition = new ExternalSorter(workerContext);
        this.insertsBySequence = new ExternalSorter(workerContext);
        this.columns = columns;
        this.keyEncoder = keyEncoder;
        this.latestByIndex = latestByIndex;
        this.updates = updates;
        this.columnSets = columnSets;
    }

    private KeyBloomFilter getBloomFilter() {
        if (filter == null) {
            filter = new KeyBloomFilter(updates.getRecordCount());
            for (ExternalSorter.Cursor cursor = updates.openCursor(); cursor.hasNext(); cursor.next()) {
                filter.add(cursor.peekKey());
            }
        }
        return filter;
    }

    @Override
    public boolean probeRowsInBulk(Batch keys, long firstPosition) {
        KeyBloomFilter bloomFilter = getBloomFilter();
        int[] key = IntStream.range(0, keys.getSchema().size()).toArray();
        long initialCount = candidates.getRecordCount();
        for (int row = 0; row < keys.getRowCount(); row++) {
            buffer.setLength(0);
            buffer.writeNumber(firstPosition + row, Long.BYTES);
            keyEncoder.write(keys, key, row, buffer);
            long hash = KeyBloomFilter.hashKey(buffer, Long.BYTES);
            if (bloomFilter.mightContain(hash)) {
                candidates.add(hash, buffer);
            }
        }
        return candidates.getRecordCount() > initialCount;
    }

    @Override
    public void finishProbing() {
        filter = null;
        ExternalSorter.Cursor stored = candidates.openCursor();
        Map<ByteBuffer, LatestUpdates> byKey = new HashMap<>();
        for (ExternalSorter.Cursor incoming = updates.openCursor(); incoming.hasNext(); byKey.clear()) {
            long hash = incoming.peekKey();
            while (incoming.peekKey() == hash) {
                UpsertRecord update = UpsertRecord.read(incoming.next());
                byKey.computeIfAbsent(update.key(), _ -> new LatestUpdates()).add(update);
            }
            while (stored.peekKey() <= hash) {
                ByteBuffer candidate = stored.next();
                long position = candidate.getLong();
                LatestUpdates latestUpdates = byKey.get(candidate);
                if (latestUpdates != null) {
                    latestUpdates.isStored = true;
                    spillUpdates(latestUpdates, changesByPosition, position);
                }
            }
            for (LatestUpdates latestUpdates : byKey.values()) {
                if (!latestUpdates.isStored) {
                    spillUpdates(
                            latestUpdates,
                            insertsBySequence,
                            latestUpdates.orderedUpdates.getLast().sequenceNumber());
                }
            }
        }
    }

    private void spillUpdates(LatestUpdates latestUpdates, ExternalSorter sorter, long sortKey) {
        UpsertRecord.writeAll(latestUpdates.orderedUpdates, buffer);
        sorter.add(sortKey, buffer);
    }

    @Override
    public Optional<RowOperation.ChangeDetector> createChangeDetector() {
        ExternalSorter.Cursor cursor = changesByPosition.openCursor();
        Batch newValues = new Batch(columns, 1);
        return Optional.of((stored, firstPosition) -> {
            skipChanges(cursor, firstPosition);
            while (cursor.peekKey() < firstPosition + stored.getRowCount()) {
                int row = (int) (cursor.peekKey() - firstPosition);
                if (changesRow(cursor.next(), stored, row, newValues)) {
                    return true;
                }
            }
            return false;
        });
    }

    /** Uses the first row of {@code newValues} as a buffer. */
    private boolean changesRow(ByteBuffer rowUpdates, Batch stored, int row, Batch newValues) {
        newValues.clear();
        BitSet updatedColumns = new BitSet();
        forEachApplicableUpdate(rowUpdates, stored, row, update -> {
            applyUpdate(update, newValues, 0);
            columnSets.get(update.columnSetId()).forEach(updatedColumns::set);
        });
        for (int column = updatedColumns.nextSetBit(0); column >= 0; column = updatedColumns.nextSetBit(column + 1)) {
            if (!ValueComparator.isIdentical(stored.getVector(column), row, newValues.getVector(column), 0)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void applyChanges(Batch stored, long firstPosition) {
        if (changes == null) {
            changes = changesByPosition.openCursor();
        }
        skipChanges(changes, firstPosition);
        while (changes.peekKey() < firstPosition + stored.getRowCount()) {
            int row = (int) (changes.peekKey() - firstPosition);
            forEachApplicableUpdate(changes.next(), stored, row, update -> applyUpdate(update, stored, row));
        }
    }

    private static void skipChanges(ExternalSorter.Cursor cursor, long endPosition) {
        while (cursor.peekKey() < endPosition) {
            cursor.next();
        }
    }

    /** Passes those of {@code rowUpdates} to {@code action} that are not older than the stored row. */
    private void forEachApplicableUpdate(ByteBuffer rowUpdates, Batch stored, int row, Consumer<UpsertRecord> action) {
        buffer.setLength(0);
        if (latestByIndex >= 0) {
            SortKey.write(columns.getColumn(latestByIndex).type(), stored.getVector(latestByIndex), row, buffer);
        }
        ByteBuffer storedLatest = ByteBuffer.wrap(buffer.getArray(), 0, buffer.getLength());
        UpsertRecord.readAll(rowUpdates, update -> {
            if (update.isNoOlderThan(storedLatest)) {
                action.accept(update);
            }
        });
    }

    private void applyUpdate(UpsertRecord update, Batch rows, int row) {
        for (int column : columnSets.get(update.columnSetId())) {
            RowCodec.read(update.values(), rows.getVector(column), row);
        }
    }

    @Override
    public void writeInsertedRows(PartitionedWriter writer) {
        BatchBuilder batchBuilder = new BatchBuilder(columns, writer::write);
        for (ExternalSorter.Cursor additions = insertsBySequence.openCursor(); additions.hasNext(); ) {
            ByteBuffer latestUpdates = additions.next();
            int row = batchBuilder.appendRow(latestUpdates.remaining());
            batchBuilder.getBatch().setNull(row);
            UpsertRecord.readAll(latestUpdates, update -> applyUpdate(update, batchBuilder.getBatch(), row));
        }
        batchBuilder.flush();
    }

    @Override
    public void close() {
        candidates.close();
        changesByPosition.close();
        insertsBySequence.close();
    }
}
