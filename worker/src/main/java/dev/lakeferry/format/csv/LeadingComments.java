package dev.lakeferry.format.csv;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.io.FormatException;
import java.util.List;
import java.util.regex.Pattern;

/** Finds the comments above the header when {@code commentPrefix} is unset. A header can also start with {@code #}. */
final class LeadingComments {
    static final String PREFIX = "#";

    /** Matches {@code #TYPE Name} and {@code # key: value}. */
    private static final Pattern DIRECTIVE = Pattern.compile("#TYPE |#+\\s*\\w[\\w -]*(?::(?:\\s|$)|\\s?=)|##|#!");

    private static final Pattern PROSE = Pattern.compile("#\\s(?!of )");

    private LeadingComments() {}

    /**
     * Returns how many of {@code lines} precede the header.
     *
     * @param lines the first lines of the file, each of which is blank or starts with {@code #}
     * @param body the rows that do not start with {@code #}
     * @throws FormatException if the last of {@code lines} can be either a comment or the header
     */
    static int countLines(List<String> lines, long firstLine, CsvSample body) {
        int lastIndex = lines.size() - 1;
        while (lines.get(lastIndex).isBlank()) {
            lastIndex--;
        }
        for (int index = 0; index <= lastIndex; index++) {
            String line = lines.get(index);
            if (!line.isBlank() && isHeader(line, firstLine + index, index == lastIndex, body)) {
                return index;
            }
        }
        return lines.size();
    }

    private static boolean isHeader(String line, long lineNumber, boolean isLast, CsvSample body) {
        CsvSample.Row row = CsvSample.parseLine(line, body.getDialect());
        CsvSample.Row next = body.getFirstRow();
        if (row == null
                || body.hasTitle()
                || row.getFieldCount() < next.getFieldCount() - (next.endsWithDelimiter() ? 1 : 0)) {
            return false;
        }
        HeaderEvidence localeHints = new HeaderEvidence(next, body.getDataRows());
        boolean isDirective = DIRECTIVE.matcher(line).lookingAt();
        if (!isDirective && !PROSE.matcher(line).lookingAt()) {
            return row.getFieldCount() <= next.getFieldCount() + 1 || !localeHints.hasNameAboveTypedColumn();
        }
        if (!isLast || isDirective) {
            return false;
        }
        if (localeHints.isData()) {
            return true;
        }
        if (row.getFieldCount() > next.getFieldCount()
                || localeHints.hasNameAboveTypedColumn()
                || next.cells().stream().anyMatch(HeaderEvidence::isPeriod)) {
            return false;
        }
        throw new FormatException(
                ErrorCode.CSV_AMBIGUOUS_HEADER,
                lineNumber,
                "this may be a comment or the header. Set files.csv.commentPrefix to \"#\" if it is a comment, or to \"\" if it is the header");
    }
}
