package dev.lakeferry.format.csv;

import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares the last row of a file with the sampled rows above it, to determine whether it is a total or a footnote. */
final class FooterEvidence {
    private static final Pattern TOTAL_LABEL = Pattern.compile(
            "(?iu)\\W*(?:(?:grand|overall|sub)[ -]?)?(?:totals?|totale|totaal|totalt|totaux|sum|summe|summa|suma|gesamt"
                    + "|gesamtsumme|gesamtergebnis|insgesamt|average|mean|count|trailer|trl|eof|итого|合计|合計)(?:[\\s:(].*|\\W*)");
    private static final Pattern FOOTNOTE = Pattern.compile(
            "(?iu)(?:sources?|notes?|quelle)\\s?:|(?:generated|exported|printed) (?:on|at|by)\\b|end of (?:file|report|data)"
                    + "|copyright |©|\\(?\\d+ (?:rows?|records?)\\b");
    private static final Pattern DECIMAL_POINT_NUMBER = Pattern.compile("-?\\d+(?:\\.\\d+)?");

    private final CsvSample.Row last;
    private final ColumnProfiles above;
    private final boolean hasAllRows;

    /** {@code hasAllRows} is true if {@code above} has every data row before {@code last}. */
    FooterEvidence(CsvSample.Row last, ColumnProfiles above, boolean hasAllRows) {
        this.last = last;
        this.above = above;
        this.hasAllRows = hasAllRows;
    }

    /** A row named "Total" is a footer only if its empty fields, its types or its sums also set it apart. */
    boolean isFooter() {
        List<Integer> labels = selectColumns(column -> last.getKind(column) == CellKind.TEXT)
                .boxed()
                .toList();
        if (labels.size() > 1 || above.getRows().isEmpty()) {
            return false;
        }
        String label = labels.isEmpty() ? "" : last.getCell(labels.getFirst()).strip();
        boolean labelInTypedColumn = !labels.isEmpty() && above.isTyped(labels.getFirst());
        if (last.countNonBlankFields() == 1
                && last.getFieldCount() > 1
                && !labels.isEmpty()
                && labels.getFirst() == 0) {
            return hasEmptyRequiredFields(1)
                    && (FOOTNOTE.matcher(label).lookingAt()
                            || (labelInTypedColumn && (label.contains(" ") || isTotalLabel(label))));
        }
        if (isTotalLabel(label)) {
            return (labelInTypedColumn && (labels.getFirst() == 0 || hasEmptyRequiredFields(1)))
                    || (!isLabelInSample(labels.getFirst()) && (hasTotalShape() || hasColumnSum()));
        }
        return hasAllRows
                && above.getRows().size() > 2
                && (last.getCell(0).isBlank() || labelInTypedColumn)
                && hasTotalShape()
                && hasColumnSum();
    }

    /** For a row in the middle of a file, a matching sum is no evidence, since statistical tables have such rows as data. */
    boolean isSubtotal() {
        return selectColumns(column -> last.getKind(column) == CellKind.TEXT).count() == 1
                && (above.isTyped(0) || (above.getRows().size() > 1 && hasTotalShape()));
    }

    static boolean isTotalLabel(String cell) {
        return TOTAL_LABEL.matcher(cell.strip()).matches();
    }

    /** A column whose other rows also have such labels, as in a list of metrics, holds them as data. */
    private boolean isLabelInSample(int column) {
        return above.getRows().stream().anyMatch(row -> row.getCell(column).equals(last.getCell(column)));
    }

    private boolean hasTotalShape() {
        return hasEmptyRequiredFields(2)
                || selectColumns(this::isEmptyRequiredField)
                        .anyMatch(column -> !above.getKinds(column).contains(CellKind.NUMBER));
    }

    private boolean hasEmptyRequiredFields(int minCount) {
        return selectColumns(this::isEmptyRequiredField).count() >= minCount;
    }

    private boolean isEmptyRequiredField(int column) {
        return last.getCell(column).isBlank() && above.isAlwaysFilled(column);
    }

    private boolean hasColumnSum() {
        return selectColumns(column -> last.getKind(column) == CellKind.NUMBER)
                .anyMatch(column -> isColumnSum(column, '.') || isColumnSum(column, ','));
    }

    /** If only the first rows are known, a value counts as their sum when it exceeds both that sum and each of them. */
    private boolean isColumnSum(int column, char decimalSeparator) {
        BigDecimal total = parseNumber(last.getCell(column), decimalSeparator);
        List<BigDecimal> values = above.getRows().stream()
                .filter(row -> row.getKind(column) == CellKind.NUMBER)
                .map(row -> parseNumber(row.getCell(column), decimalSeparator))
                .filter(Objects::nonNull)
                .toList();
        if (total == null
                || total.signum() == 0
                || values.size() < above.getKinds(column).size()) {
            return false;
        }
        BigDecimal sum = values.stream().reduce(BigDecimal.ZERO, BigDecimal::add);
        if (hasAllRows) {
            BigDecimal roundingError = total.scale() == 0 ? BigDecimal.ZERO : total.ulp();
            return total.subtract(sum)
                            .abs()
                            .compareTo(roundingError.max(sum.abs().movePointLeft(9)))
                    <= 0;
        }
        return !values.isEmpty()
                && total.abs().compareTo(sum.abs()) >= 0
                && values.stream().allMatch(value -> total.abs().compareTo(value.abs()) > 0);
    }

    private static @Nullable BigDecimal parseNumber(String cell, char decimalSeparator) {
        String digits = cell.replaceAll(decimalSeparator == '.' ? "[,' ](?=\\d{3})" : "[.' ](?=\\d{3})", "")
                .replaceAll("[\\s%\\p{Sc}]", "");
        String number =
                decimalSeparator == '.' ? digits : digits.replace('.', '?').replace(',', '.');
        return DECIMAL_POINT_NUMBER.matcher(number).matches() ? new BigDecimal(number) : null;
    }

    private IntStream selectColumns(IntPredicate condition) {
        return IntStream.range(0, last.getFieldCount()).filter(condition);
    }
}
