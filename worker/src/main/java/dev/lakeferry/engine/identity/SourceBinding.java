package dev.lakeferry.engine.identity;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.api.stream.CursorStatus;
import dev.lakeferry.api.sync.SyncSpec.OnSourceChange;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.LedgerReader;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.SourceItem;
import dev.lakeferry.spi.source.TableDataset;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Maps the names that a Stream's source lists to ledger entries. A file keeps the entry under which it was first
 * loaded, wherever it has moved since.
 *
 * @param provenance as this run commits it, and so with a record of the Stream
 * @param minimumFileCount a listing with fewer files has changed since a Replace was checked
 */
public record SourceBinding(StreamContext stream, Provenance provenance, long minimumFileCount) {
    SourceBinding(StreamContext stream, Provenance provenance) {
        this(stream, provenance, 0);
    }

    private Provenance.StreamRecord getRecord() {
        return requireNonNull(provenance.streams().get(stream.getKey()));
    }

    /** Returns the entries of those {@code files} that have one, by the listed name. */
    public Map<String, LedgerEntry> findEntries(List<SourceItem> files) {
        if (stream.source().getDataset() instanceof TableDataset) {
            return stream.findEntry(getRecord().source())
                    .map(entry -> Map.of(files.getFirst().name(), entry))
                    .orElse(Map.of());
        }
        return findFileEntries(stream.getLedger(), provenance, files);
    }

    static Map<String, LedgerEntry> findFileEntries(
            LedgerReader ledger, Provenance provenance, List<SourceItem> files) {
        if (provenance.moves().isEmpty()) {
            return ledger.findEntries(files.stream().map(SourceItem::name).toList());
        }
        Map<String, LedgerEntry> byLedgerName = ledger.findEntries(files.stream()
                .flatMap(file -> provenance.findEquivalentNames(file.name()).stream())
                .distinct()
                .toList());
        Map<String, LedgerEntry> byListedName = new HashMap<>();
        for (SourceItem file : files) {
            provenance.findEquivalentNames(file.name()).stream()
                    .map(byLedgerName::get)
                    .filter(Objects::nonNull)
                    .findFirst()
                    .ifPresent(entry -> byListedName.put(file.name(), entry));
        }
        return byListedName;
    }

    /** Returns the rows of a source table under the name of their ledger entry. */
    public SourceItem bindTable(SourceItem rows) {
        return rows.withLedgerName(getRecord().source());
    }

    /** Returns whether the Stream selects the file or table of {@code entry}, whether or not that still exists. */
    boolean selectsEntry(LedgerEntry entry) {
        return switch (stream.source().getDataset()) {
            case TableDataset _ -> entry.file().name().equals(getRecord().source());
            case FileDataset files ->
                provenance.findEquivalentNames(entry.file().name()).stream()
                        .anyMatch(name -> files.selectsFile(name, entry.file().modified()));
        };
    }

    /** Returns the ledger entries of the table, or of the files that are listed now. */
    Stream<LedgerEntry> streamListedEntries() {
        return switch (stream.source().getDataset()) {
            case TableDataset _ -> stream.findEntry(getRecord().source()).stream();
            case FileDataset files ->
                files.streamFiles()
                        .gather(Gatherers.windowFixed(1000))
                        .flatMap(page -> findEntries(page).values().stream());
        };
    }

    /** Throws if skipping {@code file}, which {@code entry} records, would lose columns that only this Stream loads. */
    public void requireSameProjection(SourceItem file, LedgerEntry entry) {
        String loader = findLoader(entry);
        if (loader == null || loader.equals(stream.getKey()) || entry.rowCount() == 0) {
            return;
        }
        Provenance.StreamRecord other = provenance.streams().get(loader);
        boolean mayBeRenamed = stream.isRemovedSibling(loader)
                || (stream.isOfSameNamespace(loader) && stream.isOfSameStream(loader))
                || getRecord().predecessors().contains(loader)
                || (stream.policy().onSourceChange() == OnSourceChange.KEEP_PROGRESS && !stream.isSibling(loader));
        if (other != null
                && !mayBeRenamed
                && !other.projection().equals(stream.policy().projection())) {
            throw stream.createProjectionConflict(
                    file, loader, ". If this Stream replaces that one, set onSourceChange to KeepProgress");
        }
    }

    /** An entry of format version 1 names no Stream, but its loader is known if only one Stream had committed by then. */
    private @Nullable String findLoader(LedgerEntry entry) {
        String key = entry.getStreamKey();
        return key == null && provenance.version1Streams().size() == 1
                ? stream.getVersion1Keys(provenance).getFirst()
                : key;
    }

    /** Summarizes the ledger entries of the source, including those under its earlier locations. */
    public CursorStatus summarizeProgress() {
        if (stream.source().getDataset() instanceof TableDataset table) {
            return table.getCursorStatus(stream.findEntry(getRecord().source())
                    .map(LedgerEntry::checkpoint)
                    .orElse(null));
        }
        List<CursorStatus> cursors = provenance
                .findLedgerPrefixes(stream.source().getRoot())
                .stream()
                .map(stream.getLedger()::getCursorStatus)
                .toList();
        CursorStatus latest = cursors.stream()
                .max(Comparator.comparing(cursor -> Objects.toString(cursor.lastModified(), "")))
                .orElseThrow();
        return CursorStatus.ofFiles(
                cursors.stream()
                        .mapToLong(cursor -> requireNonNull(cursor.files()))
                        .sum(),
                latest.lastFile(),
                latest.lastModified());
    }
}
