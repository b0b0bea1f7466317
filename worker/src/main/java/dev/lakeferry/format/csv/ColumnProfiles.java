package dev.lakeferry.format.csv;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The values in each column of some sampled rows. A column is classified on first use. */
final class ColumnProfiles {
    private final List<CsvSample.Row> rows;
    private final Map<Integer, List<CellKind>> kindsByColumn = new HashMap<>();
    private final Map<Integer, Boolean> typedByColumn = new HashMap<>();

    ColumnProfiles(List<CsvSample.Row> rows) {
        this.rows = rows;
    }

    List<CsvSample.Row> getRows() {
        return rows;
    }

    /** Returns the kinds of the values in {@code column}, without the missing ones. */
    List<CellKind> getKinds(int column) {
        return kindsByColumn.computeIfAbsent(
                column,
                _ -> rows.stream()
                        .map(row -> row.getKind(column))
                        .filter(kind -> kind != CellKind.MISSING)
                        .toList());
    }

    /** Returns whether {@code column} has values, and none of them is free text. */
    boolean isTyped(int column) {
        return typedByColumn.computeIfAbsent(
                column,
                _ -> rows.stream().noneMatch(row -> row.getKind(column) == CellKind.TEXT)
                        && !getKinds(column).isEmpty());
    }

    /** Returns whether {@code column} has a value in every row. */
    boolean isAlwaysFilled(int column) {
        return !rows.isEmpty() && getKinds(column).size() == rows.size();
    }
}
