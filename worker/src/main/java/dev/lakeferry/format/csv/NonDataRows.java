package dev.lakeferry.format.csv;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * Recognizes rows that have the width of the table but are not data: units, separators, comments and footers. Each
 * {@code check} method returns the message of a bad record, or null for data. Setting the option that a message names
 * disables that check.
 */
final class NonDataRows {
    private static final Pattern SEPARATOR = Pattern.compile("\\s*(?::?-+:?|=+|_+)\\s*");
    private static final Pattern UNIT = Pattern.compile(
            "(?iu)[(\\[].*[)\\]]|[%‰°\\p{Sc}].{0,2}|\\p{L}{1,4}[23²³]?/\\p{L}{1,4}[23²³]?|[kcmµn]?[mgls][23²³]?|[kmg]?(?:wh?|hz|pa|b)"
                    + "|hpa|m?bar|deg ?[cf]?|degrees?\\w*|pp[mb]|percent|pct|lbs?|ft|mph|min|sec|seconds|minutes|hours|days|years|pcs|units?"
                    + "|eur|usd|gbp|chf|jpy|utc|y{2,4}\\W.*|dd\\W.*|int(?:eger|32|64)?|float(?:32|64)?|double|decimal|number|date(?:time)?");
    /** The start of a measurement that is not a plain number, such as {@code <5} or {@code 12a}. */
    private static final Pattern MEASUREMENT = Pattern.compile("[<>~≤≥]|\\p{Alpha}*[-#]?\\d");

    private static final Pattern PROSE_COMMENT = Pattern.compile("#+\\s+(?!of |\\d)\\S");
    private static final Pattern HASH_VALUE = Pattern.compile("#\\p{XDigit}*|#\\S*\\d\\S*");

    private final CsvOptions options;
    private final List<CsvSample.Row> sampledRows;
    private final CsvSample.@Nullable Row header;
    private final ColumnProfiles uncommented;
    /** The rows of {@code uncommented} above the first total; created on first use. */
    private @Nullable ColumnProfiles unlabeled;

    /** {@code header} is null for a file without one. */
    NonDataRows(CsvOptions options, CsvSample.@Nullable Row header, List<CsvSample.Row> sampledRows) {
        this.options = options;
        this.header = header;
        this.sampledRows = sampledRows;
        this.uncommented = new ColumnProfiles(sampledRows.stream()
                .filter(row -> !row.getCell(0).startsWith(LeadingComments.PREFIX) && !equalsHeader(row))
                .toList());
    }

    /** Checks the row directly below the header. */
    @Nullable
    String checkFirstRow(CsvSample.Row row) {
        if (header == null || options.header().rowsAfterHeader() != null || !(isSeparator(row, 2) || isUnits(row))) {
            return null;
        }
        return "the row looks like units, dashes or a second header rather than data. Set files.csv.skipRowsAfterHeader "
                + "to 1 to skip it, or to 0 if it is data. If it is the header, set files.csv.skipRowsBeforeHeader to "
                + (row.line() - 1);
    }

    /** Checks a row whose first character is an unquoted {@code #}, if {@code commentPrefix} is unset. */
    @Nullable
    String checkComment(CsvSample.Row row) {
        return isComment(row)
                ? "the row looks like a comment. Set files.csv.commentPrefix to \"#\" to skip such lines, or to \"\" if they are data"
                : null;
    }

    /** Checks a row that starts with two hyphens or equals signs. */
    @Nullable
    String checkSeparator(CsvSample.Row row) {
        return checksAllRows()
                        && !Integer.valueOf(0).equals(options.header().rowsAfterHeader())
                        && row.getFieldCount() > 1
                        && isSeparator(row, 4)
                ? ("the row looks like a separator line. Set files.csv.commentPrefix to \"%s\" to skip such lines, or to \"\" if "
                                + "they are data. At the end of the file, files.csv.skipFooterRows also skips it")
                        .formatted(row.getCell(0).substring(0, 2))
                : null;
    }

    /** Checks a row that starts with a word such as "Total", anywhere in its file. */
    @Nullable
    String checkSubtotal(CsvSample.Row row) {
        if (!checksAllRows() || !FooterEvidence.isTotalLabel(row.getCell(0))) {
            return null;
        }
        if (unlabeled == null) {
            unlabeled = new ColumnProfiles(uncommented.getRows().stream()
                    .takeWhile(sampled -> !FooterEvidence.isTotalLabel(sampled.getCell(0)))
                    .toList());
        }
        return new FooterEvidence(row, unlabeled, false).isSubtotal()
                ? ("the row looks like a total rather than data. Set files.csv.skipFooterRows to the number of rows to skip at the end "
                        + "of the file, or to 0 if it is data. Set files.csv.commentPrefix to its first word to skip it anywhere")
                : null;
    }

    /** Checks a row on the assumption that it is the last of its file. */
    @Nullable
    String checkLastRow(CsvSample.Row row) {
        List<CsvSample.Row> above = uncommented.getRows().stream()
                .filter(sampled -> sampled.line() < row.line())
                .toList();
        boolean hasAllRows = !sampledRows.isEmpty() && sampledRows.getLast().line() >= row.line();
        return new FooterEvidence(row, new ColumnProfiles(above), hasAllRows).isFooter()
                ? "the last row looks like a total or a footnote rather than data. Set files.csv.skipFooterRows to the number "
                        + "of footer rows to skip them, or to 0 if it is data"
                : null;
    }

    /** Each of several concatenated files can start with a byte-order mark, which also hides an opening quote. */
    boolean equalsHeader(CsvSample.Row row) {
        if (header == null || row.getFieldCount() != header.getFieldCount()) {
            return false;
        }
        String first = row.getCell(0);
        String name = first.startsWith("\uFEFF") ? StringUtils.unwrap(first.substring(1), '"') : first;
        return name.equals(header.getCell(0))
                && row.cells()
                        .subList(1, row.getFieldCount())
                        .equals(header.cells().subList(1, row.getFieldCount()));
    }

    /** Returns whether a row that equals the header cannot be data, because it has a name in a typed column. */
    boolean isHeaderDistinctFromData() {
        return header != null && new HeaderEvidence(header, uncommented.getRows()).hasNameAboveTypedColumn();
    }

    private boolean checksAllRows() {
        return options.rowRules().commentPrefix() == null
                && !Integer.valueOf(0).equals(options.rowRules().footerRows());
    }

    private static boolean isSeparator(CsvSample.Row row, int minLength) {
        return row.cells().stream()
                        .allMatch(cell ->
                                cell.isBlank() || SEPARATOR.matcher(cell).matches())
                && row.cells().stream().anyMatch(cell -> cell.strip().length() >= minLength)
                && 2 * row.countNonBlankFields() > row.getFieldCount();
    }

    private boolean isUnits(CsvSample.Row row) {
        if (IntStream.range(0, row.getFieldCount())
                .anyMatch(column -> row.getKind(column).isTyped())) {
            return false;
        }
        ColumnProfiles below = new ColumnProfiles(uncommented.getRows().stream()
                .filter(sampled -> sampled.line() > row.line())
                .toList());
        List<String> labels = IntStream.range(0, row.getFieldCount())
                .filter(column -> row.getKind(column) == CellKind.TEXT
                        && below.isTyped(column)
                        && below.getKinds(column).getFirst().isNumberOrTemporal())
                .mapToObj(column -> row.getCell(column).strip())
                .toList();
        if (labels.stream().anyMatch(UNIT.asMatchPredicate())) {
            return true;
        }
        if (labels.isEmpty()
                || labels.stream().anyMatch(label -> MEASUREMENT.matcher(label).lookingAt())) {
            return false;
        }
        // One word, or one word repeated, is more often a placeholder such as "pending" in a data row.
        return labels.stream().distinct().count() > 1 || (row.getCell(0).isBlank() && below.isAlwaysFilled(0));
    }

    private boolean isComment(CsvSample.Row row) {
        String first = row.getCell(0);
        if (row.getKind(0) == CellKind.MISSING
                || HASH_VALUE.matcher(first.strip()).matches()) {
            return false;
        }
        if (uncommented.isTyped(0)) {
            return true;
        }
        List<CellKind> inTypedColumns = IntStream.range(1, row.getFieldCount())
                .filter(uncommented::isTyped)
                .mapToObj(row::getKind)
                .toList();
        if (inTypedColumns.stream().anyMatch(CellKind::isTyped)) {
            return false;
        }
        return inTypedColumns.contains(CellKind.TEXT)
                || (PROSE_COMMENT.matcher(first).lookingAt()
                        && 2 * uncommented.getRows().size() >= sampledRows.size());
    }
}
