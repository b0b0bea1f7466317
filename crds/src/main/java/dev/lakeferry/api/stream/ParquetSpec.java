package dev.lakeferry.api.stream;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import org.jspecify.annotations.Nullable;

public record ParquetSpec(
        @JsonPropertyDescription("Reads decimals as float64, which can lose digits. Default: false.") @Nullable
        Boolean decimalAsFloat) {}
