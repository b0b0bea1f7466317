package dev.lakeferry.connector.jdbc;

import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.spi.ledger.LedgerEntry;
import java.sql.SQLException;
import java.util.List;

/**
 * The three metadata tables that hold a destination table's state, ledger entries and rejected files, in that table's
 * schema.
 */
record MetadataTables(StateTable stateTable, LedgerTable ledgerTable, RejectedFileTable rejectedFileTable) {
    static MetadataTables of(SqlDialect dialect, TableName table) {
        String tableKey = dialect.normalizeTableName(table.name());
        return new MetadataTables(
                new StateTable(dialect, table, tableKey),
                new LedgerTable(dialect, table, tableKey),
                new RejectedFileTable(dialect, table, tableKey));
    }

    void createStorage(SqlExecutor sql) throws SQLException {
        stateTable.createStorage(sql);
        ledgerTable.createStorage(sql);
        rejectedFileTable.createStorage(sql);
    }

    void writeEntries(SqlExecutor sql, List<LedgerEntry> entries) throws SQLException {
        ledgerTable.writeEntries(sql, entries);
        rejectedFileTable.deleteEntries(
                sql, entries.stream().map(entry -> entry.file().name()).toList());
    }

    /** Replaces the ledger entries with those of {@code other}. Rejected files are not copied, so they are retried. */
    void copyLedger(SqlExecutor sql, MetadataTables other) throws SQLException {
        deleteFileRecords(sql);
        ledgerTable.copyEntries(sql, other.ledgerTable);
    }

    void deleteAll(SqlExecutor sql) throws SQLException {
        deleteFileRecords(sql);
        stateTable.deleteRow(sql);
    }

    void deleteFileRecords(SqlExecutor sql) throws SQLException {
        ledgerTable.deleteAllEntries(sql);
        rejectedFileTable.deleteAllEntries(sql);
    }
}
