package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.EQUAL;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER_OR_EQUAL;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.LESS_OR_EQUAL;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Row counts for ranges of cursor values that have been read. If a range has more rows later, or a row appears between
 * two ranges, that row was committed below the cursor. The ranges are smallest near the cursor, where such rows are most
 * likely.
 *
 * @param ranges disjoint, in ascending order
 * @param isComplete false if the rows between the first two ranges were not counted
 */
record CursorHistogram(
        @JsonProperty("ranges") List<Range> ranges,
        @JsonProperty("isComplete") boolean isComplete) {
    static final CursorHistogram EMPTY = new CursorHistogram(List.of(), true);

    /** Bounds the work of a run on a large table. */
    private static final int MAX_COUNTED_ROWS = 1_000_000;

    /** Both {@code min} and {@code max} are inclusive. */
    record Range(
            @JsonProperty("min") String min,
            @JsonProperty("max") String max,
            @JsonProperty("rowCount") long rowCount) {}

    /** Counts the rows up to the cursor value {@code end}. Each range has about a fifth more rows than the next higher one. */
    static CursorHistogram capture(SqlExecutor sql, CursorColumn cursor, String end) throws SQLException {
        String rows = cursor.filterRows(LESS_OR_EQUAL, end);

        List<Range> ranges = new ArrayList<>(sql.queryText(
                cursor.getQueries()
                        .selectHistogram(
                                rows, cursor.getAlias(), cursor.getType(), cursor.getSqlType(), MAX_COUNTED_ROWS),
                row -> new Range(row.getString(1), row.getString(2), row.getLong(3))));
        if (ranges.stream().mapToLong(Range::rowCount).sum() < MAX_COUNTED_ROWS) {
            return new CursorHistogram(ranges, true);
        }
        // The limit may have cut the first range short. The minimum replaces it, because a sequence restarts there.
        String minimum = sql.queryText(
                        cursor.getQueries().selectLeastValue(rows, cursor.getAlias()), row -> row.getString(1))
                .getFirst();
        ranges.set(0, new Range(minimum, minimum, cursor.countRows(sql, EQUAL, minimum)));
        return new CursorHistogram(ranges, false);
    }

    /**
     * Returns a condition that holds for every row from the lowest range that has gained rows, or empty if none has.
     *
     * @param filter limits the comparison to rows that the histogram has counted
     */
    Optional<String> findLateRows(SqlExecutor sql, CursorColumn cursor, String filter) throws SQLException {
        String counted = cursor.filterRows(cursor.getSyntax().buildAnd(filter, buildIsCounted(cursor)));
        return sql
                .queryText(
                        cursor.getQueries().selectSlotCounts(counted, buildSlotExpression(cursor, 0, ranges.size())),
                        row -> Map.entry(row.getInt(1), row.getLong(2)))
                .stream()
                .filter(slot -> slot.getKey() % 2 == 0 || slot.getValue() > ranges.get(slot.getKey() / 2).rowCount)
                .findFirst()
                .map(slot -> buildLowerBound(cursor, slot.getKey()));
    }

    private String buildIsCounted(CursorColumn cursor) {
        if (isComplete) {
            return cursor.buildMatchAll();
        }
        String isInFirstRange = cursor.buildComparison(LESS_OR_EQUAL, ranges.getFirst().max);
        return ranges.size() == 1
                ? isInFirstRange
                : cursor.getSyntax()
                        .buildOr(List.of(isInFirstRange, cursor.buildComparison(GREATER_OR_EQUAL, ranges.get(1).min)));
    }

    /** Returns a binary search in SQL. Slot {@code 2i + 1} is range {@code i}, and slot {@code 2i} is the gap below it. */
    private String buildSlotExpression(CursorColumn cursor, int fromIndex, int toIndex) {
        if (fromIndex == toIndex) {
            return Integer.toString(2 * fromIndex);
        }
        int middle = (fromIndex + toIndex) / 2;
        return cursor.getQueries()
                .buildRangeCase(
                        cursor.getAlias(),
                        ranges.get(middle).min,
                        ranges.get(middle).max,
                        buildSlotExpression(cursor, fromIndex, middle),
                        Integer.toString(2 * middle + 1),
                        buildSlotExpression(cursor, middle + 1, toIndex));
    }

    private String buildLowerBound(CursorColumn cursor, int slot) {
        if (slot == 0) {
            return cursor.buildMatchAll();
        }
        return slot % 2 == 0
                ? cursor.buildComparison(GREATER, ranges.get(slot / 2 - 1).max)
                : cursor.buildComparison(GREATER_OR_EQUAL, ranges.get(slot / 2).min);
    }
}
