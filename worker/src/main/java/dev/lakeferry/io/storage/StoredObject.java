package dev.lakeferry.io.storage;

import java.time.Instant;

/**
 * One version of a file in a store.
 *
 * @param path relative to the store's root, with {@code /} as the separator
 * @param version changes whenever the content changes, and may also change when it does not
 */
public record StoredObject(String path, long size, String version, Instant modified) {}
