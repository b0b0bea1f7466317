package dev.lakeferry.api.sync;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.DnsLabels;
import dev.lakeferry.api.IntOrStringDeserializer;
import dev.lakeferry.api.Quantities;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.api.connection.ConnectionSpec;
import dev.lakeferry.api.stream.FileFormat;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileNameTemplate;
import dev.lakeferry.common.path.StorageDirectory;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

@ValidationRule(
        value = "!has(self.flattening) || has(self.envelope)",
        message = FilesDestinationSpec.ENVELOPE_REQUIRED_MESSAGE)
@ValidationRule(
        value = "!has(self.csv) || (has(self.format) && self.format == 'csv')",
        message = FilesDestinationSpec.CSV_FORMAT_REQUIRED_MESSAGE)
public record FilesDestinationSpec(
        @JsonPropertyDescription(
                "container/prefix. The container is created if missing. On a local Connection, a directory. Default: the Sync's name.")
        @Size(min = 1, max = 512)
        @Nullable
        String path,

        @JsonPropertyDescription("The files' format. Default: parquet.") @Nullable
        Format format,

        @JsonPropertyDescription(
                "Parquet supports snappy (default), zstd, gzip and none. CSV and JSONL support none (default), gzip and zstd. "
                        + "Avro supports deflate (default), snappy, zstd and none.")
        @Nullable
        Compression compression,

        @JsonPropertyDescription(
                "The files' names below path, with dlt's placeholders, or Airbyte. Default: {table_name}/{load_id}.{file_id}.{ext}.")
        @Size(min = 1, max = 512)
        @Nullable
        String layout,

        @JsonPropertyDescription("The approximate size at which a new file is started, such as 128Mi. Default: 500M.")
        @JsonDeserialize(using = IntOrStringDeserializer.class)
        @Pattern(Quantities.SIZE_PATTERN)
        @Nullable
        String targetFileSize,

        @JsonPropertyDescription("Airbyte adds Airbyte's metadata columns to each row. Default: none.") @Nullable
        Envelope envelope,

        @JsonPropertyDescription(
                "In an envelope: None puts the row into _airbyte_data, and RootLevel puts its columns at the top level. Default: None.")
        @Nullable
        Flattening flattening,

        @JsonPropertyDescription("Options for CSV files.") @Nullable
        Csv csv) {
    static final String ENVELOPE_REQUIRED_MESSAGE = "flattening needs envelope: Airbyte";
    static final String CSV_FORMAT_REQUIRED_MESSAGE = "csv needs format: csv";

    private static final String FIELD_PATH = "spec.destination.files";
    /** Keeps a file well below the limit of 50,000 blocks per blob. */
    private static final long MAX_FILE_SIZE = 100L << 30;

    public enum Format {
        @JsonProperty("parquet")
        PARQUET,
        @JsonProperty("csv")
        CSV,
        @JsonProperty("jsonl")
        JSONL,
        @JsonProperty("avro")
        AVRO;

        public FileFormat toFileFormat() {
            return FileFormat.valueOf(name());
        }

        /** Returns the codecs that this format supports. The first is the default. */
        List<Compression> listSupportedCompressions() {
            return switch (this) {
                case PARQUET -> List.of(Compression.SNAPPY, Compression.ZSTD, Compression.GZIP, Compression.NONE);
                case CSV, JSONL -> List.of(Compression.NONE, Compression.GZIP, Compression.ZSTD);
                case AVRO -> List.of(Compression.DEFLATE, Compression.SNAPPY, Compression.ZSTD, Compression.NONE);
            };
        }
    }

    public enum Compression {
        @JsonProperty("none")
        NONE,
        @JsonProperty("snappy")
        SNAPPY,
        @JsonProperty("gzip")
        GZIP,
        @JsonProperty("deflate")
        DEFLATE,
        @JsonProperty("zstd")
        ZSTD
    }

    public enum Envelope {
        @JsonProperty("Airbyte")
        AIRBYTE
    }

    public enum Flattening {
        @JsonProperty("None")
        NONE,
        @JsonProperty("RootLevel")
        ROOT_LEVEL
    }

    public record Csv(
            @JsonPropertyDescription("The character between fields; \\t is a tab. Default: a comma.")
            @Size(min = 1, max = 2)
            @Nullable
            String delimiter,

            @JsonPropertyDescription("Whether each file starts with the columns' names. Default: true.") @Nullable
            Boolean header,

            @JsonPropertyDescription(
                    "Prepends ' to text that a spreadsheet would evaluate as a formula, which changes that text. Default: false.")
            @Nullable
            Boolean escapeFormulas) {
        public String resolveDelimiter() {
            return requireNonNullElse(delimiter, ",").replace("\\t", "\t");
        }
    }

    public Format resolveFormat() {
        return requireNonNullElse(format, Format.PARQUET);
    }

    public Compression resolveCompression() {
        return requireNonNullElse(
                compression, resolveFormat().listSupportedCompressions().getFirst());
    }

    public Csv resolveCsvOptions() {
        return requireNonNullElse(csv, new Csv(null, null, null));
    }

    public FileNameTemplate parseLayout() {
        return FileNameTemplate.parse(requireNonNullElse(layout, FileNameTemplate.DEFAULT_TEMPLATE));
    }

    public long parseTargetFileSize() {
        long bytes = Quantities.parseBytes(requireNonNullElse(targetFileSize, "500M"));
        if (bytes < 1 || bytes > MAX_FILE_SIZE) {
            throw new Failure.Misconfigured(ErrorCode.INVALID_SPEC, "must be from 1 to 100Gi");
        }
        return bytes;
    }

    public StorageDirectory resolveDirectory(ConnectionSpec connection, String syncName) {
        String label = DnsLabels.toLabel(syncName);
        return StorageDirectory.parse(
                connection,
                FIELD_PATH + ".path",
                requireNonNullElse(path, label.length() < 3 ? "lakeferry-" + label : label));
    }

    void validate(ValidationErrors errors) {
        errors.checkSyntax(FIELD_PATH + ".path", path, StorageDirectory::validatePath);
        errors.checkSyntax(FIELD_PATH + ".layout", layout, FileNameTemplate::parse);
        errors.checkSyntax(FIELD_PATH + ".targetFileSize", targetFileSize, _ -> parseTargetFileSize());
        if (!resolveFormat().listSupportedCompressions().contains(resolveCompression())) {
            errors.add(
                    FIELD_PATH + ".compression",
                    (resolveFormat() + " takes " + resolveFormat().listSupportedCompressions())
                            .toLowerCase(Locale.ROOT));
        }
        if (flattening != null && envelope == null) {
            errors.add(FIELD_PATH, ENVELOPE_REQUIRED_MESSAGE);
        }
        if (csv != null && format != Format.CSV) {
            errors.add(FIELD_PATH, CSV_FORMAT_REQUIRED_MESSAGE);
        }
        if (!resolveCsvOptions().resolveDelimiter().matches("[\\p{Punct}\t \\x01\\x1f&&[^\"]]")) {
            errors.add(
                    FIELD_PATH + ".csv.delimiter",
                    "must be a tab, a space or one punctuation character other than the quote");
        }
    }
}
