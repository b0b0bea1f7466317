package dev.lakeferry.console;

import dev.lakeferry.protocol.RunProgress;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Polls the progress of a run at a fixed interval, and notifies a listener when it has changed. */
public final class ProgressReporter implements AutoCloseable {
    private final ScheduledExecutorService scheduler = Executors.newSingleThreadScheduledExecutor(
            Thread.ofPlatform().name("progress").daemon().factory());
    private RunProgress lastReported = RunProgress.NONE;

    public ProgressReporter(Duration interval, Supplier<RunProgress> progressSupplier, Consumer<RunProgress> listener) {
        var _ = scheduler.scheduleWithFixedDelay(
                () -> {
                    RunProgress current = progressSupplier.get();
                    if (!current.equals(lastReported)) {
                        lastReported = current;
                        listener.accept(current);
                    }
                },
                interval.toMillis(),
                interval.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        scheduler.close();
    }
}
