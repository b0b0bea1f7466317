package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record AvroSpec(
        @JsonPropertyDescription("Reads doubles as strings. Default: false.") @Nullable
        Boolean doubleAsString) {}
