package dev.lakeferry.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;

public record LocalReference(
        @Required @JsonPropertyDescription("The name of a resource in the same namespace.") @Size(min = 1, max = 253)
        String name) {}
