package dev.lakeferry.format.csv;

import static dev.lakeferry.format.SpecFields.getEnabledKeys;
import static dev.lakeferry.format.SpecFields.isExplicitlyFalse;
import static dev.lakeferry.format.SpecFields.isExplicitlyTrue;
import static dev.lakeferry.format.SpecFields.toCharacter;

import dev.lakeferry.api.stream.CsvSpec;
import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.sync.FilesDestinationSpec;
import dev.lakeferry.common.path.FileSelection;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.parse.LiteralMatcher;
import dev.lakeferry.data.parse.ValueFormat;
import dev.lakeferry.data.schema.Schema;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FileEncoder;
import dev.lakeferry.format.FileEncoderFactory;
import dev.lakeferry.format.FormatFactory;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.compression.CompressionType;
import dev.lakeferry.io.context.WorkerContext;
import dev.lakeferry.io.temp.TempStorage;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Delimited text. */
public final class CsvFormatFactory implements FormatFactory {
    @Override
    public FileFormat getFormat() {
        return FileFormat.CSV;
    }

    @Override
    public List<String> getExtensions() {
        return List.of("csv", "tsv");
    }

    @Override
    public FileDecoder createDecoder(FilesSpec files, WorkerContext workerContext) {
        boolean hasHeaderlessHint = FileSelection.findHint(files.path())
                .map(FileSelection.Hint::isHeaderless)
                .orElse(false);
        return new Decoder(
                files.resolveCharset(), toCsvOptions(files.csv(), hasHeaderlessHint), toLiterals(files.csv()));
    }

    @Override
    public FileEncoderFactory createEncoderFactory(FilesDestinationSpec files, WorkerContext workerContext) {
        FilesDestinationSpec.Csv csv = files.resolveCsvOptions();
        return new EncoderFactory(
                new CsvEncoder.Options(
                        csv.resolveDelimiter().charAt(0),
                        !isExplicitlyFalse(csv.header()),
                        isExplicitlyTrue(csv.escapeFormulas())),
                CompressionType.of(files.resolveCompression()),
                workerContext.tempStorage());
    }

    private static CsvOptions toCsvOptions(CsvSpec csv, boolean hasHeaderlessHint) {
        boolean headerless = csv.header() == null ? hasHeaderlessHint : csv.header() != CsvSpec.Header.FROM_FILE;
        boolean stringsCanBeNull = !isExplicitlyFalse(csv.stringsCanBeNull());
        return new CsvOptions(
                new CsvOptions.Header(
                        headerless ? csv.columnNames() : null,
                        csv.skipRowsBeforeHeader(),
                        csv.skipRowsAfterHeader(),
                        csv.header() != null),
                csv.resolveDelimiter().orElse(null),
                toCharacter(csv.resolveQuote()),
                toCharacter(csv.escape()),
                getEnabledKeys(Map.of(
                        CsvDialect.Rule.DOUBLE_QUOTE,
                        !isExplicitlyFalse(csv.doubleQuote()),
                        CsvDialect.Rule.MULTI_LINE,
                        !isExplicitlyFalse(csv.multiLine()),
                        CsvDialect.Rule.TRIM_LEADING,
                        isExplicitlyTrue(csv.ignoreLeadingWhitespace()),
                        CsvDialect.Rule.TRIM_TRAILING,
                        isExplicitlyTrue(csv.ignoreTrailingWhitespace()))),
                stringsCanBeNull ? new LiteralMatcher(csv.nullValues()) : LiteralMatcher.NONE,
                csv.emptyValue() == null ? LiteralMatcher.NONE : new LiteralMatcher(List.of(csv.emptyValue())),
                stringsCanBeNull && !"".equals(csv.emptyValue())
                        ? CsvOptions.EmptyFields.NULL
                        : CsvOptions.EmptyFields.TEXT,
                isExplicitlyTrue(csv.keepEmptyRows()) ? CsvOptions.BlankRows.KEEP : CsvOptions.BlankRows.SKIP,
                new CsvOptions.RowRules(
                        csv.skipFooterRows(), csv.commentPrefix(), isExplicitlyTrue(csv.allowShortRows())));
    }

    private static ValueFormat.Literals toLiterals(CsvSpec csv) {
        List<String> nullLiterals =
                new ArrayList<>(isExplicitlyFalse(csv.stringsCanBeNull()) ? csv.nullValues() : List.of());
        if (isExplicitlyFalse(csv.stringsCanBeNull()) || "".equals(csv.emptyValue())) {
            // The reader returns an unquoted empty field as text, which must not become an empty binary value.
            nullLiterals.add("");
        }
        return new ValueFormat.Literals(
                new LiteralMatcher(csv.trueValues()),
                new LiteralMatcher(csv.falseValues()),
                new LiteralMatcher(nullLiterals));
    }

    private record Decoder(Charset charset, CsvOptions options, ValueFormat.Literals literals)
            implements FileDecoder.Sequential {
        @Override
        public ValueFormat.Literals getLiterals() {
            return literals;
        }

        @Override
        public BatchReader openReader(
                SourceProperties properties, InputStream input, ReadOptions readOptions, ReadRange readRange) {
            return CsvReader.open(properties, input, charset, options, readOptions, readRange);
        }

        @Override
        public Optional<SplitDecoder> createSplitDecoder(
                SourceProperties properties, InputStream input, ReadOptions readOptions) {
            return CsvSplitDecoder.create(properties, input, charset, options, readOptions);
        }

        @Override
        public String getRecordTerminators() {
            return "\r\n";
        }
    }

    private record EncoderFactory(CsvEncoder.Options options, CompressionType codec, TempStorage tempStorage)
            implements FileEncoderFactory {
        @Override
        public String getFileExtension() {
            return "csv" + codec.getFileSuffix();
        }

        @Override
        public Map<String, String> getSettings() {
            Map<String, String> settings = new LinkedHashMap<>();
            settings.put("csv.delimiter", String.valueOf(options.delimiter()));
            settings.put("csv.header", String.valueOf(options.hasHeader()));
            settings.put("csv.escapeFormulas", String.valueOf(options.escapesFormulas()));
            return settings;
        }

        @Override
        public FileEncoder<?> createEncoder(Schema schema, boolean uuidAndTimeAsStrings) {
            return new CsvEncoder(schema, options, codec);
        }

        @Override
        public Optional<FileEncoder<?>> createFlatteningEncoder(Schema schema, int unflattenedColumnCount) {
            return Optional.of(new FlatCsvEncoder(schema, unflattenedColumnCount, options, codec, tempStorage));
        }
    }
}
