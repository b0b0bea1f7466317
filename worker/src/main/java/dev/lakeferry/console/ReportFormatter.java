package dev.lakeferry.console;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.stream.StreamSpec;
import dev.lakeferry.protocol.StreamReport;
import java.util.Locale;
import java.util.Optional;

/** Formats the report of a run as text. */
public final class ReportFormatter {
    private ReportFormatter() {}

    public static String formatStreamSummary(String sync, StreamReport report, StreamSpec stream) {
        String rowSummary = "%s/%s: %s %s"
                .formatted(
                        sync,
                        report.name(),
                        report.message() == null ? "loaded" : "failed after",
                        formatCount(report.rowsWritten(), "row"));
        String progress = stream.files() != null
                ? String.format(
                        Locale.ROOT,
                        " from %s; %,d already loaded",
                        formatCount(report.filesLoaded(), "file"),
                        report.filesSkipped())
                : Optional.ofNullable(report.cursor())
                        .map(CursorStatus::value)
                        .map("; the cursor is at "::concat)
                        .orElse("");
        return rowSummary
                + progress
                + formatCountClause(report.rowsDeleted(), "row", "deleted")
                + formatCountClause(report.filesDeleted(), "data file", "deleted")
                + formatCountClause(report.rowsRejected(), "bad record", "skipped")
                + formatCountClause(report.rowsRescued(), "bad record", "rescued")
                + formatCountClause(report.filesFailed(), "bad file", "skipped");
    }

    private static String formatCountClause(long count, String noun, String action) {
        return count == 0 ? "" : "; %s %s".formatted(formatCount(count, noun), action);
    }

    private static String formatCount(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }
}
