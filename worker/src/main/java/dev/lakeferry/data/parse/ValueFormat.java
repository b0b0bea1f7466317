package dev.lakeferry.data.parse;

import dev.lakeferry.api.stream.BinaryEncoding;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The format of a file's values, as far as it is known before any value is read.
 *
 * @param zone the zone of timestamps without an offset; null if the Stream sets none
 * @param binaryEncoding null if a prefix or the column's other values must determine it
 * @param hints the hints from earlier values of the destination column
 */
public record ValueFormat(
        @Nullable Character decimalSeparator,
        @Nullable Character thousandsSeparator,
        List<DateTimeFormatter> datePatterns,
        @Nullable ZoneId zone,
        Literals literals,
        @Nullable BinaryEncoding binaryEncoding,
        FormatHints hints,
        Set<Option> options) {
    public static final ValueFormat DEFAULT = new ValueFormat(null, null, List.of(), null, Literals.DEFAULT, null);

    public enum Option {
        /** The file's delimiter suggests a locale in which {@code 1.234} is 1234, so the point is never assumed. */
        POINT_MAY_GROUP,
        /** {@code 1.234} has a decimal point only if the file's {@link LocaleHints} shows no decimal comma. */
        VERIFY_DECIMAL_POINT,
        /** The texts are JSON literals or formatted typed values, so {@code 12E3} is a number and not a code. */
        LITERALS,
        /** The column is a key or a partition, so an inferred type must keep different texts distinct. */
        KEY,
        /** Digits finer than a microsecond are dropped. */
        TRUNCATE_TIMESTAMPS
    }

    /**
     * User-defined literals for true, false and NULL.
     *
     * @param nullValues the literals that denote NULL in any non-string column
     */
    public record Literals(LiteralMatcher trueValues, LiteralMatcher falseValues, LiteralMatcher nullValues) {
        public static final Literals DEFAULT =
                new Literals(LiteralMatcher.NONE, LiteralMatcher.NONE, LiteralMatcher.NONE);
    }

    public ValueFormat(
            @Nullable Character decimalSeparator,
            @Nullable Character thousandsSeparator,
            List<DateTimeFormatter> datePatterns,
            @Nullable ZoneId zone,
            Literals literals,
            @Nullable BinaryEncoding binaryEncoding) {
        this(
                decimalSeparator,
                thousandsSeparator,
                datePatterns,
                zone,
                literals,
                binaryEncoding,
                FormatHints.NONE,
                Set.of());
    }

    public boolean hasOption(Option option) {
        return options.contains(option);
    }

    public ValueFormat withOption(Option option) {
        Set<Option> extended = EnumSet.of(option);
        extended.addAll(options);
        return new ValueFormat(
                decimalSeparator, thousandsSeparator, datePatterns, zone, literals, binaryEncoding, hints, extended);
    }

    public ValueFormat withHints(FormatHints newHints) {
        return new ValueFormat(
                decimalSeparator, thousandsSeparator, datePatterns, zone, literals, binaryEncoding, newHints, options);
    }

    public ValueFormat withGroupingPointAllowed() {
        return withOption(Option.POINT_MAY_GROUP);
    }

    /** For the value of a partition directory, to which the file's number format and vocabulary do not apply. */
    public ValueFormat forPartitionValue() {
        return new ValueFormat(
                null, null, datePatterns, zone, Literals.DEFAULT, binaryEncoding, hints, Set.of(Option.KEY));
    }

    /**
     * Returns the format of JSON numbers and booleans, which is locale-independent. A number can still be a date such
     * as 20240131.
     */
    ValueFormat forJsonLiterals() {
        return new ValueFormat('.', null, datePatterns, zone, Literals.DEFAULT, binaryEncoding, hints, options)
                .withOption(Option.LITERALS);
    }

    /** Returns the format of typed values that Lakeferry itself has formatted as text. */
    public ValueFormat toCanonical() {
        Set<Option> retained = hasOption(Option.TRUNCATE_TIMESTAMPS)
                ? Set.of(Option.LITERALS, Option.TRUNCATE_TIMESTAMPS)
                : Set.of(Option.LITERALS);
        return new ValueFormat('.', null, List.of(), zone, Literals.DEFAULT, binaryEncoding, hints, retained);
    }
}
