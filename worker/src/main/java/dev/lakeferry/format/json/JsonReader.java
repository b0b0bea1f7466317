package dev.lakeferry.format.json;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SkippedRecordKind;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.json.CanonicalJson;
import dev.lakeferry.data.json.JsonScanner;
import dev.lakeferry.data.json.JsonString;
import dev.lakeferry.data.json.JsonSyntaxException;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.data.vector.Utf8;
import dev.lakeferry.format.json.JsonRecordSplitter.Span;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads JSON objects as rows, with a token column for each key. The engine converts the tokens to typed values. */
public final class JsonReader implements BatchReader {
    private static final SkippedRecordKind EMPTY_OBJECTS = new SkippedRecordKind("empty object", "empty objects");

    private enum Result {
        ROW,
        NO_ROW,
        NEW_KEYS
    }

    private final SourceProperties sourceProperties;
    private final InputStream bytes;
    private final JsonScanner scanner;
    private final JsonRecordSplitter records;
    private final JsonColumnRegistry keys;
    private final JsonKeyScanner keyScanner;
    private final JsonBatchBuilder builder = new JsonBatchBuilder();
    private final JsonRecordMatcher matcher;
    private final boolean retainsRawRecords;

    /** Null unless the reader reads a split. */
    private final @Nullable LateKeyTracker lateKeys;

    private long emptyRecordCount;
    private long rowCount;
    private long lastLine;

    /** Reads the keys of the first records. */
    public static JsonReader open(
            SourceProperties sourceProperties,
            InputStream rawInput,
            Charset charset,
            JsonOptions options,
            ReadOptions readOptions,
            ReadRange readRange) {
        return InputDecoder.openReader(sourceProperties.file(), "gzip", rawInput, readRange, bytes -> {
            JsonRecordSplitter records = JsonRecordSplitter.open(
                    InputDecoder.transcodeToUtf8(bytes, charset),
                    options,
                    sourceProperties.format(),
                    readRange,
                    readOptions.allocationGate());
            JsonReader reader = new JsonReader(
                    sourceProperties, bytes, records, new JsonColumnRegistry(readOptions), null, options, readOptions);
            reader.registerFirstKeys();
            return reader;
        });
    }

    /** Creates a reader of {@code records} that starts with the columns in {@code keys}, and closes {@code bytes}. */
    JsonReader(
            SourceProperties sourceProperties,
            InputStream bytes,
            JsonRecordSplitter records,
            JsonColumnRegistry keys,
            @Nullable LateKeyTracker lateKeys,
            JsonOptions options,
            ReadOptions readOptions) {
        this.sourceProperties = sourceProperties;
        this.bytes = bytes;
        this.scanner = options.createScanner();
        this.records = records;
        this.keys = keys;
        this.lateKeys = lateKeys;
        this.keyScanner = new JsonKeyScanner(records, scanner, keys);
        this.matcher = new JsonRecordMatcher(records, keys, scanner, builder);
        this.retainsRawRecords = readOptions.retainsRawRecords();
    }

    private void registerFirstKeys() throws IOException {
        Span first = records.next();
        if (first != null) {
            keyScanner.registerKeysIfValid(first);
            keyScanner.registerBufferedKeys();
            records.unread(first);
        }
    }

    @Override
    public boolean read(Batch batch) {
        try {
            return fillBatch(batch);
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(sourceProperties.file(), "gzip", e);
        }
    }

    private boolean fillBatch(Batch batch) throws IOException {
        if (lateKeys != null) {
            lateKeys.startBatch();
        }
        batch.clear();
        if (records.switchBuffer(batch.getBuffer())) {
            batch.setBuffer(records.getBuffer());
        }
        builder.startBatch(batch, keys.getSchema().size());
        boolean hasNewKeys = readRecords(batch);
        builder.finishBatch(batch.getRowCount());
        records.shrinkBuffer();
        scanner.releaseBuffers();
        return hasNewKeys || batch.getRowCount() > 0;
    }

    /** Adds rows to {@code batch}. Returns true if it has stopped before a record whose keys need new columns. */
    private boolean readRecords(Batch batch) throws IOException {
        for (long size = 0; size < FormatLimits.TARGET_BATCH_BYTES || batch.getRowCount() == 0; ) {
            matchRecordsInBulk(batch);
            int row = batch.getRowCount();
            if (row == batch.getCapacity()) {
                return false;
            }
            // A refill would overwrite the bytes that the rows refer to.
            Span span = row == 0 ? records.next() : records.nextInBuffer();
            if (span == null) {
                return false;
            }
            size += span.end() - span.start();
            switch (readRecord(span, batch, row)) {
                case ROW -> addRow(batch, span.start(), span.end(), span.line());
                case NO_ROW -> {}
                case NEW_KEYS -> {
                    // Look ahead for more keys, to avoid one batch per row in a file where each record adds a key.
                    keyScanner.registerBufferedKeys();
                    records.unread(span);
                    return true;
                }
            }
        }
        return false;
    }

    /** Adds rows until the batch is full, or the next record needs the general path. */
    @SuppressWarnings("ReferenceEquality") // Rows can refer only to the array that the batch owns.
    private void matchRecordsInBulk(Batch batch) {
        boolean isMatch = records.getBuffer() == batch.getBuffer();
        while (isMatch && batch.getRowCount() < batch.getCapacity()) {
            isMatch = matchRecord(batch);
        }
    }

    private boolean matchRecord(Batch batch) {
        int start = records.skipToRecord();
        if (start == JsonRecordSplitter.INCOMPLETE) {
            return false;
        }
        builder.startRow(batch.getRowCount());
        int objectEnd = matcher.readObject(batch.getBuffer(), start);
        int end =
                objectEnd == CanonicalJson.NO_MATCH ? JsonRecordSplitter.INCOMPLETE : records.consumeObject(objectEnd);
        if (end == JsonRecordSplitter.INCOMPLETE) {
            builder.discardRow();
            return false;
        }
        addRow(batch, start, end, records.getLine());
        return true;
    }

    private void addRow(Batch batch, int start, int end, long line) {
        int row = batch.getRowCount();
        rowCount++;
        batch.setSourcePosition(row, line == lastLine ? SourceProperties.encodeRecordNumber(rowCount) : line);
        lastLine = line;
        if (retainsRawRecords) {
            batch.putRawRecord(row, records.getBuffer(), start, end);
        }
        batch.setRowCount(row + 1);
    }

    private Result readRecord(Span span, Batch batch, int row) {
        int invalid = Utf8.findFirstInvalidByte(records.getBuffer(), span.start(), span.end());
        if (invalid >= 0) {
            throw FormatException.notUtf8(getLineNumber(invalid, span));
        }
        builder.startRow(row);
        try {
            return decodeRecord(span, row);
        } catch (IOException e) {
            batch.rejectRow(row, describeError(e, span));
            builder.discardRow();
            return Result.ROW;
        }
    }

    private long getLineNumber(int offset, Span span) {
        return span.line()
                + (new String(records.getBuffer(), span.start(), offset - span.start(), ISO_8859_1) + ".")
                        .lines()
                        .count()
                - 1;
    }

    private Result decodeRecord(Span span, int row) throws IOException {
        scanner.reset(records.getBuffer(), span.start(), span.end());
        if (scanner.isAtEnd()) {
            return Result.NO_ROW;
        }
        if (!scanner.enterContainer('{')) {
            scanner.skipValue();
            boolean arrayOnLine = records.getBuffer()[span.start()] == '[' && !records.isMultiLine();
            throw new IOException("the record is not a JSON object"
                    + (arrayOnLine ? ". If lines can be arrays of them, set files.format to json" : ""));
        }
        int keyCount = 0;
        while (scanner.nextMember('}')) {
            JsonString key = scanner.readKey();
            int column = keys.findColumn(key, keyCount++);
            if (column == JsonColumnRegistry.UNKNOWN) {
                keyScanner.registerKeys(span);
                return Result.NEW_KEYS;
            } else if (column == JsonColumnRegistry.NOT_REQUESTED) {
                scanner.skipValue();
            } else if (!builder.assignColumn(column)) {
                throw new IOException(
                        "the record has the key '%s' twice, or together with a variant that earlier records used for the same column"
                                .formatted(StringUtils.abbreviate(key.toString(), 60)));
            } else {
                scanner.read(builder.detachVector(column), row);
            }
        }
        JsonKeyScanner.requireEndOfRecord(scanner);
        emptyRecordCount += keyCount == 0 ? 1 : 0;
        return keyCount == 0 ? Result.NO_ROW : Result.ROW;
    }

    /**
     * Returns the rejection reason. In multi-line mode a syntax error fails the file, because the start of the next
     * record is unknown.
     */
    private String describeError(IOException e, Span span) {
        if (!(e instanceof JsonSyntaxException syntaxError)
                || syntaxError.getKind() == JsonSyntaxException.Kind.UNPAIRED_SURROGATE) {
            return String.valueOf(e.getMessage());
        }
        if (syntaxError.getKind() == JsonSyntaxException.Kind.TOO_DEEP) {
            return "the record " + FormatLimits.TOO_DEEP;
        }
        String message = "the JSON is not valid: " + syntaxError.getMessage();
        Optional<String> hint = syntaxError
                .findRequiredFeature()
                .map(feature -> "To accept this, set files.json.%s to true".formatted(feature.getOptionName()));
        if (records.isMultiLine()) {
            throw new FormatException(
                    ErrorCode.MALFORMED_RECORD,
                    getLineNumber(syntaxError.getOffset(), span),
                    message + ". "
                            + hint.orElse(
                                    "Correct the file. If it has a record on each line, files.format: jsonl lets onBadRecord handle this record"));
        }
        boolean isIncompleteRecord = span.end() - span.start() == 1 || records.getBuffer()[span.end() - 1] == ',';
        if (hint.isPresent()) {
            return message + ". " + hint.get();
        }
        return isIncompleteRecord ? message + ". If records span lines, set files.json.multiLine to true" : message;
    }

    @Override
    public Schema getSchema() {
        return keys.getSchema();
    }

    @Override
    public SourceProperties getSourceProperties() {
        return sourceProperties;
    }

    @Override
    public ResumePosition getResumePosition() {
        return records.getResumePosition();
    }

    @Override
    public Map<SkippedRecordKind, Long> getSkippedRecordCounts() {
        return Map.of(EMPTY_OBJECTS, emptyRecordCount);
    }

    @Override
    public boolean needsSequentialRead() {
        return lateKeys != null && lateKeys.needsSequentialRead();
    }

    @Override
    public List<String> getWarnings() {
        if (!records.hasDeferredRecord()) {
            return List.of();
        }
        return List.of("%s: line %d is deferred to a later run, because its record in the append blob is incomplete"
                .formatted(sourceProperties.file(), getResumePosition().line()));
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(bytes);
    }
}
