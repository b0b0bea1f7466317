package dev.lakeferry.engine.commit;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.error.Futures;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.pipeline.BatchPipeline;
import dev.lakeferry.engine.pipeline.ItemResult;
import dev.lakeferry.engine.pipeline.PipelineOptions;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.source.FileChangedException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Writes the rows of consecutive commit groups concurrently, each in its own transaction. The caller commits them in order.
 *
 * <p>The write of a group is speculative. It is kept only if all earlier groups were written without a failure and without new
 * format hints, because it then has the rows that a sequential load would have written. Closing the writer rolls back all
 * transactions that it still owns.
 */
final class ConcurrentGroupWriter implements AutoCloseable {
    /** The write of one group. Its {@code warnings} apply only if it is committed. */
    record GroupWrite(
            CommitGroup group,
            TargetSchema targetSchema,
            Transaction transaction,
            WarningCollector warnings,
            FutureTask<StepResult<List<ItemResult>>> task) {
        /** Returns the result of the write, or throws its failure. */
        StepResult<List<ItemResult>> awaitResult() {
            return Futures.await(task);
        }
    }

    private final LoadContext load;
    private final List<GroupWrite> writes = new ArrayList<>();

    /** Takes over {@code transactions}, and pairs each with the element of {@code groups} that has its index. */
    ConcurrentGroupWriter(LoadContext load, TableState base, List<CommitGroup> groups, List<Transaction> transactions) {
        this.load = load;
        for (Transaction transaction : transactions) {
            int index = writes.size();
            writes.add(new GroupWrite(
                    groups.get(index),
                    load.createTargetSchema(base),
                    transaction,
                    new WarningCollector(),
                    new FutureTask<>(() -> writeGroup(index))));
        }
    }

    /**
     * Runs the writes until they have ended, and rolls back those that are not kept. The last kept write can have aborted.
     *
     * @return false if a write failed, in which case its group must be loaded sequentially to find the cause
     */
    boolean writeGroups() {
        load.progress().resetUncommittedRows();
        int keptCount;
        try (ExecutorService threads = load.workerContext().executor().createComputePool("group", writes.size())) {
            try {
                writes.forEach(write -> threads.execute(write.task));
                keptCount = awaitLastValidWrite() + 1;
            } finally {
                cancelWrites(0);
            }
        }
        Future<?> lastTask = writes.get(keptCount - 1).task;
        boolean hasFailed = lastTask.state() == Future.State.FAILED
                && (lastTask.exceptionNow() instanceof Failure
                        || lastTask.exceptionNow() instanceof FileChangedException);
        closeWrites(hasFailed ? keptCount - 1 : keptCount);
        return !hasFailed;
    }

    boolean hasWrites() {
        return !writes.isEmpty();
    }

    /** Returns the first kept write, whose transaction the caller must close. */
    GroupWrite removeWrite() {
        return writes.removeFirst();
    }

    /** Returns the index of the first write that invalidates those after it, or of the last write. */
    private int awaitLastValidWrite() {
        for (int index = 0; ; index++) {
            GroupWrite write = writes.get(index);
            if (!awaitSuccess(write) || hasNewHints(write) || index == writes.size() - 1) {
                return index;
            }
        }
    }

    private static boolean awaitSuccess(GroupWrite write) {
        try {
            return write.task.get() instanceof StepResult.Success;
        } catch (ExecutionException e) {
            return false;
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        }
    }

    private static boolean hasNewHints(GroupWrite write) {
        return write.targetSchema.getHints().hasNewHints();
    }

    private StepResult<List<ItemResult>> writeGroup(int index) {
        GroupWrite write = writes.get(index);
        int parallelism = load.workerContext().executor().parallelism();
        PipelineOptions options = new PipelineOptions(
                Math.ceilDiv(parallelism - index, writes.size()),
                write.warnings,
                () -> writes.subList(0, index).forEach(earlier -> {
                    var _ = earlier.awaitResult();
                }),
                () -> {
                    if (hasNewHints(write)) {
                        cancelWrites(index + 1);
                    }
                });
        return new BatchPipeline(load, write.targetSchema, write.transaction, options)
                .run(write.group.getItems())
                .map(results -> {
                    write.transaction.finishConcurrentWrite();
                    return results;
                });
    }

    private void cancelWrites(int startIndex) {
        writes.subList(startIndex, writes.size()).forEach(write -> write.task.cancel(true));
    }

    private void closeWrites(int startIndex) {
        while (writes.size() > startIndex) {
            writes.removeLast().transaction.close();
        }
    }

    @Override
    public void close() {
        closeWrites(0);
    }
}
