package dev.lakeferry.format.csv;

import java.util.ArrayDeque;
import java.util.Deque;

/** Finds the last rows of a buffer, which are the footer unless more rows follow. Blank rows do not count. */
final class FooterFinder {
    private final CsvTokenizer tokenizer;
    private final int rowCount;

    FooterFinder(CsvDialect dialect, int rowCount) {
        this.tokenizer = new CsvTokenizer(dialect, 1);
        this.rowCount = rowCount;
    }

    /**
     * Returns the offset of the first of the last {@code rowCount} complete rows, or of the first row if there are fewer.
     *
     * @param buffer starts with a record on line {@code firstLine}
     * @param isLast whether the file ends at {@code length}
     */
    int findStart(byte[] buffer, int length, long firstLine, boolean isLast) {
        tokenizer.setNextLine(firstLine);
        tokenizer.resume(buffer, length, isLast);
        Deque<Integer> starts = new ArrayDeque<>();
        while (tokenizer.nextRecord()) {
            if (!tokenizer.isBlankRow(0)) {
                starts.add(tokenizer.getRecordStart());
                if (starts.size() > rowCount) {
                    starts.remove();
                }
            }
        }
        return starts.isEmpty() ? tokenizer.getPosition() : starts.element();
    }
}
