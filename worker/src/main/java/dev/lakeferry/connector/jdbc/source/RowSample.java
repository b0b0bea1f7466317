package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.EQUAL;
import static java.util.stream.Collectors.toUnmodifiableMap;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Column digests of the rows at a few loaded cursor values. They reveal a table that was emptied and filled again with
 * other rows under the same cursor values, which row counts cannot.
 *
 * @param columns the name and type of each sampled column
 * @param digests for each sampled cursor value, the concatenated digests of {@code columns}, then the row count
 */
record RowSample(
        @JsonProperty("columns") List<String> columns,
        @JsonProperty("digests") Map<String, String> digests,
        @JsonProperty("tableVersion") SourceDialect.TableVersion tableVersion) {
    private static final int MAX_COLUMNS = 32;
    private static final int MAX_RECENT_VALUES = 7;
    private static final int MAX_ROWS_PER_VALUE = 100;
    private static final int DIGEST_LENGTH = 8;

    /** Samples the least value of {@code histogram} and its most recent ones. */
    static RowSample capture(
            SqlExecutor sql, CursorColumn cursor, CursorHistogram histogram, SourceDialect.TableVersion tableVersion)
            throws SQLException {
        List<CursorHistogram.Range> ranges = histogram.ranges();
        List<String> values = Stream.concat(
                        ranges.reversed().stream().limit(MAX_RECENT_VALUES),
                        ranges.stream().limit(1))
                .filter(range -> range.rowCount() <= MAX_ROWS_PER_VALUE)
                // Ties at the cursor value can be deleted and inserted between two runs, and have their own digests.
                .filter(range -> range.rowCount() == 1 || !range.equals(ranges.getLast()))
                .map(CursorHistogram.Range::min)
                .distinct()
                .toList();
        List<Integer> indexes = IntStream.range(0, cursor.relation().columns().size())
                .filter(index -> index != cursor.index())
                .limit(MAX_COLUMNS)
                .boxed()
                .toList();
        return new RowSample(
                indexes.stream().map(index -> describeColumn(cursor, index)).toList(),
                queryDigests(sql, cursor, indexes, values),
                tableVersion);
    }

    private static String describeColumn(CursorColumn cursor, int index) {
        SourceDialect.ProjectedColumn selected = cursor.relation().columns().get(index);
        return selected.column().name() + " " + selected.column().type();
    }

    private static Map<String, String> queryDigests(
            SqlExecutor sql, CursorColumn cursor, List<Integer> indexes, List<String> values) throws SQLException {
        if (indexes.isEmpty() || values.isEmpty()) {
            return Map.of();
        }
        List<String> conditions = values.stream()
                .map(value -> cursor.buildComparison(EQUAL, value))
                .toList();
        String query = cursor.relation()
                .dialect()
                .getDigestQueries()
                .selectColumnDigests(
                        cursor.filterRows(cursor.getSyntax().buildOr(conditions)),
                        conditions,
                        indexes.stream().map(SourceDialect::formatAlias).toList(),
                        DIGEST_LENGTH);
        return sql.queryText(query, row -> Map.entry(values.get(row.getInt(1)), row.getString(2))).stream()
                .collect(toUnmodifiableMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns whether other rows have taken the sampled cursor values, as opposed to the same rows having been updated. */
    boolean isReplaced(SqlExecutor sql, CursorColumn cursor, SourceDialect.TableVersion currentVersion)
            throws SQLException {
        boolean isSequenceChanged =
                currentVersion.sequence() != null && !currentVersion.sequence().equals(tableVersion.sequence());
        if (!isSequenceChanged && currentVersion.deletes() != null && currentVersion.equals(tableVersion)) {
            return false;
        }
        List<Integer> indexes = IntStream.range(0, cursor.relation().columns().size())
                .filter(index -> columns.contains(describeColumn(cursor, index)))
                .boxed()
                .toList();
        Map<String, String> current = queryDigests(sql, cursor, indexes, List.copyOf(digests.keySet()));
        // The digests of a value also change when some of its rows are deleted, or updated to a later value.
        List<String> values = current.keySet().stream()
                .filter(value -> getRowCount(current, value).equals(getRowCount(digests, value)))
                .toList();
        boolean[] isRowChanged = new boolean[values.size()];
        for (int position = 0; position < indexes.size(); position++) {
            int index = indexes.get(position);
            List<String> before = getColumnDigests(digests, values, columns.indexOf(describeColumn(cursor, index)));
            List<String> after = getColumnDigests(current, values, position);
            boolean isConstant = after.stream().distinct().count() <= 1;
            boolean wasUnique = digests.size() > 1
                    && getColumnDigests(
                                            digests,
                                            List.copyOf(digests.keySet()),
                                            columns.indexOf(describeColumn(cursor, index)))
                                    .stream()
                                    .distinct()
                                    .count()
                            == digests.size();
            if (!isSequenceChanged && (!isConstant || wasUnique) && after.equals(before)) {
                // A column that distinguishes the rows has kept its values, so they are the same rows.
                return false;
            }
            // A column such as "now() AS extracted_at" differs in every run.
            boolean isExtractionTime = !isSequenceChanged
                    && isConstant
                    && cursor.relation().columns().get(index).column().type() instanceof Scalar type
                    && type.isTemporal();
            for (int row = 0; row < values.size() && !isExtractionTime; row++) {
                isRowChanged[row] |= !after.get(row).equals(before.get(row));
            }
        }
        long changedCount = IntStream.range(0, values.size())
                .filter(row -> isRowChanged[row])
                .count();
        // Without evidence of a delete, one changed row is most likely an update.
        int minChangedCount = currentVersion.deletes() == null ? 2 : 1;
        return isSequenceChanged
                ? 2 * changedCount > values.size()
                : changedCount == values.size() && changedCount >= minChangedCount;
    }

    private static String getRowCount(Map<String, String> digests, String value) {
        return StringUtils.substringAfter(digests.getOrDefault(value, ""), ':');
    }

    private static List<String> getColumnDigests(Map<String, String> digests, List<String> values, int position) {
        return values.stream()
                .map(value -> digests.getOrDefault(value, "")
                        .substring(position * DIGEST_LENGTH, (position + 1) * DIGEST_LENGTH))
                .toList();
    }
}
