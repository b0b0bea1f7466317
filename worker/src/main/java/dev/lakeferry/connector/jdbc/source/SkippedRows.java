package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER_OR_EQUAL;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.LESS;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import java.sql.SQLException;
import java.util.Optional;

/**
 * Rows below the cursor that no run has read. {@code Merge} reads them, and {@code Append} fails, because it cannot
 * distinguish them from the loaded rows around them.
 *
 * @param condition holds for these rows and for all rows above them
 */
record SkippedRows(String condition, ErrorCode errorCode, String cause) {
    /** Compares the rows up to the cursor value of {@code loaded} with what the run that stored it observed. */
    static Optional<SkippedRows> find(
            SqlExecutor sql, CursorColumn cursor, CursorCheckpoint loaded, SourceDialect.TableVersion tableVersion)
            throws SQLException {
        String value = loaded.value();
        CursorHistory history = loaded.history();
        if (value == null) {
            return Optional.empty();
        }
        if (history == null) {
            boolean isAllBelowCursor = !cursor.hasRows(sql, GREATER_OR_EQUAL, value)
                    && cursor.relation().hasRows(sql, cursor.filterRows(cursor.buildMatchAll()));
            return isAllBelowCursor
                    ? Optional.of(new SkippedRows(
                            cursor.buildMatchAll(),
                            ErrorCode.CURSOR_RESTARTED,
                            "every row is below it, so its values may have restarted"))
                    : Optional.empty();
        }
        if (history.sample() != null && history.sample().isReplaced(sql, cursor, tableVersion)) {
            return Optional.of(new SkippedRows(
                    cursor.buildMatchAll(),
                    ErrorCode.CURSOR_RESTARTED,
                    "other rows now have the values that were loaded, as after a TRUNCATE or a sequence restart"));
        }

        if (history.loadedValues() != null) {

            Optional<SkippedRows> unrecorded =
                    findUnrecordedValues(sql, cursor, history, history.loadedValues(), value);
            if (unrecorded.isPresent()) {
                return unrecorded;
            }
        }
        return history.histogram()
                .findLateRows(sql, cursor, buildCountedCondition(cursor, history, value))
                .map(condition -> new SkippedRows(
                        condition,
                        ErrorCode.ROWS_BELOW_CURSOR,
                        "rows have appeared below it. The usual causes are a sequence with CACHE above 1, a restarted "
                                + "sequence, a late commit, and values that the application assigns"));
    }

    private static Optional<SkippedRows> findUnrecordedValues(
            SqlExecutor sql, CursorColumn cursor, CursorHistory history, RowSet loadedValues, String value)
            throws SQLException {
        String rows = cursor.filterRows(buildCountedCondition(cursor, history, value));
        if (loadedValues.containsAll(sql, cursor.relation(), rows, cursor.toRowKey())) {
            return Optional.empty();
        }
        String minimum = sql.queryText(
                        cursor.getQueries()
                                .selectMinimum(
                                        loadedValues.filterWrittenRows(sql, cursor.relation(), rows),
                                        cursor.getAlias()),
                        row -> row.getString(1))
                .getFirst();
        return Optional.of(new SkippedRows(
                minimum == null ? cursor.buildMatchAll() : cursor.buildComparison(GREATER_OR_EQUAL, minimum),
                ErrorCode.ROWS_BELOW_CURSOR,
                "the values below it have changed, and its sequence has CACHE above 1, CYCLE or a negative increment"));
    }

    private static String buildCountedCondition(CursorColumn cursor, CursorHistory history, String value) {
        String isBelowValue = cursor.buildComparison(LESS, value);
        return history.start() == null
                ? isBelowValue
                : cursor.getSyntax().buildAnd(isBelowValue, cursor.buildComparison(GREATER_OR_EQUAL, history.start()));
    }

    /** Format version 1 has no history, but its ledger entry has {@code loadedRowCount}, the total of all runs. */
    static Optional<SkippedRows> findByRowCount(
            SqlExecutor sql, CursorColumn cursor, CursorCheckpoint loaded, long loadedRowCount, boolean includesNulls)
            throws SQLException {
        String value = loaded.value();
        if (value == null || loaded.history() != null) {
            return Optional.empty();
        }
        long rowCount = cursor.countRows(sql, LESS, value)
                + Math.min(
                        loaded.ties().count(),
                        cursor.relation()
                                .countRows(sql, cursor.getBoundaryRowsAt(value).fromClause()))
                + (includesNulls
                        ? cursor.relation().countRows(sql, cursor.getNullRows().fromClause())
                        : 0);
        return rowCount <= loadedRowCount
                ? Optional.empty()
                : Optional.of(new SkippedRows(
                        cursor.buildMatchAll(),
                        ErrorCode.ROWS_BELOW_CURSOR,
                        ("%s rows are up to that value or have a NULL cursor, and only %s were loaded. The usual causes are an "
                                        + "earlier spec.cursor.start, late rows, skipped bad records, and new rows with a NULL "
                                        + "cursor, which spec.cursor.nulls: Skip ignores")
                                .formatted(rowCount, loadedRowCount)));
    }

    Failure toFailure(CursorColumn cursor, CursorCheckpoint loaded) {
        return new Failure.Misconfigured(
                errorCode,
                ("the cursor '%s' of %s is at %s, but %s. A full refresh (--full-refresh, or the annotation "
                                + "lakeferry.dev/full-refresh) loads all rows again, and mode: Merge with spec.cursor.lookback "
                                + "loads such rows in every run. To skip them, set spec.cursor.start to the next value above %3$s")
                        .formatted(cursor.getName(), cursor.relation().name(), loaded.value(), cause));
    }
}
