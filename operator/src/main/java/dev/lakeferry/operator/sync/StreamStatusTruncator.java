package dev.lakeferry.operator.sync;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.sync.SyncStatus.StreamProgress;
import dev.lakeferry.protocol.FailedFile;
import dev.lakeferry.protocol.StreamReport;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Truncates stream reports, so that a status stays below the Kubernetes object size limit even with four-byte
 * characters.
 */
record StreamStatusTruncator(int maxExamples, int maxTextLength) {
    private static final int MAX_TEXT_LENGTH = 400;
    private static final int MAX_STREAMS_WITH_MULTIPLE_EXAMPLES = 20;

    /**
     * The code points available to each of a stream's six text fields, summed over all streams. At four bytes per code
     * point, the total is 800 kB.
     */
    private static final int CHARACTER_BUDGET = 33_000;

    static StreamStatusTruncator forStreamCount(int streamCount) {
        return new StreamStatusTruncator(
                streamCount <= MAX_STREAMS_WITH_MULTIPLE_EXAMPLES ? 3 : 1,
                Math.min(MAX_TEXT_LENGTH, CHARACTER_BUDGET / streamCount));
    }

    StreamProgress updateProgress(
            StreamProgress previousProgress, StreamReport report, String time, String specDigest) {
        return new StreamProgress(
                report.name(),
                report.cursor() != null ? truncate(report.cursor()) : previousProgress.cursor(),
                report.message() == null ? time : previousProgress.lastSuccessTime(),
                report.errorCode() == null ? null : report.errorCode().name(),
                truncateNullable(report.message()),
                truncateList(report.warnings(), this::truncate),
                report.rowsDeleted(),
                report.filesDeleted(),
                report.rowsRejected(),
                report.rowsRescued(),
                truncateList(report.badRecords(), this::truncate),
                report.filesFailed(),
                truncateList(
                        report.failedFiles(), file -> new FailedFile(truncate(file.path()), truncate(file.message()))),
                FileMatchTracker.updateFileMatch(previousProgress.fileMatch(), report, specDigest));
    }

    private <T> List<T> truncateList(List<T> elements, UnaryOperator<T> truncator) {
        return elements.stream().limit(maxExamples).map(truncator).toList();
    }

    private CursorStatus truncate(CursorStatus cursor) {
        return new CursorStatus(
                cursor.files(),
                truncateNullable(cursor.lastFile()),
                cursor.lastModified(),
                cursor.column(),
                truncateNullable(cursor.value()));
    }

    private String truncate(String text) {
        return text.codePointCount(0, text.length()) <= maxTextLength
                ? text
                : text.substring(0, text.offsetByCodePoints(0, maxTextLength)) + "...";
    }

    private @Nullable String truncateNullable(@Nullable String text) {
        return text == null ? null : truncate(text);
    }
}
