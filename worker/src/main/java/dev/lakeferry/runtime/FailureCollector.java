package dev.lakeferry.runtime;

import dev.lakeferry.common.auth.Redactor;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.TempDirectoryFailures;
import dev.lakeferry.connector.ConnectionContext;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.xerial.snappy.SnappyError;

/** Runs tasks, logs each failure, and retains the failure with the highest exit status. */
final class FailureCollector {
    private static final Logger LOG = LoggerFactory.getLogger(FailureCollector.class);

    private final Redactor redactor = Redactor.getCurrent();
    private @Nullable Failure mostSevereFailure;

    /** Registers the credentials of {@code context} for redaction from all later messages, and returns it. */
    ConnectionContext registerSecrets(ConnectionContext context) {
        redactor.registerSecrets(context.resolvedConnection().getSecrets());
        return context;
    }

    /** Returns the failure of {@code task}, if it fails. */
    Optional<Failure> run(String label, Runnable task) {
        Failure failure;
        try {
            task.run();
            return Optional.empty();

        } catch (OutOfMemoryError e) {
            failure = new Failure.Transient(
                    ErrorCode.WORKER_OUT_OF_MEMORY,
                    "the worker ran out of memory. Raise spec.pod.resources.limits.memory, or -Xmx in JAVA_OPTS, or make the largest records smaller",
                    e);
        } catch (UnsatisfiedLinkError | SnappyError e) {
            LOG.info("a native library could not be loaded:", e);
            // A library that is not in lib/native is unpacked into the temporary directory.
            failure = TempDirectoryFailures.checkWritable()
                    .orElseGet(() -> new Failure.Misconfigured(
                            ErrorCode.INVALID_INSTALLATION,
                            "a native library in lib/native could not be loaded. Use a build of Lakeferry for "
                                    + System.getProperty("os.arch"),
                            e));
        } catch (LinkageError e) {
            failure = TempDirectoryFailures.checkWritable().orElseGet(() -> FailureLogger.toFailure(e));
        } catch (RuntimeException e) {
            failure = FailureLogger.toFailure(e);
        }
        if (mostSevereFailure == null || failure.getExitStatus() > mostSevereFailure.getExitStatus()) {
            mostSevereFailure = failure;
        }
        FailureLogger.logFailure(failure, List.of(label + ": " + failure.getMessage()));
        return Optional.of(failure);
    }

    Optional<Failure> getMostSevereFailure() {
        return Optional.ofNullable(mostSevereFailure);
    }

    /** Returns the redacted message, which the caller may truncate without exposing part of a credential. */
    String getRedactedMessage(Failure failure) {
        return redactor.redact(failure.getMessage());
    }

    int getExitStatus() {
        return mostSevereFailure == null ? 0 : mostSevereFailure.getExitStatus();
    }
}
