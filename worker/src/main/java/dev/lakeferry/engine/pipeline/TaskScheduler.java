package dev.lakeferry.engine.pipeline;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Completed;
import dev.lakeferry.engine.pipeline.TaskEvent.TaskFailed;
import dev.lakeferry.engine.pipeline.TaskEvent.TaskFinished;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SplitSequence;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.function.Supplier;

/** Runs tasks on a fixed number of threads, in the order of their submission. Only the transaction's thread calls it. */
final class TaskScheduler implements AutoCloseable {
    private final Source source;
    private final ReadOptions readOptions;
    private final Runnable memoryGate;
    private final Supplier<SplitProcessor> processorFactory;
    private final Queue<SplitProcessor> idleProcessors;
    private final ExecutorService threads;

    /** The readers that are prefetching, and that no thread has taken over yet. */
    private final Map<SplitTask, SplitSequence> unstartedTasks = new ConcurrentHashMap<>();

    private final Set<SplitTask> unfinishedTasks = ConcurrentHashMap.newKeySet();

    TaskScheduler(
            Source source,
            ReadOptions readOptions,
            Runnable memoryGate,
            Supplier<SplitProcessor> processorFactory,
            Queue<SplitProcessor> idleProcessors,
            ExecutorService threads) {
        this.source = source;
        this.readOptions = readOptions;
        this.memoryGate = memoryGate;
        this.processorFactory = processorFactory;
        this.idleProcessors = idleProcessors;
        this.threads = threads;
    }

    /** Starts prefetching for {@code task}, and queues it. */
    void submit(SplitTask task) {
        unstartedTasks.put(
                task,
                source.openSplits(
                        task.getInputs().stream().map(SplitTask.Input::split).toList(),
                        readOptions.withAllocationGate(totalBytes -> awaitMemory(task, totalBytes))));
        unfinishedTasks.add(task);
        threads.execute(() -> runTask(task));
    }

    private void awaitMemory(SplitTask task, long totalBytes) {
        task.awaitMemory(totalBytes);
        if (task.hasExceededShare()) {
            memoryGate.run();
        }
    }

    private void runTask(SplitTask task) {
        AttemptResult result;
        try (SplitSequence readers = requireNonNull(unstartedTasks.remove(task))) {
            SplitProcessor processor = Objects.requireNonNullElseGet(idleProcessors.poll(), processorFactory);
            task.setMemoryReleaser(() -> {
                idleProcessors.clear();
                processor.releaseMemory(task);
            });
            result = processor.process(task, readers);
            // The next head probably needs as much memory, and cannot afford these buffers in a waiting task.
            if (result instanceof Completed && !task.hasExceededShare()) {
                idleProcessors.add(processor);
            }
        } catch (RuntimeException | Error e) {
            task.addEvent(new TaskFailed(e));
            return;
        } finally {
            unfinishedTasks.remove(task);
        }
        task.addEvent(new TaskFinished(result));
    }

    /** Stops the running tasks, and waits until they have closed their readers. */
    @Override
    public void close() {
        // An interrupt alone does not stop a task that never waits, or whose driver clears the interrupt flag.
        unfinishedTasks.forEach(SplitTask::cancel);
        threads.shutdownNow();
        threads.close();
        unstartedTasks.values().forEach(SplitSequence::close);
    }
}
