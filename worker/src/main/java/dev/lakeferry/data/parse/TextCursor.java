package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.vector.Swar;
import java.time.Month;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A cursor for parsing the fields of a date or a time. */
final class TextCursor {
    private static final List<String> MONTHS = Arrays.stream(Month.values())
            .map(month -> month.name().toLowerCase(Locale.ROOT))
            .toList();

    private static final byte[] NO_BREAK_SPACE = "\u00A0".getBytes(UTF_8);
    private static final byte[] NARROW_NO_BREAK_SPACE = "\u202F".getBytes(UTF_8);

    private byte[] bytes = {};
    private int position;
    private int end;
    private int lastDigitCount;

    void reset(byte[] text, int from, int to) {
        bytes = text;
        position = from;
        end = to;
    }

    boolean isAtEnd() {
        return position == end;
    }

    /** Returns the next byte, or 0 at the end. */
    byte readByte() {
        return position < end ? bytes[position++] : 0;
    }

    boolean isAt(int expected) {
        return position < end && bytes[position] == expected;
    }

    boolean skip(int expected) {
        boolean found = isAt(expected);
        position += found ? 1 : 0;
        return found;
    }

    /** Skips a space, U+00A0 or U+202F. Locale data puts the last before AM and PM. */
    boolean skipSpace() {
        return skip(' ')
                || (position < end
                        && bytes[position] < 0
                        && (skipBytes(NO_BREAK_SPACE) || skipBytes(NARROW_NO_BREAK_SPACE)));
    }

    private boolean skipBytes(byte[] expected) {
        boolean isFound =
                Arrays.equals(bytes, position, Math.min(position + expected.length, end), expected, 0, expected.length);
        position += isFound ? expected.length : 0;
        return isFound;
    }

    /** Skips any number of digits, and returns whether one of them is not zero. */
    boolean skipDigits() {
        boolean hasNonZeroDigit = false;
        while (isAtDigit()) {
            hasNonZeroDigit |= bytes[position++] != '0';
        }
        return hasNonZeroDigit;
    }

    /** Skips the lower-case {@code word} if it is next, ignoring case. */
    boolean skipWord(String word) {
        if (end - position < word.length()) {
            return false;
        }
        for (int i = 0; i < word.length(); i++) {
            int b = bytes[position + i];
            if ((b >= 'A' && b <= 'Z' ? b - 'A' + 'a' : b) != word.charAt(i)) {
                return false;
            }
        }
        position += word.length();
        return true;
    }

    /** Reads up to {@code maxDigits} digits, at most eight. {@link #lastDigitCount} returns how many were read. */
    int readNumber(int maxDigits) {
        long word = Swar.readPartialWord(bytes, position, end);
        lastDigitCount = Math.min(Swar.countLeadingDigits(word), maxDigits);
        position += lastDigitCount;
        return Swar.parseDigits(word, lastDigitCount);
    }

    /** Reads one or two digits, as most date fields have. Faster than {@link #readNumber}. */
    int readTwoDigitNumber() {
        if (!isAtDigit()) {
            lastDigitCount = 0;
            return 0;
        }
        int first = bytes[position++] - '0';
        lastDigitCount = isAtDigit() ? 2 : 1;
        return lastDigitCount == 2 ? first * 10 + bytes[position++] - '0' : first;
    }

    private boolean isAtDigit() {
        return position < end && (char) (bytes[position] - '0') <= 9;
    }

    int getLastDigitCount() {
        return lastDigitCount;
    }

    /** Reads two digits from 00 to 59, or returns -1. */
    int readSexagesimal() {
        int value = readTwoDigitNumber();
        return lastDigitCount == 2 && value < 60 ? value : -1;
    }

    /** Reads an English month name or its first three letters, and returns the month number, or 0. */
    int readMonthName() {
        for (int month = 0; month < MONTHS.size(); month++) {
            String name = MONTHS.get(month);
            if (skipWord(name) || skipWord(name.substring(0, 3))) {
                return month + 1;
            }
        }
        return 0;
    }
}
