package dev.lakeferry.format.csv;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.io.FormatException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The dialect and header position of a file, from its options or detected unambiguously from its first rows.
 *
 * @param headerOffset the header's offset in the {@link CsvPrefixBuffer}
 * @param modalWidth the most common field count of the first rows; 0 if there are none
 * @param trailingDelimiter whether lines end with a delimiter that starts no column
 * @param header null if the file has none
 * @param sampledRows the first rows below the header
 * @param detectedOptions the options, as YAML by their path, that would select this layout
 */
record DetectedCsvFormat(
        CsvDialect dialect,
        int headerOffset,
        long headerLine,
        int modalWidth,
        boolean trailingDelimiter,
        CsvSample.@Nullable Row header,
        List<CsvSample.Row> sampledRows,
        Map<String, String> detectedOptions,
        List<String> warnings) {
    private static final List<String> DEFAULT_DELIMITERS = List.of(",", ";", "\t", "|");

    /** {@code isResumed} is true if an earlier run has accepted the header of this file. */
    static DetectedCsvFormat detect(CsvPrefixBuffer prefixBuffer, CsvOptions options, boolean isResumed)
            throws IOException {
        Optional<String> hint = prefixBuffer.readDelimiterHint();
        Integer linesBeforeHeader = options.header().linesBeforeHeader();
        if (linesBeforeHeader != null) {
            // The option counts physical lines, including the sep= line.
            boolean hadText = !prefixBuffer.isBlank();
            prefixBuffer.skipLines(linesBeforeHeader - (hint.isPresent() ? 1 : 0));
            long lines = prefixBuffer.getFirstLine() - 1;
            if (hadText
                    && prefixBuffer.isExhausted()
                    && (lines < linesBeforeHeader || options.header().isInFile())) {
                throw new FormatException(
                        ErrorCode.CSV_NO_ROWS_AFTER_SKIP,
                        "the file ends after line %d, so all of its rows are skipped. Lower files.csv.skipRowsBeforeHeader"
                                .formatted(lines));
            }
        }
        List<String> delimiters = Optional.ofNullable(options.delimiter())
                .or(() -> hint)
                .map(List::of)
                .orElse(DEFAULT_DELIMITERS);
        boolean hasComments = linesBeforeHeader == null && skipLeadingComments(prefixBuffer, delimiters, options);
        CsvSample sample = readSample(prefixBuffer, delimiters, options::createDialect, options);
        if (sample == null) {
            return new DetectedCsvFormat(
                    options.createDialect(delimiters.getFirst()),
                    0,
                    prefixBuffer.getFirstLine(),
                    0,
                    false,
                    null,
                    List.of(),
                    Map.of(),
                    List.of());
        }
        Map<String, String> detected = new TreeMap<>();
        if (options.delimiter() == null && !sample.getDialect().delimiter().equals(",")) {
            detected.put("csv.delimiter", formatDelimiter(sample.getDialect().delimiter()));
        }
        CsvSample.Row header = sample.getHeader();
        List<String> providedNames = options.header().names();
        List<CsvSample.Row> rows = Stream.concat(
                        Stream.of(header).filter(_ -> providedNames != null), sample.getDataRows().stream())
                .skip(options.header().getSkippedRowCount())
                .map(row -> row.withoutNullMarkers(options.nullValues()))
                .toList();
        if (providedNames != null) {
            // Without provided names to determine the column count, a trailing delimiter starts an empty column.
            boolean trailing = !providedNames.isEmpty()
                    && Stream.concat(Stream.of(header), sample.getDataRows().stream())
                            .allMatch(CsvSample.Row::endsWithDelimiter);
            int width = options.rowRules().allowShortRows() ? sample.getMaxWidth() : sample.getModalWidth();
            return new DetectedCsvFormat(
                    sample.getDialect(),
                    header.offset(),
                    header.line(),
                    width,
                    trailing,
                    null,
                    rows,
                    detected,
                    List.of());
        }
        if (!isResumed) {
            requireNoAmbiguousTitle(sample, options);
            requireNoDataInHeader(header.withoutNullMarkers(options.nullValues()), rows, options);
        }
        List<String> warnings = new ArrayList<>();
        if (sample.hasTitle() || hasComments) {
            boolean onlyComments = !sample.hasTitle()
                    && Stream.concat(Stream.of(header), rows.stream())
                            .noneMatch(row -> row.getCell(0).startsWith(LeadingComments.PREFIX));
            String option = onlyComments ? "csv.commentPrefix" : "csv.skipRowsBeforeHeader";
            detected.put(option, onlyComments ? "'#'" : Long.toString(header.line() - 1));
            warnings.add("%s above the header on line %d; files.%s sets this"
                    .formatted(sample.hasTitle() ? "skipped a title" : "skipped the comments", header.line(), option));
        }
        return new DetectedCsvFormat(
                sample.getDialect(),
                header.offset(),
                header.line(),
                sample.getModalWidth(),
                hasTrailingDelimiter(sample),
                header,
                rows,
                detected,
                warnings);
    }

    /** Returns whether there were any comments to skip. */
    private static boolean skipLeadingComments(
            CsvPrefixBuffer prefixBuffer, List<String> delimiters, CsvOptions options) throws IOException {
        List<String> lines = options.header().isInFile() && options.rowRules().commentPrefix() == null
                ? prefixBuffer.getLeadingLines(LeadingComments.PREFIX)
                : List.of();
        CsvSample body = lines.isEmpty()
                ? null
                : readSample(
                        prefixBuffer,
                        delimiters,
                        delimiter -> options.createDialect(delimiter).withCommentPrefix(LeadingComments.PREFIX),
                        options);
        int lineCount = body == null ? 0 : LeadingComments.countLines(lines, prefixBuffer.getFirstLine(), body);
        prefixBuffer.skipLines(lineCount);
        return lines.stream().limit(lineCount).anyMatch(line -> !line.isBlank());
    }

    private static void requireNoAmbiguousTitle(CsvSample sample, CsvOptions options) {
        if (options.header().linesBeforeHeader() != null) {
            return;
        }
        Optional<CsvSample.Row> alternative = options.header().getSkippedRowCount() == 0
                ? sample.findAlternativeHeader().or(() -> findHeaderWithOtherDelimiter(sample, options))
                : sample.canTitleBeHeader() ? Optional.of(sample.getHeader()) : Optional.empty();
        if (alternative.isPresent()) {
            long line = sample.getFirstRow().line();
            throw new FormatException(
                    ErrorCode.CSV_AMBIGUOUS_HEADER,
                    line,
                    ("this may be a title rather than the header. Set files.csv.skipRowsBeforeHeader "
                                    + "to %d if it is a title, or to %d if it is the header")
                            .formatted(alternative.get().line() - 1, line - 1));
        }
    }

    /** A title above a table with another delimiter than the comma makes the file look like a single column. */
    private static Optional<CsvSample.Row> findHeaderWithOtherDelimiter(CsvSample sample, CsvOptions options) {
        if (options.delimiter() != null || sample.getHeader().getFieldCount() > 1) {
            return Optional.empty();
        }
        for (String delimiter : DEFAULT_DELIMITERS.subList(1, DEFAULT_DELIMITERS.size())) {
            List<CsvSample.Row> table = sample.getDataRows().stream()
                    .map(row ->
                            CsvSample.Row.of(row.line(), List.of(row.getCell(0).split(Pattern.quote(delimiter), -1))))
                    .dropWhile(row -> row.getFieldCount() == 1)
                    .toList();
            if (table.size() > 1
                    && 2 * table.size() >= sample.getDataRows().size()
                    && table.stream()
                            .allMatch(row ->
                                    row.getFieldCount() == table.getFirst().getFieldCount())
                    && !new HeaderEvidence(table.getFirst(), table.subList(1, table.size())).isData()) {
                return Optional.of(table.getFirst());
            }
        }
        return Optional.empty();
    }

    private static void requireNoDataInHeader(CsvSample.Row header, List<CsvSample.Row> rows, CsvOptions options) {
        if (!options.header().isExplicit() && new HeaderEvidence(header, rows).isData()) {
            throw new FormatException(
                    ErrorCode.CSV_HEADER_LOOKS_LIKE_DATA,
                    header.line(),
                    "the first row looks like data rather than a header. Set files.csv.header to Generated or Provided "
                            + "if it is data, or to FromFile if it has the column names");
        }
    }

    /** Returns the sample of the delimiter that fits best, or null if the file has no rows. */
    private static @Nullable CsvSample readSample(
            CsvPrefixBuffer prefixBuffer,
            List<String> delimiters,
            Function<String, CsvDialect> dialects,
            CsvOptions options) {
        List<CsvSample> samples = delimiters.stream()
                .filter(delimiter -> delimiter.equals(delimiters.getFirst()) || prefixBuffer.contains(delimiter))
                .flatMap(delimiter -> sampleDialect(prefixBuffer, dialects.apply(delimiter), options).stream())
                .toList();
        return samples.isEmpty() ? null : selectBestSample(samples, options);
    }

    private static Optional<CsvSample> sampleDialect(
            CsvPrefixBuffer prefixBuffer, CsvDialect dialect, CsvOptions options) {
        int footerRowCount = options.rowRules().getFooterRowCount();
        UnaryOperator<CsvSample> findHeader =
                options.header().linesBeforeHeader() == null && options.header().isInFile()
                        ? CsvSample::skipTitle
                        : sample -> sample;
        return CsvSample.read(prefixBuffer, dialect, footerRowCount)
                .map(findHeader)
                .flatMap(sample -> {
                    if (!sample.getHeader().cells().getLast().startsWith(" ")
                            && !sample.hasSpaceAfterEveryDelimiter()) {
                        return Optional.of(sample);
                    }
                    // A quote after such a space opens a field, and the delimiters inside it need no space.
                    Optional<CsvSample> spaced = CsvSample.read(
                                    prefixBuffer, dialect.withSpaceAfterDelimiter(), footerRowCount)
                            .map(findHeader);
                    boolean isRectangularOnlyWithSpace = !sample.isRectangular()
                            && spaced.filter(CsvSample::isRectangular).isPresent();
                    return sample.hasSpaceAfterEveryDelimiter() || isRectangularOnlyWithSpace
                            ? spaced
                            : Optional.of(sample);
                });
    }

    private static CsvSample selectBestSample(List<CsvSample> samples, CsvOptions options) {
        List<CsvSample> tables = samples.stream()
                .filter(sample -> sample.getHeader().getFieldCount() > 1 && sample.isRectangular())
                .toList();
        List<CsvSample> withoutStrayQuotes = tables.stream()
                .filter(sample -> !sample.getHeader().hasStrayQuote())
                .toList();
        List<CsvSample> best =
                !withoutStrayQuotes.isEmpty() ? withoutStrayQuotes : !tables.isEmpty() ? tables : samples;
        boolean hasData =
                !options.header().isInFile() || !best.getFirst().getDataRows().isEmpty();
        if (!tables.isEmpty() && best.size() > 1 && hasData) {
            String candidates = best.stream()
                    .map(sample -> formatDelimiter(sample.getDialect().delimiter()))
                    .collect(joining(" or "));
            throw new FormatException(
                    ErrorCode.CSV_AMBIGUOUS_DELIMITER,
                    best.getFirst().getHeader().line(),
                    "the delimiter could be %s. Set files.csv.delimiter".formatted(candidates));
        }
        // If no delimiter yields a rectangular table, the widest header produces the most useful error.
        return Collections.max(
                best, Comparator.comparingInt(sample -> sample.getHeader().getFieldCount()));
    }

    /**
     * Requires the extra empty field in every row, because in a single row it may result from an unquoted delimiter.
     */
    private static boolean hasTrailingDelimiter(CsvSample sample) {
        CsvSample.Row header = sample.getHeader();
        int columns = header.endsWithDelimiter() ? header.getFieldCount() - 1 : header.getFieldCount();
        Predicate<CsvSample.Row> hasTrailingField =
                row -> row.getFieldCount() == columns + 1 && row.endsWithDelimiter();
        return header.endsWithDelimiter()
                ? sample.getDataRows().stream().allMatch(hasTrailingField.or(row -> row.getFieldCount() <= columns))
                : sample.getDataRows().size() > 1
                        && sample.getDataRows().stream().allMatch(hasTrailingField);
    }

    static String formatDelimiter(String delimiter) {
        return "'" + delimiter.replace("\t", "\\t") + "'";
    }
}
