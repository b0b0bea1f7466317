package dev.lakeferry.engine.commit;

import static dev.lakeferry.engine.AttemptResult.Completed.COMPLETED;

import dev.lakeferry.engine.AttemptResult;
import dev.lakeferry.engine.AttemptResult.Conflict;
import dev.lakeferry.engine.AttemptResult.Restart;
import dev.lakeferry.engine.LoadContext;
import dev.lakeferry.engine.StepResult;
import dev.lakeferry.engine.StepResult.Success;
import dev.lakeferry.engine.plan.CommitGroup;
import dev.lakeferry.engine.plan.CommitGroupMerger;
import dev.lakeferry.engine.plan.LoadPlanner;
import dev.lakeferry.engine.plan.RejectedFileTracker;
import dev.lakeferry.engine.schema.SchemaInferrer;
import dev.lakeferry.spi.destination.TableState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Merges the pending files of Streams that share a table in the order of their modified times. */
public record InterleavedMerge(List<LoadContext> loads) {
    /** Commits nothing if at most one Stream has pending files, because that Stream's own load has the same order. */
    public AttemptResult run(TableState base) {
        List<LoadPlanner> plans = new ArrayList<>();
        try {
            loads.forEach(load -> plans.add(new LoadPlanner(load, base)));
            CommitGroupMerger slices = new CommitGroupMerger(IntStream.range(0, plans.size())
                    .mapToObj(index -> plans.get(index)
                            .streamGroups()
                            .map(group -> dropSharedFiles(group, index))
                            .iterator())
                    .toList());
            if (slices.countActivePlans() < 2) {
                return COMPLETED;
            }
            BitSet inferredPlans = new BitSet();
            while (slices.hasNext()) {
                CommitGroupMerger.Slice slice = slices.next();
                if (commitSlice(slice, base.epoch(), !inferredPlans.get(slice.planIndex()))
                        instanceof Restart restart) {
                    return restart;
                }
                inferredPlans.set(slice.planIndex());
            }
            return COMPLETED;
        } finally {
            plans.forEach(LoadPlanner::close);
        }
    }

    /** Removes the files that an earlier Stream also selects. */
    private CommitGroup dropSharedFiles(CommitGroup group, int index) {
        return new CommitGroup(
                group.pendingItems().stream()
                        .filter(pending -> loads.subList(0, index).stream()
                                .noneMatch(earlier -> earlier.binding().stream()
                                        .getFiles()
                                        .selectsFile(
                                                pending.item().name(),
                                                pending.item().modified())))
                        .toList(),
                List.of());
    }

    /**
     * Commits one slice. The first slice of a Stream adds the new columns of all its files, so that types are inferred
     * from all of them.
     */
    private AttemptResult commitSlice(CommitGroupMerger.Slice slice, long epoch, boolean isFirst) {
        LoadContext load = loads.get(slice.planIndex());
        TableState target = load.destination().loadTableState();
        if (target.epoch() != epoch) {
            return new Conflict(load.destination().getName() + " was replaced during the load");
        }
        RejectedFileTracker badFiles = new RejectedFileTracker(load, target);
        StepResult<Optional<SchemaInferrer>> inference = isFirst
                ? SchemaInferrer.ofPendingItems(load, target, badFiles).map(Optional::of)
                : new Success<>(Optional.empty());
        return inference.andThen(inferrer -> new IncrementalCommitter(load, target, badFiles, inferrer)
                .commit(List.of(slice.group()).iterator()));
    }
}
