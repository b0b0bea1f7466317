package dev.lakeferry.spi.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.lakeferry.connector.memory.TextRows;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * What every {@link Source} must do. The data has the integer column {@code id}, which is also the cursor, and the text column
 * {@code name}. The contract calls the source as the engine does, and plans each run on a new instance.
 */
public abstract class SourceContract {
    private static final int ROW_COUNT = 500;
    private static final long SPLIT_BYTES = 1 << 10;

    private record ItemContent(List<Map<String, String>> rows, Checkpoint checkpoint) {}

    private final Map<String, LedgerEntry> ledger = new HashMap<>();
    private Source source;

    /** Adds rows after all existing ones. The first call of a test creates the table or the directory. */
    protected abstract void insertRows(List<Map<String, String>> rows) throws Exception;

    /** Creates a source for the rows, as a new run would. */
    protected abstract Source createSource() throws Exception;

    /** Returns whether the first rows, which take about 6 kB, are divided into several splits of 1 KiB. */
    protected boolean dividesItems() {
        return false;
    }

    /** Formats {@code rows} as comma-separated lines without a header. */
    protected static String[] formatLines(List<Map<String, String>> rows) {
        return rows.stream().map(row -> row.get("id") + "," + row.get("name")).toArray(String[]::new);
    }

    @BeforeEach
    void insertFirstRows() throws Exception {
        insertRows(generateRows(0, ROW_COUNT));
        source = createSource();
    }

    @Test
    void enumeratesItemsThatMatchItsDataset() {
        assertThat(enumerateItems(true)).isNotEmpty().allSatisfy(item -> {
            assertThat(item.name()).startsWith(source.getRoot());
            switch (source.getDataset()) {
                case FileDataset files -> {
                    assertThat(item.range()).isNull();
                    assertThat(files.streamFiles()).contains(item);
                    assertThat(files.hasFile(item.name())).isTrue();
                    assertThat(files.selectsFile(item.name(), item.modified())).isTrue();
                }
                case TableDataset table -> {
                    assertThat(item.range().previousEntry()).isNull();
                    assertThat(table.identifyTable().identity().location()).isEqualTo(item.name());
                }
            }
        });
    }

    @Test
    void readsAllRowsOfSplitsInOrder() {
        SourceItem item = getOnlyItem();

        assertThat(planSplits(item)).hasSizeGreaterThan(dividesItems() ? 1 : 0);
        assertThat(readSplits(item).rows).isEqualTo(generateRows(0, ROW_COUNT));
    }

    @Test
    void readsItemAgainWithSameRowsAndCheckpoint() {
        SourceItem item = getOnlyItem();
        ItemContent expected = readSplits(item);

        assertThat(readWholeItem(item, ReadOptions.ALL_COLUMNS)).isEqualTo(expected);
        assertThat(readSplits(item)).isEqualTo(expected);
    }

    /** A reader may return other columns too, and the checkpoint must not depend on the cursor column being selected. */
    @Test
    void readsProjectedColumn() throws Exception {
        SourceItem item = getOnlyItem();
        ItemContent content = readWholeItem(item, ReadOptions.of("name"::equals));

        assertThat(content.rows.stream().map(row -> row.get("name")).toList())
                .isEqualTo(generateRows(0, ROW_COUNT).stream()
                        .map(row -> row.get("name"))
                        .toList());
        commitItem(item, content);
        assertThat(loadNewRows()).isEmpty();
    }

    @Test
    void findsNoRowsAfterCheckpoint() throws Exception {
        assertThat(loadNewRows()).hasSize(ROW_COUNT);

        assertThat(loadNewRows()).isEmpty();
    }

    /** A table without a cursor can only tell that it has changed, and is then read in full. */
    @Test
    void findsRowsInsertedAfterCheckpoint() throws Exception {
        loadNewRows();
        insertRows(generateRows(ROW_COUNT, ROW_COUNT + 3));

        boolean readsAllRows = source.getDataset() instanceof TableDataset table && !table.hasCursor();
        assertThat(loadNewRows().stream()
                        .sorted(Comparator.comparingInt(row -> Integer.parseInt(row.get("id"))))
                        .toList())
                .isEqualTo(generateRows(readsAllRows ? 0 : ROW_COUNT, ROW_COUNT + 3));
        assertThat(loadNewRows()).isEmpty();
    }

    /** A source can read rows that arrive after the enumeration in this run or in the next, but not in both or neither. */
    @Test
    void losesNoRowInsertedAfterEnumeration() throws Exception {
        assumeFalse(source.getDataset() instanceof TableDataset table && !table.hasCursor());
        SourceItem item = getOnlyItem();
        insertRows(generateRows(ROW_COUNT, ROW_COUNT + 3));

        ItemContent content = readSplits(item);
        commitItem(item, content);
        assertThat(Stream.concat(content.rows.stream(), loadNewRows().stream()).toList())
                .isEqualTo(generateRows(0, ROW_COUNT + 3));
    }

    @Test
    void ignoresCheckpointIfNotIncremental() throws Exception {
        loadNewRows();

        assertThat(enumerateItems(false).stream()
                        .flatMap(item -> readSplits(item).rows.stream())
                        .toList())
                .isEqualTo(generateRows(0, ROW_COUNT));
    }

    @Test
    void readsItemAgainAfterClosingEarly() {
        SourceItem item = getOnlyItem();
        source.openItems(List.of(item), ReadOptions.ALL_COLUMNS).close();
        try (SplitSequence readers = source.openItems(List.of(item), ReadOptions.ALL_COLUMNS)) {
            BatchReader reader = readers.openNextSplit();
            assertThat(reader.read(new Batch(reader.getSchema(), 10))).isTrue();
        }

        assertThat(readSplits(item).rows).isEqualTo(generateRows(0, ROW_COUNT));
    }

    @Test
    void opensSplitsOnSeveralThreads() throws Exception {
        SourceItem item = getOnlyItem();
        int threadCount = 4;
        CyclicBarrier barrier = new CyclicBarrier(threadCount);
        Callable<List<Map<String, String>>> task = () -> {
            barrier.await();
            return readSplits(item).rows;
        };

        try (ExecutorService executor = Executors.newFixedThreadPool(threadCount)) {
            for (Future<List<Map<String, String>>> rows : executor.invokeAll(Collections.nCopies(threadCount, task))) {
                assertThat(rows.get()).isEqualTo(generateRows(0, ROW_COUNT));
            }
        }
    }

    private static List<Map<String, String>> generateRows(int startId, int endId) {
        return IntStream.range(startId, endId)
                .mapToObj(id -> Map.of("id", Integer.toString(id), "name", "né " + id))
                .toList();
    }

    private List<SourceItem> enumerateItems(boolean isIncremental) {
        List<SourceItem> items = new ArrayList<>();
        source.enumerateItems(
                        name -> Optional.ofNullable(ledger.get(name)),
                        new ScanOptions(isIncremental, false, Assertions::fail))
                .forEachRemaining(items::addAll);
        return items;
    }

    private SourceItem getOnlyItem() {
        return assertThat(enumerateItems(true)).singleElement().actual();
    }

    /** Runs an incremental load with a new source, and returns its rows. A file is skipped if the ledger has its version. */
    private List<Map<String, String>> loadNewRows() throws Exception {
        source = createSource();
        List<Map<String, String>> rows = new ArrayList<>();
        for (SourceItem item : enumerateItems(true)) {
            LedgerEntry entry = ledger.get(item.name());
            if (source.getDataset() instanceof FileDataset files
                    && entry != null
                    && entry.file().isSameVersion(item)) {
                assertThat(files.matchesStoredChecksum(item, entry.checkpoint()))
                        .isTrue();
                continue;
            }
            if (item.range() != null) {
                assertThat(item.range().previousEntry()).isEqualTo(entry);
            }
            ItemContent content = readSplits(item);
            commitItem(item, content);
            rows.addAll(content.rows);
        }
        return rows;
    }

    private void commitItem(SourceItem item, ItemContent content) {
        LedgerEntry previous = ledger.get(item.name());
        LedgerEntry entry = new LedgerEntry(
                item.toLedgerItem(),
                content.checkpoint,
                content.rows.size() + (previous == null ? 0 : previous.rowCount()),
                previous == null ? 1 : previous.revision() + 1,
                UUID.randomUUID(),
                "sync/stream/run");
        ledger.put(item.name(), entry);
        source.acknowledgeCommit(List.of(entry));
    }

    private List<Split> planSplits(SourceItem item) {
        return source.planSplits(item, ReadOptions.ALL_COLUMNS, SPLIT_BYTES);
    }

    private ItemContent readSplits(SourceItem item) {
        return readItem(item, planSplits(item), ReadOptions.ALL_COLUMNS);
    }

    private ItemContent readWholeItem(SourceItem item, ReadOptions options) {
        return readItem(item, List.of(new Split.WholeItem(item)), options);
    }

    /** The rows are simple enough that a split which guesses its start must guess the end of the split before it. */
    private ItemContent readItem(SourceItem item, List<Split> splits, ReadOptions options) {
        List<Map<String, String>> rows = new ArrayList<>();
        List<SplitResult> results = new ArrayList<>();
        ResumePosition previousEnd = null;
        for (Split split : splits) {
            assertThat(split.item()).isEqualTo(item);
            try (SplitSequence readers = source.openSplits(List.of(split), options)) {
                BatchReader reader = readers.openNextSplit();
                if (previousEnd != null) {
                    assertThat(reader.getResumePosition().offset()).isEqualTo(previousEnd.offset());
                }
                for (Batch batch = new Batch(reader.getSchema()); reader.read(batch); ) {
                    assertThat(batch.hasRejectedRows()).isFalse();
                    rows.addAll(TextRows.formatRows(batch));
                }
                previousEnd = reader.getResumePosition();
                results.add(readers.finishSplit());
            }
        }
        return new ItemContent(rows, source.completeItem(item, results));
    }
}
