package dev.lakeferry.protocol;

import org.jspecify.annotations.Nullable;

/**
 * The result of a Connection check.
 *
 * @param reason {@link #SIGNED_IN}, {@link #UNTRIED} or the CamelCase reason of a failure
 * @param hierarchicalNamespace null unless the store is an Azure account and the check could determine the setting
 */
public record CheckReport(
        String connection,
        RunOutcome outcome,
        String reason,
        String message,
        @Nullable Boolean hierarchicalNamespace) {
    public static final String SIGNED_IN = "SignedIn";

    /**
     * The store responds, but the credential is scoped to a part of it that no Stream references, so it was not tested.
     */
    public static final String UNTRIED = "Untried";

    public static final String UNREACHABLE = "Unreachable";
}
