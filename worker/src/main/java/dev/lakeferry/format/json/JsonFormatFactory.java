package dev.lakeferry.format.json;

import static dev.lakeferry.format.SpecFields.getEnabledKeys;
import static dev.lakeferry.format.SpecFields.isExplicitlyFalse;
import static dev.lakeferry.format.SpecFields.isExplicitlyTrue;

import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.api.stream.FilesSpec;
import dev.lakeferry.api.stream.JsonSpec;
import dev.lakeferry.data.BatchReader;
import dev.lakeferry.data.ReadOptions;
import dev.lakeferry.data.SourceProperties;
import dev.lakeferry.data.json.JsonParserFeature;
import dev.lakeferry.format.FileDecoder;
import dev.lakeferry.format.FormatFactory;
import dev.lakeferry.format.SplitDecoder;
import dev.lakeferry.io.ReadRange;
import dev.lakeferry.io.context.WorkerContext;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** JSON documents, whose records can span lines. This format is read-only. */
public final class JsonFormatFactory implements FormatFactory {
    @Override
    public FileFormat getFormat() {
        return FileFormat.JSON;
    }

    @Override
    public List<String> getExtensions() {
        return List.of("json");
    }

    @Override
    public FileDecoder createDecoder(FilesSpec files, WorkerContext workerContext) {
        return new Decoder(files.resolveCharset(), toJsonOptions(files.json()));
    }

    private static JsonOptions toJsonOptions(JsonSpec json) {
        return new JsonOptions(
                getEnabledKeys(Map.of(
                        JsonParserFeature.COMMENTS, isExplicitlyTrue(json.allowComments()),
                        JsonParserFeature.UNQUOTED_FIELD_NAMES, isExplicitlyTrue(json.allowUnquotedFieldNames()),
                        JsonParserFeature.SINGLE_QUOTES, !isExplicitlyFalse(json.allowSingleQuotes()),
                        JsonParserFeature.LEADING_ZEROS, isExplicitlyTrue(json.allowNumericLeadingZeros()),
                        JsonParserFeature.ANY_ESCAPE, isExplicitlyTrue(json.allowBackslashEscapingAnyCharacter()),
                        JsonParserFeature.CONTROL_CHARACTERS, isExplicitlyTrue(json.allowUnquotedControlChars()))),
                json.multiLine());
    }

    private record Decoder(Charset charset, JsonOptions options) implements FileDecoder.Sequential {
        @Override
        public BatchReader openReader(
                SourceProperties properties, InputStream input, ReadOptions readOptions, ReadRange readRange) {
            return JsonReader.open(properties, input, charset, options, readOptions, readRange);
        }

        @Override
        public Optional<SplitDecoder> createSplitDecoder(
                SourceProperties properties, InputStream input, ReadOptions readOptions) {
            return JsonSplitDecoder.create(properties, input, charset, options, readOptions);
        }

        /** The keys take about as many bytes as the values. */
        @Override
        public int getSizeFactor() {
            return 2;
        }

        @Override
        public String getRecordTerminators() {
            return "\r\n}]";
        }
    }
}
