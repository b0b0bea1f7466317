package dev.lakeferry.connector.jdbc.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A summary of loaded rows that are too many to list. It can prove that no row has been added to them, even if others
 * have been deleted.
 *
 * @param ranges the rows' integer keys, as the first and last key of each consecutive range, separated by commas; null if
 *     the key is not an integer or there are too many ranges
 * @param checksum of the rows' keys; null if {@code ranges} is recorded
 * @param horizon from {@link SourceDialect.RowVersions#getHorizon}; null if the relation has no row versions
 */
record RowSet(
        @JsonProperty("ranges") @Nullable String ranges,
        @JsonProperty("checksum") @Nullable String checksum,
        @JsonProperty("horizon") @Nullable Long horizon) {
    private static final int MAX_RANGES = 100_000;

    /** An SQL expression that identifies a row. */
    record Key(String expression, boolean isInteger) {}

    private record Range(long first, long last) {}

    /** @param rows a FROM clause of {@code relation} that ends in a WHERE condition */
    static RowSet observe(SqlExecutor sql, Relation relation, String rows, Key key) throws SQLException {
        String ranges = queryRanges(sql, relation, rows, key)
                .map(all -> all.stream()
                        .map(range -> range.first + "," + range.last)
                        .collect(joining(",")))
                .orElse(null);
        SourceDialect.RowVersions versions = relation.rowVersions();
        return new RowSet(
                ranges,
                ranges == null ? queryChecksum(sql, relation, rows, key) : null,
                versions == null ? null : versions.getHorizon(sql));
    }

    /** Restricts {@code rows} to those that may have been inserted or updated since this set was observed. */
    String filterWrittenRows(SqlExecutor sql, Relation relation, String rows) throws SQLException {
        SourceDialect.RowVersions versions = relation.rowVersions();
        return versions == null || horizon == null
                ? rows
                : relation.getSyntax().addCondition(rows, versions.buildWrittenSince(sql, horizon));
    }

    /** Returns true only if every one of {@code rows} is certain to be in this set. */
    boolean containsAll(SqlExecutor sql, Relation relation, String rows, Key key) throws SQLException {
        String writtenRows = filterWrittenRows(sql, relation, rows);
        if (!relation.hasRows(sql, writtenRows)) {
            return true;
        }
        if (ranges == null) {
            return queryChecksum(sql, relation, rows, key).equals(checksum);
        }
        long[] bounds = ranges.isEmpty()
                ? new long[0]
                : Arrays.stream(ranges.split(",")).mapToLong(Long::parseLong).toArray();
        Optional<List<Range>> writtenRanges = queryRanges(sql, relation, writtenRows, key);
        // Scattered updates can form more ranges than all rows do.
        return (writtenRanges.isPresent() ? writtenRanges : queryRanges(sql, relation, rows, key))
                .filter(current -> current.stream().allMatch(range -> containsRange(bounds, range)))
                .isPresent();
    }

    private static boolean containsRange(long[] bounds, Range range) {
        int found = Arrays.binarySearch(bounds, range.first);
        int index = found >= 0 ? found | 1 : -found - 1;
        return index % 2 == 1 && range.last <= bounds[index];
    }

    private static Optional<List<Range>> queryRanges(SqlExecutor sql, Relation relation, String rows, Key key)
            throws SQLException {
        if (!key.isInteger) {
            return Optional.empty();
        }
        List<Optional<Range>> ranges = sql.queryText(
                relation.dialect().getCursorQueries().selectKeyRanges(rows, key.expression, MAX_RANGES + 1),
                row -> row.getObject(1) == null
                        ? Optional.empty()
                        : Optional.of(new Range(row.getLong(1), row.getLong(2))));
        return ranges.size() > MAX_RANGES || ranges.contains(Optional.<Range>empty())
                ? Optional.empty()
                : Optional.of(ranges.stream().map(Optional::orElseThrow).toList());
    }

    private static String queryChecksum(SqlExecutor sql, Relation relation, String rows, Key key) throws SQLException {
        return sql.queryText(
                        relation.dialect().getDigestQueries().selectChecksum(rows, key.expression),
                        row -> row.getLong(1) + ":" + row.getString(2))
                .getFirst();
    }
}
