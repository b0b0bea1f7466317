package dev.lakeferry.connector.memory;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.TableIdentity;
import dev.lakeferry.spi.source.ItemRange;
import dev.lakeferry.spi.source.LedgerLookup;
import dev.lakeferry.spi.source.ScanOptions;
import dev.lakeferry.spi.source.SourceCapabilities;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.SourceTable;
import dev.lakeferry.spi.source.TableDataset;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An append-only table. Its item is the range of rows after the cursor, which is the number of rows that have been loaded. */
public final class InMemoryRangeSource extends InMemorySource implements TableDataset {
    private static final String NAME = "database/table";

    /** The rows from {@code startIndex} up to, but excluding, {@code endIndex}. */
    private record RowRange(@Nullable LedgerEntry previousEntry, int startIndex, int endIndex) implements ItemRange {}

    private final String header;
    private final List<String> primaryKey;
    private final List<String> rows = new CopyOnWriteArrayList<>();
    private final Queue<Runnable> enumerationHooks = new ArrayDeque<>();

    /** Creates an empty table with the comma-separated columns in {@code header}. */
    public InMemoryRangeSource(String header, String... primaryKey) {
        this.header = header;
        this.primaryKey = List.of(primaryKey);
    }

    public void insertRows(String... newRows) {
        rows.addAll(List.of(newRows));
    }

    /** Runs {@code hook} once, after a range has been planned and before the engine receives it. */
    public void runAfterNextEnumeration(Runnable hook) {
        enumerationHooks.add(hook);
    }

    @Override
    List<String> getLines(SourceItem item) {
        RowRange range = (RowRange) item.range();
        return Stream.concat(
                        Stream.of(header), rows.stream().limit(range.endIndex).skip(range.startIndex))
                .toList();
    }

    @Override
    Checkpoint createCheckpoint(SourceItem item) {
        return new Checkpoint(0, "", null, Integer.toString(((RowRange) item.range()).endIndex));
    }

    @Override
    public String getRoot() {
        return "database/";
    }

    @Override
    public SourceCapabilities getCapabilities() {
        return SourceCapabilities.RANGES;
    }

    @Override
    public TableDataset getDataset() {
        return this;
    }

    @Override
    public Iterator<List<SourceItem>> enumerateItems(LedgerLookup ledger, ScanOptions options) {
        LedgerEntry entry = ledger.findEntry(NAME).orElse(null);
        boolean resumes = entry != null && options.isIncremental();
        int startIndex = resumes ? Integer.parseInt(entry.checkpoint().cursor()) : 0;
        if (resumes && startIndex == rows.size()) {
            return Collections.emptyIterator();
        }
        SourceItem item = SourceItem.ofRange(NAME, new RowRange(entry, startIndex, rows.size()));
        if (!enumerationHooks.isEmpty()) {
            enumerationHooks.remove().run();
        }
        return List.of(List.of(item)).iterator();
    }

    @Override
    public List<String> getPrimaryKey() {
        return primaryKey;
    }

    @Override
    public SourceTable identifyTable() {
        return new SourceTable(TableIdentity.ofLocation(NAME));
    }

    @Override
    public boolean hasCursor() {
        return true;
    }

    @Override
    public CursorStatus getCursorStatus(@Nullable Checkpoint checkpoint) {
        return CursorStatus.ofColumn("row_count", checkpoint == null ? null : checkpoint.cursor());
    }
}
