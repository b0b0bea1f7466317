package dev.lakeferry.engine.pipeline;

import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.report.WarningCollector;

/**
 * How a {@link BatchPipeline} shares the worker with concurrent pipelines.
 *
 * @param threadCount the number of tasks that run at once
 * @param memoryGate blocks until no other pipeline can have a task that exceeds its memory share
 * @param taskListener runs on the transaction's thread after the fragments of each task are written
 */
public record PipelineOptions(int threadCount, WarningCollector warnings, Runnable memoryGate, Runnable taskListener) {
    /** Returns the options of the only pipeline of {@code load}. */
    public static PipelineOptions ofExclusive(LoadContext load) {
        return new PipelineOptions(
                load.workerContext().executor().parallelism(), load.getWarnings(), () -> {}, () -> {});
    }
}
