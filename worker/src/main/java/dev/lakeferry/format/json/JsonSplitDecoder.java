package dev.lakeferry.format.json;

import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.format.SplitRange;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Optional;

/**
 * Reads ranges of a UTF-8 file that has one JSON record on each line. A range has the lines that start in it, so its first record is
 * never guessed wrongly. Each reader starts with the columns of the file's first records.
 */
final class JsonSplitDecoder implements SplitDecoder {
    private final SourceProperties properties;
    private final JsonOptions options;
    private final JsonColumnRegistry headerColumns;
    private final LateKeyTracker.FileKeys lateKeys = new LateKeyTracker.FileKeys();

    /** The length of the byte-order mark, which the offsets of a reader exclude. */
    private final int textOffset;

    private JsonSplitDecoder(
            SourceProperties properties, JsonOptions options, JsonColumnRegistry headerColumns, int textOffset) {
        this.properties = properties;
        this.options = options;
        this.headerColumns = headerColumns;
        this.textOffset = textOffset;
    }

    static Optional<SplitDecoder> create(
            SourceProperties properties,
            InputStream input,
            Charset charset,
            JsonOptions options,
            ReadOptions readOptions) {
        try {
            InputDecoder.PlainText text =
                    InputDecoder.openPlainText(input, charset).orElse(null);
            if (text == null) {
                return Optional.empty();
            }
            text.bytes().skipNBytes(text.textOffset());
            JsonRecordSplitter records = JsonRecordSplitter.open(
                    text.bytes(), options, properties.format(), ReadRange.ENTIRE_FILE, readOptions.allocationGate());
            if (records.isMultiLine()) {
                return Optional.empty();
            }
            records.switchBuffer(new byte[0]);
            JsonColumnRegistry columns = new JsonColumnRegistry(readOptions);
            new JsonKeyScanner(records, options.createScanner(), columns).registerBufferedKeys();
            return columns.getSchema().size() == 0
                    ? Optional.empty()
                    : Optional.of(new JsonSplitDecoder(properties, options, columns, text.textOffset()));
        } catch (IOException e) {
            throw FormatException.translateError(properties.file(), "JSON", e);
        }
    }

    @Override
    public BatchReader openReader(InputStream input, SplitRange range, ReadOptions readOptions) {
        try {
            long stopOffset = range.end() - textOffset;
            JsonRecordSplitter records;
            if (range.start() == 0) {
                input.skipNBytes(textOffset);
                records = JsonRecordSplitter.openLines(
                        input, new ResumePosition(0, 1), stopOffset, readOptions.allocationGate());
            } else {
                ResumePosition firstRecord = range.firstRecord();
                long line = firstRecord == null ? ResumePosition.UNKNOWN_LINE : firstRecord.line();
                records = JsonRecordSplitter.openLines(
                        input,
                        new ResumePosition(range.getInputOffset() - textOffset, line),
                        stopOffset,
                        readOptions.allocationGate());
                records.skipPartialLine();
            }
            LateKeyTracker tracker = new LateKeyTracker(lateKeys);
            return new JsonReader(
                    properties,
                    input,
                    records,
                    headerColumns.copyForSplit(readOptions, tracker),
                    tracker,
                    options,
                    readOptions);
        } catch (IOException e) {
            throw FormatException.translateError(properties.file(), "JSON", e);
        }
    }
}
