package dev.lakeferry.engine;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;

import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.identity.LoadBinder;
import dev.lakeferry.engine.identity.SourceBinding;
import dev.lakeferry.engine.identity.SourcePolicy;
import dev.lakeferry.engine.identity.StreamContext;
import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.engine.report.LoadProgress;
import dev.lakeferry.engine.report.WarningCollector;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.spi.destination.Destination;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.source.Source;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads one source into one table, each file or row exactly once. */
public final class StreamLoader {

    private final StreamContext context;
    private final LoadPolicy policy;
    private final Shard shard;
    private final LoadProgress progress;
    private final WorkerContext workerContext;

    /** The binding of the latest attempt; null until the source has been resolved. */
    private @Nullable SourceBinding binding;

    public StreamLoader(
            Source source,
            Destination destination,
            LoadPolicy policy,
            SourcePolicy sourcePolicy,
            CommittedRuns.StreamRun run,
            Shard shard,
            LoadProgress progress,
            WorkerContext workerContext) {
        this.workerContext = workerContext;
        this.context = new StreamContext(source, destination, sourcePolicy, run);
        this.shard = shard;
        this.policy = policy;
        this.progress = progress;
    }

    /** Stops with a {@link Failure} at the first file that cannot be loaded. The files before it are committed, unless they were to replace the table. */
    public void run() {
        try {
            runUntilCompleted(this::runAttempt);
        } catch (Failure.BadData e) {
            try {
                reportCursor();
            } catch (RuntimeException lookupFailure) {
                e.addSuppressed(lookupFailure);
            }
            throw e;
        }
        reportCursor();
    }

    private void reportCursor() {
        if (binding != null) {
            progress.setCursor(binding.summarizeProgress());
        }
    }

    public StreamContext getContext() {
        return context;
    }

    public LoadPolicy getPolicy() {
        return policy;
    }

    public WarningCollector getWarnings() {
        return progress.getWarnings();
    }

    LoadScope planLoadScope(TableState target) {
        return LoadScope.of(policy, context.run(), shard, target);
    }

    public LoadContext createLoad(LoadScope loadScope, SourceBinding resolved, RetryHints retryHints) {
        binding = resolved;
        return new LoadContext(
                context.source(),
                context.destination(),
                resolved,
                policy,
                loadScope,
                retryHints,
                progress,
                workerContext);
    }

    private AttemptResult runAttempt(TableState target, RetryHints retryHints) {
        binding = context.findRecordedBinding(target.committedRuns().resolveProvenance());
        List<LoadContext> loads = LoadBinder.bindLoads(List.of(this), _ -> planLoadScope(target), target, retryHints);
        if (loads.isEmpty()) {
            return COMPLETED;
        }
        LoadContext load = loads.getFirst();
        return new LoadAttempt(load)
                .run(target)
                .andThen(() -> !load.loadScope().isReplace() && isUnrecorded(load, target)
                        ? recordProvenance(load)
                        : COMPLETED);
    }

    private static boolean isUnrecorded(LoadContext load, TableState target) {
        return target.exists()
                && !target.committedRuns().runs().isEmpty()
                && !target.committedRuns()
                        .resolveProvenance()
                        .withoutInstanceIds()
                        .equals(load.binding().provenance().withoutInstanceIds());
    }

    /** A run that had no rows to commit still records its source, or a later change of it could not be detected. */
    private static AttemptResult recordProvenance(LoadContext load) {
        TableState current = load.destination().loadTableState();
        if (isUnrecorded(load, current)) {
            WritePlan writePlan = new WritePlan(
                    List.of(),
                    List.of(),
                    WritePlan.WriteMode.KEEP_EXISTING,
                    null,
                    load.loadScope().run());
            try (Transaction transaction = load.destination().beginTransaction(current, writePlan)) {
                if (transaction.commit() == Transaction.Outcome.UNKNOWN) {
                    return new Conflict("the connection was lost during a commit");
                }
            }
        }
        return COMPLETED;
    }

    void runUntilCompleted(RetryLoop.Attempt attempt) {
        new RetryLoop(context.destination(), progress).runUntilCompleted(attempt);
    }
}
