package dev.lakeferry.operator.kubernetes;

import java.time.Instant;
import java.time.temporal.ChronoUnit;

public final class Timestamps {
    private Timestamps() {}

    /** Formats {@code time} in RFC 3339 with second precision, as Kubernetes does. */
    public static String format(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
