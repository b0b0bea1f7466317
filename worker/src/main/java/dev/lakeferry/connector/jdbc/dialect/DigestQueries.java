package dev.lakeferry.connector.jdbc.dialect;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.IntStream;

/** The queries that compute digests of source rows. Checkpoints store the results, so a database's results must never change. */
public class DigestQueries {
    protected final SqlSyntax syntax;

    public DigestQueries(SqlSyntax syntax) {
        this.syntax = syntax;
    }

    /** Returns an expression that joins {@code textExpressions} unambiguously. */
    public String buildIdentityText(List<String> textExpressions) {
        return syntax.buildTextCast("to_json(ARRAY[%s])".formatted(String.join(", ", textExpressions)));
    }

    /** Returns the text of a number without the trailing zeros of its fraction. */
    public String stripTrailingZeros(String text) {
        return "regexp_replace(%s, %s, %s)"
                .formatted(text, syntax.quoteLiteral("(\\.[0-9]*[1-9])0+$|\\.0+$"), syntax.quoteLiteral("\\1"));
    }

    /** Returns a FROM clause that adds a digest to each row. Rows with equal {@code identityText} are distinguished by their row number. */
    public String addRowDigests(String rows, String identityText) {
        return "(SELECT *, %s AS row_digest FROM (SELECT *, md5(%s) AS identity_digest FROM %s) AS identities) AS ties"
                .formatted(buildRowDigest("row_number() OVER (PARTITION BY identity_digest)"), identityText, rows);
    }

    /** Selects the digests of {@code rows}, which is a result of {@link #addRowDigests}. */
    public String selectRowDigests(String rows) {
        return "SELECT row_digest FROM " + rows;
    }

    /** Returns a condition on {@link #addRowDigests} that holds if the row's digest is in the comma-separated value {@code digests}. */
    public String buildIsKnownRow(String digests) {
        return buildContainsDigest(digests, "ties.row_digest");
    }

    /** Like {@link #buildIsKnownRow}, but holds if the digest of the first row with the same identity is in {@code digests}. */
    public String buildIsKnownIdentity(String digests) {
        return buildContainsDigest(digests, buildRowDigest("1"));
    }

    private static String buildRowDigest(String rowNumber) {
        return "substr(md5(identity_digest || %s), 1, 16)".formatted(rowNumber);
    }

    protected String buildContainsDigest(String digests, String expression) {
        return "EXISTS (SELECT 1 FROM (SELECT unnest(string_to_array(%s, ',')) AS digest) AS known WHERE known.digest = %s)"
                .formatted(syntax.quoteLiteral(digests), expression);
    }

    /** Selects the row count and an order-independent checksum of {@code keyExpression}. */
    public String selectChecksum(String rows, String keyExpression) {
        // There is no portable cast from hexadecimal, so the letters of the digest are mapped to digits.
        return "SELECT count(*), sum(CAST(translate(substr(md5(%s), 1, 18), 'abcdef', '012345') AS bigint)) FROM %s"
                .formatted(syntax.buildTextCast(keyExpression), rows);
    }

    /**
     * Groups {@code rows} by the first of {@code conditions} that holds. Selects the index of that condition, and a text of
     * {@code digestLength} characters for each of {@code columns}, a colon and the row count.
     */
    public String selectColumnDigests(String rows, List<String> conditions, List<String> columns, int digestLength) {
        String digests = columns.stream()
                .map(column -> "substr(min(md5(coalesce(%s, ''))), 1, %s)"
                        .formatted(syntax.buildTextCast(column), digestLength))
                .collect(joining(" || "));
        String cases = IntStream.range(0, conditions.size())
                .mapToObj(index -> "WHEN %s THEN %s".formatted(conditions.get(index), index))
                .collect(joining(" "));
        return "SELECT CASE %s END, %s || ':' || count(*) FROM %s GROUP BY 1".formatted(cases, digests, rows);
    }
}
