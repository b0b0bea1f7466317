package dev.lakeferry.connector.postgres;

import dev.lakeferry.connector.jdbc.SqlExecutor;
import dev.lakeferry.connector.jdbc.source.SourceDialect;
import java.sql.SQLException;

/** Reads the system column {@code xmin}, which has the low 32 bits of the id of the transaction that wrote a row. */
record PostgresRowVersions() implements SourceDialect.RowVersions {
    /** 32-bit transaction ids are comparable only within 2^31 transactions. */
    private static final long MAX_AGE = 2_000_000_000L;

    @Override
    public long getHorizon(SqlExecutor sql) throws SQLException {
        return sql.query("SELECT txid_snapshot_xmin(txid_current_snapshot())", row -> row.getLong(1))
                .getFirst();
    }

    @Override
    public String buildWrittenSince(SqlExecutor sql, long horizon) throws SQLException {
        long age = getHorizon(sql) - horizon;
        return age < 0 || age > MAX_AGE
                ? "true"
                : "age(xmin) <= age('%s'::xid)".formatted(Integer.toUnsignedString((int) horizon));
    }
}
