package dev.lakeferry.ledger.commitlog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.ledger.StoredState;
import dev.lakeferry.spi.destination.WritePlan;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.StoredColumn;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The first line of a commit record, which describes the table once the record is committed.
 *
 * @param time the load time, in microseconds since the epoch
 * @param replaces whether the record supersedes all earlier entries
 * @param generation the number of records that have replaced the table
 * @param runs the number of runs that have committed
 * @param outputSettings for a file destination, the settings that all its data files share; null in format version 1
 * @param uuidAndTimeAsStrings whether Parquet files store those types as strings; absent in format version 1
 */
public record CommitHeader(
        @JsonProperty("formatVersion") int formatVersion,
        @JsonProperty("commitId") UUID commitId,
        @JsonProperty("time") long time,
        @JsonProperty("replaces") boolean replaces,
        @JsonProperty("generation") long generation,
        @JsonProperty("runs") long runs,
        @JsonProperty("runId") String runId,
        @JsonProperty("columns") List<StoredColumn> columns,
        @JsonProperty("served") CommittedRuns served,
        @JsonProperty("outputSettings") @Nullable Map<String, String> outputSettings,

        @JsonProperty("uuidAndTimeAsStrings") @JsonInclude(JsonInclude.Include.NON_DEFAULT)
        boolean uuidAndTimeAsStrings) {
    static final int FORMAT_VERSION = 2;
    static final CommitHeader NONE = new CommitHeader(
            FORMAT_VERSION, new UUID(0, 0), 0, false, 0, 0, "", List.of(), CommittedRuns.NONE, null, false);

    /**
     * Returns the header of the next load. Its time is at least one millisecond later, because file names contain it.
     */
    public CommitHeader createNext(WritePlan writePlan, StoredState state, Instant now) {
        String run = writePlan.run().trigger().formatRunId();
        return new CommitHeader(
                FORMAT_VERSION,
                UUID.randomUUID(),
                Math.max(TimeUnit.SECONDS.toMicros(now.getEpochSecond()) + now.getNano() / 1000, time + 1000),
                writePlan.isReplace(),
                state.epoch(),
                runs + (run.equals(runId) ? 0 : 1),
                run,
                state.catalog().getColumns(),
                state.committedRuns(),
                outputSettings,
                uuidAndTimeAsStrings);
    }

    CommitHeader withState(StoredState state) {
        return new CommitHeader(
                FORMAT_VERSION,
                commitId,
                time,
                replaces,
                generation,
                runs,
                runId,
                state.catalog().getColumns(),
                state.committedRuns(),
                outputSettings,
                uuidAndTimeAsStrings);
    }

    public CommitHeader withUuidAndTimeAsStrings() {
        return new CommitHeader(
                FORMAT_VERSION,
                commitId,
                time,
                replaces,
                generation,
                runs,
                runId,
                columns,
                served,
                outputSettings,
                true);
    }

    public CommitHeader withOutputSettings(Map<String, String> settings) {
        return new CommitHeader(
                FORMAT_VERSION,
                commitId,
                time,
                replaces,
                generation,
                runs,
                runId,
                columns,
                served,
                settings,
                uuidAndTimeAsStrings);
    }

    /** Returns the header of a following record that changes no rows. */
    public CommitHeader createMetadataOnlyNext() {
        return new CommitHeader(
                FORMAT_VERSION,
                UUID.randomUUID(),
                time,
                false,
                generation,
                runs,
                runId,
                columns,
                served,
                outputSettings,
                uuidAndTimeAsStrings);
    }

    /** Returns the header for a table that was recreated. */
    CommitHeader resetGeneration() {
        return new CommitHeader(
                FORMAT_VERSION,
                commitId,
                time,
                false,
                generation + 1,
                runs,
                runId,
                List.of(),
                served.withoutRuns(),
                null,
                false);
    }

    public Instant toInstant() {
        return Instant.EPOCH.plus(time, ChronoUnit.MICROS);
    }
}
