package dev.lakeferry.engine.schema;

import dev.lakeferry.common.Digests;
import dev.lakeferry.data.parse.FormatHints;
import dev.lakeferry.spi.ledger.ColumnCatalog;
import dev.lakeferry.spi.ledger.CommittedRuns;
import dev.lakeferry.spi.ledger.ObservedHints;
import dev.lakeferry.spi.source.Source;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link FormatHints} of one stream for each column of its table, during one transaction. Thread-safe. */
public final class StreamHints {
    private final String streamKey;
    private final ColumnCatalog catalog;
    private final Map<String, FormatHints> byColumn = new ConcurrentHashMap<>();

    StreamHints(String streamKey, ColumnCatalog catalog) {
        this.streamKey = streamKey;
        this.catalog = catalog;
    }

    /** Hints never apply to another Sync, Stream or container, whose files can come from another locale. */
    public static String createStreamKey(CommittedRuns.StreamRun run, Source source) {
        return Digests.computeHexDigest(String.join("\0", run.sync(), run.stream(), source.getRoot()), 12);
    }

    FormatHints getHints(String column) {
        return byColumn.computeIfAbsent(
                column,
                _ -> new FormatHints(catalog.findColumn(column)
                        .map(stored -> stored.hints().get(streamKey))
                        .orElse(List.of())));
    }

    /** Returns hints with the same stored ones and no observations, for rows that may be discarded. */
    public StreamHints createEmptyCopy() {
        return new StreamHints(streamKey, catalog);
    }

    public void addObservations(StreamHints other) {
        other.byColumn.forEach((column, hints) -> getHints(column).addObservations(hints));
    }

    Set<String> findColumnsWithConflictingDecimalMarks() {
        // This runs for each batch, where a stream would be measurable.
        Set<String> columns = new HashSet<>();
        for (Map.Entry<String, FormatHints> column : byColumn.entrySet()) {
            if (column.getValue().hasConflictingDecimalMarks()) {
                columns.add(column.getKey());
            }
        }
        return columns;
    }

    public boolean hasNewHints() {
        return !getNewHints().byColumn().isEmpty();
    }

    public ObservedHints getNewHints() {
        Map<String, Set<String>> newHints = new HashMap<>();
        byColumn.forEach((column, hints) -> newHints.put(column, hints.getNewHints()));
        newHints.values().removeIf(Set::isEmpty);
        return new ObservedHints(streamKey, newHints);
    }
}
