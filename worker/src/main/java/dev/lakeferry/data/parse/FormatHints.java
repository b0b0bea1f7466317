package dev.lakeferry.data.parse;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * What the values that one stream loads into one column show about their date order, time zone and decimal mark. The destination stores
 * the hints, so that a later file whose own values are ambiguous is read like the earlier ones. Thread-safe.
 */
public final class FormatHints {
    // These names are stored. A date order is followed by the date's separator, since 04.01. and 04/01/ are different
    // formats.
    private static final String DAY_FIRST = "day-first ";
    private static final String MONTH_FIRST = "month-first ";
    private static final String NON_UTC_OFFSET = "non-utc-offset";
    private static final String NO_OFFSET = "no-offset";
    private static final String DECIMAL_COMMA = "decimal-comma";

    /** For values that are not loaded into a table. It has no stored hints, and nothing reads its new ones. */
    static final FormatHints NONE = new FormatHints(List.of());

    private final Set<String> stored;
    private final Set<String> observed = ConcurrentHashMap.newKeySet();

    private volatile boolean hasAssumedPoint;

    public FormatHints(List<String> stored) {
        this.stored = Set.copyOf(stored);
    }

    /** Returns the observed hints that are not stored yet. */
    public Set<String> getNewHints() {
        return observed.stream().filter(hint -> !stored.contains(hint)).collect(toSet());
    }

    /** Returns hints with the same stored ones and no observations. */
    public FormatHints createEmptyCopy() {
        return new FormatHints(List.copyOf(stored));
    }

    public void addObservations(FormatHints other) {
        observed.addAll(other.observed);
        if (other.hasAssumedPoint) {
            markPointAssumed();
        }
    }

    void addDateOrder(char separator, boolean isMonthFirst) {
        observed.add((isMonthFirst ? MONTH_FIRST : DAY_FIRST) + separator);
    }

    /** Notes that a number such as {@code 1.234} was read with a decimal point, for lack of evidence. It is not stored. */
    void markPointAssumed() {
        hasAssumedPoint = true;
    }

    /** Returns whether one file of this transaction had a decimal comma, and a decimal point was assumed in another. */
    public boolean hasConflictingDecimalMarks() {
        return hasAssumedPoint && observed.contains(DECIMAL_COMMA);
    }

    void addDecimalComma() {
        observed.add(DECIMAL_COMMA);
    }

    /** Returns whether a committed number came from a file with a decimal comma. */
    boolean hasDecimalComma() {
        return stored.contains(DECIMAL_COMMA);
    }

    void addNonUtcOffset() {
        observed.add(NON_UTC_OFFSET);
    }

    void addMissingOffset() {
        observed.add(NO_OFFSET);
    }

    /** Returns the order of the committed dates that have this separator, unless both orders have occurred. */
    Optional<LocaleHints.Hint> findDateOrder(char separator) {
        boolean isMonthFirst = stored.contains(MONTH_FIRST + separator);
        return isMonthFirst == stored.contains(DAY_FIRST + separator)
                ? Optional.empty()
                : Optional.of(isMonthFirst ? LocaleHints.Hint.MONTH_FIRST : LocaleHints.Hint.DAY_FIRST);
    }

    /** Returns whether all committed timestamps had an offset, and some were not in UTC. */
    boolean expectsOffset() {
        return stored.contains(NON_UTC_OFFSET) && !stored.contains(NO_OFFSET);
    }
}
