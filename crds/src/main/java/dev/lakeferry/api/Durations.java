package dev.lakeferry.api;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public final class Durations {
    /** The syntax for CRD schemas. It also matches the empty string, because the API server has no lookahead. */
    public static final String PATTERN = "^(?:([0-9]{1,6})d)?(?:([0-9]{1,6})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,9})s)?$";

    private static final Pattern SYNTAX = Pattern.compile(PATTERN);

    private Durations() {}

    /** Parses a duration in days, hours, minutes and seconds, such as {@code 1h30m}. */
    public static Duration parse(String text) {
        Matcher matcher = SYNTAX.matcher(text);
        if (text.isEmpty() || !matcher.matches()) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "'%s' is not a duration such as 30s, 5m, 1h30m or 2d".formatted(text));
        }
        return Duration.ofDays(parseGroup(matcher, 1))
                .plusHours(parseGroup(matcher, 2))
                .plusMinutes(parseGroup(matcher, 3))
                .plusSeconds(parseGroup(matcher, 4));
    }

    private static long parseGroup(Matcher matcher, int group) {
        return matcher.group(group) == null ? 0 : Long.parseLong(matcher.group(group));
    }

    /** Like {@link #parse}, but rejects a duration of zero. */
    public static Duration parsePositive(String text) {
        Duration duration = parse(text);
        if (duration.isZero()) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_SPEC, "must be at least 1s");
        }
        return duration;
    }
}
