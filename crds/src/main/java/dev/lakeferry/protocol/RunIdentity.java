package dev.lakeferry.protocol;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Identifies a run and its inputs. Destinations store it, so that neither a retried pod nor a re-applied Sync repeats a
 * non-incremental load.
 *
 * @param series the Sync's UID, or a random UUID for a command-line run
 * @param ordinal the one-based number of the run in its series
 * @param spec a digest of the Sync and its Streams
 * @param request a digest of the run annotation
 * @param refresh requests one full refresh for each distinct value
 * @param undivided whether one of several workers loads the whole stream instead of a shard
 */
public record RunIdentity(
        @JsonProperty("series") String series,
        @JsonProperty("ordinal") long ordinal,
        @JsonProperty("spec") String spec,
        @JsonProperty("request") @Nullable String request,
        @JsonProperty("refresh") @Nullable String refresh,

        @JsonProperty("undivided") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean undivided) {

    public RunIdentity(String series, long ordinal, String spec, @Nullable String request, @Nullable String refresh) {
        this(series, ordinal, spec, request, refresh, false);
    }

    public RunIdentity asUndivided() {
        return new RunIdentity(series, ordinal, spec, request, refresh, true);
    }

    public static RunIdentity forCommandLine() {
        String id = UUID.randomUUID().toString();
        return new RunIdentity(id, 1, id, null, null);
    }

    public RunIdentity withFullRefresh() {
        return new RunIdentity(series, ordinal, spec, request, series);
    }

    public String formatRunId() {
        return series + "-" + ordinal;
    }

    public boolean supersedes(RunIdentity other) {
        return series.equals(other.series) && ordinal > other.ordinal;
    }

    /**
     * Returns whether this is the first run of a Sync that was deleted after the run {@code other} and re-applied
     * unchanged.
     */
    public boolean duplicatesRun(RunIdentity other) {
        return ordinal == 1 && spec.equals(other.spec) && (request == null || request.equals(other.request));
    }
}
