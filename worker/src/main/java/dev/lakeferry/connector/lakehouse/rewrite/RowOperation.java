package dev.lakeferry.connector.lakehouse.rewrite;

import dev.lakeferry.connector.lakehouse.DataFile;
import dev.lakeferry.connector.lakehouse.PartitionedWriter;
import dev.lakeferry.data.vector.Batch;
import java.util.Optional;

/** A row-level operation, which can be applied to successive versions of a table. */
public interface RowOperation {
    /** Returns the indexes of the columns that identify affected rows. */
    int[] getProbeColumns();

    /** Returns false if the statistics of {@code file} show that none of its rows is affected. */
    boolean mayAffect(DataFile file);

    Execution createExecution();

    /** Compares stored rows, which have all columns and come in the order of their positions, with their new values. */
    interface ChangeDetector {
        boolean hasChanges(Batch stored, long firstPosition);
    }

    /** One execution of the operation. A position is a row's index across all probed files, in probing order. */
    interface Execution extends AutoCloseable {
        Execution NONE = new Execution() {};

        /** Examines the probe columns of stored rows, and returns whether the operation can change one of them. */
        default boolean probeRowsInBulk(Batch probeBatch, long firstPosition) {
            return false;
        }

        /** Called once, after the last call to {@link #probeRowsInBulk}. */
        default void finishProbing() {}

        /** Returns empty if each file that {@link #probeRowsInBulk} has selected certainly changes. Call it after {@link #finishProbing}. */
        default Optional<ChangeDetector> createChangeDetector() {
            return Optional.empty();
        }

        /** Changes stored rows, which have all columns and come in the order of their positions. Unchanged files can be omitted. */
        default void applyChanges(Batch stored, long firstPosition) {}

        /** Returns how many rows {@link #applyChanges} has deleted, not counting rows that other rows replace. */
        default long getDeletedRowCount() {
            return 0;
        }

        /** Writes the rows that replace no stored ones. */
        default void writeInsertedRows(PartitionedWriter writer) {}

        @Override
        default void close() {}
    }
}
