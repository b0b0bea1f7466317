package dev.lakeferry.engine.identity;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.lakeferry.engine.plan.LoadScope;
import dev.lakeferry.spi.destination.CommitConflictException;
import dev.lakeferry.spi.ledger.Checkpoint;
import dev.lakeferry.spi.ledger.LedgerEntry;
import dev.lakeferry.spi.ledger.Provenance;
import dev.lakeferry.spi.ledger.Provenance.StreamRecord;
import dev.lakeferry.spi.source.FileChangedException;
import dev.lakeferry.spi.source.SourceItem;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/**
 * Decides whether a Stream's directory or container is another location of files that the table already has. It lists
 * and reads files only if the Stream, its root or its glob is new to the table.
 */
final class FileSourceResolver {
    /** Beyond this many files only sizes are compared. The planner still verifies each file before it skips it. */
    private static final int MAX_VERIFIED_FILES = 100;

    private static final int MAX_SAMPLED_FILES = 10_000;

    /** The Stream that loaded from an earlier root, ordered from the closest relation to the most distant. */
    private enum Loader {
        THIS_STREAM,
        POSSIBLE_PREDECESSOR,
        OTHER_STREAM
    }

    /** The result of comparing the listing with the ledger entries below an earlier root. */
    private static final class Comparison {
        /** Files that have an entry already, and those among them that this Stream loaded. */
        private long knownCount;

        private long ownCount;
        private long equalCount;
        private long differentCount;

        private final Provenance.Move move;

        Comparison(Provenance.Move move) {
            this.move = move;
        }
    }

    private final StreamContext stream;
    private final LoadScope loadScope;
    private final String root;
    private Provenance provenance;

    /** Whether an earlier root is known to be another source if it has no relative path in common with this one. */
    private boolean allowsDisjointRoots;

    FileSourceResolver(StreamContext stream, LoadScope loadScope, Provenance provenance) {
        this.stream = stream;
        this.loadScope = loadScope;
        this.root = stream.source().getRoot();
        this.provenance = provenance;
    }

    /** Returns empty if the decision has to wait until the source has a file. */
    Optional<SourceBinding> resolveSource() {
        Map<String, Loader> earlierRoots = findRecordedRoots();
        boolean checksVersion1 = needsVersion1Check();
        if (!earlierRoots.isEmpty() || checksVersion1) {
            if (loadScope.scope() == LoadScope.Scope.NEW
                    && listFiles().findAny().isEmpty()) {
                return Optional.empty();
            }
            if (stream.policy().hasGeneratedName()
                    && loadScope.scope() == LoadScope.Scope.NEW
                    && !stream.hasFileProgress(provenance, root)) {
                allowsDisjointRoots = addRootsOfCopies(earlierRoots);
            }
            if (checksVersion1) {
                addVersion1Roots(earlierRoots);
            }
            earlierRoots.entrySet().stream()
                    .sorted(Map.Entry.comparingByValue())
                    .forEach(earlier -> resolveRoot(earlier.getKey(), earlier.getValue()));
        }
        StreamRecord own = provenance.streams().get(stream.getKey());
        if (loadScope.scope() == LoadScope.Scope.NEW
                && (own == null || !own.selection().equals(stream.policy().selection()))
                && stream.hasFileProgress(provenance, root)) {
            List<SourceItem> sample = listFiles().limit(MAX_SAMPLED_FILES).toList();
            if (sample.isEmpty() && own != null) {
                return Optional.empty();
            }
            resolveDirectoryMoves(sample);
        }
        return Optional.of(stream.bindSource(provenance, root, root));
    }

    /** An edited glob can follow a directory that was moved within the root. */
    private void resolveDirectoryMoves(List<SourceItem> sample) {
        Map<String, LedgerEntry> known = SourceBinding.findFileEntries(stream.getLedger(), provenance, sample);
        List<Provenance.Move> moves = DirectoryMoves.findMoves(
                stream,
                sample.stream().filter(file -> !known.containsKey(file.name())).toList(),
                this::mayBeOwnEntry);
        if (moves.isEmpty()) {
            return;
        }
        Provenance moved = provenance;
        for (Provenance.Move move : moves) {
            moved = moved.withMove(move);
        }
        Comparison comparison = compareFiles(moves.getFirst(), moved);
        if (comparison.equalCount > 0
                && (comparison.differentCount == 0
                        || stream.decideToKeepProgress(loadScope, describeChange(comparison)))) {
            provenance = moved;
        }
    }

    private String describeChange(Comparison comparison) {
        return "%s now reads %s, but %s has been loaded from %s. Of the files with the same relative path in both, %d are equal and %d differ"
                .formatted(
                        stream.getKey(),
                        comparison.move.to(),
                        stream.destination().getName(),
                        comparison.move.from(),
                        comparison.equalCount,
                        comparison.differentCount);
    }

    private Map<String, Loader> findRecordedRoots() {
        Map<String, Loader> roots = new LinkedHashMap<>();
        StreamRecord own = provenance.streams().get(stream.getKey());
        boolean isUnchanged = own != null
                ? isCurrentRoot(own.source())
                        && own.selection().equals(stream.policy().selection())
                : provenance.streams().values().stream().anyMatch(other -> isCurrentRoot(other.source()));
        if (isUnchanged) {
            return roots;
        }
        provenance.streams().forEach((key, other) -> {
            if (!stream.isSibling(key)
                    && !isCurrentRoot(other.source())
                    && stream.hasFileProgress(provenance, other.source())) {
                roots.merge(other.source(), classifyLoader(key, other), FileSourceResolver::pickCloser);
            }
        });
        return roots;
    }

    private static Loader pickCloser(Loader first, Loader second) {
        return first.compareTo(second) < 0 ? first : second;
    }

    private Loader classifyLoader(String key, StreamRecord other) {
        if (key.equals(stream.getKey())) {
            return Loader.THIS_STREAM;
        }
        boolean isNewKey = !provenance.streams().containsKey(stream.getKey());
        return (isNewKey && stream.mayBeRenamedFrom(key, provenance))
                        || other.predecessors().contains(stream.getKey())
                ? Loader.POSSIBLE_PREDECESSOR
                : Loader.OTHER_STREAM;
    }

    private boolean isCurrentRoot(String otherRoot) {
        return provenance.findEquivalentNames(root).contains(otherRoot);
    }

    private boolean needsVersion1Check() {
        return !provenance.version1Streams().isEmpty()
                && !provenance.streams().containsKey(stream.getKey())
                && !stream.hasFileProgress(provenance, root);
    }

    /**
     * A generated Stream name can have loaded from many roots, and only the latest is recorded. This adds the roots of
     * the ledger entries that have the base name and the size of a listed file, and returns false if a root is unknown.
     */
    private boolean addRootsOfCopies(Map<String, Loader> roots) {
        List<SourceItem> sample = listFiles().limit(MAX_SAMPLED_FILES).toList();
        Set<String> relativePaths = sample.stream().map(this::getRelativePath).collect(toSet());
        Set<String> copyKeys = sample.stream().map(DirectoryMoves::getCopyKey).collect(toSet());
        Set<Optional<String>> found = stream.getLedger()
                .scanEntries()
                .filter(entry -> entry.rowCount() > 0 && copyKeys.contains(DirectoryMoves.getCopyKey(entry.file())))
                .map(entry -> findRoot(entry.file().name(), relativePaths))
                .collect(toSet());
        found.stream()
                .flatMap(Optional::stream)
                .sorted()
                .forEach(earlier -> roots.putIfAbsent(earlier, Loader.POSSIBLE_PREDECESSOR));
        return !found.contains(Optional.<String>empty());
    }

    private String getRelativePath(SourceItem file) {
        return file.name().substring(root.length());
    }

    /** Version 1 recorded no roots. An entry whose name ends with the relative path of a listed file reveals its own. */
    private void addVersion1Roots(Map<String, Loader> roots) {
        Set<String> relativePaths =
                listFiles().limit(MAX_SAMPLED_FILES).map(this::getRelativePath).collect(toSet());
        Set<String> found = new TreeSet<>();
        String example = null;
        for (Iterator<LedgerEntry> entries = stream.getLedger().scanEntries().iterator(); entries.hasNext(); ) {
            LedgerEntry entry = entries.next();
            String name = entry.file().name();
            if (entry.getStreamKey() == null
                    && provenance.streams().values().stream().noneMatch(other -> name.startsWith(other.source()))) {
                example = name;
                findRoot(name, relativePaths).ifPresent(found::add);
            }
        }
        List<String> keys = stream.getVersion1Keys(provenance);
        Loader loader = keys.contains(stream.getKey())
                ? Loader.THIS_STREAM
                : keys.stream().anyMatch(key -> stream.mayBeRenamedFrom(key, provenance))
                        ? Loader.POSSIBLE_PREDECESSOR
                        : Loader.OTHER_STREAM;
        if (found.isEmpty() && allowsDisjointRoots) {
            return;
        }
        if (example != null && loader == Loader.THIS_STREAM && found.size() != 1) {
            // With several roots it is unknown which is this Stream's, so only those with equal files can be adopted.
            for (String earlier : found) {
                var _ = adoptIfProved(compareFiles(new Provenance.Move(earlier, root)));
            }
            if (!stream.hasFileProgress(provenance, root)) {
                // This throws under the policy Fail. The other policies apply when the root is resolved.
                var _ = stream.decideToKeepProgress(
                        loadScope,
                        "%s now reads %s, but has loaded files such as %s".formatted(stream.getKey(), root, example));
                found.stream()
                        .findFirst()
                        .ifPresent(earlier -> roots.merge(earlier, loader, FileSourceResolver::pickCloser));
            }
        } else {
            found.forEach(earlier -> roots.merge(earlier, loader, FileSourceResolver::pickCloser));
        }
    }

    private static Optional<String> findRoot(String name, Set<String> relativePaths) {
        for (int slash = name.indexOf('/'); slash >= 0; slash = name.indexOf('/', slash + 1)) {
            if (relativePaths.contains(name.substring(slash + 1))) {
                return Optional.of(name.substring(0, slash + 1));
            }
        }
        return Optional.empty();
    }

    private void resolveRoot(String earlierRoot, Loader loader) {
        if (isCurrentRoot(earlierRoot)) {
            return;
        }
        Comparison comparison = compareFiles(new Provenance.Move(earlierRoot, root));
        if (comparison.knownCount + comparison.equalCount == 0) {
            Stream<LedgerEntry> entries = stream.getLedger()
                    .scanEntries()
                    .filter(entry -> entry.rowCount() > 0 && (loader == Loader.OTHER_STREAM || mayBeOwnEntry(entry)));
            Optional<Comparison> shifted = new MoveFinder(root, listFiles())
                    .findMove(earlierRoot, provenance, entries)
                    .map(this::compareFiles);
            if (shifted.isPresent() && (shifted.get().equalCount > 0 || comparison.differentCount == 0)) {
                comparison = shifted.get();
            }
        }
        boolean isNested = root.startsWith(earlierRoot) || earlierRoot.startsWith(root);
        if (comparison.ownCount > 0 && loader == Loader.THIS_STREAM) {
            return;
        }
        if ((isNested && comparison.knownCount > 0) || (loader != Loader.OTHER_STREAM && adoptIfProved(comparison))) {
            return;
        }
        // A parent or child directory in which no file corresponds to a loaded one is equivalent to an edited glob.
        boolean isAmbiguous = comparison.equalCount > 0
                || (loader == Loader.THIS_STREAM
                        && comparison.knownCount == 0
                        && (comparison.differentCount > 0 || !(isNested || allowsDisjointRoots))
                        && (isNested || !stream.hasFileProgress(provenance, root)));
        if (isAmbiguous && stream.decideToKeepProgress(loadScope, describeChange(comparison))) {
            provenance = provenance.withMove(comparison.move);
        }
    }

    private boolean adoptIfProved(Comparison comparison) {
        boolean isProved = comparison.equalCount > 0 && comparison.differentCount == 0;
        if (isProved) {
            provenance = provenance.withMove(comparison.move);
        }
        return isProved;
    }

    private Comparison compareFiles(Provenance.Move move) {
        return compareFiles(move, provenance.withMove(move));
    }

    /** The provenance {@code moved} has {@code move}, and can have other new moves. */
    private Comparison compareFiles(Provenance.Move move, Provenance moved) {
        Comparison comparison = new Comparison(move);
        listFiles().gather(Gatherers.windowFixed(1000)).forEach(page -> {
            Map<String, LedgerEntry> known = SourceBinding.findFileEntries(stream.getLedger(), provenance, page);
            Map<String, LedgerEntry> earlier = SourceBinding.findFileEntries(stream.getLedger(), moved, page);
            comparison.knownCount += known.size();
            comparison.ownCount +=
                    known.values().stream().filter(this::isOwnEntry).count();
            for (SourceItem file : page) {
                LedgerEntry entry = earlier.get(file.name());
                // Files without rows are equal in unrelated directories too.
                if (entry != null && entry.rowCount() > 0 && !known.containsKey(file.name())) {
                    compareFile(file, entry.checkpoint(), comparison);
                }
            }
        });
        return comparison;
    }

    private boolean mayBeOwnEntry(LedgerEntry entry) {
        return isOwnEntry(entry) || stream.mayBeRenamedFrom(requireNonNull(entry.getStreamKey()), provenance);
    }

    private boolean isOwnEntry(LedgerEntry entry) {
        String loader = entry.getStreamKey();
        StreamRecord own = provenance.streams().get(stream.getKey());
        return loader == null
                || loader.equals(stream.getKey())
                || (own != null && own.predecessors().contains(loader));
    }

    private void compareFile(SourceItem file, Checkpoint loaded, Comparison comparison) {
        boolean hasMatchingSize =
                loaded.bookmark() == null ? file.size() == loaded.size() : file.size() >= loaded.size();
        try {
            if (hasMatchingSize
                    && (comparison.equalCount >= MAX_VERIFIED_FILES
                            || stream.getFiles().matchesStoredChecksum(file, loaded))) {
                comparison.equalCount++;
            } else {
                comparison.differentCount++;
            }
        } catch (FileChangedException e) {
            throw new CommitConflictException(file.name() + " changed while it was being compared");
        }
    }

    private Stream<SourceItem> listFiles() {
        return stream.getFiles()
                .streamFiles()
                .filter(file -> !stream.destination().isOwnOutput(file.name()));
    }
}
