package dev.lakeferry.api.connection;

import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.auth.Credentials;
import dev.lakeferry.common.auth.ResolvedConnection;
import dev.lakeferry.common.error.Failure;

/** The settings of one {@link ConnectionType}: the field of a {@link ConnectionSpec} that is set. */
public interface StoreSpec {
    /** What the first segment of a path in the store denotes. */
    enum PathRoot {
        /** A file or directory, like every other segment. */
        DIRECTORY,
        CONTAINER,
        /** A OneLake workspace, whose name has fewer restrictions than a container's. */
        WORKSPACE
    }

    /** Adds each violation to {@code errors}. {@code field} is the path of these settings, such as {@code spec.azure}. */
    void validate(String field, ValidationErrors errors);

    /**
     * Applies {@code credentials} and the defaults to these validated settings, without network access.
     *
     * @throws Failure.Misconfigured if {@code credentials} are incomplete or conflict with the settings
     */
    ResolvedConnection resolve(Credentials credentials);

    /** Returns whether these settings read {@code key}, which is one of the keys of their {@link ConnectionType}. */
    default boolean usesSecretKey(SecretKey key) {
        return true;
    }

    default PathRoot resolvePathRoot() {
        return PathRoot.DIRECTORY;
    }
}
