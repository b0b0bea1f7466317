package dev.lakeferry.connector.jdbc;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.spi.ledger.Ledger;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.RejectedFile;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A ledger that is stored in the {@link MetadataTables} of a SQL database. */
final class SqlLedger implements Ledger {
    private final JdbcSession session;
    private final LedgerTable ledgerTable;
    private final RejectedFileTable rejectedFileTable;

    SqlLedger(JdbcSession session, MetadataTables metadataTables) {
        this.session = session;
        this.ledgerTable = metadataTables.ledgerTable();
        this.rejectedFileTable = metadataTables.rejectedFileTable();
    }

    @Override
    public Map<String, LedgerEntry> findEntries(List<String> itemNames) {
        return session.call(sql -> ledgerTable.findEntries(sql, itemNames));
    }

    @Override
    public Stream<LedgerEntry> scanEntries() {
        return Stream.iterate(
                        session.call(sql -> ledgerTable.readPage(sql, null)),
                        page -> !page.isEmpty(),
                        page -> session.call(sql -> ledgerTable.readPage(sql, page.getLast())))
                .flatMap(List::stream);
    }

    @Override
    public Map<String, RejectedFile> findRejectedFiles(List<String> fileNames) {
        return session.call(sql -> rejectedFileTable.findRejectedFiles(sql, fileNames));
    }

    @Override
    public CursorStatus getCursorStatus(String root) {
        return session.call(sql -> ledgerTable.getCursorStatus(sql, root));
    }

    @Override
    public void recordRejectedFile(RejectedFile rejection) {
        session.run(sql -> rejectedFileTable.writeRejectedFile(sql, rejection));
    }
}
