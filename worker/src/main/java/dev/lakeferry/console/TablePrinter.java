package dev.lakeferry.console;

import static java.util.stream.Collectors.joining;

import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.engine.SourcePreview;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Prints rows in aligned columns below a header of names and types. Only the first 200 rows determine the widths, so
 * that any number of rows can be streamed.
 */
public final class TablePrinter implements RowPrinter {
    private static final int WIDTH_SAMPLE_ROWS = 200;
    private static final int MAX_CELL_LENGTH = 60;

    private final Schema schema;
    private final PrintWriter out;
    private final List<List<String>> bufferedRows = new ArrayList<>();
    private final int[] columnWidths;
    private boolean headerPrinted;

    public TablePrinter(Schema schema, PrintWriter out) {
        this.schema = schema;
        this.out = out;
        this.columnWidths = new int[schema.size()];
    }

    @Override
    public void printRow(List<SourcePreview.@Nullable Cell> row) {
        bufferedRows.add(row.stream()
                .map(value -> value == null ? "NULL" : formatCell(value.sourceBatch()))
                .toList());
        if (bufferedRows.size() == WIDTH_SAMPLE_ROWS) {
            finish();
        }
    }

    private static String formatCell(String text) {
        boolean tooLong = text.codePointCount(0, text.length()) > MAX_CELL_LENGTH;
        String truncated = tooLong ? text.substring(0, text.offsetByCodePoints(0, MAX_CELL_LENGTH - 3)) + "..." : text;
        // A control character from a file must not reach the terminal.
        return truncated
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t")
                .replaceAll("\\p{Cc}", "?");
    }

    @Override
    public void finish() {
        if (!headerPrinted && schema.size() > 0) {
            headerPrinted = true;
            bufferedRows.addFirst(schema.columns().stream()
                    .map(column -> formatCell(column.type().toString()))
                    .toList());
            bufferedRows.addFirst(schema.getColumnNames().stream()
                    .map(TablePrinter::formatCell)
                    .toList());
            Arrays.setAll(
                    columnWidths,
                    i -> bufferedRows.stream()
                            .mapToInt(row -> row.get(i).length())
                            .max()
                            .orElseThrow());
            bufferedRows.add(
                    2, Arrays.stream(columnWidths).mapToObj("-"::repeat).toList());
        }
        for (List<String> row : bufferedRows) {
            out.println(IntStream.range(0, columnWidths.length)
                    .mapToObj(i -> row.get(i)
                            + " "
                                    .repeat(Math.max(
                                            0, columnWidths[i] - row.get(i).length())))
                    .collect(joining("  "))
                    .stripTrailing());
        }
        bufferedRows.clear();
    }
}
