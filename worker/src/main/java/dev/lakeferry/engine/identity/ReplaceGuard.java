package dev.lakeferry.engine.identity;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.engine.identity.SourcePolicy.ReplaceScope;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.source.FileDataset;
import dev.lakeferry.spi.source.SourceItem;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Checks that a Replace or a full refresh deletes no rows that the user would expect to stay.
 *
 * @param bindings one for each of the Sync's Streams that load into the table
 */
record ReplaceGuard(List<SourceBinding> bindings) {
    /** Throws if the table has rows that another Sync loaded from a source that none of the Streams reads. */
    void requireOwnRows() {
        StreamContext stream = bindings.getFirst().stream();
        Provenance provenance = bindings.getLast().provenance();
        ReplaceScope scope = stream.policy().replaceScope();
        Set<String> predecessors = provenance.streams().entrySet().stream()
                .filter(other -> stream.isOfSameSync(other.getKey()))
                .flatMap(other -> other.getValue().predecessors().stream())
                .collect(toSet());
        Set<String> foreignKeys = Stream.concat(
                        provenance.streams().keySet().stream(), stream.getVersion1Keys(provenance).stream())
                .filter(key -> scope == ReplaceScope.CURRENT_SOURCES
                        || !(stream.isOfSameSync(key) || predecessors.contains(key)))
                .collect(toSet());
        if (scope == ReplaceScope.ALL_ROWS || foreignKeys.isEmpty()) {
            return;
        }
        // An entry of format version 1 names no Stream, so any Stream of that time can have loaded it.
        Optional<String> version1Key = stream.getVersion1Keys(provenance).stream()
                .filter(foreignKeys::contains)
                .findFirst();
        Optional<LedgerEntry> foreign = stream.getLedger()
                .scanEntries()
                .filter(entry -> entry.rowCount() > 0
                        && (entry.getStreamKey() == null
                                ? version1Key.isPresent()
                                : foreignKeys.contains(entry.getStreamKey()))
                        && bindings.stream().noneMatch(binding -> binding.selectsEntry(entry)))
                .findFirst();
        if (foreign.isPresent()) {
            String loader = Optional.ofNullable(foreign.get().getStreamKey())
                    .or(() -> version1Key)
                    .orElseThrow();
            throw new Failure.Misconfigured(
                    ErrorCode.SHARED_TABLE,
                    ("replacing %s would delete the rows that Sync '%s' loaded from %s, which this run does not read. Load this source into "
                                    + "another table or directory, or list both Streams in one Sync and refresh that. To delete those rows, "
                                    + "set replaceSharedTable to true (for ingest, --replace-shared-table)")
                            .formatted(
                                    stream.destination().getName(),
                                    loader.substring(0, loader.indexOf('/')),
                                    foreign.get().file().name()));
        }
    }

    /**
     * Returns a file that {@code files.minAge} defers, if the table has rows that the other files would not restore. A
     * deferred file can replace a loaded one under another name, so any loaded file that is not listed counts.
     */
    Optional<SourceItem> findBlockingFile() {
        Optional<SourceItem> deferred = bindings.stream()
                .flatMap(binding -> binding.stream().source().getDataset() instanceof FileDataset files
                        ? files.streamDeferredFiles()
                        : Stream.empty())
                .findFirst();
        if (deferred.isEmpty()) {
            return deferred;
        }
        long entryCount = requireNonNull(
                bindings.getFirst().stream().getLedger().getCursorStatus("").files());
        long listedCount = 0;
        for (int i = 0; i < bindings.size(); i++) {
            listedCount += countListedEntries(bindings.get(i), bindings.subList(0, i));
        }
        return listedCount < entryCount ? deferred : Optional.empty();
    }

    private static long countListedEntries(SourceBinding binding, List<SourceBinding> counted) {
        return binding.streamListedEntries()
                .filter(entry -> counted.stream().noneMatch(other -> other.selectsEntry(entry)))
                .count();
    }
}
