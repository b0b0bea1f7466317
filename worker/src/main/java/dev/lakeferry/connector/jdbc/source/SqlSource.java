package dev.lakeferry.connector.jdbc.source;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.Digests;
import dev.lakeferry.common.Json;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.connector.jdbc.JdbcSession;
import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.schema.Constraint;
import dev.lakeferry.spi.destination.KeyEquality;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.ItemRange;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceCapabilities;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SourceTable;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import dev.lakeferry.spi.source.SplitSequence;
import dev.lakeferry.spi.source.TableDataset;
import java.sql.SQLException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A source table or query. Its item is the range of rows after the stored cursor. Each read uses one snapshot on its own connections. */
public final class SqlSource implements Source, TableDataset {
    private static final Pattern SPACE_OR_QUOTED = Pattern.compile("\\s+|'[^']*+'");

    private final SourceDialect dialect;
    private final SqlSourceConfig config;
    private final @Nullable TableName table;
    private final String relationSql;
    private final String name;

    private @Nullable RelationMetadata metadata;

    /** The snapshot of the planned page splits, until they are released. */
    private @Nullable SharedSnapshot sharedSnapshot;

    /** {@code query} is null if the source has no cursor, so that the range has all rows. */
    private record CursorRange(
            @Nullable LedgerEntry previousEntry, @Nullable CursorRangeQuery query) implements ItemRange {}

    /** {@code pagedBytes} is the size of a table that can be read in page ranges, and otherwise 0. */
    private record RelationMetadata(
            Relation relation,
            List<String> key,
            SourceTable identifiers,
            Map<String, KeyEquality> keyEqualities,
            long pagedBytes) {}

    public SqlSource(SourceDialect dialect, SqlSourceConfig config) {
        this.dialect = dialect;
        this.config = config;
        switch (config.relation()) {
            case SqlSourceConfig.Table tableConfig -> {
                table = new TableName(
                        requireNonNullElse(tableConfig.schema(), dialect.getDefaultSchema()), tableConfig.name());
                relationSql = dialect.getSyntax().quoteTable(table);
                name = getRoot() + dialect.normalizeTableName(table.toString());
            }
            case SqlSourceConfig.Query query -> {
                table = null;
                relationSql = dialect.getRelationQueries().toSubquery(query.sql());
                name = getRoot() + (config.cursor() != null ? "query" : "query-" + computeQueryDigest());
            }
        }
    }

    private String computeQueryDigest() {
        return Digests.computeHexDigest(
                SPACE_OR_QUOTED
                        .matcher(relationSql)
                        .replaceAll(match -> match.group().isBlank() ? " " : "$0"),
                16);
    }

    @Override
    public String getRoot() {
        return dialect.getDatabaseName() + "/";
    }

    @Override
    public SourceCapabilities getCapabilities() {
        return SourceCapabilities.RANGES;
    }

    @Override
    public TableDataset getDataset() {
        return this;
    }

    @Override
    public Source forPreview() {
        return new SqlSource(
                dialect, new SqlSourceConfig(config.relation(), null, config.primaryKey(), config.duplicateHandling()));
    }

    private RelationMetadata getMetadata() {
        if (metadata == null) {
            try (JdbcSession session = new JdbcSession(dialect)) {
                metadata = session.runInTransaction(this::readMetadata);
            }
        }
        return metadata;
    }

    private RelationMetadata readMetadata(SqlExecutor sql) throws SQLException {
        Relation relation = Relation.describe(sql, dialect, name, relationSql);
        List<String> key = table == null ? List.of() : dialect.findPrimaryKey(sql, table);
        // A role with column-level privileges may be unable to read the key.
        return new RelationMetadata(
                relation,
                relation.hasColumns(key) ? key : List.of(),
                readIdentifiers(sql),
                config.duplicateHandling() == SqlSourceConfig.DuplicateHandling.MERGE
                        ? relation.queryKeyEqualities(sql)
                        : Map.of(),
                findPagedTable(sql).map(PagedTable::getSizeBytes).orElse(0L));
    }

    /** A cursor range is read by one query, for which the database can use an index. */
    private Optional<PagedTable> findPagedTable(SqlExecutor sql) throws SQLException {
        return table == null || hasCursor() ? Optional.empty() : dialect.findPagedTable(sql, relationSql);
    }

    private SourceTable readIdentifiers(SqlExecutor sql) throws SQLException {

        return dialect.identifyTable(
                sql,
                new TableIdentity(name, table == null ? computeQueryDigest() : null, null, null, null),
                table != null
                        ? relationSql
                        : dialect.getRelationQueries()
                                .findWholeTable(relationSql)
                                .orElse(null));
    }

    @Override
    public SourceTable identifyTable() {
        return getMetadata().identifiers;
    }

    @Override
    public boolean hasCursor() {
        return config.cursor() != null;
    }

    @Override
    public boolean matchesQuery(Checkpoint loaded) {
        return table != null
                || loaded.cursor() == null
                || computeQueryDigest()
                        .equals(CursorCheckpoint.parse(loaded.cursor()).queryDigest());
    }

    @Override
    public List<String> getPrimaryKey() {
        return getMetadata().key;
    }

    @Override
    public Map<String, KeyEquality> getKeyEqualities() {
        return getMetadata().keyEqualities;
    }

    @Override
    public Iterator<List<SourceItem>> enumerateItems(LedgerLookup ledger, ScanOptions options) {
        LedgerEntry entry = ledger.findEntry(name).orElse(null);
        SqlSourceConfig.CursorConfig cursorConfig = config.cursor();
        Optional<CursorRange> range = cursorConfig == null
                ? Optional.of(new CursorRange(entry, null))
                : planRange(cursorConfig, options.isIncremental() ? entry : null, options)
                        .map(query -> new CursorRange(entry, query));
        return range.map(rows -> List.of(SourceItem.ofRange(name, rows))).stream()
                .iterator();
    }

    /** Returns the query for the rows after {@code loaded}, or empty if there is nothing to commit. */
    private Optional<CursorRangeQuery> planRange(
            SqlSourceConfig.CursorConfig cursorConfig, @Nullable LedgerEntry loaded, ScanOptions options) {
        CursorCheckpoint position = loaded == null ? null : resolveCheckpoint(loaded.checkpoint(), cursorConfig);
        // Skipped records explain a low count, which is then compared only if there is a start that can have moved.
        long loadedRowCount = loaded == null
                ? 0
                : options.skipsBadRecords() && cursorConfig.start() == null ? Long.MAX_VALUE : loaded.rowCount();
        Relation relation = getMetadata().relation;
        try (JdbcSession session = new JdbcSession(dialect)) {
            requireValidStart(session, relation, cursorConfig);
            CursorRangeQuery rangeQuery = session.runInTransaction(sql -> new CursorRangeQuery(
                    sql,
                    relation,
                    cursorConfig,
                    config.duplicateHandling(),
                    position,
                    loadedRowCount,
                    this::getTableVersion));
            if (rangeQuery.advancesCursor()) {
                session.run(
                        sql -> dialect.awaitWriters(sql, rangeQuery.getCursorType(), cursorConfig.lookback() != null));
            }
            boolean needsCommit =
                    session.runInTransaction(sql -> rangeQuery.needsCommit(sql, options.warningConsumer()));
            return needsCommit ? Optional.of(rangeQuery) : Optional.empty();
        }
    }

    private SourceDialect.TableVersion getTableVersion(SqlExecutor sql) throws SQLException {
        return table == null || config.cursor() == null
                ? SourceDialect.TableVersion.UNKNOWN
                : dialect.getTableVersion(sql, table, config.cursor().column());
    }

    private static void requireValidStart(
            JdbcSession session, Relation relation, SqlSourceConfig.CursorConfig cursorConfig) {
        String start = cursorConfig.start();
        if (start != null) {
            SourceDialect.ProjectedColumn cursor =
                    relation.columns().get(relation.requireColumnIndex("spec.cursor.column", cursorConfig.column()));
            String type = cursor.sqlType();
            if (CursorTypeChange.DATED_TYPES.contains(cursor.column().type())
                    && !Constraint.YearFirstInText.allows(start)) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_CURSOR,
                        "spec.cursor.start " + new Constraint.YearFirstInText().getViolationMessage());
            }
            try {
                session.runInTransaction(sql ->
                        sql.queryText(relation.dialect().getCursorQueries().selectValue(start, type), _ -> true));
            } catch (Failure.BadData e) {
                throw new Failure.Misconfigured(
                        ErrorCode.INVALID_CURSOR,
                        "spec.cursor.start is not a valid value of the column '%s'. %s"
                                .formatted(cursorConfig.column(), e.getMessage()),
                        e);
            }
        }
    }

    private @Nullable CursorCheckpoint resolveCheckpoint(Checkpoint loaded, SqlSourceConfig.CursorConfig cursorConfig) {
        String refreshHint =
                ". A full refresh (--full-refresh, or the annotation lakeferry.dev/full-refresh) loads all rows again";
        if (loaded.cursor() == null) {
            if (cursorConfig.start() == null) {
                throw new Failure.Misconfigured(
                        ErrorCode.CURSOR_COLUMN_CHANGED,
                        "%s was loaded without a cursor, so it is not known which rows are new. Set spec.cursor.start%s"
                                .formatted(name, refreshHint));
            }
            return new CursorCheckpoint(cursorConfig.column(), null, BoundaryRowTracker.BoundaryRows.NONE, null, null);
        }
        CursorCheckpoint position = CursorCheckpoint.parse(loaded.cursor());
        if (!position.column().equalsIgnoreCase(cursorConfig.column())) {
            throw new Failure.Misconfigured(
                    ErrorCode.CURSOR_COLUMN_CHANGED,
                    "%s has been loaded by the cursor column '%s', which cannot change to '%s'%s"
                            .formatted(name, position.column(), cursorConfig.column(), refreshHint));
        }
        return position;
    }

    @Override
    public CursorStatus getCursorStatus(@Nullable Checkpoint loaded) {
        return Optional.ofNullable(loaded)
                .map(Checkpoint::cursor)
                .map(CursorCheckpoint::parse)
                .map(position -> CursorStatus.ofColumn(position.column(), position.value()))
                .orElse(CursorStatus.ofColumn(null, null));
    }

    @Override
    public List<Split> planSplits(SourceItem item, ReadOptions options, long targetBytes) {
        if (getMetadata().pagedBytes > targetBytes) {
            sharedSnapshot = openSharedSnapshot();
        }
        return sharedSnapshot == null
                ? List.of(new Split.WholeItem(item))
                : PageSplit.divideTable(item, sharedSnapshot, targetBytes);
    }

    /** Returns null unless the table still has several pages that can be read separately. */
    private @Nullable SharedSnapshot openSharedSnapshot() {
        JdbcSession session = new JdbcSession(dialect);
        SharedSnapshot snapshot = null;
        try {
            session.beginTransaction();
            session.run(this::lockColumns);
            Optional<PagedTable> pagedTable = session.call(this::findPagedTable);
            if (pagedTable.isPresent() && pagedTable.get().getPageCount() > 1) {
                snapshot = new SharedSnapshot(dialect, pagedTable.get(), session);
            }
            return snapshot;
        } finally {
            if (snapshot == null) {
                session.close();
            }
        }
    }

    @Override
    public void releaseSplits() {
        if (sharedSnapshot != null) {
            sharedSnapshot.close();
            sharedSnapshot = null;
        }
    }

    /** Verifies the columns, which the lock of the query then keeps unchanged until the transaction ends. */
    private void lockColumns(SqlExecutor sql) throws SQLException {
        if (!Relation.describe(sql, dialect, name, relationSql).equals(getMetadata().relation)) {
            throw new Failure.Transient(
                    ErrorCode.TRANSIENT_ERROR, "the columns of %s changed during the run".formatted(name));
        }
    }

    @Override
    public Checkpoint completeItem(SourceItem item, List<SplitResult> results) {
        if (results.getFirst() instanceof SplitResult.OfWholeItem(Checkpoint checkpoint)) {
            return checkpoint;
        }
        return new Checkpoint(
                results.stream()
                        .mapToLong(result -> ((PageSplit.Result) result).sizeBytes())
                        .sum(),
                "",
                null,
                null);
    }

    /** {@code splits} has one element, because this source has one item, and a task has one split of each item. */
    @Override
    public SplitSequence openSplits(List<Split> splits, ReadOptions readOptions) {
        Relation relation = getMetadata().relation;
        if (splits.getFirst() instanceof PageSplit split) {
            return new PageSplitReader(split, relation, readOptions);
        }
        CursorRangeQuery rangeQuery =
                ((CursorRange) requireNonNull(splits.getFirst().item().range())).query;
        return new SnapshotReader(dialect, relation, readOptions, sql -> {
            lockColumns(sql);
            return rangeQuery == null
                    ? new SnapshotReader.Selection(relation.fromClause(), null)
                    : new SnapshotReader.Selection(
                            rangeQuery.buildFromClause(sql),
                            Json.write(rangeQuery.captureEndCheckpoint(
                                    sql, getBoundaryRowKey(relation), table == null ? computeQueryDigest() : null)));
        });
    }

    /** Returns the key that identifies boundary rows. It is empty under Merge, so that an updated row counts as new. */
    private List<String> getBoundaryRowKey(Relation relation) {
        List<String> key = config.duplicateHandling() == SqlSourceConfig.DuplicateHandling.MERGE
                ? List.of()
                : config.primaryKey().isEmpty() ? getPrimaryKey() : config.primaryKey();
        key.forEach(column -> relation.requireColumnIndex("spec.primaryKey", column));
        return key;
    }
}
