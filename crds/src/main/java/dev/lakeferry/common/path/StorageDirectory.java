package dev.lakeferry.common.path;

import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.connection.StoreSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import org.jspecify.annotations.Nullable;

/**
 * A directory in an object store or a local volume.
 *
 * @param container empty in a local store
 * @param prefix either empty or terminated by a slash
 */
public record StorageDirectory(String container, String prefix) {
    /**
     * Parses {@code path} as {@code container/prefix}, or as a relative path for a local Connection. Errors name {@code
     * field}.
     */
    public static StorageDirectory parse(ConnectionSpec connection, String field, String path) {
        String directoryPath = path.replaceFirst("/?$", "/");
        StoreSpec.PathRoot root = connection.resolveStore().resolvePathRoot();
        if (root == StoreSpec.PathRoot.DIRECTORY) {
            return new StorageDirectory("", directoryPath.replaceFirst("^\\./", ""));
        }
        String container = directoryPath.substring(0, directoryPath.indexOf('/'));
        if (root == StoreSpec.PathRoot.CONTAINER && !container.matches("(?=.{3,63}$)[a-z0-9]+(-[a-z0-9]+)*")) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_PATH_PATTERN,
                    "%s: '%s' must be container/prefix, where the container is 3 to 63 lower-case letters, digits and hyphens"
                            .formatted(field, path));
        }
        return new StorageDirectory(container, directoryPath.substring(container.length() + 1));
    }

    /** Throws {@link Failure.Misconfigured} if {@code path} could escape the root of its store. */
    public static void validatePath(String path) {
        if (!path.matches("\\./?")) {
            FileNameTemplate.validateRelativePath(path.replaceFirst("^\\./", "").replaceFirst("/$", ""));
        }
    }

    public StorageDirectory resolveChild(@Nullable String name) {
        return name == null ? this : new StorageDirectory(container, prefix + name + "/");
    }
}
