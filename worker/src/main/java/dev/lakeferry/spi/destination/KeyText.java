package dev.lakeferry.spi.destination;

import java.math.BigDecimal;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The normalization rules for {@link KeyEquality} that Java code and generated SQL share. */
public final class KeyText {
    /**
     * One unit in PostgreSQL's ISO 8601 text or DuckDB's text of an interval.
     *
     * @param pattern matches the whole text, with the sign in group 1 and the number in group 2; valid in both databases
     */
    public record IntervalField(Pattern pattern, int secondsPerUnit) {
        IntervalField(String regex, int secondsPerUnit) {
            this(Pattern.compile(regex), secondsPerUnit);
        }
    }

    private static final int DAY_SECONDS = 86_400;

    /** Both databases compare intervals with 30 days in a month. */
    public static final List<IntervalField> INTERVAL_FIELDS = List.of(
            new IntervalField("^P?(-?)([0-9]+)(?:Y| year).*$", 360 * DAY_SECONDS),
            new IntervalField("^(?:[^T]*[PY ])?(-?)([0-9]+)(?:M| mon).*$", 30 * DAY_SECONDS),
            new IntervalField("^(?:.*[PYM ])?(-?)([0-9]+)(?:D| day).*$", DAY_SECONDS),
            new IntervalField("^.*T(-?)([0-9]+)H.*$", 3600),
            new IntervalField("^.*T(?:.*H)?(-?)([0-9]+)M.*$", 60),
            new IntervalField("^.*[THM](-?)([0-9.]+)S$", 1),
            new IntervalField("^(?:.* )?(-?)([0-9]+):[0-9]+:[0-9.]+$", 3600),
            new IntervalField("^(?:.* )?(-?)[0-9]+:([0-9]+):[0-9.]+$", 60),
            new IntervalField("^(?:.* )?(-?)[0-9]+:[0-9]+:([0-9.]+)$", 1));

    private KeyText() {}

    /** Returns the length in seconds, or the unchanged text of an infinite interval. */
    public static String normalizeInterval(String interval) {
        if (interval.endsWith("infinity")) {
            return interval;
        }
        BigDecimal seconds = BigDecimal.ZERO;
        for (IntervalField field : INTERVAL_FIELDS) {
            Matcher matcher = field.pattern.matcher(interval);
            if (matcher.matches()) {
                seconds = seconds.add(new BigDecimal(matcher.group(1) + matcher.group(2))
                        .multiply(BigDecimal.valueOf(field.secondsPerUnit)));
            }
        }
        return seconds.stripTrailingZeros().toPlainString();
    }

    /** Leaves letters such as U+0130 unchanged, whose lower case belongs to another capital in some locales. */
    public static int foldCase(int codePoint) {
        int lowerCase = Character.toLowerCase(codePoint);
        return Character.toUpperCase(lowerCase) == codePoint ? lowerCase : codePoint;
    }
}
