package dev.lakeferry.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.data.AllocationGate;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.json.CanonicalJson;
import dev.lakeferry.data.json.JsonParserFeature;
import dev.lakeferry.data.vector.Swar;
import dev.lakeferry.data.vector.Utf8;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import java.io.IOException;
import java.io.InputStream;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds record boundaries without parsing: at each line end, or around each top-level value and each element of a
 * top-level array. This bounds the record size, and confines an error to its record.
 */
final class JsonRecordSplitter {
    static final int INCOMPLETE = -1;

    private static final int FIRST_CHUNK = 16 * 1024;
    private static final int PADDING = CanonicalJson.PADDING;

    /** Follows the text in the buffer, and stops every search for the end of a line or token. */
    private static final byte SENTINEL = '\n';

    private static final Pattern ARRAY_OF_OBJECTS = Pattern.compile("\\s*\\[\\s*[{\\]]");
    private static final long LINE_FEEDS = Swar.broadcastByte('\n');
    private static final long CARRIAGE_RETURNS = Swar.broadcastByte('\r');

    /** A record, as a range of {@link #bytes}. */
    record Span(int start, int end, long line) {}

    private final InputStream in;
    private final boolean allowsComments;
    private final ReadRange.End end;
    private final AllocationGate allocationGate;
    private boolean isMultiLine;
    private byte[] bytes = new byte[PADDING];
    private long bufferOffset;
    private int position;
    private int limit;
    private boolean isStreamExhausted;
    private long line = 1;
    private boolean inArray;

    /** The number of line ends that the last boundary search has skipped. */
    private int lineEndCount;

    /** No line that starts at or after this offset in the text is read, unless it is the first line of the file. */
    private long stopOffset = Long.MAX_VALUE;

    private boolean hasReachedStop;

    /** The index up to which the unread bytes are known to be valid UTF-8. */
    private int validUtf8Limit;

    /** The last result of {@link #findLineLimit}, or -1. */
    private int lineLimit = -1;

    private JsonRecordSplitter(
            InputStream in,
            ResumePosition start,
            ReadRange.End end,
            boolean allowsComments,
            AllocationGate allocationGate)
            throws IOException {
        this.in = in;
        this.end = end;
        this.allowsComments = allowsComments;
        this.allocationGate = allocationGate;
        bufferOffset = start.offset();
        line = start.line();
        refill();
    }

    /** Opens {@code readRange} of the text, which {@code in} has from its first byte. */
    static JsonRecordSplitter open(
            InputStream in,
            JsonOptions options,
            @Nullable FileFormat format,
            ReadRange readRange,
            AllocationGate allocationGate)
            throws IOException {
        ResumePosition start = requireNonNullElse(readRange.start(), new ResumePosition(0, 1));
        in.skipNBytes(start.offset());
        JsonRecordSplitter splitter = new JsonRecordSplitter(
                in, start, readRange.end(), options.features().contains(JsonParserFeature.COMMENTS), allocationGate);
        boolean isArray = readRange.start() == null
                && ARRAY_OF_OBJECTS
                        .matcher(new String(splitter.bytes, 0, Math.min(splitter.limit, 256), ISO_8859_1))
                        .lookingAt();
        splitter.isMultiLine = options.isMultiLine(isArray ? FileFormat.JSON : format);
        return splitter;
    }

    /** Opens the lines that start before {@code stopOffset}. {@code in} has the text from {@code start}. */
    static JsonRecordSplitter openLines(
            InputStream in, ResumePosition start, long stopOffset, AllocationGate allocationGate) throws IOException {
        JsonRecordSplitter splitter = new JsonRecordSplitter(in, start, ReadRange.End.FINAL, false, allocationGate);
        splitter.stopOffset = stopOffset;
        return splitter;
    }

    /** Advances past the next line terminator, or to the end of the text, without counting a line. */
    void skipPartialLine() throws IOException {
        position = findLineLimit(position);
        // The byte after a CR decides where the line ends.
        while (position + 1 >= limit && !isStreamExhausted) {
            refill();
            position = findLineLimit(position);
        }
        position = Math.min(limit, position + (bytes[position] == '\r' && bytes[position + 1] == '\n' ? 2 : 1));
        hasReachedStop = bufferOffset + position >= stopOffset;
    }

    boolean isMultiLine() {
        return isMultiLine;
    }

    /** Returns the buffer, in which a line feed and 15 more bytes follow the text. */
    byte[] getBuffer() {
        return bytes;
    }

    /**
     * Moves the unread bytes to {@code spareBuffer}, or to a new array if that is too small, and fills the rest from the stream. The
     * splitter writes to the previous buffer no more. Invalidates earlier spans.
     *
     * @return false if there are more unread bytes than a batch takes, in which case the splitter keeps its own buffer
     */
    boolean switchBuffer(byte[] spareBuffer) throws IOException {
        int unread = limit - position;
        if (unread > FormatLimits.TARGET_BATCH_BYTES) {
            return false;
        }
        boolean needsInput = !isStreamExhausted && !hasReachedStop;
        int size = needsInput ? FormatLimits.TARGET_BATCH_BYTES : unread;
        moveUnreadBytes(spareBuffer.length >= size + PADDING ? spareBuffer : new byte[size + PADDING]);
        if (needsInput) {
            readUpTo(size);
        }
        return true;
    }

    /** Returns the next record, or null at the end of the file. Invalidates earlier spans. */
    @Nullable
    Span next() throws IOException {
        Span span = nextInBuffer();
        while (span == null && !isStreamExhausted && !hasReachedStop) {
            refill();
            span = nextInBuffer();
        }
        if (span == null && inArray) {
            throw new FormatException(
                    ErrorCode.CORRUPT_FILE,
                    line,
                    "the file ends before the top-level array is closed. Upload it again");
        }
        return span;
    }

    /** Makes {@code span}, which must be the last record that was returned, the next record. */
    void unread(Span span) {
        position = span.start();
        line = span.line();
    }

    /** Passes the buffered records to {@code action}, without advancing the position. */
    void lookAhead(Consumer<Span> action) {
        int savedPosition = position;
        long savedLine = line;
        boolean savedInArray = inArray;
        boolean savedHasReachedStop = hasReachedStop;
        try {
            for (Span span = nextInBuffer(); span != null; span = nextInBuffer()) {
                action.accept(span);
            }
        } catch (FormatException e) {
            // The error is reported when the record is read.
        }
        position = savedPosition;
        line = savedLine;
        inArray = savedInArray;
        hasReachedStop = savedHasReachedStop;
    }

    private void refill() throws IOException {
        int unread = limit - position;
        if (unread > FormatLimits.MAX_RECORD_BYTES) {
            throw new FormatException(
                    ErrorCode.FORMAT_LIMIT_EXCEEDED,
                    line,
                    FormatLimits.RECORD_TOO_LONG
                            + (isMultiLine
                                    ? ". Look for a quote or bracket that is never closed, or an object around all the records"
                                    : ". If the file is one object, set files.format to json"));
        }
        int chunk = Math.clamp(4L * limit, FIRST_CHUNK, FormatLimits.TARGET_BATCH_BYTES);
        int size = Math.max(
                chunk,
                Math.min(
                        unread + Math.min(unread, FormatLimits.MAX_RECORD_BYTES / 8),
                        FormatLimits.MAX_RECORD_BYTES + 2));
        // The batch has a copy of a large record's values.
        allocationGate.awaitMemory(2L * size);
        resizeBuffer(size);
        readUpTo(size);
    }

    private void readUpTo(int size) throws IOException {
        limit += in.readNBytes(bytes, limit, size - limit);
        isStreamExhausted = limit < size;
        bytes[limit] = SENTINEL;
    }

    private void resizeBuffer(int size) {
        moveUnreadBytes(bytes.length == size + PADDING ? bytes : new byte[size + PADDING]);
    }

    private void moveUnreadBytes(byte[] next) {
        System.arraycopy(bytes, position, next, 0, limit - position);
        bytes = next;
        bufferOffset += position;
        limit -= position;
        validUtf8Limit = Math.max(0, validUtf8Limit - position);
        lineLimit = -1;
        position = 0;
        bytes[limit] = SENTINEL;
    }

    /** Shrinks the buffer after a very large record, to free memory for its batch. Invalidates earlier spans. */
    void shrinkBuffer() {
        if (position > FormatLimits.MAX_RECORD_BYTES / 8) {
            resizeBuffer(limit - position);
        }
    }

    private boolean isEndOfInput() {
        return isStreamExhausted && end == ReadRange.End.FINAL;
    }

    /** Returns the next record, or null if it is not completely in the buffer. Earlier spans remain valid. */
    @Nullable
    Span nextInBuffer() {
        if (skipToRecord() == INCOMPLETE) {
            return null;
        }
        lineEndCount = 0;
        int endOffset = isMultiLine ? findEndOfValue() : findEndOfLine(position);
        if (endOffset == INCOMPLETE) {
            return null;
        }
        Span span = new Span(position, endOffset, line);
        position = endOffset;
        line += lineEndCount;
        return span;
    }

    /** Skips separators, and returns the index at which the next record starts, or {@link #INCOMPLETE} if none does in the buffer. */
    int skipToRecord() {
        while (position < limit && !hasReachedStop) {
            lineEndCount = 0;
            int endOffset = findEndOfSeparator();
            if (endOffset == position || endOffset == INCOMPLETE) {
                return endOffset;
            }
            position = endOffset;
            line += lineEndCount;
            hasReachedStop = lineEndCount > 0 && bufferOffset + position >= stopOffset;
        }
        return INCOMPLETE;
    }

    /**
     * Consumes the next record without searching for its end, if it is valid UTF-8 and consists of one object that the caller has
     * parsed. The object must have no line break.
     *
     * @param objectEnd the index after the closing brace
     * @return the index after the record, or {@link #INCOMPLETE} if the record is not consumed
     */
    int consumeObject(int objectEnd) {
        int endOffset = objectEnd;
        if (!isMultiLine) {
            while (bytes[endOffset] == ' ') {
                endOffset++;
            }
            if (endOffset == limit || (bytes[endOffset] != '\n' && bytes[endOffset] != '\r')) {
                return INCOMPLETE;
            }
        }
        if (endOffset > validUtf8Limit) {
            // The buffer may end inside a character, and finding an invalid byte is slow.
            int asciiEnd = limit;
            while (asciiEnd > endOffset && bytes[asciiEnd - 1] < 0) {
                asciiEnd--;
            }
            int invalid = Utf8.findFirstInvalidByte(bytes, position, asciiEnd);
            validUtf8Limit = invalid < 0 ? asciiEnd : invalid;
            if (endOffset > validUtf8Limit) {
                return INCOMPLETE;
            }
        }
        position = endOffset;
        return endOffset;
    }

    /** Returns the line number at the current position. */
    long getLine() {
        return line;
    }

    /**
     * Returns the index of the first line terminator at or after {@code from}, or the end of the buffered text. Between refills,
     * {@code from} must not decrease.
     */
    int findLineLimit(int from) {
        if (from > lineLimit) {
            int endOffset = findEndOfLine(from);
            lineLimit = endOffset == INCOMPLETE ? limit : endOffset;
        }
        return lineLimit;
    }

    /**
     * Returns the index after the whitespace character, comma, array bracket or comment at the current position, or the
     * position itself.
     */
    private int findEndOfSeparator() {
        byte b = bytes[position];
        if (b == ' ' || b == '\t' || b == '\n' || b == '\r') {
            boolean mayBeHalfOfLineEnd = b == '\r' && position + 1 == limit && !isStreamExhausted;
            countLineEnd(position);
            return mayBeHalfOfLineEnd ? INCOMPLETE : position + 1;
        }
        if (!isMultiLine) {
            return position;
        }
        if (b == ',' || b == (inArray ? ']' : '[')) {
            inArray ^= b != ',';
            return position + 1;
        }
        return b == '/' && allowsComments ? findEndOfComment(position) : position;
    }

    private void countLineEnd(int index) {
        // The sentinel makes a last CR wait for the LF that may follow.
        lineEndCount += bytes[index] == '\n' || (bytes[index] == '\r' && bytes[index + 1] != '\n') ? 1 : 0;
    }

    private int findEndOfLine(int from) {
        for (int index = from; ; index += Long.BYTES) {
            long word = Swar.readWord(bytes, index);
            long matches = Swar.matchEqualBytes(word, LINE_FEEDS) | Swar.matchEqualBytes(word, CARRIAGE_RETURNS);
            if (matches != 0) {
                int found = index + Swar.findFirstMatch(matches);
                return found < limit || isEndOfInput() ? found : INCOMPLETE;
            }
        }
    }

    /** Returns the end of the comment at {@code from}, or {@code from} if no comment starts there. */
    private int findEndOfComment(int from) {
        if (from + 1 == limit) {
            return isEndOfInput() ? from : INCOMPLETE;
        }
        if (bytes[from + 1] != '*') {
            return bytes[from + 1] == '/' ? findEndOfLine(from) : from;
        }
        for (int index = from + 2; index + 1 < limit; index++) {
            if (bytes[index] == '*' && bytes[index + 1] == '/') {
                return index + 2;
            }
            countLineEnd(index);
        }
        return isEndOfInput() ? from : INCOMPLETE;
    }

    /** An unclosed value extends to the end of the file, so that the parser reports what is missing. */
    private int findEndOfValue() {
        int depth = 0;
        for (int index = position; index < limit; ) {
            byte b = bytes[index];
            int endOffset = b == '"' || b == '\'' ? findEndOfString(index) : b == '/' ? findEndOfComment(index) : index;
            if (endOffset == INCOMPLETE) {
                return INCOMPLETE;
            }
            if (endOffset > index) {
                index = endOffset;
            } else if (depth == 0 && index > position && (b == ',' || b == ']' || b == '{' || (b >= 0 && b <= ' '))) {
                return index;
            } else if (b == '{' || b == '[') {
                depth++;
                index++;
            } else if ((b == '}' || b == ']') && --depth <= 0) {
                return index + 1;
            } else {
                countLineEnd(index++);
            }
        }
        return isEndOfInput() ? limit : INCOMPLETE;
    }

    private int findEndOfString(int opening) {
        byte quote = bytes[opening];
        for (int index = opening + 1; index < limit; index += bytes[index] == '\\' ? 2 : 1) {
            if (bytes[index] == quote) {
                return index + 1;
            }
            countLineEnd(index);
        }
        return isEndOfInput() ? limit : INCOMPLETE;
    }

    ResumePosition getResumePosition() {
        return new ResumePosition(bufferOffset + position, line);
    }

    /** Returns whether a growing file has ended in the middle of a record. */
    boolean hasDeferredRecord() {
        return isStreamExhausted && position < limit && end == ReadRange.End.OPEN;
    }
}
