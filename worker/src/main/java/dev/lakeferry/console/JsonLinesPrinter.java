package dev.lakeferry.console;

import dev.lakeferry.common.Json;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.engine.SourcePreview;
import java.io.PrintWriter;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Prints each preview row as a JSON object on one line. */
public final class JsonLinesPrinter implements RowPrinter {
    private static final Set<String> NON_FINITE_NUMBERS = Set.of("NaN", "Infinity", "-Infinity");

    private final List<String> keys;
    private final PrintWriter out;

    public JsonLinesPrinter(Schema schema, PrintWriter out) {
        this.keys = schema.getColumnNames().stream()
                .map(name -> Json.write(name) + ":")
                .toList();
        this.out = out;
    }

    @Override
    public void printRow(List<SourcePreview.@Nullable Cell> row) {
        StringJoiner line = new StringJoiner(",", "{", "}");
        for (int i = 0; i < row.size(); i++) {
            line.add(keys.get(i) + toJson(row.get(i)));
        }
        out.println(line);
    }

    private static String toJson(SourcePreview.@Nullable Cell cell) {
        if (cell == null) {
            return "null";
        }
        // Valid JSON contains line breaks only between tokens, so spaces can replace them.
        return cell.isString() || NON_FINITE_NUMBERS.contains(cell.sourceBatch())
                ? Json.write(cell.sourceBatch())
                : cell.sourceBatch().replace('\r', ' ').replace('\n', ' ');
    }

    @Override
    public void finish() {}
}
