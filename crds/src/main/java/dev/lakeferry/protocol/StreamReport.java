package dev.lakeferry.protocol;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.error.ErrorCode;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The result of one run for one Stream. The counts include committed work only.
 *
 * @param filesSkipped files that matched but were not loaded, because the ledger already has them
 * @param rowsDeleted rows that Replace, a full refresh or ReplaceRows removed; a row that Merge updates does not count
 * @param filesDeleted the data files of the destination that contained those rows; 0 for a database
 * @param rowsRejected bad records that were skipped
 * @param rowsRescued bad records whose valid fields were loaded together with their raw text
 * @param badRecords the error messages of the first rejected or rescued records
 * @param filesFailed files that are skipped as bad, including those that an earlier run rejected
 * @param failedFiles the first of those files
 * @param cursor null if the destination could not be queried
 * @param errorCode the cause of the failure; null on success
 * @param message the failure message; null on success
 */
public record StreamReport(
        String name,
        long filesLoaded,
        long filesSkipped,
        long rowsWritten,
        long rowsDeleted,
        long filesDeleted,
        long rowsRejected,
        long rowsRescued,
        List<String> badRecords,
        long filesFailed,
        List<FailedFile> failedFiles,
        long bytesRead,
        @Nullable CursorStatus cursor,
        List<String> warnings,
        @Nullable ErrorCode errorCode,
        @Nullable String message) {

    /**
     * Merges this report with that of another worker of the same run. Uses the cursor with the higher file count,
     * because the worker that finished later has read more of the ledger.
     */
    public StreamReport plus(StreamReport other) {
        return new StreamReport(
                name,
                filesLoaded + other.filesLoaded,
                filesSkipped + other.filesSkipped,
                rowsWritten + other.rowsWritten,
                rowsDeleted + other.rowsDeleted,
                filesDeleted + other.filesDeleted,
                rowsRejected + other.rowsRejected,
                rowsRescued + other.rowsRescued,
                concatDistinct(badRecords, other.badRecords),
                filesFailed + other.filesFailed,
                concatDistinct(failedFiles, other.failedFiles),
                bytesRead + other.bytesRead,
                other.countLedgerFiles() > countLedgerFiles() ? other.cursor : cursor,
                concatDistinct(warnings, other.warnings),
                message != null ? errorCode : other.errorCode,
                message != null ? message : other.message);
    }

    private long countLedgerFiles() {
        return cursor == null ? -1 : requireNonNullElse(cursor.files(), 0L);
    }

    private static <T> List<T> concatDistinct(List<T> first, List<T> other) {
        return Stream.concat(first.stream(), other.stream()).distinct().toList();
    }
}
