package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.data.parse.LocaleHints.Hint;
import java.text.ParsePosition;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date, a time of day, or both with an optional offset, and holds the parts of the latest. */
final class TimeReader {
    static final long MICROS_PER_SECOND = 1_000_000;
    static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;

    private static final int DAYS_FROM_MARCH_OF_YEAR_ZERO = 719_468;
    private static final Pattern DOT_NET_DATE = Pattern.compile("\\\\?/Date\\((-?\\d{1,15})([-+]\\d{4})?\\)\\\\?/");

    private final TextCursor cursor = new TextCursor();
    private final ValueFormat valueFormat;
    private final Supplier<LocaleHints> localeHints;

    private boolean hasDate;
    private boolean hasTime;
    private boolean hasSeconds;
    private boolean hasOffset;
    private boolean hasSubMicrosecondDigits;
    private long epochDay;
    private long microOfDay;
    private int offsetSeconds;

    // The date fields in written order. If the year is last, day and month may still have to be swapped.
    private int year;
    private int month;
    private int day;
    private boolean isYearLast;
    private char dateSeparator;
    /** The separator of the last hint for each order, day first and month first, so that a hint is added once. */
    private final char[] hintedSeparators = new char[2];

    /** The separator of the dates whose order is both resolved and hinted, or 0. */
    private char settledSeparator;

    private boolean isSettledMonthFirst;

    TimeReader(ValueFormat valueFormat, Supplier<LocaleHints> localeHints) {
        this.valueFormat = valueFormat;
        this.localeHints = localeHints;
    }

    boolean hasDate() {
        return hasDate;
    }

    boolean hasSeconds() {
        return hasSeconds;
    }

    boolean hasTime() {
        return hasTime;
    }

    boolean hasOffset() {
        return hasOffset;
    }

    long getEpochDay() {
        return epochDay;
    }

    long getMicroOfDay() {
        return microOfDay;
    }

    int getOffsetSeconds() {
        return offsetSeconds;
    }

    /** Returns the date and time as written, in microseconds since 1970. */
    long getLocalMicros() {
        return epochDay * MICROS_PER_DAY + microOfDay;
    }

    ParseResult read(byte[] bytes, int from, int to) {
        boolean hasPatterns = !valueFormat.datePatterns().isEmpty();
        if (!hasPatterns || !readWithPatterns(new String(bytes, from, to - from, UTF_8))) {
            // A date that contradicts the user's pattern must not be read in the other order.
            if (!scan(bytes, from, to) || (isYearLast && hasPatterns)) {
                return ParseResult.INVALID_TEMPORAL;
            }
            ParseResult date = hasDate ? resolveDate() : ParseResult.SUCCESS;
            if (date != ParseResult.SUCCESS) {
                return date;
            }
        }
        return hasSubMicrosecondDigits && !valueFormat.hasOption(ValueFormat.Option.TRUNCATE_TIMESTAMPS)
                ? ParseResult.FINER_THAN_MICROSECONDS
                : ParseResult.SUCCESS;
    }

    /**
     * Reads .NET's JSON date, {@code /Date(1932192437123+0200)/}, and returns whether {@code text} is one. The number
     * is milliseconds since 1970 in UTC, with or without an offset.
     */
    boolean readDotNetDate(String text) {
        Matcher date = DOT_NET_DATE.matcher(text);
        if (!date.matches()) {
            return false;
        }
        clear();
        byte[] offset = requireNonNullElse(date.group(2), "Z").getBytes(UTF_8);
        cursor.reset(offset, 0, offset.length);
        if (!scanOffset()) {
            return false;
        }
        long localMicros = Long.parseLong(date.group(1)) * 1000 + offsetSeconds * MICROS_PER_SECOND;
        hasDate = true;
        hasTime = true;
        epochDay = Math.floorDiv(localMicros, MICROS_PER_DAY);
        microOfDay = Math.floorMod(localMicros, MICROS_PER_DAY);
        return true;
    }

    /** Returns the separator of the latest date that had its year last. */
    char getDateSeparator() {
        return dateSeparator;
    }

    /** Returns false if the text cannot start with a numeric date whose year is last, of which {@code 1/1/2000} is the shortest. */
    static boolean mayBeYearLast(byte[] bytes, int from, int to) {
        if (to - from < 8) {
            return false;
        }
        int separator = isDateSeparator(bytes[from + 1]) ? from + 1 : from + 2;
        return isDateSeparator(bytes[separator])
                && (bytes[separator + 2] == bytes[separator] || bytes[separator + 3] == bytes[separator]);
    }

    /**
     * Returns the epoch day of the {@link CanonicalTimes#DATE_LENGTH} bytes at {@code from}, or {@link CanonicalTimes#INVALID} if {@link #read}
     * must decide. The canonical format is ISO 8601 until the column's values settle on a format whose year is last.
     */
    long parseCanonicalDate(byte[] bytes, int from) {
        return settledSeparator == 0
                ? CanonicalTimes.parseDate(bytes, from)
                : CanonicalTimes.parseYearLastDate(bytes, from, settledSeparator, isSettledMonthFirst);
    }

    /** Returns the order of day and month that this text alone indicates. */
    Optional<Hint> detectDateOrder(byte[] bytes, int from, int to) {
        if (!scan(bytes, from, to) || !isYearLast || (day > 12) == (month > 12)) {
            return Optional.empty();
        }
        return Optional.of(day > 12 ? Hint.DAY_FIRST : Hint.MONTH_FIRST);
    }

    private ParseResult resolveDate() {
        boolean swap = isYearLast && month > 12;
        if (isYearLast && day <= 12 && month <= 12 && day != month && day > 0 && month > 0) {
            Hint order = findDateOrder();
            if (order == null) {
                return ParseResult.AMBIGUOUS_DATE;
            }
            swap = order == Hint.MONTH_FIRST;
            // A key is restricted to ISO dates after it is parsed, which a column loop would skip.
            if (hintedSeparators[swap ? 1 : 0] == dateSeparator && !valueFormat.hasOption(ValueFormat.Option.KEY)) {
                settledSeparator = dateSeparator;
                isSettledMonthFirst = swap;
            }
        }
        int resolvedMonth = swap ? day : month;
        int resolvedDay = swap ? month : day;
        if (year < 1 || resolvedMonth < 1 || resolvedMonth > 12 || resolvedDay < 1) {
            return ParseResult.INVALID_TEMPORAL;
        }
        epochDay = getFirstEpochDayOfMonth(year * 12 + resolvedMonth - 1) + resolvedDay - 1L;
        if (epochDay >= getFirstEpochDayOfMonth(year * 12 + resolvedMonth)) {
            return ParseResult.INVALID_TEMPORAL;
        }
        if (isYearLast && resolvedDay > 12 && hintedSeparators[swap ? 1 : 0] != dateSeparator) {
            hintedSeparators[swap ? 1 : 0] = dateSeparator;
            valueFormat.hints().addDateOrder(dateSeparator, swap);
        }
        return ParseResult.SUCCESS;
    }

    /** The column's dates in this file decide. Otherwise its earlier dates and the file's other columns must agree. */
    private @Nullable Hint findDateOrder() {
        LocaleHints fileHints = localeHints.get();
        if (!fileHints.hasDateOrder()) {
            Set<Hint> otherColumnOrders = fileHints.getFileDateOrders(dateSeparator);
            Hint stored = valueFormat.hints().findDateOrder(dateSeparator).orElse(null);
            if (stored != null) {
                return otherColumnOrders.isEmpty() || otherColumnOrders.contains(stored) ? stored : null;
            }
            return otherColumnOrders.size() == 1 ? otherColumnOrders.iterator().next() : null;
        }
        return fileHints.isUnambiguous(Hint.MONTH_FIRST)
                ? Hint.MONTH_FIRST
                : fileHints.isUnambiguous(Hint.DAY_FIRST) ? Hint.DAY_FIRST : null;
    }

    /**
     * Computes the epoch day like java.time, but without branches. Counting from March puts the leap day at the end of
     * a year.
     */
    static int getFirstEpochDayOfMonth(int monthsSinceYearZero) {
        int years = (monthsSinceYearZero - 2) / 12;
        int months = (monthsSinceYearZero - 2) % 12;
        int centuries = years / 100;
        return years * 365
                + (years >> 2)
                - centuries
                + (centuries >> 2)
                + (153 * months + 2) / 5
                - DAYS_FROM_MARCH_OF_YEAR_ZERO;
    }

    private boolean scan(byte[] bytes, int from, int to) {
        clear();
        cursor.reset(bytes, from, to);
        hasDate = scanDate();
        if (!hasDate) {
            isYearLast = false;
            cursor.reset(bytes, from, to);
        } else if (cursor.isAtEnd()) {
            return true;
        } else if (!cursor.skip('T') && !cursor.skipSpace() && !(cursor.skip(',') && cursor.skipSpace())) {
            return false;
        }
        hasTime = true;
        return scanTime() && (cursor.isAtEnd() || (scanOffset() && cursor.isAtEnd()));
    }

    private void clear() {
        hasTime = false;
        hasSeconds = false;
        hasOffset = false;
        hasSubMicrosecondDigits = false;
        isYearLast = false;
        microOfDay = 0;
    }

    private boolean scanDate() {
        int first = cursor.readNumber(4);
        int firstLength = cursor.getLastDigitCount();
        if (firstLength == 0) {
            month = cursor.readMonthName();
            day = month > 0 && cursor.skipSpace() ? cursor.readTwoDigitNumber() : 0;
            cursor.skip(',');
            return day > 0 && cursor.skipSpace() && scanYear();
        }
        byte separator = cursor.skipSpace() ? (byte) ' ' : cursor.readByte();
        if (firstLength == 4) {
            year = first;
            // 2024.1.2 is more likely a version.
            int minDigits = separator == '.' ? 2 : 1;
            month = cursor.readTwoDigitNumber();
            boolean valid =
                    isDateSeparator(separator) && cursor.getLastDigitCount() >= minDigits && cursor.skip(separator);
            day = cursor.readTwoDigitNumber();
            return valid && cursor.getLastDigitCount() >= minDigits;
        }
        day = first;
        dateSeparator = (char) separator;
        month = cursor.readTwoDigitNumber();
        isYearLast = cursor.getLastDigitCount() > 0;
        if (!isYearLast) {
            month = cursor.readMonthName();
        }
        return firstLength <= 2
                && month > 0
                && (isDateSeparator(separator) || (separator == ' ' && !isYearLast))
                && (separator == ' ' ? cursor.skipSpace() : cursor.skip(separator))
                && scanYear();
    }

    private static boolean isDateSeparator(byte b) {
        return b == '-' || b == '/' || b == '.';
    }

    private boolean scanYear() {
        year = cursor.readNumber(4);
        return cursor.getLastDigitCount() == 4;
    }

    private boolean scanTime() {
        int hour = cursor.readTwoDigitNumber();
        if (cursor.getLastDigitCount() == 0 || !cursor.skip(':')) {
            return false;
        }
        int minute = cursor.readSexagesimal();
        hasSeconds = cursor.skip(':');
        int second = hasSeconds ? cursor.readSexagesimal() : 0;
        long nanos = 0;
        if (hasSeconds && (cursor.skip('.') || cursor.skip(','))) {
            nanos = cursor.readNumber(8) * PowersOfTen.getPower(9 - cursor.getLastDigitCount());
            if (cursor.getLastDigitCount() == 0) {
                return false;
            }
            nanos += cursor.readNumber(1);
            // Digits beyond the ninth only decide whether the time is finer than a microsecond.
            nanos |= cursor.skipDigits() ? 1 : 0;
        }
        if (!cursor.isAtEnd() && !cursor.isAt('Z')) {
            cursor.skipSpace();
            boolean isPm = cursor.skipWord("pm");
            if (isPm || cursor.skipWord("am")) {
                hour = hour < 1 || hour > 12 ? 24 : hour % 12 + (isPm ? 12 : 0);
                cursor.skipSpace();
            }
        }
        setTime((hour * 3600L + minute * 60L + second) * 1_000_000_000 + nanos);
        return hour < 24 && minute >= 0 && second >= 0;
    }

    private void setTime(long nanoOfDay) {
        microOfDay = nanoOfDay / 1000;
        hasSubMicrosecondDigits = nanoOfDay % 1000 != 0;
    }

    private boolean scanOffset() {
        hasOffset = true;
        offsetSeconds = 0;
        if (cursor.skip('Z') || cursor.skipWord("utc") || cursor.skipWord("gmt")) {
            return true;
        }
        byte sign = cursor.readByte();
        int hours = cursor.readSexagesimal();
        int minutes = cursor.skip(':') || !cursor.isAtEnd() ? cursor.readSexagesimal() : 0;
        offsetSeconds = (sign == '-' ? -60 : 60) * (hours * 60 + minutes);
        return (sign == '+' || sign == '-') && hours >= 0 && minutes >= 0 && hours * 60 + minutes <= 18 * 60;
    }

    private boolean readWithPatterns(String text) {
        for (DateTimeFormatter pattern : valueFormat.datePatterns()) {
            ParsePosition position = new ParsePosition(0);
            // Unlike parse, this reports a mismatch without the cost of an exception.
            if (pattern.toFormat().parseObject(text, position) instanceof TemporalAccessor parsed
                    && position.getIndex() == text.length()
                    && storeParsedFields(parsed)) {
                return true;
            }
        }
        String withPlainSpaces = text.replace('\u00A0', ' ').replace('\u202F', ' ');
        return !withPlainSpaces.equals(text) && readWithPatterns(withPlainSpaces);
    }

    private boolean storeParsedFields(TemporalAccessor parsed) {
        clear();
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        if (date == null || date.getYear() > 9999) {
            return false;
        }
        hasDate = true;
        epochDay = date.toEpochDay();
        hasTime = time != null;
        if (time != null) {
            setTime(time.toNanoOfDay());
            hasOffset = parsed.isSupported(ChronoField.INSTANT_SECONDS);
            offsetSeconds = hasOffset
                    ? (int) (date.toEpochSecond(time, ZoneOffset.UTC) - parsed.getLong(ChronoField.INSTANT_SECONDS))
                    : 0;
        }
        return true;
    }
}
