package dev.lakeferry.runtime;

import dev.lakeferry.api.sync.StreamEntry;
import dev.lakeferry.api.sync.SyncSpec;
import dev.lakeferry.engine.plan.Shard;
import dev.lakeferry.protocol.RunPlan;
import java.util.Optional;

/** The zero-based {@code index} of this process among the {@code count} workers of a run.
 *
 * @param attempt 1 for a new run. A later attempt continues a failed one, which has already reported its counts
 */
public record WorkerAssignment(int index, int count, int attempt) {
    public static final WorkerAssignment SINGLE = new WorkerAssignment(0, 1, 1);

    /**
     * Returns this worker's shard of {@code entry}, or empty if another worker loads the whole stream. Tables are
     * assigned round-robin.
     */
    Optional<Shard> findShard(RunPlan plan, StreamEntry entry) {
        boolean isLeader = plan.getTableIndex(entry) % count == index;
        // A files destination is not sharded: it has one commit sequence, and a writer whose commit conflicts must
        // rewrite all its files.
        boolean isShardable = plan.getStream(entry.name()).files() != null
                && plan.spec().resolveMode(entry) == SyncSpec.Mode.APPEND
                && plan.spec().destination().files() == null
                && plan.findStreamsSharingTable(entry).size() == 1;
        if (isShardable) {
            return Optional.of(new Shard(index, count, isLeader));
        }
        return isLeader ? Optional.of(Shard.UNSHARDED) : Optional.empty();
    }
}
