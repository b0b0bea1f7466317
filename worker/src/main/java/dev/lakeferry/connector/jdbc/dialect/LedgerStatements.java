package dev.lakeferry.connector.jdbc.dialect;

import java.util.Collections;

/**
 * The statements on the metadata tables for states, ledger entries and rejected files. The column names are part of the
 * stored format. A table key is a value of the column {@code table_name}, and a file key one of {@code file_key}.
 */
public class LedgerStatements {
    /** The number of parameters that {@link #upsertEntries} has for each entry. */
    public static final int PARAMETERS_PER_ENTRY = 14;

    protected final SqlSyntax syntax;
    private final String fileKeyExpression;

    /** The {@code fileKeyExpression} computes a file key from a parameter for the table key and {@code source_file}. */
    public LedgerStatements(SqlSyntax syntax, String fileKeyExpression) {
        this.syntax = syntax;
        this.fileKeyExpression = fileKeyExpression;
    }

    /** Deletes from any of the metadata tables. The parameter is the table key. */
    public String deleteByTableKey(TableName metadataTable) {
        return "DELETE FROM %s WHERE table_name = ?".formatted(syntax.quoteTable(metadataTable));
    }

    public String createStateTable(TableName stateTable) {
        return """
                CREATE TABLE IF NOT EXISTS %s (
                  table_name text PRIMARY KEY,
                  format_version integer NOT NULL,
                  table_identity text,
                  epoch bigint NOT NULL,
                  inferred_columns text NOT NULL,
                  served text NOT NULL)""".formatted(syntax.quoteTable(stateTable));
    }

    /** Locks a state row, and has an update count of 0 if there is none. The parameter is the table key. */
    public String lockState(TableName stateTable) {
        return "UPDATE %s SET epoch = epoch WHERE table_name = ?".formatted(syntax.quoteTable(stateTable));
    }

    /** Inserts an initial state unless one exists. The parameters are the table key, the format version and the runs. */
    public String insertInitialState(TableName stateTable) {
        return "INSERT INTO %s VALUES (?, ?, NULL, 1, '[]', ?) ON CONFLICT DO NOTHING"
                .formatted(syntax.quoteTable(stateTable));
    }

    /** Selects all columns. The parameter is the table key. */
    public String selectState(TableName stateTable) {
        return "SELECT * FROM %s WHERE table_name = ?".formatted(syntax.quoteTable(stateTable));
    }

    /** Selects the identity unless it is NULL. The parameter is the table key. */
    public String selectIdentity(TableName stateTable) {
        return "SELECT table_identity FROM %s WHERE table_name = ? AND table_identity IS NOT NULL"
                .formatted(syntax.quoteTable(stateTable));
    }

    /** Selects the table keys whose identity is the parameter. */
    public String selectKeysByIdentity(TableName stateTable) {
        return "SELECT table_name FROM %s WHERE table_identity = ?".formatted(syntax.quoteTable(stateTable));
    }

    /** Selects the table keys that start with the parameter. */
    public String selectKeysByPrefix(TableName stateTable) {
        return "SELECT table_name FROM %s WHERE starts_with(table_name, ?)".formatted(syntax.quoteTable(stateTable));
    }

    /** The parameters are the format version, the identity, the epoch, the columns, the runs and the table key. */
    public String updateState(TableName stateTable) {
        return "UPDATE %s SET format_version = ?, table_identity = ?, epoch = ?, inferred_columns = ?, served = ? WHERE table_name = ?"
                .formatted(syntax.quoteTable(stateTable));
    }

    public String createLedgerTable(TableName ledgerTable) {
        return """
                CREATE TABLE IF NOT EXISTS %s (
                  file_key uuid PRIMARY KEY,
                  table_name text NOT NULL,
                  source_file text NOT NULL,
                  etag text NOT NULL,
                  size bigint NOT NULL,
                  modified_at timestamptz NOT NULL,
                  checksum text NOT NULL,
                  resume_offset bigint,
                  resume_line bigint,
                  resume_cursor text,
                  row_count bigint NOT NULL,
                  revision bigint NOT NULL,
                  commit_id uuid NOT NULL,
                  run_id text NOT NULL,
                  recorded_at timestamptz NOT NULL DEFAULT current_timestamp)""".formatted(syntax.quoteTable(ledgerTable));
    }

    /** Selects all columns. The parameters are {@code keyCount} file keys. */
    public String selectEntries(TableName ledgerTable, int keyCount) {
        return "SELECT * FROM " + filterByFileKeys(ledgerTable, keyCount);
    }

    /** Selects all columns in file key order. The parameters are the table key and, unless {@code isFirstPage}, the last file key read. */
    public String selectEntryPage(TableName ledgerTable, boolean isFirstPage, int pageSize) {
        return syntax.limitRows(
                "SELECT * FROM %s WHERE table_name = ? %s ORDER BY file_key"
                        .formatted(syntax.quoteTable(ledgerTable), isFirstPage ? "" : "AND file_key > ?"),
                pageSize);
    }

    /** Has one row if a value in the column {@code columnName} of {@code table} names no entry. The parameter is the table key. */
    public String selectAnyUnknownFile(TableName ledgerTable, TableName table, String columnName) {
        return syntax.selectAnyRow(
                "%s AS t WHERE NOT EXISTS (SELECT 1 FROM %s AS f WHERE f.table_name = ? AND f.source_file = t.%s)"
                        .formatted(
                                syntax.quoteTable(table),
                                syntax.quoteTable(ledgerTable),
                                syntax.quoteIdentifier(columnName)));
    }

    /**
     * Inserts each entry, or updates it if the stored one has the preceding revision. The update count is the number of
     * entries written. The parameters of an entry are the columns of {@link #createLedgerTable}, except the last.
     */
    public String upsertEntries(TableName ledgerTable, int entryCount) {
        String row = "(" + syntax.formatParameters(PARAMETERS_PER_ENTRY) + ")";
        return """
                INSERT INTO %s AS known
                  (file_key, table_name, source_file, etag, size, modified_at, checksum,
                   resume_offset, resume_line, resume_cursor, row_count, revision, commit_id, run_id)
                VALUES %s
                ON CONFLICT (file_key) DO UPDATE SET
                  etag = excluded.etag, size = excluded.size, modified_at = excluded.modified_at,
                  checksum = excluded.checksum, resume_offset = excluded.resume_offset,
                  resume_line = excluded.resume_line, row_count = excluded.row_count, revision = excluded.revision,
                  commit_id = excluded.commit_id,
                  resume_cursor = excluded.resume_cursor, run_id = excluded.run_id, recorded_at = excluded.recorded_at
                WHERE known.revision = excluded.revision - 1""".formatted(syntax.quoteTable(ledgerTable), String.join(", ", Collections.nCopies(entryCount, row)));
    }

    /** Copies the entries of one table key. The parameters are the target's table key twice, and then the source's. */
    public String copyEntries(TableName source, TableName target) {
        String columns = """
                source_file, etag, size, modified_at, checksum, resume_offset, resume_line, resume_cursor,
                row_count, revision, commit_id, run_id, recorded_at""";
        return "INSERT INTO %s (file_key, table_name, %s) SELECT %s, ?, %2$s FROM %s WHERE table_name = ?"
                .formatted(syntax.quoteTable(target), columns, fileKeyExpression, syntax.quoteTable(source));
    }

    /** The parameters are the table key and a prefix of the file names. */
    public String selectEntryCount(TableName ledgerTable) {
        return syntax.selectRowCount(filterByPrefix(ledgerTable));
    }

    /** Selects all columns of the most recently modified file. The parameters are those of {@link #selectEntryCount}. */
    public String selectLatestEntry(TableName ledgerTable) {
        return syntax.limitRows(
                "SELECT * FROM %s ORDER BY modified_at DESC, source_file DESC".formatted(filterByPrefix(ledgerTable)),
                1);
    }

    protected String filterByPrefix(TableName ledgerTable) {
        return syntax.quoteTable(ledgerTable) + " WHERE table_name = ? AND starts_with(source_file, ?)";
    }

    public String createRejectedFileTable(TableName rejectedTable) {
        return """
                CREATE TABLE IF NOT EXISTS %s (
                  file_key uuid PRIMARY KEY,
                  table_name text NOT NULL,
                  source_file text NOT NULL,
                  etag text NOT NULL,
                  settings text NOT NULL,
                  message text NOT NULL,
                  recorded_at timestamptz NOT NULL DEFAULT current_timestamp)""".formatted(syntax.quoteTable(rejectedTable));
    }

    /** Selects the file name, version, settings and message. The parameters are {@code keyCount} file keys. */
    public String selectRejectedFiles(TableName rejectedTable, int keyCount) {
        return "SELECT source_file, etag, settings, message FROM " + filterByFileKeys(rejectedTable, keyCount);
    }

    /** The parameters are the columns of {@link #createRejectedFileTable}, except the last. */
    public String upsertRejectedFile(TableName rejectedTable) {
        return """
                INSERT INTO %s (file_key, table_name, source_file, etag, settings, message) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (file_key) DO UPDATE SET etag = excluded.etag, settings = excluded.settings,
                  message = excluded.message, recorded_at = excluded.recorded_at""".formatted(syntax.quoteTable(rejectedTable));
    }

    /** The parameters are {@code keyCount} file keys. */
    public String deleteRejectedFiles(TableName rejectedTable, int keyCount) {
        return "DELETE FROM " + filterByFileKeys(rejectedTable, keyCount);
    }

    private String filterByFileKeys(TableName metadataTable, int keyCount) {
        return "%s WHERE file_key IN (%s)"
                .formatted(syntax.quoteTable(metadataTable), syntax.formatParameters(keyCount));
    }
}
