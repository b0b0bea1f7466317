package dev.lakeferry.connector.lakehouse;

import dev.lakeferry.io.RowRange;
import dev.lakeferry.spi.destination.BatchEncoder;
import java.util.OptionalLong;

/** Writes the data files of a {@link LakehouseTable}, one at a time. Not thread-safe. */
public interface DataFileWriter extends AutoCloseable {
    /**
     * Adds {@code rows} to the open file, or to a new one. It can finish the file at a target size.
     *
     * @param rows at least one row, with all of the table's columns. All rows between two calls of {@link #finishFile}
     *     must belong to one partition
     */
    void write(RowRange rows);

    /** Creates an encoder whose fragments add rows to the open file. The table must not be partitioned. Any thread can call this. */
    BatchEncoder createEncoder();

    /** Returns how many source bytes an encoder should get before it is flushed. */
    OptionalLong getPreferredInputBytes();

    /** Finishes the open file, if there is one. */
    void finishFile();

    /** Discards the open file, if there is one. */
    @Override
    void close();
}
