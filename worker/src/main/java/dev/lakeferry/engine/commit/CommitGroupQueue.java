package dev.lakeferry.engine.commit;

import dev.lakeferry.engine.plan.CommitGroup;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The uncommitted groups of a plan, with lookahead. A planning failure is thrown only after all groups before it are removed. */
final class CommitGroupQueue {
    private final Iterator<CommitGroup> plan;
    private final List<CommitGroup> bufferedGroups = new ArrayList<>();
    private @Nullable RuntimeException planningFailure;

    CommitGroupQueue(Iterator<CommitGroup> plan) {
        this.plan = plan;
    }

    /** Returns up to {@code maxCount} leading groups without removing them. The result is empty at the end of the plan. */
    List<CommitGroup> peekGroups(int maxCount) {
        try {
            while (planningFailure == null && bufferedGroups.size() < maxCount && plan.hasNext()) {
                bufferedGroups.add(plan.next());
            }
        } catch (RuntimeException e) {
            planningFailure = e;
        }
        if (planningFailure != null && bufferedGroups.isEmpty()) {
            throw planningFailure;
        }
        return List.copyOf(bufferedGroups.subList(0, Math.min(maxCount, bufferedGroups.size())));
    }

    boolean hasGroups() {
        return !peekGroups(1).isEmpty();
    }

    /** Removes and returns the first group, which must have been peeked. */
    CommitGroup removeGroup() {
        return bufferedGroups.removeFirst();
    }
}
