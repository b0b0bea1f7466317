package dev.lakeferry.protocol;

import dev.lakeferry.common.error.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one run of a Sync. A failed run has the {@code reason}, {@code errorCode} and {@code message} of its
 * most severe failure.
 */
public record RunReport(
        String sync,
        String runId,
        RunOutcome outcome,
        @Nullable String reason,
        @Nullable ErrorCode errorCode,
        @Nullable String message,
        List<StreamReport> streams) {}
