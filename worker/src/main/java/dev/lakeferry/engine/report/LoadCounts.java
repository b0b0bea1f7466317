package dev.lakeferry.engine.report;

import dev.lakeferry.spi.ledger.CommittedCounts;

/** The counts of committed files, rows, bytes and bad records. */
public record LoadCounts(long fileCount, long rowCount, long byteCount, BadRecordSummary badRecords) {
    public static final LoadCounts NONE = new LoadCounts(0, 0, 0, BadRecordSummary.NONE);

    /** Returns the form in which a destination stores these counts of one commit. */
    public CommittedCounts toCommittedCounts() {
        return new CommittedCounts(
                1, fileCount, rowCount, byteCount, badRecords.rejectedCount(), badRecords.rescuedCount(), 0, 0);
    }

    public LoadCounts plus(LoadCounts other) {
        return new LoadCounts(
                fileCount + other.fileCount,
                rowCount + other.rowCount,
                byteCount + other.byteCount,
                badRecords.plus(other.badRecords));
    }
}
