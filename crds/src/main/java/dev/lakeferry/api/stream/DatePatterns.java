package dev.lakeferry.api.stream;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;

public final class DatePatterns {
    private DatePatterns() {}

    /**
     * Returns a strict formatter for {@code pattern}, which rejects dates such as 31 February. Month and day names are
     * English regardless of the default locale.
     */
    public static DateTimeFormatter parse(String pattern) {
        DateTimeFormatter formatter;
        try {
            formatter = new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(pattern)
                    // Strict resolution requires an era to convert yyyy (year of era) to a year.
                    .parseDefaulting(ChronoField.ERA, 1)
                    .toFormatter(Locale.US)
                    .withResolverStyle(ResolverStyle.STRICT);
        } catch (IllegalArgumentException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "'%s' is not a Java date pattern: %s".formatted(pattern, e.getMessage()));
        }
        if (!supportsRoundTrip(formatter)) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC,
                    ("'%s' does not specify a complete date and time; use yyyy for the year, MM for the "
                                    + "month, dd for the day, and HH (or hh with a) for the hour")
                            .formatted(pattern));
        }
        return formatter;
    }

    private static boolean supportsRoundTrip(DateTimeFormatter formatter) {
        ZonedDateTime sample = ZonedDateTime.of(2024, 11, 25, 15, 45, 30, 0, ZoneId.of("Europe/Paris"));
        try {
            TemporalAccessor parsed = formatter.parse(formatter.format(sample));
            boolean hasTimeFields =
                    parsed.isSupported(ChronoField.MINUTE_OF_HOUR) || parsed.isSupported(ChronoField.HOUR_OF_AMPM);
            return parsed.query(TemporalQueries.localDate()) != null
                    && (parsed.query(TemporalQueries.localTime()) != null || !hasTimeFields);
        } catch (DateTimeException e) {
            return false;
        }
    }
}
