package dev.lakeferry.spi.ledger;

import static java.util.Objects.requireNonNull;

import dev.lakeferry.data.schema.Column;
import dev.lakeferry.spi.destination.WritePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The {@link StoredColumn} of each column of a table, in the table's order. All destinations maintain it by these rules. */
public final class ColumnCatalog {
    public static final ColumnCatalog EMPTY = new ColumnCatalog(List.of());

    private final List<StoredColumn> columns;
    private final Map<String, StoredColumn> byName = new HashMap<>();

    public ColumnCatalog(List<StoredColumn> columns) {
        this.columns = List.copyOf(columns);
        columns.forEach(column -> byName.put(column.name(), column));
    }

    public List<StoredColumn> getColumns() {
        return columns;
    }

    public Optional<StoredColumn> findColumn(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Marks those of the table's columns whose types Lakeferry inferred. */
    public List<Column> applyOrigins(List<Column> tableColumns) {
        return tableColumns.stream()
                .map(column ->
                        findColumn(column.name()).filter(StoredColumn::inferred).isPresent()
                                ? column.withTypeSource(Column.TypeSource.INFERRED)
                                : column)
                .toList();
    }

    /** Returns the catalog of a restored copy of the table, whose columns can have other identifiers. */
    public ColumnCatalog withoutIds() {
        return new ColumnCatalog(columns.stream().map(StoredColumn::withoutId).toList());
    }

    /** Returns the catalog of the {@code actual} columns, which users may have renamed, retyped, added or dropped. */
    public ColumnCatalog reconcile(List<StoredColumn> actual) {
        Map<String, StoredColumn> recorded = isPrefixOf(actual)
                ? byName
                : Stream.concat(columns.stream(), actual.stream()).allMatch(column -> column.id() != null)
                        ? matchById(actual)
                        : matchByNameAndPosition(actual);
        return new ColumnCatalog(actual.stream()
                .map(column -> {
                    StoredColumn known = recorded.get(column.name());
                    return known == null ? column : column.inherit(known);
                })
                .toList());
    }

    private boolean isPrefixOf(List<StoredColumn> actual) {
        return columns.size() <= actual.size()
                && IntStream.range(0, columns.size())
                        .allMatch(
                                i -> columns.get(i).name().equals(actual.get(i).name()));
    }

    private Map<String, StoredColumn> matchById(List<StoredColumn> actual) {
        Map<String, StoredColumn> byId = new HashMap<>();
        columns.forEach(column -> byId.put(requireNonNull(column.id()), column));
        Map<String, StoredColumn> matches = new HashMap<>();
        for (StoredColumn column : actual) {
            StoredColumn known = byId.get(column.id());
            if (known != null) {
                matches.put(column.name(), known);
            }
        }
        return matches;
    }

    /** A missing column counts as renamed to the next unknown column of its type, unless a known column comes first. */
    private Map<String, StoredColumn> matchByNameAndPosition(List<StoredColumn> actual) {
        Map<String, Integer> indexes = new HashMap<>();
        IntStream.range(0, actual.size()).forEach(i -> indexes.put(actual.get(i).name(), i));
        Map<String, StoredColumn> matches = new HashMap<>();
        int nextIndex = 0;
        for (StoredColumn known : columns) {
            int index = indexes.getOrDefault(known.name(), -1);
            for (int i = nextIndex;
                    index < 0
                            && i < actual.size()
                            && !byName.containsKey(actual.get(i).name());
                    i++) {
                index = known.hasTypeOf(actual.get(i)) ? i : -1;
            }
            if (index >= 0) {
                matches.put(actual.get(index).name(), known);
                nextIndex = index + 1;
            }
        }
        return matches;
    }

    /**
     * Returns the catalog to store with a commit.
     *
     * @param actual the table's columns with {@code change} applied
     */
    public ColumnCatalog commit(List<StoredColumn> actual, WritePlan change, List<ObservedHints> observed) {
        Map<String, Column> defined = new HashMap<>();
        Stream.concat(change.widened().stream(), change.added().stream())
                .forEach(column -> defined.put(column.name(), column));
        List<StoredColumn> committed = new ArrayList<>();
        for (StoredColumn column : reconcile(actual).columns) {
            Column definition = defined.get(column.name());
            StoredColumn next = definition == null ? column : column.define(definition);
            for (ObservedHints hints : observed) {
                Set<String> ofColumn = hints.byColumn().get(column.name());
                next = ofColumn == null ? next : next.addHints(hints.streamKey(), ofColumn);
            }
            committed.add(next);
        }
        return new ColumnCatalog(committed);
    }
}
