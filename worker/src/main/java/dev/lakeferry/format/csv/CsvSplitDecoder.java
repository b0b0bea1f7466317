package dev.lakeferry.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.Charset;
import java.util.Optional;

/**
 * Reads ranges of a CSV file in UTF-8. Whether a line end is inside quotes depends on all bytes before it, so the first record of a
 * range is guessed: it starts at the first line from which several records are well formed.
 */
final class CsvSplitDecoder implements SplitDecoder {
    private static final int PROBE_BYTES = 64 * 1024;
    private static final int PROBED_RECORD_COUNT = 8;
    private static final int MAX_CANDIDATES = 256;

    /** The rules for a file's first rows need their real line numbers, so the sample must end within the first range. */
    private static final int MAX_SAMPLE_BYTES = 1 << 20;

    private final CsvReader header;
    private final SourceProperties initialProperties;
    private final CsvOptions options;

    /** The length of the byte-order mark, which the offsets of a reader exclude. */
    private final int textOffset;

    private CsvSplitDecoder(CsvReader header, SourceProperties initialProperties, CsvOptions options, int textOffset) {
        this.header = header;
        this.initialProperties = initialProperties;
        this.options = options;
        this.textOffset = textOffset;
    }

    static Optional<SplitDecoder> create(
            SourceProperties properties,
            InputStream input,
            Charset charset,
            CsvOptions options,
            ReadOptions readOptions) {
        try {
            InputDecoder.PlainText text =
                    InputDecoder.openPlainText(input, charset).orElse(null);
            if (text == null) {
                return Optional.empty();
            }
            try (CsvReader header =
                    CsvReader.open(properties, text.bytes(), UTF_8, options, readOptions, ReadRange.ENTIRE_FILE)) {
                return header.getSampleEnd() > MAX_SAMPLE_BYTES
                        ? Optional.empty()
                        : Optional.of(new CsvSplitDecoder(header, properties, options, text.textOffset()));
            }
        } catch (IOException e) {
            throw FormatException.translateError(properties.file(), "CSV", e);
        }
    }

    @Override
    public BatchReader openReader(InputStream input, SplitRange range, ReadOptions readOptions) {
        try {
            CsvReader reader = range.start() == 0
                    ? CsvReader.open(initialProperties, input, UTF_8, options, readOptions, ReadRange.ENTIRE_FILE)
                    : openAtRecord(input, range, readOptions);
            reader.stopAt(range.end() - textOffset);
            return reader;
        } catch (IOException e) {
            throw FormatException.translateError(initialProperties.file(), "CSV", e);
        }
    }

    private CsvReader openAtRecord(InputStream input, SplitRange range, ReadOptions readOptions) throws IOException {
        long inputOffset = range.getInputOffset() - textOffset;
        ResumePosition firstRecord = range.firstRecord();
        if (firstRecord != null) {
            // The previous range can end before this one starts only if nothing but the footer follows.
            if (firstRecord.offset() <= inputOffset) {
                return new CsvReader(header, InputStream.nullInputStream(), firstRecord, options, readOptions);
            }
            input.skipNBytes(firstRecord.offset() - inputOffset);
            return new CsvReader(header, input, firstRecord, options, readOptions);
        }
        byte[] probe = new byte[PROBE_BYTES + CsvTokenizer.PADDING];
        int length = input.readNBytes(probe, 0, PROBE_BYTES);
        int start = guessRecordStart(probe, length);
        return new CsvReader(
                header,
                new SequenceInputStream(new ByteArrayInputStream(probe, start, length - start), input),
                new ResumePosition(inputOffset + start, ResumePosition.UNKNOWN_LINE),
                options,
                readOptions);
    }

    private int guessRecordStart(byte[] probe, int length) {
        CsvTokenizer tokenizer = new CsvTokenizer(header.getDialect(), 1);
        tokenizer.resume(probe, length, false);
        int firstLineStart = findLineStart(probe, 0, length);
        int candidate = firstLineStart;
        for (int count = 0; count < MAX_CANDIDATES && candidate < length; count++) {
            if (startsWellFormedRecords(tokenizer, candidate)) {
                return candidate;
            }
            candidate = findLineStart(probe, candidate, length);
        }
        return firstLineStart;
    }

    /** Returns the index after the first line terminator at or after {@code from}, or {@code length}. */
    private static int findLineStart(byte[] bytes, int from, int length) {
        for (int index = from; index < length; index++) {
            if (bytes[index] == '\n' || (bytes[index] == '\r' && bytes[index + 1] != '\n')) {
                return index + 1;
            }
        }
        return length;
    }

    private boolean startsWellFormedRecords(CsvTokenizer tokenizer, int start) {
        int columnCount = header.getSchema().size();
        tokenizer.seek(start);
        int count = 0;
        try {
            for (; count < PROBED_RECORD_COUNT && tokenizer.nextRecord(); count++) {
                boolean hasAllFields =
                        tokenizer.getFieldCount() == columnCount + (header.hasTrailingDelimiter() ? 1 : 0)
                                || (options.rowRules().allowShortRows() && tokenizer.getFieldCount() < columnCount);
                if (tokenizer.getSyntaxError() != null
                        || !(hasAllFields || tokenizer.isBlankRow(columnCount))
                        || tokenizer.hasQuoteInUnquotedField()) {
                    return false;
                }
            }
        } catch (FormatException e) {
            return false;
        }
        return count > 0;
    }
}
