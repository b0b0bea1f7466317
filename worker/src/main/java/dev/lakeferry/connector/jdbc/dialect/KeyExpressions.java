package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.spi.destination.KeyEquality;
import dev.lakeferry.spi.destination.KeyText;
import java.util.Arrays;
import java.util.stream.IntStream;

/** The expressions that are equal for the texts of key values that are equal in their source. */
public class KeyExpressions {
    private static final int ASCII_END = 128;
    /** Unicode has no letters with case beyond its second plane. */
    private static final int CASED_END = 0x20000;

    protected final SqlSyntax syntax;

    public KeyExpressions(SqlSyntax syntax) {
        this.syntax = syntax;
    }

    /** Returns an expression for the Unicode normalization form C of the text {@code expression}. */
    protected String composeUnicode(String expression) {
        return "normalize(%s, NFC)".formatted(expression);
    }

    /** Returns the form of the text expression {@code value} that is compared under {@code equality}. */
    public String normalizeKey(KeyEquality equality, String value) {
        return switch (equality) {
            case NUMERIC ->
                "CASE WHEN %s LIKE '%%.%%' THEN rtrim(rtrim(%1$s, '0'), '.') ELSE %1$s END".formatted(value);
            case IGNORE_ASCII_CASE -> foldCase(value, ASCII_END);
            case IGNORE_CASE ->
                "CASE WHEN %s ~ '^[ -~]*$' THEN %s ELSE %s END"
                        .formatted(value, foldCase(value, ASCII_END), foldCase(value, CASED_END));
            case IGNORE_COMPOSITION ->
                "CASE WHEN %s ~ '^[ -~]*$' THEN %1$s ELSE %2$s END".formatted(value, composeUnicode(value));
            case IGNORE_CASE_AND_COMPOSITION ->
                normalizeKey(KeyEquality.IGNORE_CASE, normalizeKey(KeyEquality.IGNORE_COMPOSITION, value));
            case IGNORE_TRAILING_SPACES -> "rtrim(%s, ' ')".formatted(value);
            case INTERVAL ->
                "CASE WHEN %s LIKE '%%infinity' THEN %1$s ELSE CAST(CAST(%2$s AS decimal(38, 6)) AS text) END"
                        .formatted(
                                value,
                                KeyText.INTERVAL_FIELDS.stream()
                                        .map(field -> buildSeconds(field, value))
                                        .collect(joining(" + ")));
            case UNSUPPORTED -> throw new IllegalArgumentException("equality is UNSUPPORTED for " + value);
        };
    }

    /** The result of {@code lower()} would depend on the destination's locale. */
    private static String foldCase(String value, int endCodePoint) {
        int[] capitals = IntStream.range(0, endCodePoint)
                .filter(codePoint -> KeyText.foldCase(codePoint) != codePoint)
                .toArray();
        int[] folded = Arrays.stream(capitals).map(KeyText::foldCase).toArray();
        return "translate(%s, '%s', '%s')"
                .formatted(value, new String(capitals, 0, capitals.length), new String(folded, 0, folded.length));
    }

    private String buildSeconds(KeyText.IntervalField field, String value) {
        return ("(CASE WHEN %s ~ %s THEN CAST(regexp_replace(%1$s, %2$s, chr(92) || '1' || chr(92) || '2') AS decimal(28, 6)) "
                        + "* %3$s ELSE 0 END)")
                .formatted(value, syntax.quoteLiteral(field.pattern().pattern()), field.secondsPerUnit());
    }
}
