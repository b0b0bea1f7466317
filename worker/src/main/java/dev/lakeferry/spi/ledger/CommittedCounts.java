package dev.lakeferry.spi.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;

/** The totals of some commits. A destination stores them, so that a retried pod can report the work of its predecessors. */
public record CommittedCounts(
        @JsonProperty("commits") long commitCount,
        @JsonProperty("filesLoaded") long fileCount,
        @JsonProperty("rowsWritten") long rowCount,
        @JsonProperty("bytesRead") long byteCount,
        @JsonProperty("rowsRejected") long rejectedRowCount,
        @JsonProperty("rowsRescued") long rescuedRowCount,
        @JsonProperty("rowsDeleted") long deletedRowCount,
        @JsonProperty("filesDeleted") long deletedFileCount) {
    public static final CommittedCounts NONE = ofDeletions(0, 0);

    public static CommittedCounts ofDeletions(long deletedRowCount, long deletedFileCount) {
        return new CommittedCounts(0, 0, 0, 0, 0, 0, deletedRowCount, deletedFileCount);
    }

    public CommittedCounts plus(CommittedCounts other) {
        return new CommittedCounts(
                commitCount + other.commitCount,
                fileCount + other.fileCount,
                rowCount + other.rowCount,
                byteCount + other.byteCount,
                rejectedRowCount + other.rejectedRowCount,
                rescuedRowCount + other.rescuedRowCount,
                deletedRowCount + other.deletedRowCount,
                deletedFileCount + other.deletedFileCount);
    }
}
