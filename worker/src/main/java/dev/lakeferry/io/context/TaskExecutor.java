package dev.lakeferry.io.context;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Creates the worker's threads. None belongs to the common fork-join pool, on which the Azure SDK's blocking calls can hang, and
 * none keeps the JVM alive. The caller shuts down each executor service, which cancels only its own tasks.
 *
 * @param parallelism the number of tasks that compute at once
 */
public record TaskExecutor(int parallelism) {
    /** Creates a pool of at most {@code threadCount} platform threads, which starts tasks in the order of their submission. */
    public ExecutorService createComputePool(String name, int threadCount) {
        return Executors.newFixedThreadPool(
                threadCount, Thread.ofPlatform().name(name + "-", 0).daemon().factory());
    }

    /** Creates an executor that gives each blocking call its own virtual thread. */
    public ExecutorService createIoExecutor() {
        return Executors.newVirtualThreadPerTaskExecutor();
    }

    /** Runs {@code task} on a new platform thread. */
    public void startThread(Runnable task) {
        Thread.ofPlatform().daemon().start(task);
    }

    /** Runs {@code task}, which mostly waits for I/O, on a new virtual thread. */
    public void startIoTask(Runnable task) {
        Thread.startVirtualThread(task);
    }
}
