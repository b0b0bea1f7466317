package dev.lakeferry.api.stream;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.Condition;
import dev.lakeferry.api.ConditionedStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The observed state of the Stream.")
public record StreamStatus(
        @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Ready is true when the spec is valid and its Connection exists and has a compatible type.")
        List<Condition> conditions,

        @JsonPropertyDescription("The Syncs that read this Stream, and the progress of each.")
        List<SyncProgress> syncs)
        implements ConditionedStatus {
    public StreamStatus {
        conditions = requireNonNullElse(conditions, List.of());
        syncs = requireNonNullElse(syncs, List.of());
    }

    public record SyncProgress(
            @JsonPropertyDescription("The name of the Sync.")
            String name,

            @JsonPropertyDescription("This Stream's progress, as stored in the Sync's destination.") @Nullable
            CursorStatus cursor,

            @JsonPropertyDescription("When the Sync last loaded this Stream without an error.") @Nullable
            String lastSuccessTime) {}
}
