package dev.lakeferry.format.csv;

import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds batches from the tokenizer's records, and identifies blank rows, bad records and NULL values. */
final class CsvBatchBuilder {
    private static final String REPEATED_HEADER = "the row repeats the header, as in concatenated files. "
            + "Set onBadRecord to Skip to skip it, or files.csv.skipRowsAfterHeader to 0 if it is data";

    private final CsvTokenizer tokenizer;
    /** Null if it does not support the dialect. */
    private final @Nullable CsvBlockTokenizer blockTokenizer;

    private final CsvInput input;
    private final NonDataRows nonDataRows;
    private final DetectedCsvFormat layout;
    private final CsvOptions options;
    private final boolean retainsRawRecords;
    private final int columnCount;
    /** The line of the first row below the header, or 0 if there is none. */
    private final long firstDataLine;

    private final RowStartFilter rowFilter;

    /** The row of the current batch that is the footer if the file ends after it, or -1. */
    private int lastDataRow;

    private long blankRowCount;
    private long repeatedHeaderCount;

    CsvBatchBuilder(
            CsvTokenizer tokenizer,
            CsvInput input,
            DetectedCsvFormat layout,
            CsvOptions options,
            ReadOptions readOptions,
            int columnCount) {
        this.tokenizer = tokenizer;
        this.layout = layout;
        this.options = options;
        this.retainsRawRecords = readOptions.retainsRawRecords();
        this.columnCount = columnCount;
        this.input = input;
        CsvSample.Row header = layout.header();
        nonDataRows = new NonDataRows(options, header, layout.sampledRows());
        firstDataLine = layout.sampledRows().isEmpty()
                ? 0
                : layout.sampledRows().getFirst().line();
        rowFilter = new RowStartFilter(layout, options, columnCount);
        blockTokenizer = columnCount > 0 && CsvBlockTokenizer.supportsDialect(layout.dialect())
                ? new CsvBlockTokenizer(tokenizer, layout, options, rowFilter, columnCount, retainsRawRecords)
                : null;
    }

    long getRepeatedHeaderCount() {
        return repeatedHeaderCount;
    }

    long getBlankRowCount() {
        return blankRowCount;
    }

    /** Adds the current record and the following ones in the batch's buffer to {@code batch}. Returns the row count. */
    int fillBatch(Batch batch) throws IOException {
        BytesVector[] columns = new BytesVector[columnCount];
        for (int i = 0; i < columnCount; i++) {
            columns[i] = (BytesVector) batch.getVector(i);
            columns[i].setSharedBuffer(batch.getBuffer());
        }
        int row = 0;
        lastDataRow = -1;
        do {
            row = appendCurrentRecord(batch, columns, row);
            if (blockTokenizer != null && tokenizer.getNextLine() > firstDataLine) {
                int runEnd = blockTokenizer.appendRows(batch, columns, row);
                lastDataRow = runEnd > row ? runEnd - 1 : lastDataRow;
                row = runEnd;
            }
        } while (row < batch.getCapacity() && tokenizer.nextRecord());
        if (lastDataRow >= 0 && options.rowRules().footerRows() == null) {
            rejectIfFooter(batch, columns, lastDataRow);
        }
        for (int i = 0;
                i < columnCount
                        && !(options.nullValues().isEmpty()
                                && options.emptyValues().isEmpty());
                i++) {
            applyNullAndEmptyValuesInBulk(columns[i], row);
        }
        return row;
    }

    /** Stores the tokenizer's current record at {@code row}, unless it is skipped. Returns the next free row. */
    private int appendCurrentRecord(Batch batch, BytesVector[] columns, int row) {
        byte[] buffer = batch.getBuffer();
        boolean blank = tokenizer.isBlankRow(columnCount);
        if (blank && options.blankRows() == CsvOptions.BlankRows.SKIP) {
            blankRowCount++;
            return row;
        }
        if (retainsRawRecords) {
            batch.putRawRecord(row, buffer, tokenizer.getRecordStart(), tokenizer.getRecordEnd());
        }
        storeFields(columns, row, blank ? 0 : Math.min(tokenizer.getFieldCount(), columnCount));
        if (tokenizer.getSyntaxError() != null) {
            batch.rejectRow(row, tokenizer.getSyntaxError());
            batch.setNull(row);
        } else if (!blank) {
            boolean repeatsHeader =
                    rowFilter.mayRepeatHeader(buffer, tokenizer.getFieldStart(0), tokenizer.getFieldEnd(0))
                            && nonDataRows.equalsHeader(getCurrentRow());
            if (repeatsHeader && nonDataRows.isHeaderDistinctFromData()) {
                repeatedHeaderCount++;
                return row;
            }
            String rejectionReason = repeatsHeader ? REPEATED_HEADER : findRejectionReason(buffer);
            if (rejectionReason != null) {
                batch.rejectRow(row, rejectionReason);
            }
            lastDataRow = rejectionReason == null ? row : -1;
        }
        batch.setSourcePosition(row, tokenizer.getLine());
        return row + 1;
    }

    /** Returns why the current record is not a data row, or null. */
    private @Nullable String findRejectionReason(byte[] buffer) {
        int recordStart = tokenizer.getRecordStart();
        int start = tokenizer.getFieldStart(0);
        int end = tokenizer.getFieldEnd(0);
        String rejectionReason = null;
        if (buffer[recordStart] == '#') {
            rejectionReason = rowFilter.mayBeComment(buffer, recordStart, start, end)
                    ? nonDataRows.checkComment(getCurrentRow())
                    : null;
        } else if (tokenizer.getLine() == firstDataLine) {
            rejectionReason = nonDataRows.checkFirstRow(getCurrentRow().withoutNullMarkers(options.nullValues()));
        } else if (RowStartFilter.mayBeSeparator(buffer, recordStart, end)) {
            rejectionReason = nonDataRows.checkSeparator(getCurrentRow().withoutNullMarkers(options.nullValues()));
        } else if (RowStartFilter.startsWithTotalLabel(buffer, start)) {
            rejectionReason = nonDataRows.checkSubtotal(getCurrentRow().withoutNullMarkers(options.nullValues()));
        }
        return rejectionReason == null && hasWrongFieldCount() ? describeWrongFieldCount() : rejectionReason;
    }

    private CsvSample.Row getCurrentRow() {
        return CsvSample.Row.of(
                tokenizer.getLine(),
                IntStream.range(0, tokenizer.getFieldCount())
                        .mapToObj(tokenizer::getFieldText)
                        .toList());
    }

    /** Runs once for each batch, on its last row, since only the following text shows whether the file ends there. */
    private void rejectIfFooter(Batch batch, BytesVector[] columns, int row) throws IOException {
        if (!isAtEndOfData()) {
            return;
        }
        List<String> cells = Arrays.stream(columns)
                .map(column -> column.isNull(row) ? "" : column.getString(row))
                .toList();
        String rejectionReason = nonDataRows.checkLastRow(
                CsvSample.Row.of(batch.getSourcePosition(row), cells).withoutNullMarkers(options.nullValues()));
        if (rejectionReason != null) {
            batch.rejectRow(row, rejectionReason);
        }
    }

    /** Returns whether only blank rows and comments follow the current record. */
    private boolean isAtEndOfData() throws IOException {
        String delimiter = layout.dialect().delimiter();
        String commentPrefix = layout.dialect().commentPrefix();
        int next = input.peekBufferedByte();
        if (next > ' ' && delimiter.indexOf(next) < 0 && commentPrefix.indexOf(next) < 0) {
            return false;
        }
        return input.peekText()
                .lines()
                .allMatch(line -> line.replace(delimiter, "").isBlank()
                        || (!commentPrefix.isEmpty() && line.startsWith(commentPrefix)));
    }

    private void applyNullAndEmptyValuesInBulk(BytesVector column, int rowCount) {
        for (int row = 0; row < rowCount; row++) {
            if (column.isNull(row)
                    || options.nullValues().matches(column.getBytes(), column.getStart(row), column.getEnd(row))) {
                column.setNull(row);
            } else if (options.emptyValues().matches(column.getBytes(), column.getStart(row), column.getEnd(row))) {
                column.setRange(row, column.getStart(row), column.getStart(row));
            }
        }
    }

    private void storeFields(BytesVector[] columns, int row, int fields) {
        tokenizer.unescape();
        boolean emptyIsNull = options.emptyFields() == CsvOptions.EmptyFields.NULL;
        for (int i = 0; i < fields; i++) {
            if (emptyIsNull && tokenizer.isUnquotedEmpty(i)) {
                columns[i].setNull(row);
            } else {
                columns[i].setRange(row, tokenizer.getFieldStart(i), tokenizer.getFieldEnd(i));
            }
        }
        for (int i = fields; i < columnCount; i++) {
            columns[i].setNull(row);
        }
    }

    private boolean hasWrongFieldCount() {
        int fields = tokenizer.getFieldCount();
        return fields != columnCount
                && !(fields < columnCount && options.rowRules().allowShortRows())
                && !(layout.trailingDelimiter()
                        && fields == columnCount + 1
                        && tokenizer.getFieldText(fields - 1).isBlank());
    }

    private String describeWrongFieldCount() {
        int fields = tokenizer.getFieldCount();
        List<String> names = options.header().names();
        if (names == null && layout.trailingDelimiter() && fields == columnCount + 1) {
            return "the row has a value after the header's last name, where the first rows have none. Give that column a name in the header";
        }
        String hint = names == null && tokenizer.getLine() <= layout.headerLine() + 3 && fields > columnCount
                ? ", or set files.csv.skipRowsBeforeHeader if line %d is not the header".formatted(layout.headerLine())
                : fields < columnCount
                        ? ". If the missing fields are NULL, set files.csv.allowShortRows to true; if the row is a footer or a comment, "
                                + "set files.csv.skipFooterRows or files.csv.commentPrefix"
                        : "";
        return "the row has %d field%s, but %s has %d. Correct the row, with quotes around any value that contains %s%s"
                .formatted(
                        fields,
                        fields == 1 ? "" : "s",
                        names == null ? "the header" : names.isEmpty() ? "the typical row" : "files.csv.columnNames",
                        columnCount,
                        DetectedCsvFormat.formatDelimiter(layout.dialect().delimiter()),
                        hint);
    }
}
