package dev.lakeferry.engine.pipeline;

import dev.lakeferry.common.error.Futures;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.spi.source.Split;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Consecutive splits that one thread reads, converts and encodes, and the queue through which their fragments reach the
 * transaction's thread. That thread consumes one task at a time, which is called the head.
 */
final class SplitTask {
    /** A task waits while it has queued this much, and only the head can have larger read buffers. */
    private static final long MEMORY_SHARE_BYTES = 6 << 20;

    /** A split, with the state that all splits of its item share. */
    record Input(Split split, ItemContext item) {}

    private record MemoryReleaser(Thread thread, Runnable action) {}

    private final List<Input> inputs;
    private final Deque<TaskEvent> events = new ArrayDeque<>();
    private long queuedBytes;
    private boolean hasEvents;
    private boolean isHead;
    private volatile boolean hasExceededShare;
    private boolean isCancelled;
    private volatile @Nullable MemoryReleaser memoryReleaser;

    SplitTask(List<Input> inputs) {
        this.inputs = inputs;
    }

    List<Input> getInputs() {
        return inputs;
    }

    /** Returns a task that reads the same splits, the first of them from {@code start}. */
    SplitTask withStart(ResumePosition start) {
        List<Input> corrected = new ArrayList<>(inputs);
        corrected.set(0, new Input(inputs.getFirst().split.withStart(start), inputs.getFirst().item));
        return new SplitTask(corrected);
    }

    synchronized void addEvent(TaskEvent event) {
        if (isCancelled) {
            discardEvent(event);
            return;
        }
        if (event instanceof TaskEvent.FragmentReady ready) {
            queuedBytes += ready.retainedBytes();
        }
        events.add(event);
        // Waking the consumer twice for each small file would cost more than reading it. Only the first start can be
        // wrong.
        if (!hasEvents || !(event instanceof TaskEvent.SplitStarted || event instanceof TaskEvent.SplitFinished)) {
            notifyAll();
        }
        hasEvents = true;
    }

    /** Blocks while the queue is full. One fragment can exceed the limit. Throws if the task is cancelled. */
    void awaitCapacity() {
        waitUntil(() -> queuedBytes < MEMORY_SHARE_BYTES);
    }

    /** Makes the calling thread run {@code action} the first time that its reader needs more than the task's share. */
    void setMemoryReleaser(Runnable action) {
        memoryReleaser = new MemoryReleaser(Thread.currentThread(), action);
    }

    /** Implements {@link AllocationGate}. */
    void awaitMemory(long totalBytes) {
        if (totalBytes > MEMORY_SHARE_BYTES) {
            hasExceededShare = true;
            MemoryReleaser releaser = memoryReleaser;
            if (releaser != null && releaser.thread.equals(Thread.currentThread())) {
                memoryReleaser = null;
                releaser.action.run();
            }
            waitUntil(() -> isHead);
        }
    }

    /** Returns whether a reader has needed the memory that only the head can have. */
    boolean hasExceededShare() {
        return hasExceededShare;
    }

    /** Makes this task the head, and waits for its next event. */
    synchronized TaskEvent takeEvent() {
        if (!isHead) {
            isHead = true;
            notifyAll();
        }
        waitUntil(() -> !events.isEmpty());
        return events.remove();
    }

    synchronized void releaseFragment(TaskEvent.FragmentReady written) {
        written.release().run();
        queuedBytes -= written.retainedBytes();
        notifyAll();
    }

    /** Discards the task's output, and makes its thread stop before the next batch. */
    synchronized void cancel() {
        isCancelled = true;
        events.forEach(SplitTask::discardEvent);
        events.clear();
        notifyAll();
    }

    private static void discardEvent(TaskEvent event) {
        if (event instanceof TaskEvent.FragmentReady ready) {
            ready.fragment().discardAction().run();
        }
    }

    private synchronized void waitUntil(BooleanSupplier condition) {
        try {
            while (!isCancelled && !condition.getAsBoolean()) {
                wait();
            }
        } catch (InterruptedException e) {
            throw Futures.createInterruptedFailure();
        }
        if (isCancelled) {
            throw Futures.createInterruptedFailure();
        }
    }
}
