package dev.lakeferry.format.csv;

import dev.lakeferry.data.parse.LiteralMatcher;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The CSV options of a Stream.
 *
 * @param delimiter null to detect it
 * @param nullValues the literals that denote NULL in every column
 * @param emptyValues the literals that denote the empty string
 */
public record CsvOptions(
        Header header,
        @Nullable String delimiter,
        @Nullable Character quote,
        @Nullable Character escape,
        Set<CsvDialect.Rule> rules,
        LiteralMatcher nullValues,
        LiteralMatcher emptyValues,
        EmptyFields emptyFields,
        BlankRows blankRows,
        RowRules rowRules) {
    public static final CsvOptions DEFAULT = new CsvOptions(
            new Header(null, null, null, false),
            null,
            '"',
            null,
            CsvDialect.DEFAULT_RULES,
            LiteralMatcher.NONE,
            LiteralMatcher.NONE,
            EmptyFields.NULL,
            BlankRows.SKIP,
            RowRules.DEFAULT);

    /**
     * Where the rows start, and what their columns are called.
     *
     * @param names null if the file has them, and empty if they are to be generated
     * @param linesBeforeHeader null to find a title in the file
     * @param rowsAfterHeader null to skip none, and to reject a first row that looks like units
     * @param isExplicit whether {@code files.csv.header} is set, so that the names may look like data
     */
    public record Header(
            @Nullable List<String> names,
            @Nullable Integer linesBeforeHeader,
            @Nullable Integer rowsAfterHeader,
            boolean isExplicit) {
        boolean isInFile() {
            return names == null;
        }

        int getSkippedRowCount() {
            return Objects.requireNonNullElse(rowsAfterHeader, 0);
        }
    }

    /**
     * Which rows are data.
     *
     * @param footerRows null to skip none, and to reject a last row that looks like a total
     * @param commentPrefix empty for no comments; null to skip those above the header and to reject later ones
     */
    public record RowRules(
            @Nullable Integer footerRows, @Nullable String commentPrefix, boolean allowShortRows) {
        public static final RowRules DEFAULT = new RowRules(null, null, false);

        int getFooterRowCount() {
            return Objects.requireNonNullElse(footerRows, 0);
        }
    }

    /** The value of an unquoted empty field. */
    public enum EmptyFields {
        NULL,
        TEXT
    }

    public enum BlankRows {
        SKIP,
        KEEP
    }

    CsvDialect createDialect(String detectedDelimiter) {
        String commentPrefix = Objects.requireNonNullElse(rowRules.commentPrefix(), "");
        if (!Objects.equals(escape, quote) || quote == null) {
            return new CsvDialect(detectedDelimiter, quote, escape, rules, commentPrefix);
        }
        // A quote that is escaped by a quote is a doubled one.
        Set<CsvDialect.Rule> rulesWithDoubleQuote = EnumSet.of(CsvDialect.Rule.DOUBLE_QUOTE);
        rulesWithDoubleQuote.addAll(rules);
        return new CsvDialect(detectedDelimiter, quote, null, rulesWithDoubleQuote, commentPrefix);
    }
}
