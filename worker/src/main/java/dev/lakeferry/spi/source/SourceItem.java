package dev.lakeferry.spi.source;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.spi.ledger.Checkpoint;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * The unit of exactly-once delivery: one version of a file, or one range of a table.
 *
 * @param name the full name: {@code account/container/path}, or the location of a table
 * @param version changes whenever the content changes, and can also change when it does not
 * @param checkpoint the prefix that is already loaded, whose rows are skipped; null to read the whole file
 * @param ledgerName the key of its ledger entry and its {@code _source_file}; differs from {@code name} if the file was
 *     first loaded from another location
 * @param range null for a file
 */
public record SourceItem(
        String name,
        String version,
        long size,
        Instant modified,
        @Nullable Checkpoint checkpoint,
        String ledgerName,
        @Nullable ItemRange range) {
    public SourceItem(String name, String version, long size, Instant modified) {
        this(name, version, size, modified, null, name, null);
    }

    public static SourceItem ofRange(String tableName, ItemRange range) {
        return new SourceItem(tableName, "", 0, Instant.EPOCH, null, tableName, range);
    }

    public boolean isSameVersion(SourceItem other) {
        return name.equals(other.name) && version.equals(other.version);
    }

    public SourceItem withCheckpoint(Checkpoint newCheckpoint) {
        return new SourceItem(name, version, size, modified, newCheckpoint, ledgerName, range);
    }

    public SourceItem withoutCheckpoint() {
        return new SourceItem(name, version, size, modified, null, ledgerName, range);
    }

    public SourceItem withLedgerName(String otherName) {
        return new SourceItem(name, version, size, modified, checkpoint, otherName, range);
    }

    /** Returns this version as its ledger entry describes it. */
    public SourceItem toLedgerItem() {
        return new SourceItem(ledgerName, version, size, modified);
    }

    public long getUnreadBytes() {
        return checkpoint == null ? size : size - checkpoint.size();
    }

    /**
     * Returns the status of a ledger that has {@code fileCount} entries below {@code root}, of which this file is the
     * latest.
     */
    public CursorStatus toCursorStatus(long fileCount, String root) {
        return CursorStatus.ofFiles(
                fileCount,
                name.substring(root.length()),
                modified.truncatedTo(ChronoUnit.SECONDS).toString());
    }
}
