package dev.lakeferry.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.spi.source.SourceItem;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Merges the plans of several Streams, each sorted by modification time, into one sorted sequence of commit group
 * slices.
 */
public final class CommitGroupMerger implements Iterator<CommitGroupMerger.Slice> {
    private static final Comparator<SourceItem> FILE_ORDER =
            Comparator.comparing(SourceItem::modified).thenComparing(SourceItem::name);

    /** A commit group of the plan at {@code planIndex}. */
    public record Slice(int planIndex, CommitGroup group) {
        private SourceItem getFirstFile() {
            return group.pendingItems().getFirst().item();
        }
    }

    private final List<? extends Iterator<CommitGroup>> plans;
    private final Queue<Slice> heads = new PriorityQueue<>(
            Comparator.comparing(Slice::getFirstFile, FILE_ORDER).thenComparingInt(Slice::planIndex));

    /** Groups without pending files are dropped. */
    public CommitGroupMerger(List<? extends Iterator<CommitGroup>> plans) {
        this.plans = plans;
        for (int index = 0; index < plans.size(); index++) {
            advancePlan(index);
        }
    }

    /** Returns how many plans have files left. */
    public int countActivePlans() {
        return heads.size();
    }

    private void advancePlan(int index) {
        for (Iterator<CommitGroup> plan = plans.get(index); plan.hasNext(); ) {
            CommitGroup group = plan.next();
            if (!group.pendingItems().isEmpty()) {
                heads.add(new Slice(index, group));
                return;
            }
        }
    }

    @Override
    public boolean hasNext() {
        return !heads.isEmpty();
    }

    @Override
    public Slice next() {
        Slice oldest = heads.remove();
        List<CommitGroup.PendingItem> pending = oldest.group.pendingItems();
        int end = heads.isEmpty() ? pending.size() : 1;
        while (end < pending.size()
                && FILE_ORDER.compare(
                                pending.get(end).item(),
                                requireNonNull(heads.peek()).getFirstFile())
                        < 0) {
            end++;
        }
        if (end < pending.size()) {
            heads.add(new Slice(oldest.planIndex, oldest.group.slice(end, pending.size())));
        } else {
            advancePlan(oldest.planIndex);
        }
        return new Slice(oldest.planIndex, oldest.group.slice(0, end));
    }
}
