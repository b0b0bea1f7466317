package dev.lakeferry.bench;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Markdown table whose columns line up. The first row is its header. */
final class TextTable {
    private final List<List<String>> rows = new ArrayList<>(List.of(new ArrayList<>()));

    static TextTable createNotRun(String reason) {
        TextTable table = new TextTable();
        table.add("not run: " + reason);
        return table;
    }

    void add(@Nullable Object... cells) {
        for (Object cell : cells) {
            rows.getLast().add(Objects.toString(cell, "NULL"));
        }
    }

    void endRow() {
        rows.add(new ArrayList<>());
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.getFirst().size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        List<List<String>> lines = new ArrayList<>(rows);
        lines.add(1, Arrays.stream(widths).mapToObj("-"::repeat).toList());
        return lines.stream()
                .map(row -> IntStream.range(0, widths.length)
                        .mapToObj(column -> row.get(column)
                                + " ".repeat(widths[column] - row.get(column).length()))
                        .collect(joining(" | ", "| ", " |\n")))
                .collect(joining());
    }
}
