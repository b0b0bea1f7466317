package dev.lakeferry.ledger.commitlog;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.RejectedFile;
import dev.lakeferry.spi.source.SourceItem;
import java.time.Instant;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * An entry of a commit record, stored as one line after the header. Exactly one component is non-null.
 *
 * @param file a data file that the record publishes
 * @param removed a data file of an earlier record that this one replaces
 */
public record CommitLogEntry(
        @JsonProperty("loaded") @Nullable StoredLedgerEntry loaded,
        @JsonProperty("rejected") @Nullable RejectedFile rejected,
        @JsonProperty("file") @Nullable StagedFile file,
        @JsonProperty("removed") @Nullable StagedFile removed) {
    /** A ledger entry, as it is stored. */
    record StoredLedgerEntry(
            @JsonProperty("source") String source,
            @JsonProperty("etag") String etag,
            @JsonProperty("size") long size,
            @JsonProperty("modified") String modified,
            @JsonProperty("content") Checkpoint content,
            @JsonProperty("rows") long rows,
            @JsonProperty("revision") long revision,
            @JsonProperty("commitId") UUID commitId,
            @JsonProperty("runId") String runId) {
        LedgerEntry toLedgerEntry() {
            return new LedgerEntry(
                    new SourceItem(source, etag, size, Instant.parse(modified)),
                    content,
                    rows,
                    revision,
                    commitId,
                    runId);
        }
    }

    public static CommitLogEntry of(LedgerEntry entry) {
        SourceItem file = entry.file();
        return new CommitLogEntry(
                new StoredLedgerEntry(
                        file.name(),
                        file.version(),
                        file.size(),
                        file.modified().toString(),
                        entry.checkpoint(),
                        entry.rowCount(),
                        entry.revision(),
                        entry.commitId(),
                        entry.runId()),
                null,
                null,
                null);
    }

    public static CommitLogEntry of(RejectedFile rejection) {
        return new CommitLogEntry(null, rejection, null, null);
    }

    public static CommitLogEntry ofAddedFile(StagedFile file) {
        return new CommitLogEntry(null, null, file, null);
    }

    CommitLogEntry mapFiles(UnaryOperator<StagedFile> mapper) {
        return new CommitLogEntry(
                loaded,
                rejected,
                file == null ? null : mapper.apply(file),
                removed == null ? null : mapper.apply(removed));
    }

    static CommitLogEntry ofRemovedFile(StagedFile file) {
        return new CommitLogEntry(null, null, null, file);
    }
}
