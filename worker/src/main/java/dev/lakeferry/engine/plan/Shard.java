package dev.lakeferry.engine.plan;

import dev.lakeferry.common.Digests;
import dev.lakeferry.spi.source.SourceItem;

/**
 * The subset of a stream's files that one of several workers loads.
 *
 * @param count the number of shards; 1 if the stream cannot be sharded
 * @param isLeader whether this worker loads the whole stream if the table state does not allow sharding
 */
public record Shard(int index, int count, boolean isLeader) {
    public static final Shard UNSHARDED = new Shard(0, 1, true);

    boolean containsFile(SourceItem file) {
        return count == 1 || Long.parseLong(Digests.computeHexDigest(file.name(), 8), 16) % count == index;
    }
}
