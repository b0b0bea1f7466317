package dev.lakeferry.connector.delta.log;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.io.storage.ObjectStore;
import java.net.URI;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The location of a Delta table.
 *
 * @param prefix empty, or ends with a slash
 * @param uriResolver returns the path in {@code store} of the object at an absolute URI, or empty if it is elsewhere
 */
public record TableLocation(ObjectStore store, String prefix, Function<String, Optional<String>> uriResolver) {
    public String getName() {
        return (store.getRoot() + prefix).replaceFirst("/$", "");
    }

    /**
     * Returns the directory of the progress records. It is below the log, the only directory that Trino's vacuum
     * preserves.
     */
    public String getProgressDirectory() {
        return prefix + "_delta_log/_lakeferry/";
    }

    /** Returns the directory in which a store that publishes by renaming stages new files. */
    public String getStagingDirectory() {
        return prefix + "_lakeferry/work/";
    }

    /**
     * Returns the decoded path, relative to the table's directory, of the file that the log calls {@code uri}. Throws if
     * the file is outside that directory.
     */
    String toRelativePath(URI uri) {
        if (uri.isOpaque()
                || ("/" + uri.getPath() + "/").contains("/../")
                || (!uri.isAbsolute() && uri.toString().startsWith("/"))) {
            throw createExternalFileFailure();
        }
        if (!uri.isAbsolute()) {
            return uri.getPath();
        }
        return uriResolver
                .apply(uri.toString())
                .filter(path -> path.startsWith(prefix))
                .orElseThrow(this::createExternalFileFailure)
                .substring(prefix.length());
    }

    /** The message omits the file's URI, which can have a SAS token. */
    Failure createExternalFileFailure() {
        return createFailure(
                ErrorCode.DELTA_FEATURE_UNSUPPORTED,
                "refers to a file outside its directory, as a shallow clone or a copy of a table with absolute paths does. Use a deep clone");
    }

    /** Creates a configuration failure. {@code problem} completes a sentence whose subject is the table. */
    public Failure createFailure(ErrorCode errorCode, String problem) {
        return createFailure(errorCode, problem, null);
    }

    public Failure createFailure(ErrorCode errorCode, String problem, @Nullable Throwable cause) {
        return new Failure.Misconfigured(errorCode, "the Delta table " + getName() + " " + problem, cause);
    }
}
