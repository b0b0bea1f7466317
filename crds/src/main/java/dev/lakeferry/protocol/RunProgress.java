package dev.lakeferry.protocol;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record RunProgress(
        @JsonPropertyDescription("Rows that have been read, whether or not they are committed yet.")
        long rowsRead,

        @JsonPropertyDescription("Rows that have been committed.")
        long rowsWritten,

        @JsonPropertyDescription("Files whose rows have been committed.")
        long filesLoaded,

        @JsonPropertyDescription("The stored size of those files.")
        long bytesRead,

        @JsonPropertyDescription("The database lock for which a worker is waiting, and the process that holds it.")
        @Nullable
        String lockWait) {

    public static final RunProgress NONE = new RunProgress(0, 0, 0, 0, null);

    /** The JSON object in which a worker logs its progress. */
    public record LogLine(RunProgress progress) {}

    public RunProgress plus(RunProgress other) {
        return new RunProgress(
                rowsRead + other.rowsRead,
                rowsWritten + other.rowsWritten,
                filesLoaded + other.filesLoaded,
                bytesRead + other.bytesRead,
                lockWait != null ? lockWait : other.lockWait);
    }

    public RunProgress withLockWait(@Nullable String description) {
        return new RunProgress(rowsRead, rowsWritten, filesLoaded, bytesRead, description);
    }
}
