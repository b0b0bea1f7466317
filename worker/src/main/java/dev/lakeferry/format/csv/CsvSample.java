package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.parse.LiteralMatcher;
import dev.lakeferry.io.FormatException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The first non-blank rows of a file as parsed with one dialect, and the index of the header among them. */
final class CsvSample {
    private static final int MAX_ROWS = 100;
    private static final int MAX_TITLE_ROWS = 20;

    /** A sampled row. {@code hasSpaceAfterDelimiters} is true if each non-empty unquoted value after a delimiter starts with a space. */
    record Row(
            int offset,
            long line,
            List<String> cells,
            boolean followsBlank,
            boolean hasStrayQuote,
            boolean hasSpaceAfterDelimiters) {
        static Row of(long line, List<String> cells) {
            return new Row(0, line, cells, false, false, false);
        }

        /** Returns the empty string for a column that the row lacks. */
        String getCell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        CellKind getKind(int column) {
            return CellKind.classify(getCell(column));
        }

        /** Returns a copy in which the fields that match {@code nulls} are empty. */
        Row withoutNullMarkers(LiteralMatcher nulls) {
            if (nulls.isEmpty()) {
                return this;
            }
            return of(
                    line,
                    cells.stream()
                            .map(cell -> {
                                byte[] bytes = cell.getBytes(UTF_8);
                                return nulls.matches(bytes, 0, bytes.length) ? "" : cell;
                            })
                            .toList());
        }

        int getFieldCount() {
            return cells.size();
        }

        long countNonBlankFields() {
            long count = 0;
            for (String cell : cells) {
                count += cell.isBlank() ? 0 : 1;
            }
            return count;
        }

        boolean endsWithDelimiter() {
            return cells.size() > 1 && cells.getLast().isBlank();
        }

        boolean hasNumberOrDate(int column) {
            return getKind(column).isNumberOrTemporal();
        }

        /**
         * Returns whether all fields are names. The first may be blank (an index column), as may the last (a trailing
         * delimiter).
         */
        boolean looksLikeHeader() {
            return countNonBlankFields() >= 2
                    && cells.subList(1, getFieldCount() - 1).stream().noneMatch(String::isBlank)
                    && IntStream.range(0, getFieldCount()).noneMatch(this::hasNumberOrDate);
        }
    }

    private final CsvDialect dialect;
    private final List<Row> rows;
    private final int headerIndex;

    private CsvSample(CsvDialect dialect, List<Row> rows, int headerIndex) {
        this.dialect = dialect;
        this.rows = rows;
        this.headerIndex = headerIndex;
    }

    /**
     * Reads up to the first syntax error, with the first row as the header. Returns empty if no row precedes the error.
     */
    static Optional<CsvSample> read(CsvPrefixBuffer prefixBuffer, CsvDialect dialect, int footerRowCount) {
        int footerRows = prefixBuffer.isWholeFile() ? footerRowCount : 0;
        List<Row> rows = readRows(prefixBuffer.createTokenizer(dialect), dialect, MAX_ROWS + footerRows);
        return rows.isEmpty()
                ? Optional.empty()
                : Optional.of(new CsvSample(dialect, rows.subList(0, Math.max(1, rows.size() - footerRows)), 0));
    }

    /** Returns null if {@code line} is blank, or is not one valid record. */
    static @Nullable Row parseLine(String line, CsvDialect dialect) {
        byte[] bytes = line.getBytes(UTF_8);
        CsvTokenizer tokenizer = new CsvTokenizer(dialect.withCommentPrefix(""), 1);
        tokenizer.resume(Arrays.copyOf(bytes, bytes.length + CsvTokenizer.PADDING), bytes.length, true);
        List<Row> rows = readRows(tokenizer, dialect, 1);
        return rows.isEmpty() ? null : rows.getFirst();
    }

    private static List<Row> readRows(CsvTokenizer tokenizer, CsvDialect dialect, int maxRows) {
        List<Row> rows = new ArrayList<>();
        boolean followsBlank = false;
        while (rows.size() < maxRows && readNextIfValid(tokenizer, rows)) {
            List<String> cells = IntStream.range(0, tokenizer.getFieldCount())
                    .mapToObj(tokenizer::getFieldText)
                    .toList();
            Character quote = dialect.quote();
            boolean strayQuote = quote != null
                    && IntStream.range(0, cells.size())
                            .anyMatch(
                                    i -> !tokenizer.isQuoted(i) && cells.get(i).indexOf(quote) >= 0);
            boolean hasSpaceAfterDelimiters = IntStream.range(1, cells.size())
                    .allMatch(i -> tokenizer.isQuoted(i)
                            || cells.get(i).isEmpty()
                            || cells.get(i).startsWith(" "));
            Row row = new Row(
                    tokenizer.getRecordStart(),
                    tokenizer.getLine(),
                    cells,
                    followsBlank,
                    strayQuote,
                    hasSpaceAfterDelimiters);
            followsBlank = row.countNonBlankFields() == 0;
            if (!followsBlank) {
                rows.add(row);
            }
        }
        return rows;
    }

    private static boolean readNextIfValid(CsvTokenizer tokenizer, List<Row> previousRows) {
        try {
            boolean isValid = tokenizer.nextRecord() && tokenizer.getSyntaxError() == null;
            tokenizer.unescape();
            return isValid;
        } catch (FormatException e) {
            if (e instanceof TooManyFieldsException && previousRows.isEmpty()) {
                throw e;
            }
            // Either the dialect is wrong, or the error is reported when the file is read.
            return false;
        }
    }

    /** Returns the sample with its header moved below a title, if there unambiguously is one. */
    CsvSample skipTitle() {
        for (int index = 1; index < Math.min(rows.size(), MAX_TITLE_ROWS); index++) {
            CsvSample candidate = new CsvSample(dialect, rows, index);
            if (candidate.hasClearTitle()) {
                return candidate;
            }
        }
        return this;
    }

    private boolean hasClearTitle() {
        Row header = getHeader();
        List<Row> title = rows.subList(0, headerIndex);
        if (title.stream().anyMatch(row -> row.countNonBlankFields() >= header.countNonBlankFields())
                || !header.looksLikeHeader()
                || getDataRows().stream().filter(this::matchesHeaderWidth).count() * 2
                        < getDataRows().size()) {
            return false;
        }
        boolean oneCellEach = title.stream().allMatch(row -> row.countNonBlankFields() == 1);
        boolean narrower = title.stream().allMatch(row -> row.getFieldCount() < header.getFieldCount());
        return header.followsBlank() ? oneCellEach || narrower || hasTypedColumn() : oneCellEach && hasTypedColumn();
    }

    /** If the first row has empty fields, like a title or group names, returns a later row that looks more like the header. */
    Optional<Row> findAlternativeHeader() {
        Row first = getHeader();
        if (headerIndex > 0 || first.cells().stream().skip(1).noneMatch(String::isBlank)) {
            return Optional.empty();
        }
        return IntStream.range(1, Math.min(rows.size(), MAX_TITLE_ROWS))
                .filter(index -> rows.get(index).countNonBlankFields() > first.countNonBlankFields()
                        && 2 * rows.get(index).countNonBlankFields() > first.getFieldCount())
                .limit(1)
                .filter(index -> new CsvSample(dialect, rows, index).isPlausibleHeader())
                .mapToObj(rows::get)
                .findFirst();
    }

    private boolean isPlausibleHeader() {
        Row header = getHeader();
        boolean hasOnlyNames = header.cells().stream()
                .allMatch(cell ->
                        cell.isBlank() || CellKind.classify(cell) == CellKind.TEXT || HeaderEvidence.isPeriod(cell));
        if (!hasOnlyNames || new HeaderEvidence(header, getDataRows()).isData()) {
            return false;
        }
        List<Row> title = rows.subList(0, headerIndex);
        return title.stream()
                        .allMatch(row ->
                                2 * row.countNonBlankFields() <= getFirstRow().getFieldCount())
                || (headerIndex == 1 ? hasTypedColumn() : isOnlyTypedBelowHeader(title));
    }

    /** Returns whether some column is typed below the header, and has no typed value in the header or the {@code title} rows. */
    private boolean isOnlyTypedBelowHeader(List<Row> title) {
        ColumnProfiles below = new ColumnProfiles(getDataRows());
        return IntStream.range(0, getHeader().getFieldCount())
                .anyMatch(column -> below.isTyped(column)
                        && getHeader().getKind(column) == CellKind.TEXT
                        && title.stream().allMatch(row -> row.getKind(column) == CellKind.TEXT));
    }

    private boolean hasTypedColumn() {
        List<Row> completeRows =
                getDataRows().stream().filter(this::matchesHeaderWidth).toList();
        return IntStream.range(0, getHeader().getFieldCount())
                .anyMatch(column -> completeRows.stream()
                                        .filter(row -> row.hasNumberOrDate(column))
                                        .count()
                                * 2
                        > completeRows.size());
    }

    private boolean matchesHeaderWidth(Row row) {
        int extraFieldCount = row.getFieldCount() - getHeader().getFieldCount();
        return extraFieldCount == 0
                || (extraFieldCount == 1 && row.endsWithDelimiter())
                || (extraFieldCount == -1 && getHeader().endsWithDelimiter());
    }

    /** Returns the most common field count. In a tie, the earliest is returned. */
    int getModalWidth() {
        List<Integer> widths = rows.stream().map(Row::getFieldCount).toList();
        return Collections.max(widths, Comparator.comparingInt(width -> Collections.frequency(widths, width)));
    }

    int getMaxWidth() {
        return rows.stream().mapToInt(Row::getFieldCount).max().orElse(0);
    }

    /** With a row of units below the header, a header with gaps looks like a title, and the units like the header. */
    boolean canTitleBeHeader() {
        return headerIndex == 1
                && !getHeader().followsBlank()
                && rows.getFirst().getFieldCount() == getHeader().getFieldCount();
    }

    Row getFirstRow() {
        return rows.getFirst();
    }

    boolean isRectangular() {
        return getDataRows().stream().allMatch(this::matchesHeaderWidth);
    }

    /** Returns whether a space follows every delimiter, the header's too. Writers leave it out before a quote or an empty field. */
    boolean hasSpaceAfterEveryDelimiter() {
        return getHeader().cells().stream().skip(1).anyMatch(name -> name.startsWith(" ") && !name.isBlank())
                && rows.subList(headerIndex, rows.size()).stream().allMatch(Row::hasSpaceAfterDelimiters);
    }

    CsvDialect getDialect() {
        return dialect;
    }

    boolean hasTitle() {
        return headerIndex > 0;
    }

    Row getHeader() {
        return rows.get(headerIndex);
    }

    List<Row> getDataRows() {
        return rows.subList(headerIndex + 1, rows.size());
    }
}
