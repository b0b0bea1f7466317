package dev.lakeferry.spi.ledger;

import dev.lakeferry.spi.source.SourceItem;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A destination's record of a loaded file.
 *
 * @param revision starts at 1 and is incremented by each update, so that only one of two concurrent updates succeeds
 * @param commitId the commit that wrote this revision
 * @param runId the run that last read the file, as {@code SYNC/STREAM/RUN}; only {@code RUN} in format version 1
 */
public record LedgerEntry(
        SourceItem file, Checkpoint checkpoint, long rowCount, long revision, UUID commitId, String runId) {
    /** Returns the {@linkplain CommittedRuns.StreamRun#getStreamKey stream key} of the run that last read the file, if the entry has one. */
    public @Nullable String getStreamKey() {
        int end = runId.lastIndexOf('/');
        return end < 0 ? null : runId.substring(0, end);
    }

    public boolean isFromRun(String otherRunId) {
        return runId.substring(runId.lastIndexOf('/') + 1).equals(otherRunId);
    }
}
