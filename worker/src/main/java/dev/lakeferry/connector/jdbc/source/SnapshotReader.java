package dev.lakeferry.connector.jdbc.source;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.connector.jdbc.JdbcSession;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.source.SplitResult;
import org.jspecify.annotations.Nullable;

/** Reads a whole item in one transaction on its own connection. */
final class SnapshotReader extends RelationReader {
    /** The FROM clause of the rows to read, and the serialized checkpoint at which they end. */
    record Selection(String fromClause, @Nullable String cursor) {}

    private final SourceDialect dialect;
    private final JdbcSession session;
    private final JdbcSession.SqlFunction<Selection> selectionQuery;

    private SourceDialect.@Nullable RowStream rowStream;
    private @Nullable String cursor;

    SnapshotReader(
            SourceDialect dialect,
            Relation relation,
            ReadOptions readOptions,
            JdbcSession.SqlFunction<Selection> selectionQuery) {
        super(relation, readOptions);
        this.dialect = dialect;
        this.session = new JdbcSession(dialect);
        this.selectionQuery = selectionQuery;
    }

    @Override
    public boolean read(Batch batch) {
        if (rowStream == null) {
            session.beginTransaction();
            Selection selection = session.call(selectionQuery);
            cursor = selection.cursor;
            rowStream = session.call(
                    sql -> dialect.read(sql, getProjectedColumns(), selection.fromClause, getSourceProperties()));
        }
        SourceDialect.RowStream started = rowStream;
        return session.call(_ -> started.read(batch));
    }

    @Override
    public SplitResult finishSplit() {
        return new SplitResult.OfWholeItem(
                new Checkpoint(requireNonNull(rowStream).getSize(), "", null, cursor));
    }

    @Override
    public void close() {
        if (rowStream != null) {
            rowStream.close();
        }
        session.close();
    }
}
