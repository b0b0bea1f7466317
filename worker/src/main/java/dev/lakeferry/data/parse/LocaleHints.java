package dev.lakeferry.data.parse;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.vector.BytesVector;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Format hints from the values of one column and the other columns of its file, used to resolve ambiguous values. */
public final class LocaleHints {
    enum Hint {
        DECIMAL_POINT,
        DECIMAL_COMMA,
        /** A value such as {@code 1.234} was parsed with a decimal point, because no hint contradicted it. */
        POINT_ASSUMED,
        DAY_FIRST,
        MONTH_FIRST
    }

    private final Set<Hint> hints = EnumSet.noneOf(Hint.class);
    private final Map<Character, Set<Hint>> dateOrders = new HashMap<>();
    private final BinaryEvidence binaryEvidence = new BinaryEvidence();

    /** Whether some value has digits and is no number, as the list {@code 1,2,3} or the version {@code 1.2.3}. */
    private boolean hasNonNumericDigits;

    private Set<Hint> fileDecimalMarks = Set.of();
    private Map<Character, Set<Hint>> fileDateOrders = Map.of();

    public void observe(BytesVector text, int rowCount, ValueFormat valueFormat) {
        NumberReader numbers = new NumberReader(valueFormat, Column.TypeSource.DECLARED, LocaleHints::new);
        TimeReader times = new TimeReader(valueFormat, LocaleHints::new);
        DigitPatternCache patterns = new DigitPatternCache();
        byte[] bytes = text.getBytes();
        for (int row = 0; row < rowCount; row++) {
            if (text.isBlank(row)) {
                continue;
            }
            int from = text.getTrimmedStart(row);
            int to = text.getTrimmedEnd(row);
            binaryEvidence.observe(bytes, from, to);
            if (!NumberReader.mayStartNumber(bytes[from])) {
                hasNonNumericDigits = hasNonNumericDigits || hasDigit(bytes, from, to);
            } else if (patterns.addPattern(bytes, from, to)) {
                observeNumber(numbers, bytes, from, to);
            }
            if (TimeReader.mayBeYearLast(bytes, from, to)) {
                observeDate(times, bytes, from, to);
            }
        }
    }

    private void observeNumber(NumberReader numbers, byte[] bytes, int from, int to) {
        numbers.detectDecimalHint(bytes, from, to).ifPresent(hints::add);
        hasNonNumericDigits = hasNonNumericDigits || (hasDigit(bytes, from, to) && !numbers.isNumber(bytes, from, to));
    }

    private void observeDate(TimeReader times, byte[] bytes, int from, int to) {
        times.detectDateOrder(bytes, from, to).ifPresent(order -> {
            hints.add(order);
            getOrders(dateOrders, times.getDateSeparator()).add(order);
        });
    }

    private static Set<Hint> getOrders(Map<Character, Set<Hint>> ordersBySeparator, char separator) {
        return ordersBySeparator.computeIfAbsent(separator, _ -> EnumSet.noneOf(Hint.class));
    }

    private static boolean hasDigit(byte[] bytes, int from, int to) {
        for (int index = from; index < to; index++) {
            if (bytes[index] >= '0' && bytes[index] <= '9') {
                return true;
            }
        }
        return false;
    }

    /**
     * Shares the hints among {@code columns}, after the whole file has been observed. Only numeric columns contribute
     * to the file's decimal mark.
     */
    public static void shareAcrossFile(Collection<LocaleHints> columns) {
        Set<Hint> decimalMarks = EnumSet.noneOf(Hint.class);
        Map<Character, Set<Hint>> orders = new HashMap<>();
        for (LocaleHints column : columns) {
            if (!column.hasNonNumericDigits) {
                decimalMarks.addAll(column.hints);
            }
            column.dateOrders.forEach(
                    (separator, columnOrders) -> getOrders(orders, separator).addAll(columnOrders));
            column.fileDecimalMarks = decimalMarks;
            column.fileDateOrders = orders;
        }
    }

    /** Returns whether the column has a value such as {@code 1.234}, whose point may not be decimal given the file's commas. */
    public boolean contradictsAssumedPoint() {
        return isInColumn(Hint.POINT_ASSUMED) && !isInColumn(Hint.DECIMAL_POINT) && isInFile(Hint.DECIMAL_COMMA);
    }

    boolean hasDateOrder() {
        return !dateOrders.isEmpty();
    }

    /** Returns the orders that the file's dates with this {@code separator} show, in any column. */
    Set<Hint> getFileDateOrders(char separator) {
        return fileDateOrders.getOrDefault(separator, Set.of());
    }

    /** Returns whether the column shows {@code hint} and not its opposite. If it shows no decimal mark, the file's applies. */
    boolean isUnambiguous(Hint hint) {
        Hint opposite = switch (hint) {
            case DECIMAL_POINT, POINT_ASSUMED -> Hint.DECIMAL_COMMA;
            case DECIMAL_COMMA -> Hint.DECIMAL_POINT;
            case DAY_FIRST -> Hint.MONTH_FIRST;
            case MONTH_FIRST -> Hint.DAY_FIRST;
        };
        Set<Hint> effectiveHints = isInColumn(hint) || isInColumn(opposite) ? hints : fileDecimalMarks;
        return effectiveHints.contains(hint) && !effectiveHints.contains(opposite);
    }

    boolean isInColumn(Hint hint) {
        return hints.contains(hint);
    }

    boolean isInFile(Hint decimalMark) {
        return hints.contains(decimalMark) || fileDecimalMarks.contains(decimalMark);
    }

    BinaryEvidence getBinaryEvidence() {
        return binaryEvidence;
    }
}
