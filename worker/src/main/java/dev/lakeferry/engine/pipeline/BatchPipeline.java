package dev.lakeferry.engine.pipeline;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.SourceLocation;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.AttemptResult.SchemaMismatch;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.StepResult.Aborted;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.pipeline.TaskEvent.FragmentReady;
import dev.lakeferry.engine.pipeline.TaskEvent.SplitFinished;
import dev.lakeferry.engine.pipeline.TaskEvent.SplitStarted;
import dev.lakeferry.engine.pipeline.TaskEvent.TaskFailed;
import dev.lakeferry.engine.pipeline.TaskEvent.TaskFinished;
import dev.lakeferry.engine.schema.StreamHints;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.source.SourceItem;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jspecify.annotations.Nullable;

/**
 * Reads items into a transaction. Each {@link SplitTask} takes its splits from source bytes to encoded fragments on one thread. The
 * calling thread writes the fragments in source order, so that the row order and the first error are the same for any parallelism.
 */
public final class BatchPipeline {
    /** Tasks beyond the running ones: one whose fragments are being written, and one that is prefetching. */
    private static final int EXTRA_TASKS = 2;

    /** Small enough that the fragments of a task fit in its queue, so that it need not wait for the tasks before it. */
    private static final long DEFAULT_TASK_BYTES = 4 << 20;

    private final LoadContext load;
    private final TargetSchema targetSchema;
    private final Transaction transaction;
    private final PipelineOptions options;

    private final Queue<SplitProcessor> idleProcessors = new ConcurrentLinkedQueue<>();
    private final List<ItemResult> results = new ArrayList<>();
    private @Nullable ItemAssembler currentItem;

    public BatchPipeline(
            LoadContext load, TargetSchema targetSchema, Transaction transaction, PipelineOptions options) {
        this.load = load;
        this.targetSchema = targetSchema;
        this.transaction = transaction;
        this.options = options;
    }

    /** Returns a result for each of {@code items}. After any other outcome, neither this pipeline nor its transaction can be reused. */
    public StepResult<List<ItemResult>> run(List<SourceItem> items) {
        results.clear();
        int parallelism = options.threadCount();
        long taskBytes = Math.min(
                transaction.getPreferredTaskBytes().orElse(DEFAULT_TASK_BYTES),
                load.workerContext().sizeLimits().maxSplitBytes());
        TaskPlanner planner = new TaskPlanner(load.source(), targetSchema, items, taskBytes);
        Deque<SplitTask> tasks = new ArrayDeque<>();
        try (TaskScheduler scheduler = createScheduler(parallelism)) {
            while (planner.hasNext() || !tasks.isEmpty()) {
                while (tasks.size() < parallelism + EXTRA_TASKS && planner.hasNext()) {
                    tasks.add(planner.next());
                    scheduler.submit(tasks.getLast());
                }
                if (writeTask(tasks.remove()) instanceof Restart restart) {
                    return new Aborted<>(restart);
                }
                options.taskListener().run();
            }
        } finally {
            load.source().releaseSplits();
        }
        return new Success<>(List.copyOf(results));
    }

    private TaskScheduler createScheduler(int threadCount) {
        return new TaskScheduler(
                load.source(),
                targetSchema.createReadOptions(),
                options.memoryGate(),
                () -> new SplitProcessor(targetSchema, transaction::createEncoder),
                idleProcessors,
                load.workerContext().executor().createComputePool("split", threadCount));
    }

    private AttemptResult writeTask(SplitTask task) {
        Iterator<SplitTask.Input> inputs = task.getInputs().iterator();
        StreamHints splitHints = null;
        while (true) {
            TaskEvent event = task.takeEvent();
            switch (event) {
                case SplitStarted(ResumePosition start, StreamHints hints) -> {
                    ItemContext item = inputs.next().item();
                    currentItem = currentItem == null ? new ItemAssembler(item) : currentItem;
                    Optional<ResumePosition> correctStart = currentItem.startSplit(start);
                    if (correctStart.isPresent()) {
                        task.cancel();
                        return rerunTask(task.withStart(correctStart.get()));
                    }
                    splitHints = hints;
                }
                case FragmentReady ready -> {
                    ready.fragment().writeAction().run();
                    load.progress().addUncommittedRows(ready.rowCount());
                    task.releaseFragment(ready);
                }
                case SplitFinished split -> {
                    if (acceptHints(splitHints) instanceof Restart restart) {
                        return restart;
                    }
                    finishSplit(split);
                }
                case TaskFinished(AttemptResult result) -> {
                    return acceptHints(splitHints).andThen(() -> correctLine(result));
                }
                case TaskFailed(Throwable cause) -> {
                    // A value may have failed only because of a wrong assumption about its decimal mark.
                    return acceptHints(splitHints).andThen(() -> {
                        throw ExceptionUtils.asRuntimeException(
                                cause instanceof Failure failure && currentItem != null
                                        ? currentItem.correctLine(failure)
                                        : cause);
                    });
                }
            }
        }
    }

    /** Uses an additional thread, because the others can all be waiting for this task to be written. */
    private AttemptResult rerunTask(SplitTask task) {
        try (TaskScheduler scheduler = createScheduler(1)) {
            scheduler.submit(task);
            return writeTask(task);
        }
    }

    /** Hints count only once the start of their split is verified. */
    private AttemptResult acceptHints(@Nullable StreamHints splitHints) {
        if (splitHints != null) {
            targetSchema.getHints().addObservations(splitHints);
        }
        return targetSchema.checkDecimalMarks();
    }

    private void finishSplit(SplitFinished split) {
        ItemAssembler item = requireNonNull(currentItem);
        item.finishSplit(split);
        if (item.hasAllSplits()) {
            results.add(item.completeItem(targetSchema, options.warnings()));
            currentItem = null;
        }
    }

    private AttemptResult correctLine(AttemptResult result) {
        return result instanceof SchemaMismatch(SourceLocation location, String problem) && currentItem != null
                ? new SchemaMismatch(currentItem.correctLocation(location), problem)
                : result;
    }
}
