package dev.lakeferry.runtime;

import dev.lakeferry.common.error.Failure;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs failures with their error codes. */
public final class FailureLogger {
    private static final Logger LOG = LoggerFactory.getLogger(FailureLogger.class);

    private FailureLogger() {}

    /** Returns {@code exception} if it is a failure, and otherwise an internal failure that it caused. */
    public static Failure toFailure(Throwable exception) {
        return exception instanceof Failure failure
                ? failure
                : new Failure.Internal(
                        "internal error in Lakeferry; the log has the stack trace: " + exception, exception);
    }

    /**
     * Logs an error for each of {@code messages}, which describe {@code failure}, and then the stack trace. The stack
     * trace of an expected failure is a debug event.
     */
    public static void logFailure(Failure failure, Iterable<String> messages) {
        for (String message : messages) {
            LOG.atError()
                    .addKeyValue("errorCode", failure.getErrorCode())
                    .log("{} [{}]", message, failure.getErrorCode());
        }

        (failure instanceof Failure.Internal ? LOG.atInfo() : LOG.atDebug())
                .setCause(failure)
                .log("stack trace of the failure:");
    }
}
