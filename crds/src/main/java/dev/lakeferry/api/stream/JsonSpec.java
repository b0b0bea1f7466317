package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record JsonSpec(
        @JsonPropertyDescription("Skips // and /* */ comments. Default: false.") @Nullable
        Boolean allowComments,

        @JsonPropertyDescription("Allows keys without quotes. Default: false.") @Nullable
        Boolean allowUnquotedFieldNames,

        @JsonPropertyDescription("Allows strings in single quotes. Default: true.") @Nullable
        Boolean allowSingleQuotes,

        @JsonPropertyDescription("Parses 007 as the number 7. Default: false.") @Nullable
        Boolean allowNumericLeadingZeros,

        @JsonPropertyDescription("Allows a backslash before any character. Default: false.") @Nullable
        Boolean allowBackslashEscapingAnyCharacter,

        @JsonPropertyDescription("Allows tabs and other control characters inside strings. Default: false.") @Nullable
        Boolean allowUnquotedControlChars,

        @JsonPropertyDescription("Whether a record can span lines. Default: true for json, false for jsonl.") @Nullable
        Boolean multiLine,

        @JsonPropertyDescription("Omits the column of a key that has only null, [] and {}. Default: false.") @Nullable
        Boolean dropFieldIfAllNull) {
    public static final JsonSpec DEFAULTS = new JsonSpec(null, null, null, null, null, null, null, null);
}
