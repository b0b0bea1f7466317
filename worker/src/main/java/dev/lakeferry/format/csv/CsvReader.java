package dev.lakeferry.format.csv;

import static java.util.Objects.requireNonNullElse;

import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.type.SchemaLimits;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.ResumePosition;
import dev.lakeferry.data.SkippedRecordKind;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Column;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.data.vector.Batch;
import dev.lakeferry.format.ColumnNames;
import dev.lakeferry.io.FormatException;
import dev.lakeferry.io.FormatLimits;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.InputDecoder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Reads a CSV file as text columns. The engine converts them to typed values in parallel. */
public final class CsvReader implements BatchReader {
    /** The chunk size for a resumed read, which needs only the header before it skips to the resume position. */
    private static final int HEADER_CHUNK_SIZE = 16 * 1024;

    private static final SkippedRecordKind BLANK_ROWS = new SkippedRecordKind("blank row", "blank rows");
    private static final SkippedRecordKind REPEATED_HEADERS =
            new SkippedRecordKind("repetition of the header", "repetitions of the header");

    private final SourceProperties sourceProperties;
    private final InputStream bytes;
    private final NameSource nameSource;
    private final DetectedCsvFormat layout;
    private final CsvTokenizer tokenizer;
    private final CsvInput input;
    private final Schema schema;
    private final CsvBatchBuilder batchBuilder;
    private final int footerRowCount;
    private final long sampleEnd;
    private boolean hasPendingRow;

    /** Reads up to the first row. */
    public static CsvReader open(
            SourceProperties sourceProperties,
            InputStream rawInput,
            Charset charset,
            CsvOptions options,
            ReadOptions readOptions,
            ReadRange readRange) {
        return InputDecoder.openReader(
                sourceProperties.file(),
                "gzip",
                rawInput,
                readRange,
                bytes -> new CsvReader(sourceProperties, bytes, charset, options, readOptions, readRange));
    }

    private CsvReader(
            SourceProperties initialProperties,
            InputStream bytes,
            Charset charset,
            CsvOptions options,
            ReadOptions readOptions,
            ReadRange readRange)
            throws IOException {
        this.bytes = bytes;
        CsvPrefixBuffer prefixBuffer = new CsvPrefixBuffer(
                InputDecoder.transcodeToUtf8(bytes, charset),
                readRange.end(),
                requireNonNullElse(options.rowRules().commentPrefix(), LeadingComments.PREFIX));
        layout = DetectedCsvFormat.detect(prefixBuffer, options, readRange.start() != null);
        sampleEnd = prefixBuffer.getEndOffset();
        tokenizer = new CsvTokenizer(layout.dialect(), layout.headerLine());
        ResumePosition start = readRange.start();
        footerRowCount = options.rowRules().getFooterRowCount();
        input = new CsvInput(
                prefixBuffer.openStreamAt(layout.headerOffset()),
                prefixBuffer.toFileOffset(layout.headerOffset()),
                readRange.end(),
                tokenizer,
                prefixBuffer.getBufferSize(start == null ? FormatLimits.TARGET_BATCH_BYTES : HEADER_CHUNK_SIZE),
                footerRowCount == 0 ? null : new FooterFinder(layout.dialect(), footerRowCount));
        input.setAllocationGate(readOptions.allocationGate());
        ValueFormat valueFormat = layout.dialect().delimiter().equals(";")
                ? initialProperties.valueFormat().withGroupingPointAllowed()
                : initialProperties.valueFormat();
        sourceProperties = new SourceProperties(
                initialProperties.file(), initialProperties.format(), valueFormat, layout.detectedOptions());

        List<String> providedNames = options.header().names();
        nameSource = providedNames != null && providedNames.isEmpty() ? NameSource.POSITION : NameSource.FILE;
        schema = new Schema(
                readColumnNames(providedNames).stream().map(Column::ofText).toList());
        batchBuilder = new CsvBatchBuilder(tokenizer, input, layout, options, readOptions, schema.size());
        if (start != null) {
            hasPendingRow = false;
            input.skipTo(start, FormatLimits.TARGET_BATCH_BYTES);
        } else {
            skipRows(options.header().getSkippedRowCount());
        }
    }

    /** Creates a reader with the layout of {@code header}, for {@code bytes} that begin with the record at {@code start}. */
    CsvReader(CsvReader header, InputStream bytes, ResumePosition start, CsvOptions options, ReadOptions readOptions) {
        this.bytes = bytes;
        layout = header.layout;
        sampleEnd = header.sampleEnd;
        sourceProperties = header.sourceProperties;
        nameSource = header.nameSource;
        schema = header.schema;
        footerRowCount = header.footerRowCount;
        tokenizer = new CsvTokenizer(layout.dialect(), start.line());
        input = new CsvInput(
                bytes,
                start.offset(),
                ReadRange.End.FINAL,
                tokenizer,
                FormatLimits.TARGET_BATCH_BYTES,
                footerRowCount == 0 ? null : new FooterFinder(layout.dialect(), footerRowCount));
        input.setAllocationGate(readOptions.allocationGate());
        batchBuilder = new CsvBatchBuilder(tokenizer, input, layout, options, readOptions, schema.size());
    }

    /** Ends the reader before the first record that starts at or after {@code offset} in the text. */
    void stopAt(long offset) {
        input.stopAt(offset);
    }

    /** Returns the offset after the text from which the layout was detected. */
    long getSampleEnd() {
        return sampleEnd;
    }

    CsvDialect getDialect() {
        return layout.dialect();
    }

    boolean hasTrailingDelimiter() {
        return layout.trailingDelimiter();
    }

    private List<String> readColumnNames(@Nullable List<String> providedNames) throws IOException {
        do {
            hasPendingRow = nextRecord();
        } while (hasPendingRow && tokenizer.isBlankRow(0));
        if (!hasPendingRow) {
            return List.of();
        }
        input.requireValidUtf8();
        if (IntStream.range(0, tokenizer.getFieldCount())
                .anyMatch(field -> tokenizer.getFieldText(field).indexOf('\0') >= 0)) {
            throw new FormatException(
                    ErrorCode.INVALID_TEXT_ENCODING,
                    tokenizer.getLine(),
                    "the first row has NUL bytes. If the file is UTF-16, set files.encoding to UTF-16LE");
        }
        if (providedNames != null && !providedNames.isEmpty()) {
            return ColumnNames.makeUnique(providedNames);
        }
        if (tokenizer.getSyntaxError() != null) {
            throw new FormatException(ErrorCode.MALFORMED_RECORD, tokenizer.getLine(), tokenizer.getSyntaxError());
        }
        int last = tokenizer.getFieldCount() - 1;
        int width = layout.trailingDelimiter() && tokenizer.getFieldText(last).isBlank() ? last : last + 1;
        width = providedNames != null && layout.modalWidth() > 0 ? layout.modalWidth() : width;
        if (width > SchemaLimits.MAX_COLUMNS) {
            throw new TooManyFieldsException(tokenizer.getLine());
        }
        hasPendingRow = providedNames != null;
        if (!hasPendingRow) {
            tokenizer.unescape();
        }
        return ColumnNames.makeUnique(IntStream.range(0, width)
                .mapToObj(field -> hasPendingRow ? "f" + field : tokenizer.getFieldText(field))
                .toList());
    }

    private boolean nextRecord() throws IOException {
        return tokenizer.nextRecord() || input.advance(input.getBuffer());
    }

    private void skipRows(int count) throws IOException {
        for (int i = 0; i < count && (hasPendingRow || nextRecord()); i++) {
            hasPendingRow = false;
        }
    }

    @Override
    public boolean read(Batch batch) {
        try {
            batch.clear();
            while (batch.getRowCount() == 0 && (hasPendingRow || input.advance(batch.getBuffer()))) {
                hasPendingRow = false;
                batch.setBuffer(input.getBuffer());
                batch.setRowCount(batchBuilder.fillBatch(batch));
                input.adaptChunkSize(batch.getRowCount(), batch.getCapacity());
                input.requireValidUtf8();
            }
            return batch.getRowCount() > 0;
        } catch (IOException | RuntimeException e) {
            throw FormatException.translateError(sourceProperties.file(), "gzip", e);
        }
    }

    @Override
    public Schema getSchema() {
        return schema;
    }

    @Override
    public NameSource getNameSource(int column) {
        return nameSource;
    }

    @Override
    public SourceProperties getSourceProperties() {
        return sourceProperties;
    }

    @Override
    public ResumePosition getResumePosition() {
        return input.getResumePosition();
    }

    @Override
    public Map<SkippedRecordKind, Long> getSkippedRecordCounts() {
        return Map.of(
                BLANK_ROWS, batchBuilder.getBlankRowCount(), REPEATED_HEADERS, batchBuilder.getRepeatedHeaderCount());
    }

    @Override
    public List<String> getWarnings() {
        List<String> warnings = new ArrayList<>(layout.warnings());
        if (input.hasDeferredRecord()) {
            warnings.add("line %d is deferred to a later run, because %s"
                    .formatted(
                            tokenizer.getNextLine(),
                            footerRowCount > 0
                                    ? "it is part of the footer unless the append blob grows"
                                    : "the append blob has no line terminator after it yet"));
        }
        return warnings.stream()
                .map(warning -> sourceProperties.file() + ": " + warning)
                .toList();
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(bytes);
    }
}
