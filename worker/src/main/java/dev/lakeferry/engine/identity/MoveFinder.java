package dev.lakeferry.engine.identity;

import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.source.SourceItem;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Finds where the files of an earlier root are below the current one, when a move has also changed their depth: for
 * example, {@code in/orders/1.csv} below the root {@code in/} is now {@code 1.csv} below the root {@code archive/orders/}.
 */
final class MoveFinder {
    private static final int MAX_SAMPLED_FILES = 10_000;

    /** Many files of one name, such as {@code part-0.csv} in each partition, would make the search quadratic. */
    private static final int MAX_FILES_PER_NAME = 10;

    private final String root;
    private final Map<String, List<SourceItem>> filesByName = new HashMap<>();

    MoveFinder(String root, Stream<SourceItem> files) {
        this.root = root;
        files.limit(MAX_SAMPLED_FILES).forEach(file -> {
            List<SourceItem> sameName = filesByName.computeIfAbsent(getFileName(file.name()), _ -> new ArrayList<>());
            if (sameName.size() < MAX_FILES_PER_NAME) {
                sameName.add(file);
            }
        });
    }

    /** Returns the move that most of the {@code entries} agree with. Files of equal size count twice. The caller verifies it. */
    Optional<Provenance.Move> findMove(String earlierRoot, Provenance provenance, Stream<LedgerEntry> entries) {
        Map<Provenance.Move, Long> scores = new HashMap<>();
        entries.forEach(entry -> {
            for (SourceItem file :
                    filesByName.getOrDefault(getFileName(entry.file().name()), List.of())) {
                provenance.findEquivalentNames(entry.file().name()).stream()
                        .filter(name -> name.startsWith(earlierRoot))
                        .flatMap(name -> alignNames(earlierRoot, name, file.name()).stream())
                        .filter(move -> scores.size() < MAX_SAMPLED_FILES || scores.containsKey(move))
                        .forEach(move ->
                                scores.merge(move, file.size() == entry.file().size() ? 2L : 1L, Long::sum));
            }
        });
        return scores.entrySet().stream()
                .max(Map.Entry.<Provenance.Move, Long>comparingByValue()
                        .thenComparing(score -> score.getKey().from())
                        .thenComparing(score -> score.getKey().to()))
                .map(Map.Entry::getKey);
    }

    /** Returns a move if the relative path of one name is the end of the relative path of the other. */
    private Optional<Provenance.Move> alignNames(String earlierRoot, String earlierName, String name) {
        String earlierPath = earlierName.substring(earlierRoot.length());
        String path = name.substring(root.length());
        if (earlierPath.endsWith("/" + path)) {
            return Optional.of(
                    new Provenance.Move(earlierName.substring(0, earlierName.length() - path.length()), root));
        }
        return path.endsWith("/" + earlierPath)
                ? Optional.of(new Provenance.Move(earlierRoot, name.substring(0, name.length() - earlierPath.length())))
                : Optional.empty();
    }

    private static String getFileName(String name) {
        return name.substring(name.lastIndexOf('/') + 1);
    }
}
