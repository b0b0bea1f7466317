package dev.lakeferry.api.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.Durations;
import dev.lakeferry.api.TimeZones;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import dev.lakeferry.common.path.FileSelection;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.nio.charset.Charset;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record FilesSpec(
        @Required
        @JsonPropertyDescription(
                "container/glob, with *, **, ?, [..] and {a,b}. More globs can follow after |, each from the "
                        + "container's root, and then a format hint such as #jsonl or #csv_headless. On a local Connection there is no container.")
        @Size(min = 1, max = 4096)
        String path,

        @JsonPropertyDescription(
                "Globs of files and directories to exclude. A glob with no slash matches in every directory.")
        @Size(max = 100)
        List<String> exclude,

        @JsonPropertyDescription("A regular expression (RE2) that must match part of the path within the container.")
        @Size(max = 4096)
        @Nullable
        String regex,

        @JsonPropertyDescription("Excludes files last modified before YYYY-MM-DD or YYYY-MM-DDTHH:MM:SSZ.") @Nullable
        String modifiedAfter,

        @JsonPropertyDescription("Defers files modified within this duration, such as 5m, to a later run.")
        @Pattern(Durations.PATTERN)
        @Nullable
        String minAge,

        @JsonPropertyDescription("Whether key=value directories become columns. Default: true.") @Nullable
        Boolean hivePartitioning,

        @JsonPropertyDescription("The files' format. Default: the hint in path, or else each file's extension.")
        @Nullable
        FileFormat format,

        @JsonPropertyDescription("The files' character set. Default: UTF-8. A byte-order mark takes precedence.")
        @Nullable
        String encoding,

        @JsonPropertyDescription("False makes every undeclared scalar a string. Default: true.") @Nullable
        Boolean inferTypes,

        @JsonPropertyDescription("Infers fractions as decimal, not float64. Default: false.") @Nullable
        Boolean prefersDecimal,

        @JsonPropertyDescription(
                "True merges the columns of all files. False loads only the columns of the first file. Default: true.")
        @Nullable
        Boolean mergeSchema,

        @JsonPropertyDescription("A Java pattern for dates, such as dd/MM/yyyy.") @Nullable
        String dateFormat,

        @JsonPropertyDescription("A Java pattern for timestamps, such as dd/MM/yyyy HH:mm.") @Nullable
        String timestampFormat,

        @JsonPropertyDescription(
                "The time zone of timestamps without an offset that are loaded into a timestamptz column. Default: UTC.")
        @Nullable
        String timeZone,

        @JsonPropertyDescription(
                "How text encodes the values of binary columns. Default: hexadecimal after 0x or a backslash and x, and otherwise "
                        + "detected from the column's other values.")
        @Nullable
        BinaryEncoding binaryEncoding,

        @JsonPropertyDescription("Options for CSV files.") CsvSpec csv,

        @JsonPropertyDescription("Options for JSON and JSONL files.")
        JsonSpec json,

        @JsonPropertyDescription("Options for Parquet files.")
        ParquetSpec parquet,

        @JsonPropertyDescription("Options for Avro files.") AvroSpec avro) {
    public FilesSpec {
        exclude = requireNonNullElse(exclude, List.of());
        csv = requireNonNullElse(csv, CsvSpec.DEFAULTS);
        json = requireNonNullElse(json, JsonSpec.DEFAULTS);
        parquet = requireNonNullElse(parquet, new ParquetSpec(null));
        avro = requireNonNullElse(avro, new AvroSpec(null));
    }

    public Charset resolveCharset() {
        try {
            return encoding == null ? UTF_8 : CharsetNames.resolve(encoding);
        } catch (IllegalArgumentException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC,
                    "'%s' is not a known character set; use a name such as UTF-8 or windows-1252".formatted(encoding));
        }
    }

    public boolean infersTypes() {
        return requireNonNullElse(inferTypes, true);
    }

    public boolean usesHivePartitioning() {
        return requireNonNullElse(hivePartitioning, true);
    }

    void validate(ValidationErrors errors) {
        errors.checkSyntax("spec.files.path", path, FileSelection::parseLocalPath);
        exclude.forEach(glob -> errors.checkSyntax("spec.files.exclude", glob, FileFilter::parseExclusion));
        errors.checkSyntax("spec.files.regex", regex, FileFilter::parseRegex);
        errors.checkSyntax("spec.files.modifiedAfter", modifiedAfter, FileFilter::parseInstant);
        errors.checkSyntax("spec.files.minAge", minAge, Durations::parse);
        errors.checkSyntax("spec.files.encoding", encoding, _ -> resolveCharset());
        errors.checkSyntax("spec.files.dateFormat", dateFormat, DatePatterns::parse);
        errors.checkSyntax("spec.files.timestampFormat", timestampFormat, DatePatterns::parse);
        errors.checkSyntax("spec.files.timeZone", timeZone, TimeZones::parse);
        csv.validate(errors);
    }
}
