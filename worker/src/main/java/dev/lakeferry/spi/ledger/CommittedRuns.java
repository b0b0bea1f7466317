package dev.lakeferry.spi.ledger;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.protocol.RunIdentity;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The runs that have committed to a destination.
 *
 * @param runs the latest run for each stream key
 * @param refreshes the most recent full refresh requests that were completed
 * @param provenance null in format version 1, and before the first commit
 * @param counts the counts of the latest attempt for each stream key; absent in format version 1
 */
public record CommittedRuns(
        @JsonProperty("runs") Map<String, RunIdentity> runs,
        @JsonProperty("refreshes") List<String> refreshes,
        @JsonProperty("provenance") @Nullable Provenance provenance,

        @JsonProperty("counts") @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, AttemptCounts> counts) {
    public static final CommittedRuns NONE = new CommittedRuns(Map.of(), List.of(), null, Map.of());

    private static final int MAX_RETAINED_REFRESHES = 50;

    public CommittedRuns {
        counts = requireNonNullElse(counts, Map.of());
    }

    /**
     * One run of one of a Sync's Streams.
     *
     * @param update null to keep the provenance as it is
     */
    public record StreamRun(String sync, String stream, RunIdentity trigger, Provenance.@Nullable Update update) {
        public StreamRun(String sync, String stream, RunIdentity trigger) {
            this(sync, stream, trigger, null);
        }

        public StreamRun withUpdate(Provenance.Update other) {
            return new StreamRun(sync, stream, trigger, other);
        }

        public StreamRun withRunIdentity(RunIdentity other) {
            return new StreamRun(sync, stream, other, update);
        }

        /** Returns the stream key, {@code SYNC/STREAM}. */
        public String getStreamKey() {
            return sync + "/" + stream;
        }

        /**
         * Returns the key of the full refresh request. Streams of one Sync that share a table share this key, so the
         * table is refreshed once.
         */
        Optional<String> getRefreshRequest() {
            return Optional.ofNullable(trigger.refresh()).map(request -> sync + "/" + request);
        }
    }

    public Optional<RunIdentity> findLatestRun(StreamRun run) {
        return Optional.ofNullable(runs.get(run.getStreamKey()));
    }

    /** Returns the stored provenance, or one derived from the version 1 stream keys if none is stored. */
    public Provenance resolveProvenance() {
        return provenance != null ? provenance : Provenance.ofVersion1(runs.keySet());
    }

    public boolean hasRunOf(String sync) {
        return runs.keySet().stream().anyMatch(key -> key.startsWith(sync + "/"));
    }

    /** Returns the state after a ledger reset, which keeps only the completed refresh requests. */
    public CommittedRuns withoutRuns() {
        return new CommittedRuns(Map.of(), refreshes, null, Map.of());
    }

    public boolean isRefreshPending(StreamRun run) {
        // A Sync without runs on this table, whose request value another Sync has completed, is treated as that Sync
        // renamed.
        return run.getRefreshRequest()
                        .filter(request -> !refreshes.contains(request))
                        .isPresent()
                && (hasRunOf(run.sync)
                        || refreshes.stream()
                                .noneMatch(completedRefreshes ->
                                        completedRefreshes.endsWith("/" + run.trigger.refresh())));
    }

    /** Returns the run that {@code run} repeats, if its Sync was applied again unchanged, under any name. */
    public Optional<RunIdentity> findRepeatedRun(StreamRun run) {
        return findLatestRun(run)
                .or(() -> runs.entrySet().stream()
                        .filter(other -> other.getKey().endsWith("/" + run.stream)
                                && run.trigger.duplicatesRun(other.getValue()))
                        .map(Map.Entry::getValue)
                        .findFirst())
                .filter(run.trigger::duplicatesRun);
    }

    /** Returns the state after {@code run} has committed. */
    public CommittedRuns withRun(StreamRun run) {
        Map<String, RunIdentity> latest = new TreeMap<>(runs);
        latest.put(run.getStreamKey(), run.trigger);
        List<String> completedRefreshes = Stream.concat(refreshes.stream(), run.getRefreshRequest().stream())
                .distinct()
                .toList();
        return new CommittedRuns(
                latest,
                List.copyOf(completedRefreshes.subList(
                        Math.max(0, completedRefreshes.size() - MAX_RETAINED_REFRESHES), completedRefreshes.size())),
                run.update == null ? provenance : run.update.next(),
                counts);
    }

    public CommittedCounts getCounts(AttemptCounts.Key key) {
        return counts.getOrDefault(key.streamKey(), AttemptCounts.NONE).getCounts(key);
    }

    /** Returns the state with {@code delta} added to the counts of {@code key}. */
    public CommittedRuns plusCounts(AttemptCounts.Key key, CommittedCounts delta) {
        Map<String, AttemptCounts> next = new TreeMap<>(counts);
        next.put(
                key.streamKey(),
                counts.getOrDefault(key.streamKey(), AttemptCounts.NONE).plus(key, delta));
        return new CommittedRuns(runs, refreshes, provenance, next);
    }
}
