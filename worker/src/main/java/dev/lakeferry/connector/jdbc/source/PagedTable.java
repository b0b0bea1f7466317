package dev.lakeferry.connector.jdbc.source;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import java.sql.SQLException;
import java.util.List;

/** A table whose pages several connections can read in one snapshot. Its rows are in page order. */
public interface PagedTable {
    /** The pages from {@code start} up to, but excluding, {@code end}. */
    record PageRange(long start, long end) {
        /** Returns the number that messages give to the range's first row, before the engine corrects them. */
        public long getFirstRowNumber() {
            return start == 0 ? 1 : ResumePosition.UNKNOWN_LINE;
        }
    }

    /** Returns a number of pages that has all rows of the snapshot in which the table was found. */
    long getPageCount();

    /** Returns the approximate size of the rows, including values that are stored outside their pages. */
    long getSizeBytes();

    /** Prepares the transaction of {@code sql} for {@link #readPages}, and returns the id of its snapshot. */
    String exportSnapshot(SqlExecutor sql) throws SQLException;

    /**
     * Prepares a transaction that has run no query for {@link #readPages} in the exported snapshot. It fails rather than wait for
     * a lock, because the lock's other requester can be waiting for the exporting transaction.
     */
    void importSnapshot(SqlExecutor sql, String snapshotId) throws SQLException;

    /**
     * Starts reading {@code columns} from the rows in {@code pages}. The sizes of the streams of all pages add up to the size of one
     * {@linkplain SourceDialect#read stream of the whole table}.
     *
     * @param aliases the {@linkplain SourceDialect#formatAliases aliases} of all of the table's columns
     */
    SourceDialect.RowStream readPages(
            SqlExecutor sql,
            List<SourceDialect.ProjectedColumn> columns,
            List<String> aliases,
            PageRange pages,
            SourceProperties sourceProperties,
            AllocationGate allocationGate)
            throws SQLException;
}
