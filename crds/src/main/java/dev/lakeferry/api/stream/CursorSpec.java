package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.Durations;
import dev.lakeferry.api.IntOrStringDeserializer;
import dev.lakeferry.api.ValidationErrors;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.annotation.JsonDeserialize;

public record CursorSpec(
        @Required
        @JsonPropertyDescription("A column whose values never decrease from one row to the next.")
        @Size(min = 1, max = 253)
        String column,

        @JsonPropertyDescription("The minimum cursor value to load. Default: all rows.")
        @JsonDeserialize(using = IntOrStringDeserializer.class)
        @Nullable
        String start,

        @JsonPropertyDescription(
                "The range before the stored cursor value that each run reads again: a duration such as 1h, or a number. Needs mode: Merge.")
        @JsonDeserialize(using = IntOrStringDeserializer.class)
        @Pattern("^[0-9]{1,18}$|" + Durations.PATTERN)
        @Nullable
        String lookback,

        @JsonPropertyDescription(
                "The policy for rows whose cursor is NULL: Load each once, or Skip them until they have a value. "
                        + "Default: the first run and Merge load them, and Append fails if there are new ones.")
        @Nullable
        Nulls nulls) {

    public enum Nulls {
        @JsonProperty("Load")
        LOAD,
        @JsonProperty("Skip")
        SKIP
    }

    void validate(ValidationErrors errors) {
        errors.checkNotEmpty("spec.cursor.column", column);
        errors.checkNotEmpty("spec.cursor.start", start);
        if (lookback != null && !lookback.matches("\\d{1,18}")) {
            errors.checkSyntax("spec.cursor.lookback", lookback, Durations::parse);
        }
    }
}
