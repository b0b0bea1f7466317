package dev.lakeferry.connector.jdbc;

import dev.lakeferry.connector.jdbc.dialect.DialectCapabilities;
import dev.lakeferry.connector.jdbc.dialect.LedgerStatements;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.spi.ledger.RejectedFile;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A destination table's rows in {@code _lakeferry_rejected}, one for each skipped bad file until that file is loaded.
 */
final class RejectedFileTable {
    private final LedgerStatements statements;
    private final DialectCapabilities capabilities;
    private final TableName rejectedTable;
    private final String tableKey;

    RejectedFileTable(SqlDialect dialect, TableName table, String tableKey) {
        this.statements = dialect.getLedgerStatements();
        this.capabilities = dialect.getCapabilities();
        this.rejectedTable = table.withName("_lakeferry_rejected");
        this.tableKey = tableKey;
    }

    void createStorage(SqlExecutor sql) throws SQLException {
        sql.execute(statements.createRejectedFileTable(rejectedTable));
    }

    Map<String, RejectedFile> findRejectedFiles(SqlExecutor sql, List<String> fileNames) throws SQLException {
        Map<String, RejectedFile> found = new HashMap<>();
        for (List<String> chunk : capabilities.splitIntoChunks(fileNames, 1)) {
            sql.query(
                            statements.selectRejectedFiles(rejectedTable, chunk.size()),
                            row -> new RejectedFile(
                                    row.getString(1), row.getString(2), row.getString(3), row.getString(4)),
                            computeFileKeys(chunk))
                    .forEach(rejection -> found.put(rejection.file(), rejection));
        }
        return found;
    }

    void writeRejectedFile(SqlExecutor sql, RejectedFile rejection) throws SQLException {
        sql.update(
                statements.upsertRejectedFile(rejectedTable),
                LedgerTable.computeFileKey(tableKey, rejection.file()),
                tableKey,
                rejection.file(),
                rejection.version(),
                rejection.settings(),
                rejection.message());
    }

    void deleteEntries(SqlExecutor sql, List<String> fileNames) throws SQLException {
        for (List<String> chunk : capabilities.splitIntoChunks(fileNames, 1)) {
            sql.update(statements.deleteRejectedFiles(rejectedTable, chunk.size()), computeFileKeys(chunk));
        }
    }

    void deleteAllEntries(SqlExecutor sql) throws SQLException {
        sql.update(statements.deleteByTableKey(rejectedTable), tableKey);
    }

    private Object[] computeFileKeys(List<String> fileNames) {
        return fileNames.stream()
                .map(name -> LedgerTable.computeFileKey(tableKey, name))
                .toArray();
    }
}
