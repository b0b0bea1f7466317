package dev.lakeferry.format.csv;

import static dev.lakeferry.format.csv.CsvStructuralIndex.BLOCK_SHIFT;
import static dev.lakeferry.format.csv.CsvStructuralIndex.BLOCK_SIZE;

import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.BytesVector;

/**
 * Reads runs of ordinary records from the bitmaps of a {@link CsvTokenizer}, 64 bytes at a time, and stores them one column at a time.
 * An ordinary record is complete, has a field for each column, has quotes only around fields or doubled inside them, has no escape
 * character, and is certainly data. A run ends before any other record, which is left to the tokenizer.
 */
final class CsvBlockTokenizer {
    /** A run has about this many fields, so that its offsets stay in the first-level cache. */
    private static final int MIN_RUN_FIELDS = 4096;

    /** A run of wide records is longer, so that the loop over a column has enough iterations. */
    private static final int MAX_RUN_FIELDS = 32 * 1024;

    private static final int TARGET_RUN_ROWS = 64;

    private final CsvTokenizer tokenizer;
    private final CsvStructuralIndex index;
    private final RowStartFilter rowFilter;
    private final int columnCount;
    private final int quote;
    private final boolean allowsTrailingDelimiter;
    private final boolean emptyIsNull;
    private final boolean retainsRawRecords;
    // Each of these masks has all bits set if the dialect lacks the rule, and none otherwise.
    private final long doubleQuoteViolations;
    private final long multiLineViolations;

    /** The offsets of the unquoted delimiters and line ends of the run, after the offset that precedes the run. */
    private final int[] separators;
    /** For each row of the run and the record after it, the index in {@link #separators} of the byte that precedes it. */
    private final int[] firstSeparators;
    /** For each row of the run and the record after it, the number of lines of the run that precede it. */
    private final int[] lineOffsets;

    private final int[] recordEnds;
    private final EscapeBitmap doubledQuotes = new EscapeBitmap();

    // The state of the run that is being scanned.
    private int rowCount;
    private int lineCount;
    private int lineStart;
    private boolean hasQuotes;
    private boolean hasDoubledQuotes;

    CsvBlockTokenizer(
            CsvTokenizer tokenizer,
            DetectedCsvFormat layout,
            CsvOptions options,
            RowStartFilter rowFilter,
            int columnCount,
            boolean retainsRawRecords) {
        this.tokenizer = tokenizer;
        this.index = tokenizer.getStructuralIndex();

        this.rowFilter = rowFilter;
        this.columnCount = columnCount;
        this.retainsRawRecords = retainsRawRecords;
        CsvDialect dialect = layout.dialect();
        quote = dialect.quote() == null ? CsvTokenizer.NO_BYTE : dialect.quote();
        allowsTrailingDelimiter = layout.trailingDelimiter();
        emptyIsNull = options.emptyFields() == CsvOptions.EmptyFields.NULL;
        doubleQuoteViolations = dialect.hasRule(CsvDialect.Rule.DOUBLE_QUOTE) ? 0 : -1;
        multiLineViolations = dialect.hasRule(CsvDialect.Rule.MULTI_LINE) ? 0 : -1;
        separators = new int[Math.clamp((long) TARGET_RUN_ROWS * columnCount, MIN_RUN_FIELDS, MAX_RUN_FIELDS)];
        firstSeparators = new int[separators.length / columnCount + 1];
        lineOffsets = new int[firstSeparators.length];
        recordEnds = new int[firstSeparators.length];
    }

    /** Returns whether fields of {@code dialect} are separated by exactly one byte. */
    static boolean supportsDialect(CsvDialect dialect) {
        return dialect.delimiter().length() == 1
                && dialect.delimiter().charAt(0) < 0x80
                && CsvDialect.DEFAULT_RULES.containsAll(dialect.rules());
    }

    /**
     * Stores the ordinary records at the tokenizer's position in {@code batch} from {@code firstRow} on, and moves the tokenizer past them.
     * Returns the next free row.
     */
    int appendRows(Batch batch, BytesVector[] columns, int firstRow) {
        byte[] bytes = batch.getBuffer();
        doubledQuotes.ensureCapacity(tokenizer.getLimit());
        int row = firstRow;
        boolean hasMoreRecords = true;
        while (hasMoreRecords && row < batch.getCapacity()) {
            hasMoreRecords = scanRunInBulk(bytes, batch.getCapacity() - row);
            if (rowCount == 0) {
                break;
            }
            storeRecordsInBulk(batch, row);
            for (int column = 0; column < columnCount; column++) {
                storeColumnInBulk(column, columns[column], row);
                if (hasQuotes) {
                    removeQuotesInBulk(bytes, columns[column], row);
                }
                if (hasDoubledQuotes) {
                    unescapeColumnInBulk(bytes, columns[column], row);
                }
            }
            tokenizer.seek(lineStart);
            tokenizer.setNextLine(tokenizer.getNextLine() + lineOffsets[rowCount]);
            row += rowCount;
        }
        return row;
    }

    /** Finds the separators of up to {@code maxRows} records. Returns whether the run ends only because {@link #separators} is full. */
    private boolean scanRunInBulk(byte[] bytes, int maxRows) {
        int start = tokenizer.getPosition();
        int[] offsets = separators;
        offsets[0] = start - 1;
        int count = 1;
        rowCount = 0;
        lineCount = 0;
        lineStart = start;
        long range = -1L << start;
        long quotedCarry = 0;
        long closingCarry = 0;
        long separatorCarry = 1L << start;
        long allQuotes = 0;
        long allDoubledQuotes = 0;
        int lastBlock = tokenizer.getLimit() >>> BLOCK_SHIFT;
        boolean isOpen = true;
        for (int block = start >>> BLOCK_SHIFT; isOpen && count <= offsets.length - BLOCK_SIZE; block++) {
            long anySeparators = index.getSeparators(block) & range;
            long quotesAndLineEnds = index.getQuotesAndLineEnds(block) & range;
            long quotes = quotesAndLineEnds & ~anySeparators;
            long lineEnds = quotesAndLineEnds & anySeparators;
            long quoted = 0;
            long violations = index.getSpecialBytes(block) & range;
            long doubled = 0;
            if ((quotes | quotedCarry | closingCarry) != 0) {
                // This includes each opening quote, and excludes each closing quote.
                quoted = computePrefixXor(quotes) ^ quotedCarry;
                long closing = quotes & ~quoted;
                long afterClosing = (closing << 1) | closingCarry;
                doubled = quotes & afterClosing;
                violations |= (quotes & quoted & ~(((anySeparators & ~quoted) << 1) | separatorCarry | afterClosing))
                        | (afterClosing & ~(anySeparators | quotes))
                        | (doubled & doubleQuoteViolations)
                        | (lineEnds & quoted & multiLineViolations);
                allQuotes |= quotes;
                allDoubledQuotes |= doubled;
                quotedCarry = quoted >> 63;
                closingCarry = closing >>> 63;
            }
            doubledQuotes.setBlock(block, doubled);
            long unquotedSeparators = anySeparators & ~quoted;
            separatorCarry = unquotedSeparators >>> 63;
            range = -1;

            int blockStart = block * BLOCK_SIZE;
            for (long bits = unquotedSeparators; bits != 0; bits &= bits - 1) {
                offsets[count++] = blockStart + Long.numberOfTrailingZeros(bits);
            }
            for (long bits = lineEnds & (violations - 1) & ~violations; isOpen && bits != 0; bits &= bits - 1) {
                int position = blockStart + Long.numberOfTrailingZeros(bits);
                isOpen = acceptLineEnd(bytes, position, (quoted & bits & -bits) != 0, count) && rowCount < maxRows;
            }
            isOpen &= violations == 0 && block < lastBlock;
        }
        hasQuotes = allQuotes != 0;
        hasDoubledQuotes = allDoubledQuotes != 0;
        return isOpen;
    }

    private static long computePrefixXor(long bits) {
        long result = bits ^ (bits << 1);
        result ^= result << 2;
        result ^= result << 4;
        result ^= result << 8;
        result ^= result << 16;
        return result ^ (result << 32);
    }

    /** Counts the line that ends at {@code position}, and adds the record that ends there. Returns false if that is not ordinary. */
    private boolean acceptLineEnd(byte[] bytes, int position, boolean isQuoted, int separatorCount) {
        if (position < lineStart) {
            // This is the LF of a CRLF that has ended a record.
            return true;
        }
        int terminatorLength = bytes[position] == '\r' && bytes[position + 1] == '\n' ? 2 : 1;
        if (isQuoted) {
            lineCount += 2 - terminatorLength;
            return true;
        }
        int first = firstSeparators[rowCount];
        int last = first + columnCount;
        if (allowsTrailingDelimiter && last < separatorCount && separators[last] == position - 1) {
            last++;
        }
        if (last >= separatorCount
                || separators[last] != position
                || position - lineStart < last - first
                || position + terminatorLength > tokenizer.getLimit()
                || lineStart >= tokenizer.getStopIndex()
                || !isData(bytes, lineStart, separators[first + 1])) {
            return false;
        }
        recordEnds[rowCount++] = position;
        firstSeparators[rowCount] = last + terminatorLength - 1;
        lineOffsets[rowCount] = ++lineCount;
        lineStart = position + terminatorLength;
        return true;
    }

    private boolean isData(byte[] bytes, int start, int firstFieldEnd) {
        int quoteLength = getQuoteLength(bytes[start]);
        return rowFilter.isData(bytes, start, start + quoteLength, firstFieldEnd - quoteLength);
    }

    /** Returns 1 for a quote and otherwise 0, without a branch. */
    private int getQuoteLength(byte first) {
        return (((first & 0xFF) ^ quote) - 1) >>> 31;
    }

    private void storeRecordsInBulk(Batch batch, int firstRow) {
        long firstLine = tokenizer.getNextLine();
        for (int row = 0; row < rowCount; row++) {
            batch.setSourcePosition(firstRow + row, firstLine + lineOffsets[row]);
        }
        for (int row = 0; retainsRawRecords && row < rowCount; row++) {
            batch.putRawRecord(
                    firstRow + row, batch.getBuffer(), separators[firstSeparators[row]] + 1, recordEnds[row]);
        }
    }

    private void storeColumnInBulk(int column, BytesVector values, int firstRow) {
        int nullLength = emptyIsNull ? 0 : -1;
        int[] offsets = separators;
        int[] rowStarts = firstSeparators;
        for (int row = 0, count = rowCount; row < count; row++) {
            int field = rowStarts[row] + column;
            int start = offsets[field] + 1;
            int end = offsets[field + 1];
            values.setRange(firstRow + row, start, end, end - start == nullLength);
        }
    }

    private void removeQuotesInBulk(byte[] bytes, BytesVector values, int firstRow) {
        int[] starts = values.getStarts();
        int[] ends = values.getEnds();
        for (int row = firstRow, end = firstRow + rowCount; row < end; row++) {
            int quoteLength = getQuoteLength(bytes[starts[row]]);
            starts[row] += quoteLength;
            ends[row] -= quoteLength;
        }
    }

    private void unescapeColumnInBulk(byte[] bytes, BytesVector values, int firstRow) {
        for (int row = firstRow; row < firstRow + rowCount; row++) {
            int start = values.getStart(row);
            values.setRange(row, start, doubledQuotes.unescape(bytes, start, values.getEnd(row)), values.isNull(row));
        }
    }
}
