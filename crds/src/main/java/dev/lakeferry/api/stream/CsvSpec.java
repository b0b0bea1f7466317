package dev.lakeferry.api.stream;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.type.SchemaLimits;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value =
                "!has(self.decimalSeparator) || !has(self.thousandsSeparator) || self.decimalSeparator != self.thousandsSeparator",
        message = CsvSpec.SEPARATOR_CONFLICT_MESSAGE)
@ValidationRule(
        value =
                "has(self.columnNames) && size(self.columnNames) > 0 ? has(self.header) && self.header == 'Provided' : !has(self.header) || self.header != 'Provided'",
        message = CsvSpec.COLUMN_NAMES_MESSAGE)
public record CsvSpec(
        @JsonPropertyDescription(
                "FromFile: the first row names the columns. Generated: there is no header, and they are f0, f1 and so on. "
                        + "Provided: there is no header, and columnNames names them. Default: FromFile, but a first row that looks like data is an error.")
        @Nullable
        Header header,

        @JsonPropertyDescription("The columns' names, in order, for header: Provided.")
        @Size(max = SchemaLimits.MAX_COLUMNS)
        List<String> columnNames,

        @JsonPropertyDescription(
                "The field delimiter, one or more characters; \\t is a tab. Default: detected among comma, semicolon, "
                        + "tab and |, if unambiguous.")
        @Size(min = 1, max = 16)
        @Nullable
        String delimiter,

        @JsonPropertyDescription(
                "The character that quotes a field containing delimiters or line breaks. Default: \". Empty: none.")
        @Size(max = 1)
        @Nullable
        String quote,

        @JsonPropertyDescription(
                "The character, such as \\, that escapes a following quote, delimiter or line break. Default: none.")
        @Size(min = 1, max = 1)
        @Nullable
        String escape,

        @JsonPropertyDescription("Whether two quotes inside a quoted field represent one quote. Default: true.")
        @Nullable
        Boolean doubleQuote,

        @JsonPropertyDescription("Whether a quoted field can span lines. Default: true.") @Nullable
        Boolean multiLine,

        @JsonPropertyDescription(
                "The number of lines to skip before the header. Default: an unambiguous title is skipped.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer skipRowsBeforeHeader,

        @JsonPropertyDescription(
                "The number of rows to skip after the header, such as a row of units. Default: none, but a first row that looks like units or dashes is a bad record.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer skipRowsAfterHeader,

        @JsonPropertyDescription(
                "The number of rows to skip at the end of each file, not counting blank rows. Default: none, but a last row that looks like a total is a bad record.")
        @Min(0)
        @Max(Integer.MAX_VALUE)
        @Nullable
        Integer skipFooterRows,

        @JsonPropertyDescription(
                "Lines that start with this text are skipped. Empty: no line is a comment. Default: # comments above the header are skipped, and later ones are bad records.")
        @Size(max = 16)
        @Nullable
        String commentPrefix,

        @JsonPropertyDescription("Loads the missing last fields of a row as NULL. Default: false.") @Nullable
        Boolean allowShortRows,

        @JsonPropertyDescription("Loads blank rows as rows of NULLs. Default: false.") @Nullable
        Boolean keepEmptyRows,

        @JsonPropertyDescription("Trims whitespace before each field. Default: false.") @Nullable
        Boolean ignoreLeadingWhitespace,

        @JsonPropertyDescription("Trims whitespace after each field. Default: false.") @Nullable
        Boolean ignoreTrailingWhitespace,

        @JsonPropertyDescription("Values that mean NULL, such as NA. An unquoted empty field always does.")
        List<String> nullValues,

        @JsonPropertyDescription("False keeps nullValues and empty fields as text in string columns. Default: true.")
        @Nullable
        Boolean stringsCanBeNull,

        @JsonPropertyDescription("A value that represents the empty string.") @Nullable
        String emptyValue,

        @JsonPropertyDescription("Values that mean true, case-sensitive, in addition to true.")
        List<String> trueValues,

        @JsonPropertyDescription("Values that mean false, case-sensitive, in addition to false.")
        List<String> falseValues,

        @JsonPropertyDescription(
                "The decimal separator, a point or a comma. Default: detected per column, if unambiguous.")
        @Size(min = 1, max = 1)
        @Nullable
        String decimalSeparator,

        @JsonPropertyDescription("The digit group separator: a comma, a point, a space or an apostrophe.")
        @Size(min = 1, max = 1)
        @Nullable
        String thousandsSeparator) {
    public static final CsvSpec DEFAULTS = new CsvSpec(
            null, List.of(), null, null, null, null, null, null, null, null, null, null, null, null, null, List.of(),
            null, null, List.of(), List.of(), null, null);
    static final String COLUMN_NAMES_MESSAGE =
            "header: Provided needs columnNames, and columnNames needs header: Provided";
    static final String SEPARATOR_CONFLICT_MESSAGE = "decimalSeparator and thousandsSeparator must differ";

    public enum Header {
        @JsonProperty("FromFile")
        FROM_FILE,
        @JsonProperty("Generated")
        GENERATED,
        @JsonProperty("Provided")
        PROVIDED
    }

    public CsvSpec {
        columnNames = requireNonNullElse(columnNames, List.of());
        trueValues = requireNonNullElse(trueValues, List.of());
        falseValues = requireNonNullElse(falseValues, List.of());
        nullValues = requireNonNullElse(nullValues, List.of());
    }

    public Optional<String> resolveDelimiter() {
        return Optional.ofNullable(delimiter).map(text -> text.replace("\\t", "\t"));
    }

    public String resolveQuote() {
        return requireNonNullElse(quote, "\"");
    }

    void validate(ValidationErrors errors) {
        checkPattern(errors, "delimiter", delimiter, "[^\r\n]{1,16}", "must be 1 to 16 characters, with no line break");
        checkPattern(
                errors,
                "commentPrefix",
                commentPrefix,
                "[^\r\n]{0,16}",
                "must be at most 16 characters, with no line break");
        checkPattern(errors, "quote", quote, "\\p{Punct}?", "must be one ASCII punctuation character, or empty");
        checkPattern(errors, "escape", escape, "\\p{Punct}", "must be one ASCII punctuation character");
        checkPattern(errors, "decimalSeparator", decimalSeparator, "[.,]", "must be a point or a comma");
        checkPattern(
                errors,
                "thousandsSeparator",
                thousandsSeparator,
                "[.,' ]",
                "must be a comma, a point, a space or an apostrophe");
        if (isInDelimiter(resolveQuote()) || isInDelimiter(escape)) {
            errors.add("spec.files.csv.delimiter", "cannot contain the quote or the escape character");
        }
        if (decimalSeparator != null && decimalSeparator.equals(thousandsSeparator)) {
            errors.add("spec.files.csv", SEPARATOR_CONFLICT_MESSAGE);
        }
        if (columnNames.isEmpty() == (header == Header.PROVIDED)) {
            errors.add("spec.files.csv", COLUMN_NAMES_MESSAGE);
        }
        if (columnNames.size() > SchemaLimits.MAX_COLUMNS) {
            errors.add("spec.files.csv.columnNames", "can have at most 10,000 entries");
        }
        if (!Collections.disjoint(trueValues, falseValues)) {
            errors.add("spec.files.csv", "no value can be among both trueValues and falseValues");
        }
        if (skipRowsAfterHeader != null && skipRowsAfterHeader < 0) {
            errors.add("spec.files.csv.skipRowsAfterHeader", "cannot be negative");
        }
        if (skipFooterRows != null && skipFooterRows < 0) {
            errors.add("spec.files.csv.skipFooterRows", "cannot be negative");
        }
        if (skipRowsBeforeHeader != null && skipRowsBeforeHeader < 0) {
            errors.add("spec.files.csv.skipRowsBeforeHeader", "cannot be negative");
        }
    }

    private boolean isInDelimiter(@Nullable String character) {
        return character != null
                && !character.isEmpty()
                && resolveDelimiter().orElse("").contains(character);
    }

    private static void checkPattern(
            ValidationErrors errors, String field, @Nullable String value, String regex, String message) {
        if (value != null && !value.matches(regex)) {
            errors.add("spec.files.csv." + field, message);
        }
    }
}
