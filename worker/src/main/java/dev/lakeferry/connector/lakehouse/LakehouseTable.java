package dev.lakeferry.connector.lakehouse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.data.schema.Schema;
import java.util.List;

/** A table of immutable data files, with one schema and partitioning. A column index refers to {@link #getSchema}. */
public interface LakehouseTable {
    /** Returns the table name to use in messages. */
    String getName();

    Schema getSchema();

    /** Returns the indexes of the columns whose values identify a partition. */
    List<Integer> getPartitionIndexes();

    /** Creates a writer that adds its files to {@code files}. */
    DataFileWriter createFileWriter(StagedDataFiles files);

    /** Creates a configuration failure. {@code problem} completes a sentence whose subject is the table. */
    Failure createFailure(ErrorCode errorCode, String problem);

    /** Creates the failure for bad data in one of the table's own files. */
    Failure createCorruptFileFailure(Failure.BadData cause);
}
