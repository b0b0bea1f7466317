package dev.lakeferry.connector.jdbc;

import dev.lakeferry.connector.jdbc.dialect.TableName;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.spi.destination.BatchEncoder;
import dev.lakeferry.spi.destination.WritePlan;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Loads rows directly into a table, or through a {@link StagingTable} if they need a cast or a merge. */
final class StagingBulkLoader implements BulkLoader {
    /**
     * A staging table with this many values fits in the database's memory, and the next rows are read while it is
     * flushed.
     */
    private static final long SMALL_STAGE_VALUES = 1 << 19;

    private final SqlExecutor sql;
    private final SqlDialect dialect;
    private final TableName table;
    private final SqlDialect.TableMetadata metadata;
    private final WritePlan.@Nullable MergeOptions merge;
    private final StateTable stateTable;
    private final BulkLoader directLoader;
    private final BulkLoader stagingLoader;
    private @Nullable StagingTable stage;
    private long stagedValueCount;
    private final boolean mayDiscardRows;
    private final long initialRoutedRowCount;
    private long stageDiscardedRowCount;

    StagingBulkLoader(
            SqlExecutor sql,
            SqlDialect dialect,
            TableName table,
            SqlDialect.TableMetadata metadata,
            WritePlan.@Nullable MergeOptions merge,
            StateTable stateTable)
            throws SQLException {
        this.sql = sql;
        this.dialect = dialect;
        this.table = table;
        this.metadata = metadata;
        this.merge = merge;
        this.stateTable = stateTable;
        this.directLoader = dialect.createBulkLoader(sql, table, metadata);
        this.stagingLoader = dialect.createBulkLoader(sql, dialect.getStagingTableName(), metadata);
        this.mayDiscardRows = dialect.mayDiscardRows(sql, table);
        this.initialRoutedRowCount = mayDiscardRows ? dialect.countRoutedRows(sql, table) : 0;
    }

    @Override
    public BatchEncoder createEncoder(Schema schema, WriteRunner runner) {
        boolean isDirect = merge == null && schema.getColumnNames().stream().noneMatch(metadata.casts()::containsKey);
        return (isDirect ? directLoader : stagingLoader)
                .createEncoder(
                        schema,
                        (rowCount, write) -> runner.runWrite(rowCount, executor -> {
                            if (isDirect) {
                                flushStage();
                            } else {
                                prepareStage(schema, (long) rowCount * schema.size());
                            }
                            write.run(executor);
                        }));
    }

    private void prepareStage(Schema schema, long valueCount) throws SQLException {
        boolean scansTable =
                merge != null && dialect.selectAccessPath(metadata, merge) == SqlDialect.MergeAccessPath.SCAN;
        if (stage == null
                || !stage.getSchema().equals(schema)
                || stagingLoader.isFull()
                || (!scansTable && stagedValueCount > SMALL_STAGE_VALUES)) {
            flush();
            stage = new StagingTable(sql, dialect, table, metadata, schema);
        }
        stagedValueCount += valueCount;
    }

    private void flushStage() throws SQLException {
        if (stage == null) {
            return;
        }
        stagingLoader.flush();
        if (merge == null) {
            stageDiscardedRowCount += stagedValueCount / stage.getSchema().size() - stage.appendAndDrop();
        } else {
            // Serialize merges, because two concurrent ones could each insert a row for the same key.
            stateTable.lockState(sql);
            stageDiscardedRowCount += stage.mergeAndDrop(merge, mayDiscardRows);
        }
        stage = null;
        stagedValueCount = 0;
    }

    @Override
    public void flush() throws SQLException {
        directLoader.flush();
        flushStage();
    }

    /** A row that a trigger has inserted into a child table instead is in the table, although no command counts it. */
    @Override
    public long getDiscardedRowCount() throws SQLException {
        if (!mayDiscardRows) {
            return 0;
        }
        long routedRowCount = merge == null ? dialect.countRoutedRows(sql, table) - initialRoutedRowCount : 0;
        return Math.max(0, directLoader.getDiscardedRowCount() + stageDiscardedRowCount - routedRowCount);
    }

    @Override
    public void abort() throws SQLException {
        directLoader.abort();
        stagingLoader.abort();
    }
}
