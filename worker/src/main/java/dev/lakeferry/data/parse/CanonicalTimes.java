package dev.lakeferry.data.parse;

import dev.lakeferry.data.vector.Swar;

/** Parses the fixed-width parts of a timestamp, for the column loops. {@link TimeReader} owns all other formats. */
final class CanonicalTimes {
    /** The result for text that is not canonical. It is less than every valid result. */
    static final long INVALID = Long.MIN_VALUE;

    static final int DATE_LENGTH = "2000-01-01".length();
    static final int TIME_LENGTH = "00:00:00".length();

    private static final long HIGH_BITS = 0x8080808080808080L;
    // The XOR with a template leaves 0 to 9 for a digit and 0 for a separator. Adding the limits sets the high bit of
    // any other byte.
    private static final long YEAR_MONTH_TEMPLATE = 0x2D30302D30303030L;
    private static final long YEAR_MONTH_LIMITS = 0x7F76767F76767676L;
    private static final long TIME_TEMPLATE = 0x30303A30303A3030L;
    private static final long TIME_LIMITS = 0x76767F76767F7676L;

    /** By month number. February 29 is left to {@link TimeReader}. */
    private static final byte[] MONTH_LENGTHS = {0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};

    private static final int FIRST_TABLE_YEAR = 1950;

    /** The first epoch day of each month of a hundred years. */
    private static final int[] MONTH_STARTS = new int[100 * 12];

    static {
        for (int i = 0; i < MONTH_STARTS.length; i++) {
            MONTH_STARTS[i] = TimeReader.getFirstEpochDayOfMonth(FIRST_TABLE_YEAR * 12 + i);
        }
    }

    private static final int NANO_DIGITS = 9;
    private static final int MAX_OFFSET_MINUTES = 18 * 60;

    private CanonicalTimes() {}

    /** Returns the epoch day of {@code YYYY-MM-DD} at {@code from}. */
    static long parseDate(byte[] bytes, int from) {
        long digits = Swar.readWord(bytes, from) ^ YEAR_MONTH_TEMPLATE;
        long pairs = combinePairs(digits);
        int year = (int) (pairs & 0xFF) * 100 + (int) ((pairs >>> 16) & 0xFF);
        int month = (int) ((pairs >>> 40) & 0xFF);
        int day = parseTwoDigits(bytes, from + 8);
        return exceedsLimits(digits, YEAR_MONTH_LIMITS) ? INVALID : toEpochDay(year, month, day);
    }

    /** Returns the epoch day of {@code DD.MM.YYYY} or {@code MM.DD.YYYY} at {@code from}, with {@code separator} for the points. */
    static long parseYearLastDate(byte[] bytes, int from, char separator, boolean isMonthFirst) {
        int month = parseTwoDigits(bytes, isMonthFirst ? from : from + 3);
        int day = parseTwoDigits(bytes, isMonthFirst ? from + 3 : from);
        int century = parseTwoDigits(bytes, from + 6);
        int yearOfCentury = parseTwoDigits(bytes, from + 8);
        if ((month | century | yearOfCentury) < 0 || bytes[from + 2] != separator || bytes[from + 5] != separator) {
            return INVALID;
        }
        return toEpochDay(century * 100 + yearOfCentury, month, day);
    }

    private static long toEpochDay(int year, int month, int day) {
        if (year < 1 || month > 12 || day < 1 || day > MONTH_LENGTHS[month]) {
            return INVALID;
        }
        int tableIndex = (year - FIRST_TABLE_YEAR) * 12 + month - 1;
        int firstDay = tableIndex >= 0 && tableIndex < MONTH_STARTS.length
                ? MONTH_STARTS[tableIndex]
                : TimeReader.getFirstEpochDayOfMonth(year * 12 + month - 1);
        return firstDay + day - 1L;
    }

    /** Returns the index after the time at {@code from} and its fraction. The text up to {@code to} has at least {@link #TIME_LENGTH} bytes. */
    static int findTimeEnd(byte[] bytes, int from, int to) {
        int end = from + TIME_LENGTH;
        return end < to && bytes[end] == '.' ? CanonicalNumbers.skipDigits(bytes, end + 1, to) : end;
    }

    /** Returns the microsecond of the day of {@code hh:mm:ss[.fffffffff]}. {@code to} is the result of {@link #findTimeEnd}. */
    static long parseTime(byte[] bytes, int from, int to, boolean truncatesFraction) {
        long digits = Swar.readWord(bytes, from) ^ TIME_TEMPLATE;
        long pairs = combinePairs(digits);
        long hour = pairs & 0xFF;
        long minute = (pairs >>> 24) & 0xFF;
        long second = (pairs >>> 48) & 0xFF;
        long micros =
                to == from + TIME_LENGTH ? 0 : parseFraction(bytes, from + TIME_LENGTH + 1, to, truncatesFraction);
        if (exceedsLimits(digits, TIME_LIMITS) || ((23 - hour) | (59 - minute) | (59 - second) | micros) < 0) {
            return INVALID;
        }
        return (hour * 3600 + minute * 60 + second) * TimeReader.MICROS_PER_SECOND + micros;
    }

    private static long parseFraction(byte[] bytes, int from, int to, boolean truncatesFraction) {
        if (to == from || to - from > NANO_DIGITS) {
            return INVALID;
        }
        long nanos = CanonicalNumbers.parseDigits(bytes, from, to) * PowersOfTen.getPower(NANO_DIGITS - (to - from));
        return truncatesFraction || nanos % 1000 == 0 ? nanos / 1000 : INVALID;
    }

    /** Returns the seconds of {@code Z}, {@code ±hh}, {@code ±hhmm} or {@code ±hh:mm}. */
    static long parseOffset(byte[] bytes, int from, int to) {
        int length = to - from;
        byte sign = bytes[from];
        if (length == 1) {
            return sign == 'Z' ? 0 : INVALID;
        }
        if ((sign != '+' && sign != '-') || !(length == 3 || length == 5 || (length == 6 && bytes[from + 3] == ':'))) {
            return INVALID;
        }
        int hours = parseTwoDigits(bytes, from + 1);
        int minutes = length == 3 ? 0 : parseTwoDigits(bytes, to - 2);
        int total = hours * 60 + minutes;
        return (hours | minutes | (59 - minutes) | (MAX_OFFSET_MINUTES - total)) < 0
                ? INVALID
                : (sign == '-' ? -60L : 60L) * total;
    }

    /** Returns the value of two digits, or -1 if one is no digit. */
    private static int parseTwoDigits(byte[] bytes, int from) {
        int tens = bytes[from] - '0';
        int ones = bytes[from + 1] - '0';
        return (tens * 10 + ones) | ((tens | ones | (9 - tens) | (9 - ones)) >> 31);
    }

    /** Replaces each digit with the two-digit number that starts at it. */
    private static long combinePairs(long digits) {
        return digits * 10 + (digits >>> Byte.SIZE);
    }

    private static boolean exceedsLimits(long digits, long limits) {
        return (((digits + limits) | digits) & HIGH_BITS) != 0;
    }
}
