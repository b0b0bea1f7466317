package dev.lakeferry.spi.ledger;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Records which sources a destination table is loaded from, and by which Streams. It is committed with the rows.
 *
 * @param streams by {@linkplain CommittedRuns.StreamRun#getStreamKey stream key}
 * @param tables the source tables and queries, by the name of their ledger entry
 * @param moves the source directories that are known to hold the same files, oldest first
 * @param version1Streams the stream keys that committed in format version 1, whose ledger entries name no Stream
 */
public record Provenance(
        @JsonProperty("streams") Map<String, StreamRecord> streams,
        @JsonProperty("tables") Map<String, TableIdentity> tables,
        @JsonProperty("moves") List<Move> moves,
        @JsonProperty("version1Streams") List<String> version1Streams) {
    /**
     * What a Stream read in its latest run.
     *
     * @param source the root of its files, or a key of {@code tables}
     * @param location the root of its files, or the {@link TableIdentity#location} by which it reads the table
     * @param selection a digest of the fields that select files by path
     * @param projection a digest of the fields that select and rename columns
     * @param predecessors the stream keys that it had before a rename
     */
    public record StreamRecord(
            @JsonProperty("source") String source,
            @JsonProperty("location") String location,
            @JsonProperty("selection") String selection,
            @JsonProperty("projection") String projection,
            @JsonProperty("predecessors") List<String> predecessors) {
        StreamRecord withoutPredecessor(String key) {
            return new StreamRecord(
                    source,
                    location,
                    selection,
                    projection,
                    predecessors.stream().filter(other -> !other.equals(key)).toList());
        }
    }

    /** Files with equal paths relative to the roots {@code from} and {@code to} are the same file. */
    public record Move(
            @JsonProperty("from") String from,
            @JsonProperty("to") String to) {
        private Stream<String> translateName(String name) {
            return Stream.concat(replacePrefix(name, from, to), replacePrefix(name, to, from));
        }

        private static Stream<String> replacePrefix(String name, String prefix, String replacement) {
            return name.startsWith(prefix) ? Stream.of(replacement + name.substring(prefix.length())) : Stream.empty();
        }
    }

    /** A compare-and-set, which a commit applies. */
    public record Update(Provenance expected, Provenance next) {}

    static Provenance ofVersion1(Collection<String> streamKeys) {
        return new Provenance(
                Map.of(), Map.of(), List.of(), streamKeys.stream().sorted().toList());
    }

    /** Returns {@code name} and then the names that the same file, or root, has in other locations. */
    public Set<String> findEquivalentNames(String name) {
        if (moves.isEmpty()) {
            return Set.of(name);
        }
        Set<String> names = new LinkedHashSet<>(List.of(name));
        // Each move starts at a location that was known before, so any two are connected by going back and then
        // forward.
        for (List<Move> pass : List.of(moves.reversed(), moves)) {
            pass.forEach(move ->
                    names.addAll(names.stream().flatMap(move::translateName).toList()));
        }
        return Collections.unmodifiableSet(names);
    }

    /** Returns the disjoint prefixes below which the ledger can have entries of the files that are now below {@code root}. */
    public List<String> findLedgerPrefixes(String root) {
        Set<String> roots = findEquivalentNames(root);
        Set<String> prefixes = Stream.concat(
                        roots.stream(),
                        moves.stream()
                                .flatMap(move -> Stream.of(move.from, move.to))
                                .filter(name -> roots.stream().anyMatch(name::startsWith)))
                .flatMap(name -> findEquivalentNames(name).stream())
                .collect(toSet());
        return prefixes.stream()
                .filter(prefix ->
                        prefixes.stream().noneMatch(parent -> !parent.equals(prefix) && prefix.startsWith(parent)))
                .sorted()
                .toList();
    }

    /** A Stream that runs still exists, so this also removes {@code key} from the predecessors of all others. */
    public Provenance withStream(String key, StreamRecord stream) {
        Map<String, StreamRecord> updated = new TreeMap<>(streams);
        updated.replaceAll((_, other) -> other.withoutPredecessor(key));
        updated.put(key, stream);
        return new Provenance(updated, tables, moves, version1Streams);
    }

    public Provenance withTable(String ledgerName, TableIdentity table) {
        Map<String, TableIdentity> updated = new TreeMap<>(tables);
        updated.put(ledgerName, table);
        return new Provenance(streams, updated, moves, version1Streams);
    }

    public Provenance withMove(Move move) {
        return new Provenance(
                streams, tables, Stream.concat(moves.stream(), Stream.of(move)).toList(), version1Streams);
    }

    /** Returns the provenance for a commit that deletes all ledger entries. */
    public Provenance withoutVersion1Streams() {
        return new Provenance(streams, tables, moves, List.of());
    }

    /** Returns a copy without the instance ids, which change when a source server restarts. */
    public Provenance withoutInstanceIds() {
        Map<String, TableIdentity> updated = new TreeMap<>(tables);
        updated.replaceAll((_, table) -> table.withInstanceId(null));
        return new Provenance(streams, updated, moves, version1Streams);
    }
}
