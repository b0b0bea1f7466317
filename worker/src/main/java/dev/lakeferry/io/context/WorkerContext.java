package dev.lakeferry.io.context;

import dev.lakeferry.io.temp.TempStorage;
import java.nio.file.Path;
import java.time.InstantSource;

/** The resources of one worker process. No other class reads the heap size, the processor count, the time or the temporary directory. */
public record WorkerContext(
        MemoryManager memory,
        TaskExecutor executor,
        InstantSource clock,
        TempStorage tempStorage,
        SizeLimits sizeLimits) {
    /**
     * Limits on the units of work. Tests lower them, so that small inputs have many splits and commits.
     *
     * @param maxSplitBytes the limit on the split size that a destination prefers
     * @param maxGroupBytes the source bytes at which a commit group is closed
     */
    public record SizeLimits(long maxSplitBytes, long maxGroupBytes) {}

    /** Large enough to amortize the commit cost, and small enough to limit the work repeated after a crash. */
    private static final long DEFAULT_GROUP_BYTES = 256 << 20;

    /** Creates the context of this JVM. System properties override the parallelism and the size limits. */
    public static WorkerContext create() {
        Runtime runtime = Runtime.getRuntime();
        MemoryManager memory = new MemoryManager(runtime.maxMemory());
        return new WorkerContext(
                memory,
                new TaskExecutor(Integer.getInteger(
                        "lakeferry.parallelism", Math.min(runtime.availableProcessors(), memory.getMaxTaskCount()))),
                InstantSource.system(),
                new TempStorage(Path.of(System.getProperty("java.io.tmpdir"))),
                new SizeLimits(
                        Long.getLong("lakeferry.maxSplitBytes", Long.MAX_VALUE),
                        Long.getLong("lakeferry.maxGroupBytes", DEFAULT_GROUP_BYTES)));
    }
}
