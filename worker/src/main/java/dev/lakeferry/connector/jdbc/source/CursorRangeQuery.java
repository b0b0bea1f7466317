package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.LESS;
import static dev.lakeferry.connector.jdbc.dialect.Comparison.LESS_OR_EQUAL;

import dev.lakeferry.api.Durations;
import dev.lakeferry.api.stream.CursorSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.common.type.DataType.Scalar;
import dev.lakeferry.connector.jdbc.JdbcSession;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.CursorQueries;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Selects the rows of a relation between a stored checkpoint and an upper bound that is determined before they are
 * read.
 */
final class CursorRangeQuery {
    /** The number of most recent rows in which {@link #isUniqueCursor} looks for a repeated value. */
    private static final int UNIQUENESS_SAMPLE_SIZE = 1000;

    private final SqlSyntax syntax;
    private final CursorQueries queries;
    private final Relation relation;
    private final SqlSourceConfig.CursorConfig cursorConfig;
    private final SqlSourceConfig.DuplicateHandling duplicateHandling;
    private final JdbcSession.SqlFunction<SourceDialect.TableVersion> tableVersionQuery;
    private final CursorColumn cursor;
    /** Null if all rows are to be read. */
    private final @Nullable CursorCheckpoint startCheckpoint;
    /** Null if no row has a cursor value above the checkpoint. */
    private final @Nullable String upperBound;

    /** The ledger's total of loaded rows. */
    private final long loadedRowCount;

    private final SourceDialect.@Nullable UnorderedSequence sequence;

    /** Queries the upper bound, which is the greatest cursor value above {@code stored}. */
    CursorRangeQuery(
            SqlExecutor sql,
            Relation relation,
            SqlSourceConfig.CursorConfig cursorConfig,
            SqlSourceConfig.DuplicateHandling duplicateHandling,
            @Nullable CursorCheckpoint stored,
            long loadedRowCount,
            JdbcSession.SqlFunction<SourceDialect.TableVersion> tableVersionQuery)
            throws SQLException {
        this.syntax = relation.getSyntax();
        this.queries = relation.dialect().getCursorQueries();
        this.relation = relation;
        this.cursorConfig = cursorConfig;
        this.duplicateHandling = duplicateHandling;
        this.tableVersionQuery = tableVersionQuery;
        this.cursor = new CursorColumn(
                relation,
                relation.requireColumnIndex("spec.cursor.column", cursorConfig.column()),
                cursorConfig.start());
        requireOrdered();
        this.loadedRowCount = loadedRowCount;
        this.sequence = CursorTypeChange.isExactNumber(getCursorType())
                ? relation.dialect()
                        .findUnorderedSequence(sql, relation.fromClause(), cursor.getAlias())
                        .orElse(null)
                : null;
        this.startCheckpoint = stored == null ? null : convertPosition(sql, stored);
        this.upperBound = sql
                .queryText(
                        queries.selectGreatestValue(cursor.filterRows(buildAboveLowerBound()), cursor.getAlias()),
                        row -> row.getString(1))
                .stream()
                .findFirst()
                .orElse(null);
        if (upperBound != null && getCursorType() != Scalar.STRING && upperBound.matches("(?i)inf(inity)?|nan")) {
            throw new Failure.BadData(
                            ErrorCode.VALUE_OUT_OF_RANGE,
                            "has the cursor value %s, which no later value can exceed. Correct that row, or exclude it with a query"
                                    .formatted(upperBound))
                    .withSubject(SourceLocation.of(relation.name()));
        }
    }

    private @Nullable CursorCheckpoint convertPosition(SqlExecutor sql, CursorCheckpoint stored) throws SQLException {
        Optional<CursorCheckpoint> converted = CursorTypeChange.convert(sql, cursor, stored);
        if (converted.isEmpty() && !isMerge()) {
            throw new Failure.Misconfigured(
                    ErrorCode.CURSOR_TYPE_CHANGED,
                    ("the type of the cursor column '%s' of %s has changed to %s, and the loaded rows cannot be identified "
                                    + "by the stored cursor value %s. Restore the type, or do a full refresh")
                            .formatted(cursorConfig.column(), relation.name(), cursor.getSqlType(), stored.value()));
        }
        return converted.orElse(null);
    }

    DataType getCursorType() {
        return cursor.getType();
    }

    private void requireOrdered() {
        if (getCursorType() instanceof DataType.Nested
                || getCursorType() == Scalar.JSON
                || getCursorType() == Scalar.BINARY
                || getCursorType() == Scalar.BOOLEAN) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CURSOR,
                    "spec.cursor.column: '%s' is %s, but a cursor must be a number, a time or text"
                            .formatted(cursorConfig.column(), getCursorType()));
        }
        if (cursorConfig.lookback() != null
                && (getCursorType() == Scalar.STRING
                        || getCursorType() == Scalar.UUID
                        || getCursorType() == Scalar.TIME
                        || isTemporal() == cursorConfig.lookback().matches("\\d+"))) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_CURSOR,
                    "spec.cursor.lookback must be a duration for a date or timestamp, and an integer for a numeric column; '%s' is %s"
                            .formatted(cursorConfig.column(), getCursorType()));
        }
    }

    private boolean isTemporal() {
        return getCursorType() instanceof Scalar scalar && scalar.isTemporal();
    }

    private boolean isMerge() {
        return duplicateHandling == SqlSourceConfig.DuplicateHandling.MERGE;
    }

    private Optional<String> getLowerBound() {
        return Optional.ofNullable(startCheckpoint).map(CursorCheckpoint::value);
    }

    private Optional<String> getEndValue() {
        return Optional.ofNullable(upperBound).or(this::getLowerBound);
    }

    private String buildAboveLowerBound() {
        return getLowerBound()
                .map(value -> cursor.buildComparison(GREATER, value))
                .orElse(cursor.buildMatchAll());
    }

    boolean advancesCursor() {
        return upperBound != null;
    }

    /** Returns whether this run has anything to commit. A position without a history is always stored again, with one. */
    boolean needsCommit(SqlExecutor sql, Consumer<String> warn) throws SQLException {
        if (startCheckpoint == null) {
            return true;
        }
        String rows = selectRows(sql, warn);
        return advancesCursor()
                || startCheckpoint.history() == null
                || (sequence != null
                        && startCheckpoint.value() != null
                        && startCheckpoint.history().loadedValues() == null)
                || relation.hasRows(sql, rows);
    }

    /**
     * Returns the FROM clause of the rows to read. For a merge they are ordered by the cursor, so that the latest row
     * of each key is kept.
     */
    String buildFromClause(SqlExecutor sql) throws SQLException {
        String rows = selectRows(sql, _ -> {});
        return isMerge() ? relation.dialect().getRelationQueries().orderRows(rows, cursor.getAlias()) : rows;
    }

    private String selectRows(SqlExecutor sql, Consumer<String> warn) throws SQLException {
        if (startCheckpoint == null) {
            String rows = selectUpToBound(cursor.buildMatchAll());
            return cursorConfig.nulls() == CursorSpec.Nulls.SKIP
                    ? rows
                    : queries.includeNullRows(rows, cursor.getAlias());
        }
        List<String> parts = new ArrayList<>();
        selectNullRows(sql, startCheckpoint, warn).ifPresent(parts::add);
        Optional<String> backfill = selectBeforeOldStart(sql, startCheckpoint);
        Optional<SkippedRows> skipped = findSkippedRows(sql, startCheckpoint);
        if (skipped.isPresent() && !isMerge()) {
            throw skipped.get().toFailure(cursor, startCheckpoint);
        }
        // A merge reads on to the bound, so that an older row cannot overwrite a later one with the same key.
        List<String> rereadConditions = new ArrayList<>();
        skipped.ifPresent(rows -> rereadConditions.add(rows.condition()));
        buildLookback().ifPresent(rereadConditions::add);
        if (startCheckpoint.value() == null || (isMerge() && backfill.isPresent())) {
            parts.add(selectUpToBound(cursor.buildMatchAll()));
        } else if (!rereadConditions.isEmpty()) {
            parts.add(selectUpToBound(syntax.buildOr(rereadConditions)));
        } else {
            backfill.ifPresent(parts::add);
            cursor.getBoundaryRowsAt(startCheckpoint.value())
                    .selectUnknown(sql, startCheckpoint.ties(), duplicateHandling, this::isUniqueCursor, warn)
                    .ifPresent(parts::add);
            parts.add(selectUpToBound(buildAboveLowerBound()));
        }
        return relation.dialect()
                .getRelationQueries()
                .concatenateRows(
                        parts, SourceDialect.formatAliases(relation.columns().size()));
    }

    private Optional<SkippedRows> findSkippedRows(SqlExecutor sql, CursorCheckpoint checkpoint) throws SQLException {
        // After a wraparound, a new row can have the value of a deleted one, which no comparison of values reveals.
        if (sequence != null
                && sequence.cycleMidpoint() != null
                && getEndValue().isPresent()
                && new BigDecimal(getEndValue().get()).compareTo(BigDecimal.valueOf(sequence.cycleMidpoint())) > 0) {
            if (isMerge()) {
                return Optional.of(
                        new SkippedRows(cursor.buildMatchAll(), ErrorCode.CURSOR_RESTARTED, "its sequence has CYCLE"));
            }
            throw new Failure.Misconfigured(
                    ErrorCode.CURSOR_RESTARTED,
                    ("the sequence %s of the cursor '%s' of %s has CYCLE and has used half of its range, so new rows can repeat "
                                    + "loaded values. Use mode: Merge, alter the sequence to NO CYCLE, or do a full refresh with "
                                    + "another cursor column")
                            .formatted(sequence.name(), cursorConfig.column(), relation.name()));
        }
        Optional<SkippedRows> skipped = SkippedRows.find(sql, cursor, checkpoint, tableVersionQuery.run(sql));
        return skipped.isPresent()
                ? skipped
                : SkippedRows.findByRowCount(
                        sql,
                        cursor,
                        checkpoint,
                        loadedRowCount,
                        !isMerge() && cursorConfig.nulls() != CursorSpec.Nulls.SKIP);
    }

    private String selectUpToBound(String condition) {
        return cursor.filterRows(syntax.buildAnd(
                condition,
                getEndValue()
                        .map(value -> cursor.buildComparison(LESS_OR_EQUAL, value))
                        .orElse(syntax.buildConstantCondition(false))));
    }

    private Optional<String> buildLookback() {
        String lookback = cursorConfig.lookback();
        if (lookback == null) {
            return Optional.empty();
        }
        String window = isTemporal() ? queries.formatInterval(Durations.parse(lookback)) : lookback;
        return getLowerBound()
                .map(value -> queries.buildLookbackCondition(cursor.getAlias(), cursor.getSqlType(), value, window));
    }

    /** Returns the rows that an earlier {@code spec.cursor.start} has added, if there are any. */
    private Optional<String> selectBeforeOldStart(SqlExecutor sql, CursorCheckpoint checkpoint) throws SQLException {
        CursorHistory history = checkpoint.history();
        if (history == null || history.start() == null || history.start().equals(cursorConfig.start())) {
            return Optional.empty();
        }
        String rows = cursor.filterRows(LESS, history.start());
        if (!relation.hasRows(sql, rows)) {
            return Optional.empty();
        }
        if (history.hasRowsBeforeStart() && !isMerge()) {
            throw new Failure.Misconfigured(
                    ErrorCode.CURSOR_START_CHANGED,
                    ("spec.cursor.start has moved before %s, but some rows of %s below that value may be loaded already. "
                                    + "Set it to %1$s again, or do a full refresh")
                            .formatted(history.start(), relation.name()));
        }
        return Optional.of(rows);
    }

    /** Returns the rows with a NULL cursor that no run has loaded. */
    private Optional<String> selectNullRows(SqlExecutor sql, CursorCheckpoint checkpoint, Consumer<String> warn)
            throws SQLException {
        BoundaryRowTracker nullRows = cursor.getNullRows();
        if (cursorConfig.nulls() == CursorSpec.Nulls.SKIP || !relation.hasRows(sql, nullRows.fromClause())) {
            return Optional.empty();
        }
        BoundaryRowTracker.BoundaryRows known =
                checkpoint.history() == null ? null : checkpoint.history().nullRows();
        if (known == null && !isMerge()) {
            warn.accept(
                    "%s has rows %s, and the ledger does not record which of them are loaded. A full refresh loads all of them"
                            .formatted(relation.name(), nullRows.description()));
            return Optional.empty();
        }
        Optional<String> unknown = nullRows.selectUnknown(
                sql,
                Objects.requireNonNullElse(known, BoundaryRowTracker.BoundaryRows.NONE),
                duplicateHandling,
                _ -> false,
                warn);
        if (cursorConfig.nulls() == null && !isMerge() && unknown.isPresent() && relation.hasRows(sql, unknown.get())) {
            throw new Failure.Misconfigured(
                    ErrorCode.CURSOR_IS_NULL,
                    ("%s has new rows %s. Set spec.cursor.nulls to Load (append them now, and again if they get a value) "
                                    + "or Skip (append them only when they get a value), or use mode: Merge")
                            .formatted(relation.name(), nullRows.description()));
        }
        return unknown;
    }

    /** Returns whether a cursor value identifies a row: a clock reading with a fraction of a second, or an integer that never repeats. */
    private boolean isUniqueCursor(SqlExecutor sql) throws SQLException {
        if (getCursorType() != Scalar.INT32 && getCursorType() != Scalar.INT64) {
            return isTemporal() && getLowerBound().orElse("").contains(".");
        }
        return sql.queryText(
                        queries.selectHasUniqueValues(
                                cursor.filterRows(syntax.buildNot(buildAboveLowerBound())),
                                cursor.getAlias(),
                                UNIQUENESS_SAMPLE_SIZE),
                        row -> row.getBoolean(1))
                .getFirst();
    }

    /** Returns the position at which a read in this snapshot ends. */
    CursorCheckpoint captureEndCheckpoint(SqlExecutor sql, List<String> key, @Nullable String queryDigest)
            throws SQLException {
        String value = getEndValue().orElse(null);
        CursorHistogram histogram = value == null ? CursorHistogram.EMPTY : CursorHistogram.capture(sql, cursor, value);
        return new CursorCheckpoint(
                cursorConfig.column(),
                value,
                value == null
                        ? BoundaryRowTracker.BoundaryRows.NONE
                        : cursor.getBoundaryRowsAt(value).captureRows(sql, key),
                queryDigest,
                new CursorHistory(
                        getCursorType().toString(),
                        cursor.getSqlType(),
                        cursorConfig.start(),
                        hasRowsBeforeStart(sql),
                        histogram,
                        RowSample.capture(sql, cursor, histogram, tableVersionQuery.run(sql)),
                        observeNullRows(sql, key),
                        sequence == null || value == null
                                ? null
                                : RowSet.observe(sql, relation, cursor.filterRows(LESS, value), cursor.toRowKey())));
    }

    private boolean hasRowsBeforeStart(SqlExecutor sql) throws SQLException {
        String start = cursorConfig.start();
        if (startCheckpoint == null || start == null) {
            return false;
        }
        CursorHistory history = startCheckpoint.history();
        if (history == null || history.start() == null || history.hasRowsBeforeStart()) {
            return true;
        }
        return sql.queryText(
                        queries.selectIsGreater(start, history.start(), cursor.getSqlType()), row -> row.getBoolean(1))
                .getFirst();
    }

    private BoundaryRowTracker.@Nullable BoundaryRows observeNullRows(SqlExecutor sql, List<String> key)
            throws SQLException {
        if (cursorConfig.nulls() == CursorSpec.Nulls.SKIP && startCheckpoint != null) {
            return startCheckpoint.history() == null
                    ? null
                    : startCheckpoint.history().nullRows();
        }
        return cursorConfig.nulls() == CursorSpec.Nulls.SKIP
                        || !relation.hasRows(sql, cursor.getNullRows().fromClause())
                ? BoundaryRowTracker.BoundaryRows.NONE
                : cursor.getNullRows().captureRows(sql, key);
    }
}
