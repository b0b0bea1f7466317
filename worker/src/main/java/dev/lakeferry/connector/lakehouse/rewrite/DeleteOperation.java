package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.LakehouseTable;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import dev.lakeferry.spi.destination.Transaction;
import java.util.BitSet;
import java.util.Set;
import java.util.TreeSet;

/** Deletes the rows that were loaded from the given source files. */
public final class DeleteOperation implements RowOperation {
    private final String tableName;
    private final int sourceFileIndex;
    private final Set<String> sourceFiles;
    private final KeyRangePruner pruner;

    public DeleteOperation(LakehouseTable table, Set<String> sourceFiles) {
        this.tableName = table.getName();
        this.sourceFileIndex = table.getSchema().toStruct().indexOf(Transaction.SOURCE_FILE);
        this.sourceFiles = sourceFiles;
        this.pruner = new KeyRangePruner(table.getSchema(), sourceFileIndex);
        BytesVector name = new BytesVector(1);
        for (String source : sourceFiles) {
            name.fillInBulk(source, 1);
            pruner.addValues(name, 1);
        }
    }

    @Override
    public int[] getProbeColumns() {
        return new int[] {sourceFileIndex};
    }

    @Override
    public boolean mayAffect(DataFile file) {
        return pruner.mayOverlap(file);
    }

    @Override
    public Execution createExecution() {
        Set<String> missing = new TreeSet<>(sourceFiles);
        return new Execution() {
            private long deletedRowCount;

            @Override
            public long getDeletedRowCount() {
                return deletedRowCount;
            }

            @Override
            public boolean probeRowsInBulk(Batch probeBatch, long firstPosition) {
                BytesVector names = (BytesVector) probeBatch.getVector(0);
                BitSet found = findMatchingRows(names, probeBatch.getRowCount());
                found.stream().forEach(row -> missing.remove(names.getString(row)));
                return !found.isEmpty();
            }

            @Override
            public void finishProbing() {
                missing.stream().findFirst().ifPresent(source -> {
                    throw Transaction.createMissingRowsFailure(source, tableName);
                });
            }

            @Override
            public void applyChanges(Batch stored, long firstPosition) {
                BitSet rows = findMatchingRows((BytesVector) stored.getVector(sourceFileIndex), stored.getRowCount());
                deletedRowCount += rows.cardinality();
                stored.removeRows(rows);
            }
        };
    }

    private BitSet findMatchingRows(BytesVector names, int rows) {
        BitSet found = new BitSet();
        for (int row = 0; row < rows; row++) {
            found.set(row, !names.isNull(row) && sourceFiles.contains(names.getString(row)));
        }
        return found;
    }
}
