package dev.lakeferry.engine.identity;

import static java.util.stream.Collectors.groupingBy;

import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.Provenance.Move;
import dev.lakeferry.spi.source.SourceItem;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.lang3.StringUtils;

/** Finds directories that may have been moved within the root of a Stream. The caller compares the files' content. */
final class DirectoryMoves {
    private static final int MAX_CANDIDATES = 100;

    private record Candidate(Move move, String earlierName) {}

    private DirectoryMoves() {}

    /** Returns a key that is equal for a file and its copy in another directory. */
    static String getCopyKey(SourceItem file) {
        return file.size() + "/" + StringUtils.substringAfterLast(file.name(), '/');
    }

    /**
     * Returns a move for each directory in which a loaded file no longer exists, if one of {@code unloadedFiles} has its
     * base name and size. Only the ledger entries that satisfy {@code isOwnEntry} are considered.
     */
    static List<Move> findMoves(
            StreamContext stream, List<SourceItem> unloadedFiles, Predicate<LedgerEntry> isOwnEntry) {
        if (unloadedFiles.isEmpty()) {
            return List.of();
        }
        Map<String, List<SourceItem>> byCopyKey =
                unloadedFiles.stream().collect(groupingBy(DirectoryMoves::getCopyKey));
        String root = stream.source().getRoot();
        Set<Move> seen = new HashSet<>();
        return stream.getLedger()
                .scanEntries()
                .filter(entry -> entry.rowCount() > 0 && isOwnEntry.test(entry))
                .map(LedgerEntry::file)
                .filter(loaded -> loaded.name().startsWith(root))
                .<Candidate>mapMulti((loaded, candidates) ->
                        byCopyKey.getOrDefault(getCopyKey(loaded), List.of()).stream()
                                .limit(MAX_CANDIDATES)
                                .map(file -> new Candidate(deriveMove(root, loaded.name(), file.name()), loaded.name()))
                                .min(Comparator.comparingInt(
                                        candidate -> candidate.move.from().length()))
                                .ifPresent(candidates))
                .filter(candidate -> seen.add(candidate.move))
                .limit(MAX_CANDIDATES)
                .filter(candidate -> !stream.getFiles().hasFile(candidate.earlierName))
                .map(Candidate::move)
                .sorted(Comparator.comparing(Move::from).thenComparing(Move::to))
                .toList();
    }

    /** Removes the trailing path segments that both names share, but no part of {@code root}. */
    private static Move deriveMove(String root, String earlierName, String name) {
        String from = earlierName;
        String to = name;
        while (from.length() > root.length()
                && to.length() > root.length()
                && from.substring(getParent(from).length())
                        .equals(to.substring(getParent(to).length()))) {
            from = getParent(from);
            to = getParent(to);
        }
        return new Move(from, to);
    }

    private static String getParent(String path) {
        return path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
    }
}
