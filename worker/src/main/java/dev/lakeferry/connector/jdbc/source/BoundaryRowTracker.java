package dev.lakeferry.connector.jdbc.source;

import static dev.lakeferry.connector.jdbc.dialect.Comparison.GREATER;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.type.DataType;
import dev.lakeferry.connector.jdbc.JdbcSession;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.DigestQueries;
import dev.lakeferry.connector.jdbc.dialect.SqlSyntax;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Tracks the rows that share one cursor value, or NULL. More rows with that value can be committed after a run has read
 * some, so each run records those that it read.
 *
 * @param fromClause a FROM clause that ends in a WHERE condition
 * @param description follows "rows of the table" in messages
 */
record BoundaryRowTracker(Relation relation, String fromClause, String description) {
    /** The digests of this many rows occupy 1.7 MB in the ledger. */
    static final int MAX_DIGEST_COUNT = 100_000;

    /**
     * The boundary rows that have been read.
     *
     * @param identity the columns that distinguish the rows
     * @param isKey whether {@code identity} is a key, rather than all columns
     * @param digests one digest per row, separated by commas; null if there are too many rows
     * @param greatestKey replaces the digests if {@code identity} is a single column
     * @param types the types of the {@code identity} columns; null in format version 1
     */
    record BoundaryRows(
            @JsonProperty("count") long count,
            @JsonProperty("identity") List<String> identity,
            @JsonProperty("isKey") boolean isKey,
            @JsonProperty("digests") @Nullable String digests,
            @JsonProperty("greatestKey") @Nullable String greatestKey,
            @JsonProperty("types") @Nullable List<String> types,
            @JsonProperty("rowSet") @Nullable RowSet rowSet) {
        static final BoundaryRows NONE = new BoundaryRows(0, List.of(), true, "", null, null, null);

        /** If the types are not recorded, assumes that only the cursor column has changed, from {@code cursorType}. */
        BoundaryRows withDefaultTypes(CursorColumn cursor, DataType cursorType) {
            Relation relation = cursor.relation();
            if (types != null || !relation.hasColumns(identity)) {
                return this;
            }
            List<String> assumedTypes = identity.stream()
                    .map(name -> relation.indexOf(name) == cursor.index() ? cursorType : relation.getType(name))
                    .map(DataType::toString)
                    .toList();
            return new BoundaryRows(count, identity, isKey, digests, greatestKey, assumedTypes, rowSet);
        }
    }

    /**
     * Records the current rows. If {@code configuredKey} is empty or not unique, rows are identified by all their columns.
     */
    BoundaryRows captureRows(SqlExecutor sql, List<String> configuredKey) throws SQLException {
        List<String> rowKey =
                configuredKey.isEmpty() || hasDuplicateKeys(sql, configuredKey) ? List.of() : configuredKey;
        List<String> identity = rowKey.isEmpty() ? relation.getColumnNames() : rowKey;
        List<String> types =
                identity.stream().map(name -> relation.getType(name).toString()).toList();
        long count = relation.countRows(sql, fromClause);
        if (count <= MAX_DIGEST_COUNT) {
            return new BoundaryRows(
                    count,
                    identity,
                    !rowKey.isEmpty(),
                    String.join(
                            ",",
                            sql.queryText(
                                    getDigestQueries().selectRowDigests(buildDigestQuery(identity, types)),
                                    row -> row.getString(1))),
                    null,
                    types,
                    null);
        }
        String key = getAlias(identity.getFirst());
        return new BoundaryRows(
                count,
                identity,
                !rowKey.isEmpty(),
                null,
                identity.size() > 1
                        ? null
                        : sql.queryText(
                                        relation.dialect()
                                                .getCursorQueries()
                                                .selectGreatestNullableValue(fromClause, key),
                                        row -> row.getString(1))
                                .getFirst(),
                types,
                RowSet.observe(sql, relation, fromClause, buildKey(identity, types)));
    }

    /** Returns whether these are exactly the known rows. */
    boolean matches(SqlExecutor sql, BoundaryRows loadedRows) throws SQLException {
        return loadedRows.count > 0
                && relation.countRows(sql, fromClause) == loadedRows.count
                && relation.hasColumns(loadedRows.identity)
                && (loadedRows.digests == null
                        || !relation.hasRows(sql, filterByDigests(loadedRows, loadedRows.digests)));
    }

    /**
     * Returns a FROM clause for the rows that are not among the known ones, or empty if there can be none.
     *
     * @param isUniqueCursor whether a single row that differs from the single known one is that row, updated
     */
    Optional<String> selectUnknown(
            SqlExecutor sql,
            BoundaryRows loadedRows,
            SqlSourceConfig.DuplicateHandling duplicateHandling,
            JdbcSession.SqlFunction<Boolean> isUniqueCursor,
            Consumer<String> warn)
            throws SQLException {
        SqlSyntax syntax = relation.getSyntax();
        boolean comparable = relation.hasColumns(loadedRows.identity);
        if (loadedRows.digests != null && comparable && !loadedRows.identity.isEmpty()) {
            String newRowsClause = filterByDigests(loadedRows, loadedRows.digests);
            if (loadedRows.isKey
                    && hasDuplicateKeys(sql, loadedRows.identity)
                    && relation.hasRows(
                            sql,
                            syntax.addCondition(
                                    newRowsClause, getDigestQueries().buildIsKnownIdentity(loadedRows.digests)))) {
                throw new Failure.Misconfigured(
                        ErrorCode.AMBIGUOUS_CURSOR_TIES,
                        "rows of %s %s share a key, so the new one cannot be distinguished from the loaded one. Correct spec.primaryKey, and do a full refresh"
                                .formatted(relation.name(), description));
            }
            return (loadedRows.isKey && !hasChangedTypes(loadedRows))
                            || duplicateHandling == SqlSourceConfig.DuplicateHandling.MERGE
                            || areAllNew(sql, newRowsClause, loadedRows, isUniqueCursor, warn)
                    ? Optional.of(newRowsClause)
                    : Optional.empty();
        }
        if (duplicateHandling == SqlSourceConfig.DuplicateHandling.MERGE && loadedRows.rowSet != null) {
            return Optional.of(loadedRows.rowSet.filterWrittenRows(sql, relation, fromClause));
        }
        if (duplicateHandling == SqlSourceConfig.DuplicateHandling.MERGE || loadedRows.count == 0) {
            return Optional.of(fromClause);
        }
        Optional<String> isNewer = Optional.ofNullable(loadedRows.greatestKey)
                .filter(_ -> comparable)
                .map(key -> syntax.buildComparison(getAlias(loadedRows.identity.getFirst()), GREATER, key));
        requireNoNewRows(
                sql,
                isNewer.map(condition -> syntax.addCondition(fromClause, syntax.buildIsNotTrue(condition)))
                        .orElse(fromClause),
                loadedRows);
        return isNewer.map(condition -> syntax.addCondition(fromClause, condition));
    }

    private String filterByDigests(BoundaryRows loadedRows, String digests) {
        SqlSyntax syntax = relation.getSyntax();
        return syntax.filterRows(
                buildDigestQuery(loadedRows.identity, loadedRows.types),
                syntax.buildNot(getDigestQueries().buildIsKnownRow(digests)));
    }

    private DigestQueries getDigestQueries() {
        return relation.dialect().getDigestQueries();
    }

    /** Returns whether the text of a key, and so its digest, can have changed with its type. */
    private boolean hasChangedTypes(BoundaryRows loadedRows) {
        return IntStream.range(0, loadedRows.identity.size()).anyMatch(index -> {
            DataType oldType = getOldType(loadedRows.identity, loadedRows.types, index);
            DataType newType = relation.getType(loadedRows.identity.get(index));
            return !oldType.equals(newType) && !CursorTypeChange.keepsValues(oldType, newType);
        });
    }

    private DataType getOldType(List<String> identity, @Nullable List<String> types, int index) {
        DataType currentType = relation.getType(identity.get(index));
        return types == null || types.get(index).equals(currentType.toString())
                ? currentType
                : DataType.parseStored(types.get(index));
    }

    private boolean hasDuplicateKeys(SqlExecutor sql, List<String> key) throws SQLException {
        return sql.queryHasRows(relation.getSyntax()
                .selectAnyDuplicate(fromClause, key.stream().map(this::getAlias).toList()));
    }

    /**
     * Returns whether all unmatched rows are new. Without a key, an updated row cannot be distinguished from a delete
     * and an insert.
     */
    private boolean areAllNew(
            SqlExecutor sql,
            String newRowsClause,
            BoundaryRows loadedRows,
            JdbcSession.SqlFunction<Boolean> isUniqueCursor,
            Consumer<String> warn)
            throws SQLException {
        long unknownCount = relation.countRows(sql, newRowsClause);
        long rowCount = relation.countRows(sql, fromClause);
        if (unknownCount == 0 || rowCount - unknownCount == loadedRows.count) {
            return true;
        }
        if (loadedRows.count == 1 && rowCount == 1 && isUniqueCursor.run(sql)) {
            warn.accept(
                    "the row of %s %s was updated, and is not loaded again".formatted(relation.name(), description));
            return false;
        }
        throw new Failure.Misconfigured(
                ErrorCode.AMBIGUOUS_CURSOR_TIES,
                "rows of %s %s have changed, and cannot be distinguished from new ones. %s"
                        .formatted(
                                relation.name(),
                                description,
                                loadedRows.isKey
                                        ? "Restore the type of the key, or do a full refresh"
                                        : "Set spec.primaryKey, and do a full refresh"));
    }

    /** Fails unless all of {@code candidates} are among the known rows, which have no usable digests. */
    private void requireNoNewRows(SqlExecutor sql, String candidates, BoundaryRows loadedRows) throws SQLException {
        long rowCount = relation.countRows(sql, candidates);
        boolean hasIdentity = relation.hasColumns(loadedRows.identity);
        boolean areAllKnown = (loadedRows.rowSet != null && hasIdentity)
                ? rowCount <= loadedRows.count
                        && loadedRows.rowSet.containsAll(
                                sql, relation, candidates, buildKey(loadedRows.identity, loadedRows.types))
                : (rowCount == loadedRows.count || rowCount == 0);
        if (!areAllKnown) {
            throw new Failure.Misconfigured(
                    ErrorCode.AMBIGUOUS_CURSOR_TIES,
                    String.format(
                            Locale.ROOT,
                            "%,d rows of %s %s were loaded, and %s. They have changed, and new rows cannot be distinguished from loaded ones. Use mode: Merge, or do a full refresh with a primaryKey and a cursor column on which "
                                    + "fewer than 100,000 rows tie",
                            loadedRows.count,
                            relation.name(),
                            description,
                            hasIdentity
                                    ? "are too many to record individually"
                                    : "a column that identified them was dropped"));
        }
    }

    /** Returns a FROM clause that adds a digest to each row. Identical rows are distinguished by their row number. */
    private String buildDigestQuery(List<String> identity, @Nullable List<String> types) {

        return getDigestQueries().addRowDigests(fromClause, buildIdentityText(identity, types));
    }

    private String buildIdentityText(List<String> identity, @Nullable List<String> types) {
        return getDigestQueries()
                .buildIdentityText(IntStream.range(0, identity.size())
                        .mapToObj(index -> buildTextExpression(identity.get(index), getOldType(identity, types, index)))
                        .toList());
    }

    private RowSet.Key buildKey(List<String> identity, @Nullable List<String> types) {
        DataType type = relation.getType(identity.getFirst());
        return identity.size() == 1 && (type == DataType.Scalar.INT32 || type == DataType.Scalar.INT64)
                ? new RowSet.Key(getAlias(identity.getFirst()), true)
                : new RowSet.Key(buildIdentityText(identity, types), false);
    }

    /** Returns the text that the column had as {@code oldType}. The text of a decimal does not depend on its scale. */
    private String buildTextExpression(String name, DataType oldType) {
        DataType type = relation.getType(name);
        SqlSyntax syntax = relation.getSyntax();
        String text = syntax.buildTextCast(
                !type.equals(oldType) && CursorTypeChange.canCastBack(type, oldType)
                        ? syntax.buildCast(getAlias(name), syntax.getTypeName(oldType))
                        : getAlias(name));
        return type instanceof DataType.Decimal || type instanceof DataType.Numeric
                ? getDigestQueries().stripTrailingZeros(text)
                : text;
    }

    private String getAlias(String name) {
        return SourceDialect.formatAlias(relation.indexOf(name));
    }
}
