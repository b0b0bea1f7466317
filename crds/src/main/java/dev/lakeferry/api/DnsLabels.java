package dev.lakeferry.api;

import dev.lakeferry.common.Digests;
import java.util.Locale;

/** Converts arbitrary text to DNS labels, which are valid as Kubernetes and Azure names. */
public final class DnsLabels {
    private static final int MAX_LENGTH = 63;
    private static final int DIGEST_DIGITS = 8;

    private DnsLabels() {}

    /**
     * Returns at most 63 lower-case letters, digits and single hyphens. A longer label is truncated and ends with a
     * digest of {@code text}. The result is empty if {@code text} has no ASCII letter or digit.
     */
    public static String toLabel(String text) {
        String normalized =
                text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-").replaceAll("^-|-$", "");
        return normalized.length() <= MAX_LENGTH
                ? normalized
                : toLabel(normalized.substring(0, MAX_LENGTH - DIGEST_DIGITS - 1) + "-"
                        + Digests.computeHexDigest(text, DIGEST_DIGITS));
    }
}
