package dev.lakeferry.io.storage;

import java.time.Instant;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * A blob container or a local directory. Thread-safe. Every method throws {@link Failure} if the store cannot be
 * accessed.
 */
public interface ObjectStore {
    enum Appendability {
        /** The bytes that were read belong to a file that ends at its listed size. */
        NONE,
        /** An append blob, to which a writer may be adding. */
        POSSIBLE
    }

    enum PublishResult {
        /** The file was published, by this call or an earlier one. */
        DONE,
        /** Another file exists at the path, and was not modified. */
        PATH_TAKEN,
        /** The staged bytes have expired or were removed. */
        LOST
    }

    /**
     * Returns an identifier that is independent of the credentials and ends with a slash: {@code account/container/}.
     */
    String getRoot();

    /**
     * Lists the files whose paths start with {@code prefix}, in pages. A page may be empty. Directories are not listed.
     * The order is stable while the store is unchanged.
     *
     * @param maxDepth files with more path segments than this may be omitted
     */
    Iterator<List<StoredObject>> list(String prefix, int maxDepth);

    /** Returns whether the operating system reads ahead, so that small synchronous reads are faster than prefetching. */
    default boolean hasReadAhead() {
        return false;
    }

    /** Returns whether any file's path starts with the prefix. */
    default boolean hasObjectWithPrefix(String prefix) {
        for (Iterator<List<StoredObject>> pages = list(prefix, Integer.MAX_VALUE); pages.hasNext(); ) {
            if (!pages.next().isEmpty()) {
                return true;
            }
        }
        return false;
    }

    /** Returns the nearest directory above this store's root that has a subdirectory {@code name}. A container has none. */
    default Optional<String> findParentContaining(String name) {
        return Optional.empty();
    }

    /**
     * Returns the file at {@code path}, or empty if it is missing or a directory. Does not require the list permission.
     */
    Optional<StoredObject> find(String path);

    /** Returns when the append blob at {@code path} was created. Empty if there is no append blob at that path. */
    default Optional<Instant> findAppendBlobCreationTime(String path) {
        return Optional.empty();
    }

    /** Returns the path of the file that {@code path} resolves to, if it is a symbolic link to a file in this store. */
    default Optional<String> findLinkTarget(String path) {
        return Optional.empty();
    }

    /**
     * Reads {@code length} bytes at {@code offset} of the listed version into the start of {@code output}. An append blob
     * that has changed since the listing is read in its current state, because the store cannot distinguish an append
     * from a rewrite.
     *
     * @throws ObjectChangedException if the listed version no longer exists
     */
    Appendability read(StoredObject object, long offset, byte[] output, int length);

    /**
     * Starts an upload that is not visible at {@code path} until it is published. Of two writers for one path, at most
     * one can publish.
     *
     * @param workPrefix the prefix of the staging path, in a store that publishes by renaming
     */
    Upload startUpload(String path, String workPrefix);

    /** Deletes the file at {@code path}, if it exists. */
    void delete(String path);

    /**
     * Atomically makes a staged file visible at its path. Never overwrites. Idempotent, and callable from any process.
     */
    PublishResult publish(StagedFile file);
}
