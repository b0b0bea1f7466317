package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The SQL that addresses a source table or a user's query, and that determines how its columns compare values. */
public class RelationQueries {
    private static final Pattern WHOLE_TABLE_QUERY =
            Pattern.compile("(?i)\\(\\s*select\\s+\\*\\s+from\\s+((?:\\w+\\.)?\\w+)\\s*\\)");
    private static final Pattern FINAL_SEMICOLON = Pattern.compile(";\\s*(--[^\\n']*\\s*)*$");

    protected final SqlSyntax syntax;

    public RelationQueries(SqlSyntax syntax) {
        this.syntax = syntax;
    }

    /** Encloses a user's {@code query} in parentheses. The result is an input of stored query digests. */
    public String toSubquery(String query) {
        return "(\n" + FINAL_SEMICOLON.matcher(query.strip()).replaceFirst("") + "\n)";
    }

    /** Returns the table's SQL name if {@code subquery} selects all rows and columns of one table. */
    public Optional<String> findWholeTable(String subquery) {
        Matcher matcher = WHOLE_TABLE_QUERY.matcher(subquery);
        return matcher.matches() ? Optional.of(matcher.group(1)) : Optional.empty();
    }

    /** Returns a FROM clause that exposes the columns of a table or subquery under {@code aliases}. */
    public String aliasColumns(String relation, List<String> aliases) {
        return "%s AS q (%s)".formatted(relation, String.join(", ", aliases));
    }

    /** Returns a FROM clause with the columns {@code aliases} of all rows of {@code fromClauses}. */
    public String concatenateRows(List<String> fromClauses, List<String> aliases) {
        return fromClauses.stream()
                .map(rows -> "SELECT %s FROM %s".formatted(String.join(", ", aliases), rows))
                .collect(joining(" UNION ALL ", "(", ") AS increment"));
    }

    /** Returns a FROM clause that has {@code rows} in ascending order of {@code column}, with NULL first. */
    public String orderRows(String rows, String column) {
        return "(SELECT * FROM %s ORDER BY %s NULLS FIRST) AS ordered".formatted(rows, column);
    }

    public boolean isIntervalType(String sqlType) {
        return sqlType.equalsIgnoreCase("interval");
    }

    /** Returns a query with one row of {@code expressions}, in which each column of {@code rows} is a NULL of its type and collation. */
    public String selectFromNullRow(String rows, List<String> expressions) {
        return "SELECT %s FROM (SELECT 1) AS one LEFT JOIN (%s) AS empty ON true"
                .formatted(String.join(", ", expressions), syntax.limitRows("SELECT * FROM " + rows, 0));
    }

    /**
     * Returns an expression for {@link #selectFromNullRow} that compares constants in the type and collation of {@code
     * column}. Its value is the name of a {@link dev.lakeferry.spi.destination.KeyEquality}, or NULL for exact equality.
     *
     * @param literalType the type to which the constants are cast
     * @param hasAccentedLetters whether the database's encoding has the code points up to 255
     */
    public String buildEqualityProbe(String column, String literalType, boolean hasAccentedLetters) {
        // The code points 201 and 233 are the capital and the small E with an acute accent.
        String capitalLetter = hasAccentedLetters ? "chr(201)" : "chr(NULL)";
        String smallLetter = hasAccentedLetters ? "chr(233)" : "chr(NULL)";
        // The combining acute accent, code point 769, does not exist in a single-byte encoding.
        String decomposedLetter = "('e' || chr(CASE WHEN bit_length(%s) = 16 THEN 769 END))".formatted(smallLetter);
        return """
                CASE WHEN coalesce(%1$s, 'e') = %2$s THEN 'UNSUPPORTED'
                    WHEN coalesce(%1$s, 'a') = 'A' THEN
                        CASE WHEN coalesce(%1$s, 'a') = 'a ' OR coalesce(%1$s, 'i') <> 'I' THEN 'UNSUPPORTED'
                            WHEN coalesce(%1$s, %2$s) = %4$s THEN 'IGNORE_CASE_AND_COMPOSITION'
                            WHEN coalesce(%1$s, %2$s) = %3$s THEN 'IGNORE_CASE'
                            ELSE 'IGNORE_ASCII_CASE' END
                    WHEN coalesce(%1$s, %2$s) = %4$s THEN 'IGNORE_COMPOSITION'
                    WHEN coalesce(%1$s, 'a') = 'a ' THEN 'IGNORE_TRAILING_SPACES' END""".formatted(
                        column,
                        syntax.buildCast(smallLetter, literalType),
                        syntax.buildCast(capitalLetter, literalType),
                        decomposedLetter);
    }
}
