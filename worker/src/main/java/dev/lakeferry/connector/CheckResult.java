package dev.lakeferry.connector;

import org.jspecify.annotations.Nullable;

/**
 * The result of a Connection check that did not fail.
 *
 * @param isAccessVerified false if the store responded, but there was nothing on which to test the access
 * @param hierarchicalNamespace null unless the store is an object store that reports the setting
 */
public record CheckResult(
        boolean isAccessVerified, String message, @Nullable Boolean hierarchicalNamespace) {
    public static CheckResult verified(String message) {
        return new CheckResult(true, message, null);
    }
}
