package dev.lakeferry.connector.memory;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitResult;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** The splits, hooks and recorded calls of the sources whose items are lines of text. {@link LineReader} defines the format. */
public abstract sealed class InMemorySource implements Source permits InMemoryFileSource, InMemoryRangeSource {
    /** Small enough that most items of a test have several splits. */
    private static final int MAX_SPLIT_ROWS = 2;

    /** The lines of {@code item} from {@code startIndex} up to, but excluding, {@code endIndex}. */
    private record LineSplit(SourceItem item, int startIndex, int endIndex) implements Split {
        @Override
        public long getSizeBytes() {
            return 0;
        }
    }

    private final AtomicReference<Runnable> readHook = new AtomicReference<>(() -> {});
    private final List<String> readItemNames = new CopyOnWriteArrayList<>();
    private Consumer<List<LedgerEntry>> acknowledgementListener = _ -> {};

    /**
     * Returns the header and the rows of {@code item}.
     *
     * @throws FileChangedException if that version no longer exists
     */
    abstract List<String> getLines(SourceItem item);

    abstract Checkpoint createCheckpoint(SourceItem item);

    /** Runs {@code hook} once, after the items have been enumerated and before the first of them is divided or read. */
    public final void runBeforeNextRead(Runnable hook) {
        readHook.set(hook);
    }

    public final void setAcknowledgementListener(Consumer<List<LedgerEntry>> listener) {
        acknowledgementListener = listener;
    }

    /** Returns the name of the item of each split that has been opened since the previous call. */
    public final List<String> takeReadItemNames() {
        List<String> names = List.copyOf(readItemNames);
        readItemNames.clear();
        return names;
    }

    @Override
    public final void acknowledgeCommit(List<LedgerEntry> entries) {
        acknowledgementListener.accept(entries);
    }

    @Override
    public final List<Split> planSplits(SourceItem item, ReadOptions options, long targetBytes) {
        runReadHook();
        int lineCount = getLines(item).size();
        if (lineCount == 1) {
            return List.of(new Split.WholeItem(item));
        }
        return IntStream.iterate(1, start -> start < lineCount, start -> start + MAX_SPLIT_ROWS)
                .<Split>mapToObj(start -> new LineSplit(item, start, Math.min(start + MAX_SPLIT_ROWS, lineCount)))
                .toList();
    }

    @Override
    public final SplitSequence openSplits(List<Split> splits, ReadOptions options) {
        runReadHook();
        return new SplitSequence() {
            private int splitIndex = -1;

            @Override
            public BatchReader openNextSplit() {
                return openSplit(splits.get(++splitIndex), options);
            }

            @Override
            public SplitResult finishSplit() {
                return new SplitResult.OfWholeItem(
                        createCheckpoint(splits.get(splitIndex).item()));
            }

            @Override
            public void close() {}
        };
    }

    private void runReadHook() {
        readHook.getAndSet(() -> {}).run();
    }

    private BatchReader openSplit(Split split, ReadOptions options) {
        SourceItem item = split.item();
        readItemNames.add(item.name());
        List<String> lines = getLines(item);
        SourceProperties properties =
                new SourceProperties(item.name(), item.range() == null ? FileFormat.CSV : null, ValueFormat.DEFAULT);
        return split instanceof LineSplit(SourceItem _, int startIndex, int endIndex)
                ? new LineReader(properties, lines.subList(0, endIndex), startIndex, options)
                : new LineReader(properties, lines, 1, options);
    }
}
