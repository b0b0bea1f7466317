package dev.lakeferry.api;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Optional;

public record Condition(
        @Required
        @JsonPropertyDescription(
                "Ready, Reconciling, Stalled or ResolvedRefs; on a Connection also Reachable; on a Sync also Fresh or Warnings.")
        String type,

        @Required @JsonPropertyDescription("True, False or Unknown.")
        String status,

        @JsonPropertyDescription("The cause, as one CamelCase word.")
        String reason,

        @JsonPropertyDescription("A description of the cause and the fix.")
        String message,

        @JsonPropertyDescription("The generation of the spec that this condition describes.")
        long observedGeneration,

        @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime) {
    public static Optional<Condition> find(List<Condition> conditions, String type) {
        return conditions.stream()
                .filter(condition -> condition.type.equals(type))
                .findFirst();
    }

    public boolean hasStatus(boolean expected) {
        return status.equals(expected ? "True" : "False");
    }
}
