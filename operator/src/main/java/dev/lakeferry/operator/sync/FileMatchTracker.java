package dev.lakeferry.operator.sync;

import dev.lakeferry.api.sync.SyncStatus.FileMatch;
import dev.lakeferry.protocol.StreamReport;
import org.jspecify.annotations.Nullable;

/** Tracks whether the path of a Stream has matched a file in any run of the current spec. */
final class FileMatchTracker {
    private FileMatchTracker() {}

    /**
     * A match is retained until {@code specDigest} changes, because a directory whose files are deleted after the load is
     * often empty. A source that is not a set of files reports a cursor without a file count.
     */
    static @Nullable FileMatch updateFileMatch(
            @Nullable FileMatch previousMatch, StreamReport report, String specDigest) {
        if (report.cursor() != null && report.cursor().files() == null) {
            return null;
        }
        if (report.filesLoaded() + report.filesSkipped() + report.filesFailed() > 0) {
            return new FileMatch(specDigest, true);
        }
        if (previousMatch != null && previousMatch.spec().equals(specDigest)) {
            return previousMatch;
        }
        // A worker always warns of an empty listing. The counts are also zero after a failure or a repeated attempt.
        return report.errorCode() == null && !report.warnings().isEmpty() ? new FileMatch(specDigest, false) : null;
    }
}
