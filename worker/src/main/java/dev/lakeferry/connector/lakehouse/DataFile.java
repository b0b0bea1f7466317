package dev.lakeferry.connector.lakehouse;

import dev.lakeferry.common.error.Failure;
import java.util.Optional;

/** A committed data file of a {@link LakehouseTable}. It is immutable. */
public interface DataFile {
    /**
     * The inclusive bounds of a column's values: decimal integers, ISO dates or strings. The bound of a string can be
     * truncated.
     */
    record Bounds(String lower, String upper) {}

    /** Returns an identifier of the file's live rows, which changes when rows of the file are deleted. */
    String getId();

    /** Returns the size in bytes. */
    long getSize();

    /** Returns the bounds of the column with the index {@code column}, or empty if they are unknown. */
    Optional<Bounds> findBounds(int column);

    /** Returns a copy that uses little memory, and that may have no bounds. */
    DataFile withoutStatistics();

    /** Throws {@link Failure} if copying the file's rows to a new file could change their values. */
    void requireRewritable();

    /** Opens a reader of the columns with the indexes {@code columns}. Any thread can call this. */
    DataFileReader openReader(int[] columns);
}
