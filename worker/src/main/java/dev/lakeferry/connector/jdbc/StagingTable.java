package dev.lakeferry.connector.jdbc;

import dev.lakeferry.connector.jdbc.dialect.MergeStatements;
import dev.lakeferry.connector.jdbc.dialect.StagedRows;
import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.spi.destination.WritePlan;
import java.sql.SQLException;
import java.util.function.Supplier;

/** A temporary table with a subset of a table's columns, whose rows are then inserted or merged into that table. */
final class StagingTable {
    private final SqlExecutor sql;
    private final SqlDialect dialect;
    private final MergeStatements statements;
    private final SqlDialect.TableMetadata metadata;
    private final StagedRows staged;
    private final Supplier<String> orderExpression;

    StagingTable(SqlExecutor sql, SqlDialect dialect, TableName table, SqlDialect.TableMetadata metadata, Schema schema)
            throws SQLException {
        this.sql = sql;
        this.dialect = dialect;
        this.statements = dialect.getMergeStatements();
        this.metadata = metadata;
        this.staged = new StagedRows(table, dialect.getStagingTableName(), schema, metadata.casts());
        this.orderExpression = dialect.createStagingTable(sql, statements.selectStagingColumns(staged));
    }

    Schema getSchema() {
        return staged.schema();
    }

    /** Returns the number of rows inserted. */
    long appendAndDrop() throws SQLException {
        long insertedCount = sql.executeUpdate(statements.insertStagedRows(staged));
        drop();
        return insertedCount;
    }

    /** Returns the number of keys that the table lacks afterwards, or 0 unless {@code mayDiscardRows}. */
    long mergeAndDrop(WritePlan.MergeOptions merge, boolean mayDiscardRows) throws SQLException {
        StagingTableMerger merger = new StagingTableMerger(sql, dialect, metadata, staged, orderExpression, merge);
        merger.run();
        long missingCount = mayDiscardRows ? merger.countMissingKeys() : 0;
        drop();
        return missingCount;
    }

    private void drop() throws SQLException {
        sql.execute(statements.dropStagingTable(staged));
    }
}
