package dev.lakeferry.api;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

public final class TimeZones {
    private TimeZones() {}

    /**
     * Returns the zone {@code name}, or UTC if it is null. The system default is never used, because results would then
     * depend on the host.
     */
    public static ZoneId parse(@Nullable String name) {
        try {
            return name == null ? ZoneOffset.UTC : ZoneId.of(name);
        } catch (DateTimeException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "'%s' is not a time zone; use a name such as Europe/Paris".formatted(name));
        }
    }
}
