package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.io.FormatException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits a UTF-8 buffer into records and fields without copying. Fields with escapes are rewritten in place on request.
 * An incomplete record at the end of the buffer is not modified, so that it can be scanned again with more input.
 */
final class CsvTokenizer {
    /** How many bytes past the limit the buffer must have, for a sentinel and word-sized reads. */
    static final int PADDING = CsvStructuralIndex.BLOCK_SIZE;

    /** One more than the column limit, which leaves room for a trailing delimiter. */
    private static final int MAX_FIELDS = SchemaLimits.MAX_COLUMNS + 1;

    private static final String TEXT_AFTER_QUOTE = "text follows a closing quote. Double the quotes inside a field, "
            + "or set files.csv.escape if they are escaped, or files.csv.quote to \"\" if they are plain text";
    private static final String ONE_LINE_ADVICE =
            ". If no field spans lines, files.csv.multiLine: false limits the error to its row";

    /** Stands for the quote or the escape of a dialect that has none. */
    static final int NO_BYTE = 256;

    private static final int INCOMPLETE = -1;
    private static final byte QUOTED = 1;
    private static final byte ESCAPED = 2;
    private final byte[] delimiter;
    private final byte delimiterStart;
    private final int quote;
    private final int escape;
    private final boolean spaceAfterDelimiter;
    private final boolean doubleQuote;
    private final boolean multiLine;
    private final boolean trimsLeading;
    private final boolean trimsTrailing;
    private final byte[] commentPrefix;
    private final CsvStructuralIndex structuralIndex;
    private final EscapeBitmap escapes = new EscapeBitmap();

    private byte[] bytes = {};
    private int position;
    private int limit;
    private boolean endOfInput;

    /** No record that starts at or after this index is returned. */
    private int stopIndex;

    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private byte[] flags = new byte[16];
    private int fieldCount;
    private boolean hasEscapes;
    private int embeddedLineEndCount;
    private int recordStart;
    private int recordEnd;
    private @Nullable String syntaxError;
    private long line;
    private long nextLine;

    CsvTokenizer(CsvDialect dialect, long firstLine) {
        delimiter = dialect.delimiter().getBytes(UTF_8);
        delimiterStart = delimiter[0];
        quote = dialect.quote() == null ? NO_BYTE : dialect.quote();
        escape = dialect.escape() == null ? NO_BYTE : dialect.escape();
        spaceAfterDelimiter = dialect.hasRule(CsvDialect.Rule.SPACE_AFTER_DELIMITER);
        doubleQuote = dialect.hasRule(CsvDialect.Rule.DOUBLE_QUOTE);
        multiLine = dialect.hasRule(CsvDialect.Rule.MULTI_LINE);
        trimsLeading = dialect.hasRule(CsvDialect.Rule.TRIM_LEADING);
        trimsTrailing = dialect.hasRule(CsvDialect.Rule.TRIM_TRAILING);
        commentPrefix = dialect.commentPrefix().getBytes(UTF_8);
        structuralIndex = new CsvStructuralIndex(delimiterStart, quote, escape);
        nextLine = firstLine;
    }

    /** Continues in {@code buffer}, which must start with the first unread record. */
    void resume(byte[] buffer, int length, boolean isLast) {
        bytes = buffer;
        position = 0;
        limit = length;
        stopIndex = length;
        endOfInput = isLast;
        // The sentinel stops every search, so that none needs to check the limit.
        buffer[length] = '\n';
        structuralIndex.indexBuffer(buffer, length);
        escapes.ensureCapacity(length);
        escapes.clear();
    }

    /** Excludes the records of the current buffer that start at or after {@code index}. */
    void stopAt(long index) {
        stopIndex = Math.clamp(index, 0, limit);
    }

    /** Continues with the record that starts at {@code index} in the current buffer. */
    void seek(int index) {
        position = index;
    }

    /** Sets the line number of the next record, after the caller has skipped lines. */
    void setNextLine(long number) {
        nextLine = number;
    }

    /** Moves to the next record. Returns false if the buffer has no whole record left. */
    boolean nextRecord() {
        if ((commentPrefix.length > 0 && !skipComments()) || position >= stopIndex) {
            return false;
        }
        fieldCount = 0;
        hasEscapes = false;
        embeddedLineEndCount = 0;
        syntaxError = null;
        int index = position;
        while (true) {
            if (fieldCount == starts.length) {
                growFields();
            }
            while (trimsLeading && isSpace(index) && !endsField(index)) {
                index++;
            }
            index = bytes[index] == quote ? scanQuoted(index) : scanUnquoted(index);
            if (index == INCOMPLETE) {
                hasEscapes = false;
                return false;
            }
            fieldCount++;
            if (bytes[index] == '\n' || bytes[index] == '\r') {
                return finishRecord(index);
            }
            index += delimiter.length;
            if (spaceAfterDelimiter && bytes[index] == ' ') {
                index++;
            }
        }
    }

    /** Skips comment lines, in which quotes have no meaning. Returns false if the buffer ends inside one. */
    private boolean skipComments() {
        while (position < stopIndex
                && position + commentPrefix.length <= limit
                && Arrays.equals(
                        bytes, position, position + commentPrefix.length, commentPrefix, 0, commentPrefix.length)) {
            int lineEnd = structuralIndex.findNextMark(position);
            while (bytes[lineEnd] != '\n' && bytes[lineEnd] != '\r') {
                lineEnd = structuralIndex.findNextMark(lineEnd + 1);
            }
            int nextLineStart = findNextLineStart(lineEnd);
            if (nextLineStart > limit && !endOfInput) {
                return false;
            }
            position = Math.min(nextLineStart, limit);
            nextLine++;
        }
        return true;
    }

    private int findNextLineStart(int lineEnd) {
        return bytes[lineEnd] == '\r' && bytes[lineEnd + 1] == '\n' ? lineEnd + 2 : lineEnd + 1;
    }

    private boolean finishRecord(int lineEnd) {
        int after = findNextLineStart(lineEnd);
        if (after > limit && !endOfInput) {
            hasEscapes = false;
            return false;
        }
        recordStart = position;
        recordEnd = lineEnd;
        position = Math.min(after, limit);
        line = nextLine;
        nextLine += embeddedLineEndCount + 1;

        return true;
    }

    /** Scans an unquoted field, and returns the index of the delimiter or line end after it. */
    private int scanUnquoted(int start) {
        flags[fieldCount] = 0;
        int index = structuralIndex.findNextMark(start);
        while (!endsField(index)) {
            index = structuralIndex.findNextMark(bytes[index] == escape ? skipEscape(index) : index + 1);
        }
        int end = index;
        while (trimsTrailing && end > start && isSpace(end - 1)) {
            end--;
        }
        starts[fieldCount] = start;
        ends[fieldCount] = end;
        return index;
    }

    private boolean isSpace(int index) {
        return bytes[index] == ' ' || bytes[index] == '\t';
    }

    private int scanQuoted(int opening) {
        flags[fieldCount] = QUOTED;
        int index = structuralIndex.findNextMark(opening + 1);
        int linesBefore = embeddedLineEndCount;
        while (bytes[index] != quote || (doubleQuote && bytes[index + 1] == quote)) {
            if (!multiLine && (bytes[index] == '\n' || bytes[index] == '\r')) {
                syntaxError = "a quote is not closed on its line, and files.csv.multiLine is false";
                return scanMalformedField(opening, index);
            }
            if (index >= limit) {
                return failUnlessIncomplete(
                        index,
                        nextLine,
                        "a quote is never closed. If quotes are plain text here, set files.csv.quote to \"\""
                                + ONE_LINE_ADVICE);
            }
            if (bytes[index] == quote) {
                markEscape(index);
                index += 2;
            } else if (bytes[index] == escape) {
                index = skipEscape(index);
            } else {
                index = skipByte(index);
            }
            index = structuralIndex.findNextMark(index);
        }
        starts[fieldCount] = opening + 1;
        ends[fieldCount] = index++;
        for (; !endsField(index); index++) {
            if (bytes[index] == ' ' || (trimsTrailing && bytes[index] == '\t')) {
                continue;
            }
            if (embeddedLineEndCount > linesBefore) {
                // The quote may be unclosed by mistake, in which case the enclosed lines are valid rows.
                return failUnlessIncomplete(index, nextLine + embeddedLineEndCount, TEXT_AFTER_QUOTE + ONE_LINE_ADVICE);
            }
            syntaxError = TEXT_AFTER_QUOTE;
            return scanMalformedField(opening, index);
        }
        return index;
    }

    /** Scans to the end of a field that has malformed quotes. */
    private int scanMalformedField(int opening, int from) {
        int end = scanUnquoted(from);
        starts[fieldCount] = opening;
        return end;
    }

    private int failUnlessIncomplete(int index, long errorLine, String message) {
        if (!endOfInput && index + delimiter.length > limit) {
            return INCOMPLETE;
        }
        throw new FormatException(ErrorCode.MALFORMED_RECORD, errorLine, message);
    }

    private boolean endsField(int index) {
        byte b = bytes[index];
        if (b != delimiterStart) {
            return b == '\n' || b == '\r';
        }
        int end = index + delimiter.length;
        return delimiter.length == 1
                || (end <= limit && Arrays.equals(bytes, index, end, delimiter, 0, delimiter.length));
    }

    private int skipByte(int index) {
        if (bytes[index] != '\n' && bytes[index] != '\r') {
            return index + 1;
        }
        embeddedLineEndCount++;
        return bytes[index] == '\r' && index + 1 < limit && bytes[index + 1] == '\n' ? index + 2 : index + 1;
    }

    private int skipEscape(int index) {
        if (index + 1 >= limit || !isEscapable(bytes[index + 1])) {
            return index + 1;
        }
        markEscape(index);
        return skipByte(index + 1);
    }

    /** Before any other character an escape is plain text, so that {@code C:\temp} stays whole. */
    private boolean isEscapable(byte b) {
        return b == quote || b == escape || b == delimiterStart || b == '\n' || b == '\r';
    }

    private void markEscape(int index) {
        escapes.mark(index);
        flags[fieldCount] |= ESCAPED;
        hasEscapes = true;
    }

    /** Unescapes the fields of the current record in place, which invalidates the record's raw text. */
    void unescape() {
        for (int field = 0; hasEscapes && field < fieldCount; field++) {
            if ((flags[field] & ESCAPED) != 0) {
                ends[field] = escapes.unescape(bytes, starts[field], ends[field]);
            }
        }
        hasEscapes = false;
    }

    private void growFields() {
        if (fieldCount == MAX_FIELDS) {
            throw new TooManyFieldsException(nextLine);
        }
        int capacity = Math.min(2 * fieldCount, MAX_FIELDS);
        starts = Arrays.copyOf(starts, capacity);
        ends = Arrays.copyOf(ends, capacity);
        flags = Arrays.copyOf(flags, capacity);
    }

    /** Returns the syntax error of the current record, or null. After an error, the fields are undefined. */
    @Nullable
    String getSyntaxError() {
        return syntaxError;
    }

    int getRecordStart() {
        return recordStart;
    }

    /** Returns the end offset of the current record, excluding its line terminator. */
    int getRecordEnd() {
        return recordEnd;
    }

    /** Returns whether the record has only delimiters, or only whitespace unless {@code columns} is 1. */
    boolean isBlankRow(int columns) {
        if (fieldCount == 1 && columns != 1) {
            return !isQuoted(0) && getFieldText(0).isBlank();
        }
        for (int i = 0; i < fieldCount; i++) {
            if (!isUnquotedEmpty(i)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether a field that does not start with a quote ends with one, as the end of a multi-line field does. */
    boolean hasQuoteInUnquotedField() {
        return IntStream.range(0, fieldCount)
                .anyMatch(field -> !isQuoted(field) && ends[field] > starts[field] && bytes[ends[field] - 1] == quote);
    }

    CsvStructuralIndex getStructuralIndex() {
        return structuralIndex;
    }

    /** Returns the length of the text in the current buffer. */
    int getLimit() {
        return limit;
    }

    int getStopIndex() {
        return stopIndex;
    }

    /** Returns where the next record starts. */
    int getPosition() {
        return position;
    }

    /** Returns the line on which the current record starts. */
    long getLine() {
        return line;
    }

    long getNextLine() {
        return nextLine;
    }

    int getFieldCount() {
        return fieldCount;
    }

    int getFieldStart(int field) {
        return starts[field];
    }

    int getFieldEnd(int field) {
        return ends[field];
    }

    boolean isQuoted(int field) {
        return (flags[field] & QUOTED) != 0;
    }

    /** Returns whether {@code field} is empty and unquoted. */
    boolean isUnquotedEmpty(int field) {
        return starts[field] == ends[field] && flags[field] == 0;
    }

    String getFieldText(int field) {
        return new String(bytes, starts[field], ends[field] - starts[field], UTF_8);
    }
}
