package dev.lakeferry.connector.jdbc.source;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.connector.jdbc.JdbcSession;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.source.SplitResult;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads a {@link PageSplit} on a session of its snapshot. */
final class PageSplitReader extends RelationReader {
    private final PageSplit split;
    private final List<String> aliases;
    private final AllocationGate allocationGate;
    private @Nullable JdbcSession session;
    private SourceDialect.@Nullable RowStream rowStream;
    private long rowCount;
    private boolean isFinished;

    PageSplitReader(PageSplit split, Relation relation, ReadOptions readOptions) {
        super(relation, readOptions);
        this.split = split;
        this.aliases = SourceDialect.formatAliases(relation.columns().size());
        this.allocationGate = readOptions.allocationGate();
    }

    @Override
    public boolean read(Batch batch) {
        if (isFinished) {
            return false;
        }
        if (session == null) {
            session = split.snapshot().acquireSession(split.index());
            rowStream = session.call(sql -> split.snapshot()
                    .getTable()
                    .readPages(
                            sql, getProjectedColumns(), aliases, split.pages(), getSourceProperties(), allocationGate));
        }
        if (session.call(_ -> requireNonNull(rowStream).read(batch))) {
            rowCount += batch.getRowCount();
            return true;
        }
        isFinished = true;
        split.snapshot().releaseSession(session);
        return false;
    }

    /** The offset is a page number, which is exact before the first row and after the last. */
    @Override
    public ResumePosition getResumePosition() {
        PagedTable.PageRange pages = split.pages();
        return new ResumePosition(isFinished ? pages.end() : pages.start(), pages.getFirstRowNumber() + rowCount);
    }

    @Override
    public SplitResult finishSplit() {
        return new PageSplit.Result(requireNonNull(rowStream).getSize());
    }

    /** The session of an unfinished split is not reused, and is closed with the snapshot. */
    @Override
    public void close() {
        if (rowStream != null) {
            rowStream.close();
        }
    }
}
