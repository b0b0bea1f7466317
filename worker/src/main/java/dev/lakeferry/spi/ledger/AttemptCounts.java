package dev.lakeferry.spi.ledger;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import java.util.TreeMap;

/** What the latest attempt of a run has committed for one Stream, by the index of the shard. */
public record AttemptCounts(
        @JsonProperty("attemptId") String attemptId,
        @JsonProperty("shards") Map<Integer, CommittedCounts> shards) {
    static final AttemptCounts NONE = new AttemptCounts("", Map.of());

    /**
     * Identifies the counts that one worker reports.
     *
     * @param streamKey {@code SYNC/STREAM}
     * @param attemptId the same for all pods whose counts make up one entry of the Sync's history
     */
    public record Key(String streamKey, String attemptId, int shardIndex, int shardCount) {}

    /** If the attempt had more shards before, each of those is assigned to exactly one of the current shards. */
    CommittedCounts getCounts(Key key) {
        return getShards(key).entrySet().stream()
                .filter(shard -> shard.getKey() % key.shardCount == key.shardIndex)
                .map(Map.Entry::getValue)
                .reduce(CommittedCounts.NONE, CommittedCounts::plus);
    }

    /** Adds {@code delta} to the shard of {@code key}, and discards the counts of any other attempt. */
    AttemptCounts plus(Key key, CommittedCounts delta) {
        Map<Integer, CommittedCounts> next = new TreeMap<>(getShards(key));
        next.merge(key.shardIndex, delta, CommittedCounts::plus);
        return new AttemptCounts(key.attemptId, next);
    }

    private Map<Integer, CommittedCounts> getShards(Key key) {
        return attemptId.equals(key.attemptId) ? shards : Map.of();
    }
}
