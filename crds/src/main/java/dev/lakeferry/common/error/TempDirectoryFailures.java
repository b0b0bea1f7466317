package dev.lakeferry.common.error;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Diagnoses errors in the directory {@code java.io.tmpdir}. */
public final class TempDirectoryFailures {
    private TempDirectoryFailures() {}

    /** Returns the failure for an I/O error on a temporary file. */
    public static Failure translateError(IOException cause) {
        return checkWritable()
                .orElseGet(() -> new Failure.Transient(
                        ErrorCode.TEMP_DIRECTORY_IO_ERROR,
                        "I/O error in the temporary directory %s (java.io.tmpdir): %s. Check its free space, spec.pod.resources.limits.ephemeral-storage and the chart's worker.scratchVolume"
                                .formatted(getDirectory(), cause.getMessage()),
                        cause));
    }

    /** Returns a failure if no file can be created in the directory. */
    public static Optional<Failure> checkWritable() {
        Path directory = getDirectory();
        if (Files.isDirectory(directory) && Files.isWritable(directory) && Files.isExecutable(directory)) {
            return Optional.empty();
        }
        return Optional.of(new Failure.Misconfigured(
                ErrorCode.TEMP_DIRECTORY_NOT_WRITABLE,
                "the temporary directory %s %s. Mount a writable volume there, or set -Djava.io.tmpdir in JAVA_OPTS"
                        .formatted(directory, Files.exists(directory) ? "is not writable" : "does not exist")));
    }

    private static Path getDirectory() {
        return Path.of(System.getProperty("java.io.tmpdir"));
    }
}
