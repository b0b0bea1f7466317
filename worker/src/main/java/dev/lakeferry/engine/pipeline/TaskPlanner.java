package dev.lakeferry.engine.pipeline;

import dev.lakeferry.engine.schema.TargetSchema;
import dev.lakeferry.spi.source.Source;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.Split;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Divides items into splits as they are needed, and packs consecutive small splits into one task. */
final class TaskPlanner implements Iterator<SplitTask> {
    /** Opening a file costs about as much as converting this many bytes. */
    private static final long MIN_SPLIT_COST_BYTES = 32 << 10;

    private final Source source;
    private final TargetSchema targetSchema;
    private final Iterator<SourceItem> items;
    private final long targetBytes;
    private final Deque<SplitTask.Input> plannedSplits = new ArrayDeque<>();

    TaskPlanner(Source source, TargetSchema targetSchema, List<SourceItem> items, long targetBytes) {
        this.source = source;
        this.targetSchema = targetSchema;
        this.items = items.iterator();
        this.targetBytes = targetBytes;
    }

    @Override
    public boolean hasNext() {
        if (plannedSplits.isEmpty() && items.hasNext()) {
            SourceItem item = items.next();
            List<Split> splits = targetSchema.allowsSplits()
                    ? source.planSplits(item, targetSchema.createReadOptions(), targetBytes)
                    : List.of(new Split.WholeItem(item));
            ItemContext context = new ItemContext(source, item, targetSchema, splits.size());
            splits.forEach(split -> plannedSplits.add(new SplitTask.Input(split, context)));
        }
        return !plannedSplits.isEmpty();
    }

    /** A split that continues an item starts a task, because it is read again if its start turns out to be wrong. */
    @Override
    public SplitTask next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        List<SplitTask.Input> inputs = new ArrayList<>();
        long bytes = 0;
        do {
            inputs.add(plannedSplits.remove());
            bytes += Math.max(inputs.getLast().split().getSizeBytes(), MIN_SPLIT_COST_BYTES);
        } while (plannedSplits.isEmpty()
                && hasNext()
                && bytes + plannedSplits.element().split().getSizeBytes() <= targetBytes);
        return new SplitTask(inputs);
    }
}
