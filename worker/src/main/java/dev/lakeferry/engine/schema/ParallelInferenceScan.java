package dev.lakeferry.engine.schema;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Observes the splits of one large file in parallel, with the result of a sequential scan. Most splits only confirm the types that
 * are possible so far. Any other split is read again in order, so that errors and warnings name the first value and its real line.
 */
final class ParallelInferenceScan {
    private static final long SPLIT_BYTES = 8 << 20;

    /** A trial gives up at a record that needs a larger buffer, and leaves it to the sequential read. */
    private static final long MAX_TRIAL_BUFFER_BYTES = 6 << 20;

    /** The positions at which the reader of a split started and ended, if its format has positions. */
    private record SplitBounds(
            @Nullable ResumePosition start, @Nullable ResumePosition end) {}

    private record Trial(BatchObserver observer, Future<Optional<SplitBounds>> bounds) {}

    private final Source source;
    private final ReadOptions readOptions;
    private final Schema schema;
    private final BatchObserver observer;
    private final WorkerContext workerContext;
    private @Nullable ResumePosition position;

    /** {@code schema} has the columns at the start of the file. */
    ParallelInferenceScan(
            Source source,
            ReadOptions readOptions,
            Schema schema,
            BatchObserver observer,
            WorkerContext workerContext) {
        this.source = source;
        this.readOptions = readOptions;
        this.schema = schema;
        this.observer = observer;
        this.workerContext = workerContext;
    }

    /** Returns false if {@code file} must be read sequentially, because it has one split or gains columns. */
    boolean tryScan(SourceItem file) {
        List<Split> splits = source.planSplits(
                file,
                readOptions,
                Math.min(SPLIT_BYTES, workerContext.sizeLimits().maxSplitBytes()));
        if (splits.size() == 1 || !observeInOrder(splits.getFirst())) {
            return false;
        }
        int parallelism = workerContext.executor().parallelism();
        try (ExecutorService threads = workerContext.executor().createComputePool("inference", parallelism)) {
            try {
                Deque<Trial> trials = new ArrayDeque<>();
                for (int index = 1; index < splits.size(); index++) {
                    while (trials.size() <= parallelism && index + trials.size() < splits.size()) {
                        Split split = splits.get(index + trials.size());
                        BatchObserver fork = observer.fork();
                        trials.add(new Trial(fork, threads.submit(() -> runTrial(split, fork))));
                    }
                    if (!acceptTrial(trials.remove()) && !observeInOrder(splits.get(index))) {
                        return false;
                    }
                }
                return true;
            } finally {
                threads.shutdownNow();
            }
        }
    }

    private Optional<SplitBounds> runTrial(Split split, BatchObserver fork) {
        AllocationGate gate = bytes -> {
            if (bytes > MAX_TRIAL_BUFFER_BYTES) {
                throw FormatLimits.createMemoryLimitError("a record has", MAX_TRIAL_BUFFER_BYTES);
            }
        };
        try {
            return readSplit(split, fork, readOptions.withAllocationGate(gate));
        } catch (Failure.BadData e) {
            return Optional.empty();
        }
    }

    private boolean acceptTrial(Trial trial) {
        SplitBounds bounds = Futures.await(trial.bounds).orElse(null);
        if (bounds == null
                || (position != null
                        && position.offset() != requireNonNull(bounds.start).offset())
                || !observer.tryMerge(trial.observer)) {
            return false;
        }
        if (position != null) {
            ResumePosition end = requireNonNull(bounds.end);
            position = new ResumePosition(
                    end.offset(),
                    position.line() + end.line() - requireNonNull(bounds.start).line());
        }
        return true;
    }

    private boolean observeInOrder(Split split) {
        Optional<SplitBounds> bounds =
                readSplit(position == null ? split : split.withStart(position), observer, readOptions);
        position = bounds.map(SplitBounds::end).orElse(null);
        return bounds.isPresent();
    }

    /** Returns empty if the split has other columns than the start of the file. */
    private Optional<SplitBounds> readSplit(Split split, BatchObserver splitObserver, ReadOptions options) {
        try (SplitSequence readers = source.openSplits(List.of(split), options)) {
            BatchReader reader = readers.openNextSplit();
            ResumePosition start = reader.getResumePosition();
            Batch batch = new Batch(schema);
            while (reader.getSchema().equals(schema) && !reader.needsSequentialRead()) {
                if (!reader.read(batch)) {
                    return Optional.of(new SplitBounds(start, reader.getResumePosition()));
                }
                splitObserver.observeBatch(batch, reader);
            }
            return Optional.empty();
        }
    }
}
