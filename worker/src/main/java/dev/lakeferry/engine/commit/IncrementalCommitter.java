package dev.lakeferry.engine.commit;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;
import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.plan.RejectedFileTracker;
import dev.lakeferry.engine.schema.SchemaInferrer;
import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.destination.TableState;
import dev.lakeferry.spi.destination.Transaction;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.FileDataset;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/**
 * Commits each group in its own transaction, so that a crash or a bad file rolls back only that group. The first commit
 * adds the inferred columns. Groups that only append rows can be written concurrently, but always commit in order.
 */
public final class IncrementalCommitter {
    /** Bounds the load on the destination, whatever the worker's core count. */
    private static final int MAX_CONCURRENT_GROUPS = 4;

    /** Concurrent groups divide the threads evenly, so a much smaller one would leave its threads idle. */
    private static final int MAX_GROUP_SIZE_RATIO = 2;

    private final LoadContext load;
    private final RejectedFileTracker rejectedFiles;
    private TableState target;
    private Optional<SchemaInferrer> pendingInference;
    private int maxConcurrentGroups;

    public IncrementalCommitter(
            LoadContext load, TableState target, RejectedFileTracker rejectedFiles, Optional<SchemaInferrer> inferrer) {
        this.load = load;
        this.target = target;
        this.rejectedFiles = rejectedFiles;
        this.pendingInference = inferrer;
        this.maxConcurrentGroups = load.policy().isMerge() || !(load.source().getDataset() instanceof FileDataset)
                ? 1
                : Math.min(
                        MAX_CONCURRENT_GROUPS, load.workerContext().executor().parallelism());
    }

    public AttemptResult commit(Iterator<CommitGroup> groups) {
        Optional<SchemaInferrer.ItemFailure> inferenceFailure =
                pendingInference.flatMap(SchemaInferrer::getItemFailure);
        CommitGroupQueue queue = new CommitGroupQueue(groups);
        while (queue.hasGroups()) {
            List<CommitGroup> concurrentGroups = inferenceFailure.isEmpty() ? selectConcurrentGroups(queue) : List.of();
            if (concurrentGroups.size() > 1) {
                if (commitConcurrently(concurrentGroups, queue) instanceof Restart restart) {
                    return restart;
                }
                continue;
            }
            CommitGroup group = queue.removeGroup();
            int failedIndex = inferenceFailure
                    .map(failed -> group.findIndex(failed.item()))
                    .orElse(-1);
            if (failedIndex != 0
                    && commit(failedIndex < 0 ? group : group.slice(0, failedIndex)) instanceof Restart restart) {
                return restart;
            }
            if (failedIndex >= 0) {
                throw inferenceFailure.orElseThrow().failure();
            }
        }
        return COMPLETED;
    }

    /** Returns the leading groups of {@code queue} that can be written concurrently. */
    private List<CommitGroup> selectConcurrentGroups(CommitGroupQueue queue) {
        if (maxConcurrentGroups == 1
                || pendingInference.isPresent()
                || !target.exists()
                || !queue.peekGroups(1)
                        .getFirst()
                        .isFull(load.workerContext().sizeLimits().maxGroupBytes())
                || changesColumns(load.createTargetSchema(target))) {
            return List.of();
        }
        if (!load.destination().supportsConcurrentAppends()) {
            maxConcurrentGroups = 1;
            return List.of();
        }
        List<CommitGroup> selected = new ArrayList<>();
        LongSummaryStatistics sizes = new LongSummaryStatistics();
        for (CommitGroup group : queue.peekGroups(maxConcurrentGroups)) {
            sizes.accept(group.getUnreadBytes());
            if (!group.getReplacedFileNames().isEmpty() || sizes.getMax() > MAX_GROUP_SIZE_RATIO * sizes.getMin()) {
                break;
            }
            selected.add(group);
        }
        return List.copyOf(selected);
    }

    /**
     * Commits a prefix of {@code groups}, and removes it from {@code queue}. After a failure, the rest of the plan is loaded
     * sequentially, so that the error and the committed files do not depend on timing.
     */
    private AttemptResult commitConcurrently(List<CommitGroup> groups, CommitGroupQueue queue) {
        WritePlan writePlan = TransactionRunner.createWritePlan(load, load.createTargetSchema(target));
        List<Transaction> transactions = load.destination().beginConcurrentAppends(target, writePlan, groups.size());
        if (transactions.size() < groups.size()) {
            maxConcurrentGroups = Math.max(1, transactions.size());
        }
        try (ConcurrentGroupWriter writer = new ConcurrentGroupWriter(load, target, groups, transactions)) {
            if (transactions.size() < 2) {
                return COMPLETED;
            }
            if (!writer.writeGroups()) {
                maxConcurrentGroups = 1;
            }
            while (writer.hasWrites()) {
                ConcurrentGroupWriter.GroupWrite write = writer.removeWrite();
                try {
                    if (TransactionRunner.commitWrite(load, target, write) instanceof Restart restart) {
                        return restart;
                    }
                } catch (Failure e) {
                    // A retry would wait for the whole lock timeout again.
                    if (e.getErrorCode() == ErrorCode.DATABASE_LOCKED) {
                        throw e;
                    }
                    // The server can have terminated the transaction because it was idle while others were written.
                    // If the commit did succeed, the ledger rejects a second one.
                    maxConcurrentGroups = 1;
                    return COMPLETED;
                }
                var _ = queue.removeGroup();
                if (refreshTarget(write.targetSchema()) instanceof Restart restart) {
                    return restart;
                }
            }
            return COMPLETED;
        }
    }

    /**
     * Commits {@code group}. On failure, bisects it to isolate the failing file and commit the files before it, whether
     * the reader or the destination raised the error.
     */
    private AttemptResult commit(CommitGroup group) {
        int itemCount = group.pendingItems().size();
        try {
            return commitGroup(group);
        } catch (Failure.BadData | Failure.Misconfigured | FileChangedException e) {
            if (itemCount > 1) {
                return commit(group.slice(0, itemCount / 2))
                        .andThen(() -> commit(group.slice(itemCount / 2, itemCount)));
            }
            if (!(e instanceof Failure failure)) {
                load.getWarnings().add(requireNonNull(e.getMessage()));
            } else if (itemCount == 0) {
                throw failure;
            } else {
                rejectFileOrThrow(group.pendingItems().getFirst(), failure);
            }
            return COMPLETED;
        }
    }

    private void rejectFileOrThrow(CommitGroup.PendingItem pending, Failure failure) {
        RuntimeException attributed = load.attributeFailureToItem(pending, failure);
        if (!(attributed instanceof Failure fileFailure && rejectedFiles.rejectFile(pending.item(), fileFailure))) {
            throw attributed;
        }
    }

    private AttemptResult commitGroup(CommitGroup group) {
        TargetSchema targetSchema = pendingInference
                .map(inferrer -> load.extendSchema(target, List.of(), inferrer))
                .orElseGet(() -> load.createTargetSchema(target));
        if (new TransactionRunner(load, targetSchema, List.of(group).iterator()).run(target)
                instanceof Restart restart) {
            return restart;
        }
        pendingInference.ifPresent(inferrer -> inferrer.getColumnCollector().reportWarnings(load.getWarnings()));
        pendingInference = Optional.empty();
        return refreshTarget(targetSchema);
    }

    private static boolean changesColumns(TargetSchema targetSchema) {
        return !targetSchema.getAddedColumns().isEmpty()
                || !targetSchema.getRedefinedColumns().isEmpty();
    }

    /** Reads the table state again if the commit of {@code targetSchema} has changed it. */
    private AttemptResult refreshTarget(TargetSchema targetSchema) {
        if (changesColumns(targetSchema) || targetSchema.getHints().hasNewHints()) {
            TableState currentState = load.destination().loadTableState();
            if (currentState.epoch() != target.epoch()) {
                return new Conflict(load.destination().getName() + " was replaced during the load");
            }
            target = currentState;
        }
        return COMPLETED;
    }
}
