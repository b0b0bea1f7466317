package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.io.ReadRange;
import java.io.IOException;
import java.io.InputStream;
import java.io.PushbackInputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Buffers the start of a file, so that several dialects can be tested before the file is read. */
final class CsvPrefixBuffer {
    private static final int MIN_BYTES = 32 * 1024;
    private static final int MAX_BYTES = 8 << 20;
    private static final int MIN_LINES = 8;
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([\\p{Punct}\t ])\"?[\r\n]");

    private final InputStream remainingInput;
    private final ReadRange.End end;
    private final String commentPrefix;
    private byte[] bytes = {};
    private long discardedBytes;
    private int start;
    private boolean wholeFile;
    private long firstLine = 1;

    /** Leading lines that start with {@code commentPrefix} do not count toward the minimum number of lines. */
    CsvPrefixBuffer(InputStream in, ReadRange.End end, String commentPrefix) throws IOException {
        this.commentPrefix = new String(commentPrefix.getBytes(UTF_8), ISO_8859_1);
        this.remainingInput = in;
        this.end = end;
        fillBuffer();
    }

    private void fillBuffer() throws IOException {
        while (!wholeFile && getLength() < MAX_BYTES && (getLength() < MIN_BYTES || hasFewLines())) {
            int requestedBytes = Math.max(MIN_BYTES, getLength());
            byte[] chunk = remainingInput.readNBytes(requestedBytes);
            wholeFile = chunk.length < requestedBytes;
            bytes = ByteBuffer.allocate(getLength() + chunk.length)
                    .put(bytes, start, getLength())
                    .put(chunk)
                    .array();
            discardedBytes += start;
            start = 0;
        }
    }

    private boolean hasFewLines() {
        return getText(getLength())
                        .lines()
                        .filter(line -> !line.isBlank())
                        .dropWhile(line -> !commentPrefix.isEmpty() && line.startsWith(commentPrefix))
                        .limit(MIN_LINES)
                        .count()
                < MIN_LINES;
    }

    private int getLength() {
        return bytes.length - start;
    }

    private String getText(int maxLength) {
        return new String(bytes, start, Math.min(maxLength, getLength()), ISO_8859_1);
    }

    /** Skips Excel's {@code sep=;} line, if the file starts with one, and returns its delimiter. */
    Optional<String> readDelimiterHint() throws IOException {
        Matcher hint = EXCEL_HINT.matcher(getText(16));
        if (!hint.lookingAt()) {
            return Optional.empty();
        }
        skipLines(1);
        return Optional.of(hint.group(1));
    }

    /** Skips {@code count} lines without tokenizing them, since the quotes in a title need not be balanced. */
    void skipLines(int count) throws IOException {
        for (int skipped = 0; skipped < count && getLength() > 0; skipped++) {
            byte last;
            do {
                last = readByte();
            } while (last != '\n' && last != '\r' && getLength() > 0);
            if (last == '\r' && getLength() > 0 && bytes[start] == '\n') {
                readByte();
            }
            firstLine++;
        }
        fillBuffer();
    }

    private byte readByte() throws IOException {
        byte value = bytes[start++];
        if (getLength() == 0) {
            fillBuffer();
        }
        return value;
    }

    /** Returns the first lines, for as long as each is blank or starts with {@code prefix}. Empty if all are blank. */
    List<String> getLeadingLines(String prefix) {
        int first = start;
        while (first < bytes.length && Character.isWhitespace(bytes[first])) {
            first++;
        }
        if (first == bytes.length || bytes[first] != prefix.charAt(0)) {
            return List.of();
        }
        List<String> lines = new String(bytes, start, getLength(), UTF_8)
                .lines()
                .takeWhile(line -> line.isBlank() || line.startsWith(prefix))
                .toList();
        return lines.stream().allMatch(String::isBlank) ? List.of() : lines;
    }

    boolean isWholeFile() {
        return wholeFile;
    }

    boolean isBlank() {
        return wholeFile && getText(getLength()).isBlank();
    }

    boolean isExhausted() {
        return getLength() == 0 && end == ReadRange.End.FINAL;
    }

    long getFirstLine() {
        return firstLine;
    }

    /** Creates a tokenizer over a copy of the bytes, because unescaping modifies them in place. */
    CsvTokenizer createTokenizer(CsvDialect dialect) {
        CsvTokenizer tokenizer = new CsvTokenizer(dialect, firstLine);
        tokenizer.resume(
                Arrays.copyOfRange(bytes, start, bytes.length + CsvTokenizer.PADDING),
                getLength(),
                wholeFile && end == ReadRange.End.FINAL);
        return tokenizer;
    }

    boolean contains(String text) {
        return getText(getLength()).contains(text);
    }

    /** Returns the buffer size that the file needs, at most {@code maxSize}. */
    int getBufferSize(int maxSize) {
        return wholeFile ? Math.min(maxSize, getLength() + 1) : maxSize;
    }

    /** Returns the rest of the file, starting at {@code offset} in this buffer. */
    InputStream openStreamAt(int offset) throws IOException {
        // Unlike SequenceInputStream, this delegates skip() to the underlying stream.
        PushbackInputStream stream = new PushbackInputStream(remainingInput, getLength() + 1);
        stream.unread(bytes, start + offset, getLength() - offset);
        return stream;
    }

    /** Returns the file offset after the buffered bytes. */
    long getEndOffset() {
        return toFileOffset(getLength());
    }

    /** Converts {@code offset} in this buffer to an offset in the file. */
    long toFileOffset(int offset) {
        return discardedBytes + start + offset;
    }
}
