package dev.lakeferry.ledger.commitlog;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.common.Json;
import dev.lakeferry.io.storage.StagedFile;
import dev.lakeferry.io.temp.SpillableSortedMap;
import dev.lakeferry.io.temp.TempStorage;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.RejectedFile;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** The live entries of all commit records read so far. */
public final class LedgerIndex implements AutoCloseable {
    private static final String LOADED_PREFIX = "loaded ";
    private static final String REJECTED_PREFIX = "rejected ";
    private static final String FILE_PREFIX = "file ";

    private final SpillableSortedMap entries;

    public LedgerIndex(TempStorage tempStorage) {
        this.entries = new SpillableSortedMap(tempStorage);
    }

    public void applyEntry(CommitLogEntry logEntry) {
        if (logEntry.loaded() != null) {
            entries.put(LOADED_PREFIX + logEntry.loaded().source(), Json.write(logEntry));
            entries.remove(REJECTED_PREFIX + logEntry.loaded().source());
        } else if (logEntry.rejected() != null) {
            entries.put(REJECTED_PREFIX + logEntry.rejected().file(), Json.write(logEntry));
        } else if (logEntry.file() != null) {
            entries.put(FILE_PREFIX + logEntry.file().path(), Json.write(logEntry));
        }
    }

    public Optional<LedgerEntry> findLedgerEntry(String sourceFile) {
        return findEntry(LOADED_PREFIX + sourceFile)
                .map(CommitLogEntry::loaded)
                .map(CommitLogEntry.StoredLedgerEntry::toLedgerEntry);
    }

    public Optional<RejectedFile> findRejectedFile(String sourceFile) {
        return findEntry(REJECTED_PREFIX + sourceFile).map(CommitLogEntry::rejected);
    }

    public boolean hasDataFile(String path) {
        return entries.get(FILE_PREFIX + path) != null;
    }

    public Stream<LedgerEntry> streamLedgerEntries(String root) {
        return streamEntries(LOADED_PREFIX + root)
                .map(logEntry -> requireNonNull(logEntry.loaded()).toLedgerEntry());
    }

    public Stream<StagedFile> streamDataFiles() {
        return streamEntries(FILE_PREFIX).map(logEntry -> requireNonNull(logEntry.file()));
    }

    Stream<CommitLogEntry> streamEntries(String prefix) {
        return StreamSupport.stream(entries.getEntries().spliterator(), false)
                .filter(entry -> entry.getKey().startsWith(prefix))
                .map(entry -> parse(entry.getValue()));
    }

    private Optional<CommitLogEntry> findEntry(String key) {
        return Optional.ofNullable(entries.get(key)).map(LedgerIndex::parse);
    }

    private static CommitLogEntry parse(String logEntry) {
        return Json.read(logEntry, CommitLogEntry.class);
    }

    /** Removes all entries. The index can be reused afterwards. */
    @Override
    public void close() {
        entries.close();
    }
}
