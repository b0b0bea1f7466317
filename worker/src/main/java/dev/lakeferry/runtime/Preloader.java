package dev.lakeferry.runtime;

import dev.lakeferry.common.Json;
import dev.lakeferry.io.context.TaskExecutor;
import dev.lakeferry.ledger.commitlog.CommitHeader;
import dev.lakeferry.ledger.commitlog.CommitLogEntry;
import dev.lakeferry.protocol.RunIdentity;
import dev.lakeferry.protocol.RunPlan;
import dev.lakeferry.runtime.manifest.SpecBinder;
import dev.lakeferry.spi.ledger.AttemptCounts;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.math.BigDecimal;
import java.util.List;
import java.util.UUID;

/**
 * Initializes the libraries that a run needs on a daemon thread, in the order of their first use, while the main thread
 * parses its input. No result depends on that thread.
 *
 * <p>Two threads can deadlock in the static initializers of classes that refer to each other, as Jackson's tree nodes
 * do. Do not preload such classes.
 */
public final class Preloader {
    private Preloader() {}

    /** Starts preloading for a command that reads manifests. */
    public static void startForManifests(TaskExecutor executor) {
        startThread(executor, SpecBinder::createDeserializers);
    }

    /** Starts preloading for a command that reads a {@link RunPlan}. */
    public static void startForPlan(TaskExecutor executor) {
        startThread(executor, () -> Json.prepareType(RunPlan.class));
    }

    private static void startThread(TaskExecutor executor, Runnable preloadSpecs) {
        executor.startThread(() -> {
            preloadSpecs.run();
            var _ = UUID.randomUUID();
            var _ = BigDecimal.valueOf(0);
            openJars();
            // Jackson would otherwise create the serializer of a list's elements only when it writes one.
            List.of(
                            CommitHeader.class,
                            CommitLogEntry.class,
                            StoredColumn.class,
                            RunIdentity.class,
                            AttemptCounts.class,
                            Provenance.StreamRecord.class)
                    .forEach(Json::prepareType);
        });
    }

    /**
     * Opens every jar by searching for a resource that none has. JDBC, the Azure SDK and {@link System#exit} all search
     * the class path for service providers.
     */
    private static void openJars() {
        ClassLoader.getSystemResource("absent");
    }
}
