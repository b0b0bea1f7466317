package dev.lakeferry.format.csv;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares the first row of a table with the rows below it, to determine whether it is a header or data. */
final class HeaderEvidence {
    /** A year, optionally followed by a month and a day: {@code 2024}, {@code 2024.01} or {@code 20240131}. */
    private static final Pattern PERIOD = Pattern.compile("(?:1[89]|2[01])\\d\\d(?:\\.?[01]\\d(?:[0-3]\\d)?)?");

    private static final Pattern INTEGER = Pattern.compile("\\d{1,9}");

    private final CsvSample.Row first;
    private final ColumnProfiles below;

    HeaderEvidence(CsvSample.Row first, List<CsvSample.Row> rowsBelow) {
        this.first = first;
        this.below = new ColumnProfiles(rowsBelow);
    }

    /** Returns whether the row has a value of the same kind as its column, and nothing marks the row as a header. */
    boolean isData() {
        return IntStream.range(0, first.getFieldCount()).anyMatch(this::matchesColumn)
                && (matchesColumn(0) || !hasNameAboveTypedColumn())
                && !hasNumericLabels();
    }

    boolean hasNameAboveTypedColumn() {
        return IntStream.range(0, first.getFieldCount())
                .anyMatch(column -> first.getKind(column) == CellKind.TEXT && below.isTyped(column));
    }

    static boolean isPeriod(String cell) {
        return PERIOD.matcher(cell.strip()).matches();
    }

    private boolean matchesColumn(int column) {
        CellKind kind = first.getKind(column);
        if (!kind.isTyped()) {
            return false;
        }
        if (!below.getKinds(column).isEmpty()) {
            return below.getKinds(column).contains(kind);
        }
        // A file that has only the header of a pivot table can have dates as names.
        return below.getRows().isEmpty()
                && (kind != CellKind.TEMPORAL || first.getKind(0).isTyped());
    }

    /** Returns whether the numbers are the labels of a pivot table, which follow a pattern that the data rows do not follow. */
    private boolean hasNumericLabels() {
        if (first.getKind(0).isTyped()
                && !(hasNameAboveTypedColumn() || (isPeriod(first.getCell(0)) && hasTextCell()))) {
            return false;
        }
        return Stream.<Predicate<List<String>>>of(
                        numbers -> numbers.stream().allMatch(HeaderEvidence::isPeriod),
                        HeaderEvidence::isArithmeticSequence,
                        numbers -> numbers.size() > 2 && isAscending(parseIntegers(numbers)) && hasOnlyFractions())
                .anyMatch(pattern -> pattern.test(getNumbers(first))
                        && 2 * countMatchingRows(pattern)
                                < Math.max(1, below.getRows().size()));
    }

    private boolean hasTextCell() {
        return IntStream.range(0, first.getFieldCount()).anyMatch(column -> first.getKind(column) == CellKind.TEXT);
    }

    private long countMatchingRows(Predicate<List<String>> pattern) {
        return below.getRows().stream().map(this::getNumbers).filter(pattern).count();
    }

    /** Returns the fields of {@code row} in the columns where the first row has a typed value. */
    private List<String> getNumbers(CsvSample.Row row) {
        return IntStream.range(0, first.getFieldCount())
                .filter(column -> first.getKind(column).isTyped())
                .mapToObj(column -> row.getCell(column).strip())
                .toList();
    }

    private boolean hasOnlyFractions() {
        return below.getRows().stream().allMatch(row -> parseIntegers(getNumbers(row)).length == 0);
    }

    private static boolean isArithmeticSequence(List<String> numbers) {
        int[] values = parseIntegers(numbers);
        if (!isAscending(values)) {
            return false;
        }
        int step = values[1] - values[0];
        return values.length == 2
                ? step == 1 && (values[0] == 0 || isPeriod(numbers.getFirst()))
                : IntStream.range(1, values.length).allMatch(i -> values[i] - values[i - 1] == step);
    }

    private static boolean isAscending(int[] values) {
        return values.length > 1 && IntStream.range(1, values.length).allMatch(i -> values[i] > values[i - 1]);
    }

    /** Returns an empty array unless all of {@code numbers} are integers. */
    private static int[] parseIntegers(List<String> numbers) {
        return numbers.stream().allMatch(INTEGER.asMatchPredicate())
                ? numbers.stream().mapToInt(Integer::parseInt).toArray()
                : new int[0];
    }
}
