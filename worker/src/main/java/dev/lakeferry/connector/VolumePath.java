package dev.lakeferry.connector;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * The location of a volume in the file system.
 *
 * @param name identifies the path in the ledger
 * @param boundary the real path outside of which symbolic links must not resolve
 */
public record VolumePath(Path path, String name, Path boundary) {
    /**
     * Resolves symbolic links, so that every path to a directory has the same name. A {@code path} that does not exist
     * is only made absolute and normalized.
     */
    public static Path resolveRealPath(Path path) {
        try {
            return Files.exists(path)
                    ? path.toRealPath()
                    : path.toAbsolutePath().normalize();
        } catch (IOException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.LOCAL_PATH_NOT_ACCESSIBLE, "%s cannot be read: %s".formatted(path, e));
        }
    }
}
