package dev.lakeferry.connector.jdbc;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.common.Digests;
import dev.lakeferry.connector.jdbc.dialect.DialectCapabilities;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.ledger.CommitValidator;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.source.SourceItem;
import java.nio.ByteBuffer;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A destination table's rows in {@code _lakeferry_files}, one for each loaded file. */
final class LedgerTable {
    private static final int PAGE_SIZE = 10_000;

    private final LedgerStatements statements;
    private final DialectCapabilities capabilities;
    private final TableName ledgerTable;
    private final String tableKey;

    LedgerTable(SqlDialect dialect, TableName table, String tableKey) {
        this.statements = dialect.getLedgerStatements();
        this.capabilities = dialect.getCapabilities();
        this.ledgerTable = table.withName("_lakeferry_files");
        this.tableKey = tableKey;
    }

    void createStorage(SqlExecutor sql) throws SQLException {
        sql.execute(statements.createLedgerTable(ledgerTable));
    }

    /**
     * Returns the primary key of an entry. It is a digest because a blob name can exceed the size limit of an index
     * entry.
     */
    static UUID computeFileKey(String table, String file) {
        ByteBuffer digest = ByteBuffer.wrap(Digests.computeSha256(table + '\0' + file));
        return new UUID(digest.getLong(), digest.getLong());
    }

    Map<String, LedgerEntry> findEntries(SqlExecutor sql, List<String> itemNames) throws SQLException {
        Map<String, LedgerEntry> found = new HashMap<>();
        for (List<String> chunk : capabilities.splitIntoChunks(itemNames, 1)) {
            String query = statements.selectEntries(ledgerTable, chunk.size());
            sql.query(
                            query,
                            LedgerTable::readEntry,
                            chunk.stream()
                                    .map(name -> computeFileKey(tableKey, name))
                                    .toArray())
                    .forEach(entry -> found.put(entry.file().name(), entry));
        }
        return found;
    }

    /** Returns the page of entries that follows {@code previous}, in the order of their keys. */
    List<LedgerEntry> readPage(SqlExecutor sql, @Nullable LedgerEntry previous) throws SQLException {
        String query = statements.selectEntryPage(ledgerTable, previous == null, PAGE_SIZE);
        return previous == null
                ? sql.query(query, LedgerTable::readEntry, tableKey)
                : sql.query(
                        query,
                        LedgerTable::readEntry,
                        tableKey,
                        computeFileKey(tableKey, previous.file().name()));
    }

    /** Returns whether a row of {@code table} has NULL in the column {@code columnName}, or a file name that is not in the ledger. */
    boolean hasUnknownFile(SqlExecutor sql, TableName table, String columnName) throws SQLException {
        return sql.hasRows(statements.selectAnyUnknownFile(ledgerTable, table, columnName), tableKey);
    }

    private static LedgerEntry readEntry(ResultSet row) throws SQLException {
        SourceItem file = new SourceItem(
                row.getString("source_file"),
                row.getString("etag"),
                row.getLong("size"),
                row.getObject("modified_at", OffsetDateTime.class).toInstant());
        ResumePosition resumePosition = row.getObject("resume_offset") == null
                ? null
                : new ResumePosition(row.getLong("resume_offset"), row.getLong("resume_line"));
        return new LedgerEntry(
                file,
                new Checkpoint(file.size(), row.getString("checksum"), resumePosition, row.getString("resume_cursor")),
                row.getLong("row_count"),
                row.getLong("revision"),
                (UUID) row.getObject("commit_id"),
                row.getString("run_id"));
    }

    /**
     * Inserts or updates {@code entries}. Throws {@link CommitConflictException} if a stored entry does not have the
     * preceding revision.
     */
    void writeEntries(SqlExecutor sql, List<LedgerEntry> entries) throws SQLException {
        for (List<LedgerEntry> chunk : capabilities.splitIntoChunks(entries, LedgerStatements.PARAMETERS_PER_ENTRY)) {
            String upsert = statements.upsertEntries(ledgerTable, chunk.size());
            if (sql.update(upsert, chunk.stream().flatMap(this::toParameters).toArray()) != chunk.size()) {
                throw CommitValidator.createRevisionConflictException();
            }
        }
    }

    private Stream<@Nullable Object> toParameters(LedgerEntry entry) {
        SourceItem file = entry.file();
        ResumePosition resumePosition = entry.checkpoint().bookmark();
        return Stream.<@Nullable Object>of(
                computeFileKey(tableKey, file.name()),
                tableKey,
                file.name(),
                file.version(),
                file.size(),
                file.modified().truncatedTo(ChronoUnit.MICROS).atOffset(ZoneOffset.UTC),
                entry.checkpoint().checksum(),
                resumePosition == null ? null : resumePosition.offset(),
                resumePosition == null ? null : resumePosition.line(),
                entry.checkpoint().cursor(),
                entry.rowCount(),
                entry.revision(),
                entry.commitId(),
                entry.runId());
    }

    /** Adds the entries of {@code other}.  */
    void copyEntries(SqlExecutor sql, LedgerTable other) throws SQLException {
        sql.update(statements.copyEntries(other.ledgerTable, ledgerTable), tableKey, tableKey, other.tableKey);
    }

    void deleteAllEntries(SqlExecutor sql) throws SQLException {
        sql.update(statements.deleteByTableKey(ledgerTable), tableKey);
    }

    CursorStatus getCursorStatus(SqlExecutor sql, String root) throws SQLException {

        long fileCount = sql.query(statements.selectEntryCount(ledgerTable), row -> row.getLong(1), tableKey, root)
                .getFirst();
        return sql.query(statements.selectLatestEntry(ledgerTable), LedgerTable::readEntry, tableKey, root).stream()
                .map(LedgerEntry::file)
                .map(last -> last.toCursorStatus(fileCount, root))
                .findFirst()
                .orElse(CursorStatus.ofFiles(0, null, null));
    }
}
