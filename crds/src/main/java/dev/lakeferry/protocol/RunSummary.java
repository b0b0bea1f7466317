package dev.lakeferry.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A {@link RunReport} truncated to the size limit of a pod's termination message. The operator derives conditions from
 * it.
 *
 * @param streams empty if they exceed the limit; the report at the end of the pod's log always includes them
 */
public record RunSummary(
        @Nullable String reason,
        @Nullable ErrorCode errorCode,
        @Nullable String message,
        long filesLoaded,
        long rowsWritten,
        long rowsDeleted,
        long filesDeleted,
        long rowsRejected,
        long bytesRead,
        List<StreamReport> streams) {
    /** The kubelet truncates a longer termination message. */
    private static final int MAX_BYTES = 4096;

    public static RunSummary of(RunReport report) {
        RunSummary summary = of(report, report.message(), report.streams());
        String message = report.message();
        while (Json.write(summary).getBytes(UTF_8).length > MAX_BYTES) {
            if (summary.streams.isEmpty() && message != null) {
                message = message.substring(
                                0, message.offsetByCodePoints(0, message.codePointCount(0, message.length()) / 2))
                        + "...";
            }
            summary = of(report, message, List.of());
        }
        return summary;
    }

    private static RunSummary of(RunReport report, @Nullable String message, List<StreamReport> streams) {
        return new RunSummary(
                report.reason(),
                report.errorCode(),
                message,
                sumOverStreams(report, StreamReport::filesLoaded),
                sumOverStreams(report, StreamReport::rowsWritten),
                sumOverStreams(report, StreamReport::rowsDeleted),
                sumOverStreams(report, StreamReport::filesDeleted),
                sumOverStreams(report, StreamReport::rowsRejected),
                sumOverStreams(report, StreamReport::bytesRead),
                streams);
    }

    private static long sumOverStreams(RunReport report, ToLongFunction<StreamReport> counter) {
        return report.streams().stream().mapToLong(counter).sum();
    }
}
