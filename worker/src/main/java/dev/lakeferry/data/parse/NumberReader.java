package dev.lakeferry.data.parse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.data.parse.LocaleHints.Hint;
import dev.lakeferry.data.schema.Column;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;

/** Parses a number in the format of any locale, and rejects an ambiguous one. */
final class NumberReader {
    private static final char NONE = 0;
    private static final byte[] MINUS_SIGN = "\u2212".getBytes(UTF_8);

    /** With more digits, groups between points can be an IP address. */
    private static final int MAX_UNAMBIGUOUS_GROUPED_DIGITS = 9;

    private final DecimalScanner digits = new DecimalScanner();
    private final ValueFormat valueFormat;
    private final Column.TypeSource typeSource;
    private final Supplier<LocaleHints> localeHints;
    private final char declaredDecimal;
    private final boolean readsLiterals;
    private final boolean pointMayGroup;
    private final boolean assumesDecimalPoint;
    /** Whether the point of a number such as {@code 1.234} is known to be decimal, and the hints have been told. */
    private boolean isPointSettled;
    /** The decimal mark that {@link #parseCanonicalMagnitude} accepts. */
    private char canonicalMark;

    private boolean hasHintedDecimalComma;
    private byte[] normalized = {};

    /** Computing {@code localeHints} is expensive, so it is requested only for an ambiguous value. */
    NumberReader(ValueFormat valueFormat, Column.TypeSource typeSource, Supplier<LocaleHints> localeHints) {
        this.valueFormat = valueFormat;
        this.typeSource = typeSource;
        this.localeHints = localeHints;
        this.readsLiterals = valueFormat.hasOption(ValueFormat.Option.LITERALS);
        this.pointMayGroup = valueFormat.hasOption(ValueFormat.Option.POINT_MAY_GROUP)
                || valueFormat.hints().hasDecimalComma();
        this.assumesDecimalPoint = !pointMayGroup && !valueFormat.hasOption(ValueFormat.Option.VERIFY_DECIMAL_POINT);
        Character thousands = valueFormat.thousandsSeparator();
        char implied = thousands == null ? NONE : thousands == '.' ? ',' : thousands == ',' ? '.' : NONE;
        this.declaredDecimal = requireNonNullElse(valueFormat.decimalSeparator(), implied);
        this.canonicalMark = declaredDecimal == NONE ? '.' : declaredDecimal;
        this.isPointSettled = declaredDecimal != NONE;
    }

    /** Returns the number that {@link #read} last accepted. */
    DecimalScanner getDigits() {
        return digits;
    }

    ParseResult read(byte[] bytes, int from, int to) {
        ParseResult result = digits.scan(bytes, from, to) && (!digits.hasPoint() || isPointDecimal())
                ? ParseResult.SUCCESS
                : readLocalized(bytes, from, to);
        return result == ParseResult.SUCCESS && typeSource != Column.TypeSource.DECLARED && looksLikeCode()
                ? ParseResult.LOOKS_LIKE_CODE
                : result;
    }

    /**
     * Returns the digits of an unsigned number as one integer below 10^18, if {@link #read} would accept the number without adding a hint.
     * Otherwise returns a negative value. The number must be {@linkplain CanonicalNumbers#isReadable readable}.
     *
     * @param markIndex the result of {@link CanonicalNumbers#skipDigits}
     */
    long parseCanonicalMagnitude(byte[] bytes, int from, int markIndex, int to) {
        if (!isCanonical(bytes[from], markIndex - from, bytes[markIndex], to - from)) {
            return -1;
        }
        return markIndex == to
                ? CanonicalNumbers.parseDigits(bytes, from, to)
                : CanonicalNumbers.parseAroundMark(bytes, from, markIndex, to);
    }

    /** Like {@link #parseCanonicalMagnitude}, for a number of {@code length} bytes that are all in {@code word}. */
    long parseShortMagnitude(long word, int integerLength, int length) {
        if (!isCanonical((byte) word, integerLength, (byte) (word >>> (Byte.SIZE * integerLength)), length)) {
            return -1;
        }
        return integerLength == length
                ? CanonicalNumbers.parseWord(word, length)
                : CanonicalNumbers.parseWordAroundMark(word, integerLength, length);
    }

    /** Checks all but the digits of the fraction. {@code mark} is the byte after the {@code integerLength} leading digits. */
    private boolean isCanonical(byte firstByte, int integerLength, byte mark, int length) {
        int firstDigit = firstByte ^ '0';
        // One branch tests for a zero before another digit, because a zero alone is unpredictable.
        if (integerLength == 0 || (firstDigit | ((integerLength - 2) >> 31)) == 0) {
            return false;
        }
        int scale = length - integerLength - 1;
        return scale < 0
                || (scale > 0
                        && mark == canonicalMark
                        && (isPointSettled || mark != '.' || scale != 3 || integerLength > 3 || firstDigit == 0));
    }

    private boolean looksLikeCode() {
        return digits.hasLeadingZeroOrPlus()
                || (digits.hasExponent() && !readsLiterals && digits.hasNonStandardExponent());
    }

    private boolean isPointDecimal() {
        if (declaredDecimal != NONE) {
            return declaredDecimal == '.';
        }
        return isPointSettled || !digits.mayHaveGroupingPoint() || assumeDecimalPoint();
    }

    private boolean assumeDecimalPoint() {
        if (assumesDecimalPoint) {
            isPointSettled = true;
            valueFormat.hints().markPointAssumed();
        }
        return assumesDecimalPoint;
    }

    private ParseResult readLocalized(byte[] bytes, int from, int to) {
        if (to - from > MINUS_SIGN.length
                && to - from <= DecimalScanner.MAX_LENGTH
                && Arrays.equals(bytes, from, from + MINUS_SIGN.length, MINUS_SIGN, 0, MINUS_SIGN.length)) {
            byte[] plain = Arrays.copyOfRange(bytes, from + MINUS_SIGN.length - 1, to);
            plain[0] = '-';
            return read(plain, 0, plain.length);
        }
        if (declaredDecimal != NONE) {
            return scanWithDecimalMark(declaredDecimal, bytes, from, to)
                    ? ParseResult.SUCCESS
                    : ParseResult.INVALID_FORMAT;
        }
        boolean isValidWithComma = scanWithDecimalMark(',', bytes, from, to);
        boolean isIntegerWithComma = isValidWithComma && !digits.hasPoint();
        boolean isValidWithPoint = scanWithDecimalMark('.', bytes, from, to);
        if (!isValidWithComma) {
            return isValidWithPoint ? ParseResult.SUCCESS : ParseResult.INVALID_FORMAT;
        }
        // Both readings of 1 234 agree, but in a column of unknown type it may as well be a telephone number.
        boolean isSpaceGrouped = isValidWithPoint && isIntegerWithComma && !digits.hasPoint();
        if (isSpaceGrouped && (typeSource == Column.TypeSource.DECLARED || valueFormat.thousandsSeparator() != null)) {
            return ParseResult.SUCCESS;
        }
        if (localeHints.get().isUnambiguous(Hint.DECIMAL_COMMA)) {
            scanWithDecimalMark(',', bytes, from, to);
            return acceptsDecimalComma(isSpaceGrouped) ? ParseResult.SUCCESS : ParseResult.AMBIGUOUS_NUMBER;
        }
        if (!isValidWithPoint || !acceptsDecimalPoint()) {
            return ParseResult.AMBIGUOUS_NUMBER;
        }
        isPointSettled |= digits.hasPoint();
        return ParseResult.SUCCESS;
    }

    /** Decides on the number that was just scanned with the decimal comma that the evidence shows. */
    private boolean acceptsDecimalComma(boolean hasSpaceSeparators) {
        LocaleHints fileHints = localeHints.get();
        // Beside a column of 1.5, a new column of 1,5 may hold lists.
        if (typeSource == Column.TypeSource.PROVISIONAL && fileHints.isInFile(Hint.DECIMAL_POINT)) {
            return false;
        }
        // Another column's comma does not make a telephone number or an IP address a number.
        boolean mayBeIdentifier = hasSpaceSeparators || digits.getPrecision() > MAX_UNAMBIGUOUS_GROUPED_DIGITS;
        if (typeSource != Column.TypeSource.DECLARED && mayBeIdentifier && !fileHints.isInColumn(Hint.DECIMAL_COMMA)) {
            return false;
        }
        if (!hasHintedDecimalComma) {
            hasHintedDecimalComma = true;
            valueFormat.hints().addDecimalComma();
            if (typeSource == Column.TypeSource.DECLARED || fileHints.isInColumn(Hint.DECIMAL_COMMA)) {
                canonicalMark = ',';
            }
        }
        return true;
    }

    /** Decides on the number that was just scanned with a decimal point, and that is also valid with a decimal comma. */
    private boolean acceptsDecimalPoint() {
        LocaleHints fileHints = localeHints.get();
        if (fileHints.isInColumn(Hint.DECIMAL_POINT)) {
            return fileHints.isUnambiguous(Hint.DECIMAL_POINT);
        }
        if (pointMayGroup || fileHints.isInFile(Hint.DECIMAL_COMMA)) {
            return false;
        }
        if (digits.hasPoint()) {
            valueFormat.hints().markPointAssumed();
            return true;
        }
        // Another column's 1.5 resolves 100,200 if the numeric type is declared. Otherwise it may be a list.
        return typeSource == Column.TypeSource.DECLARED && fileHints.isInFile(Hint.DECIMAL_POINT);
    }

    /** Returns whether {@link #detectDecimalHint} or {@link #isNumber} can accept text that starts with {@code first}. */
    static boolean mayStartNumber(byte first) {
        return first >= '+' && first <= '9';
    }

    /** Returns the decimal mark that this text alone indicates. */
    Optional<Hint> detectDecimalHint(byte[] bytes, int from, int to) {
        if (digits.scan(bytes, from, to) && digits.mayHaveGroupingPoint()) {
            return pointMayGroup ? Optional.empty() : Optional.of(Hint.POINT_ASSUMED);
        }
        boolean isValidWithPoint = scanWithDecimalMark('.', bytes, from, to);
        boolean isValidWithComma = scanWithDecimalMark(',', bytes, from, to);
        if (isValidWithPoint == isValidWithComma) {
            return Optional.empty();
        }
        if (isValidWithPoint) {
            return Optional.of(Hint.DECIMAL_POINT);
        }
        // 192.168.100.200 has points between groups of three, too.
        boolean isConclusive =
                digits.hasPoint() || (pointMayGroup && digits.getPrecision() <= MAX_UNAMBIGUOUS_GROUPED_DIGITS);
        return isConclusive ? Optional.of(Hint.DECIMAL_COMMA) : Optional.empty();
    }

    /** Returns whether the text is a number with either decimal mark, and has no leading zero. */
    boolean isNumber(byte[] bytes, int from, int to) {
        return (scanWithDecimalMark('.', bytes, from, to) || scanWithDecimalMark(',', bytes, from, to))
                && (bytes[from] == '+' || !digits.hasLeadingZeroOrPlus());
    }

    /** Scans the text with the given decimal mark, and any one other mark between groups of three digits. */
    private boolean scanWithDecimalMark(char decimal, byte[] bytes, int from, int to) {
        if (to - from > DecimalScanner.MAX_LENGTH) {
            return false;
        }
        if (normalized.length < to - from) {
            normalized = new byte[2 * (to - from)];
        }
        int length = 0;
        int position = from;
        if (bytes[position] == '-' || bytes[position] == '+') {
            normalized[length++] = bytes[position++];
        }
        int first = position;
        int groupLength = 0;
        byte separator = 0;
        while (position < to && bytes[position] != decimal) {
            if (bytes[position] >= '0' && bytes[position] <= '9') {
                normalized[length++] = bytes[position++];
                groupLength++;
                continue;
            }
            int width = getGroupSeparatorLength(bytes, position, to);
            if (width == 0) {
                break;
            }
            if (separator == 0
                    ? groupLength < 1 || groupLength > 3 || bytes[first] == '0'
                    : groupLength != 3 || bytes[position] != separator) {
                return false;
            }
            separator = bytes[position];
            position += width;
            groupLength = 0;
        }
        for (; position < to; position++) {
            if (bytes[position] == '.' && decimal != '.') {
                return false;
            }
            normalized[length++] = bytes[position] == decimal ? (byte) '.' : bytes[position];
        }
        // "5," and ",5" are more likely the ends of a list than numbers.
        boolean danglingComma = bytes[to - 1] == ',' || (first < to && bytes[first] == ',');
        return (separator == 0 || groupLength == 3) && !danglingComma && digits.scan(normalized, 0, length);
    }

    /** Returns the length in bytes of the thousands separator at index {@code position}, or 0 if there is none. */
    private int getGroupSeparatorLength(byte[] bytes, int position, int to) {
        int width = bytes[position] == (byte) 0xC2 ? 2 : bytes[position] == (byte) 0xE2 ? 3 : 1;
        char separator = width == 1
                ? (char) bytes[position]
                : new String(bytes, position, Math.min(width, to - position), UTF_8).charAt(0);
        char plain = switch (separator) {
            case '.', ',', ' ', '\'' -> separator;
            case '\u00A0', '\u202F' -> ' ';
            case '\u2019' -> '\'';
            default -> NONE;
        };
        Character declared = valueFormat.thousandsSeparator();
        return plain != NONE && (declared == null || declared == plain) ? width : 0;
    }
}
