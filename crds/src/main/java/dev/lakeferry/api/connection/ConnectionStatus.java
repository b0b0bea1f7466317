package dev.lakeferry.api.connection;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonClassDescription;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.Condition;
import dev.lakeferry.api.ConditionedStatus;
import java.util.List;
import org.jspecify.annotations.Nullable;

@JsonClassDescription("The observed state of the Connection.")
public record ConnectionStatus(
        @JsonPropertyDescription("The generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Ready is true when the spec is valid and its references are resolved. "
                + "Reachable is true when the latest check authenticated.")
        List<Condition> conditions,

        @JsonPropertyDescription("The workers' authentication method, derived from the keys in the Secret.") @Nullable
        String authMode,

        @JsonPropertyDescription(
                "Whether the Azure account has a hierarchical namespace (Data Lake). Unset if the check could not determine it.")
        @Nullable
        Boolean hierarchicalNamespace,

        @JsonPropertyDescription("The latest check.") @Nullable
        Check check)
        implements ConditionedStatus {
    public static final ConnectionStatus EMPTY = new ConnectionStatus(-1, List.of(), null, null, null);

    public ConnectionStatus {
        conditions = requireNonNullElse(conditions, List.of());
    }

    public record Check(
            @JsonPropertyDescription("The check's sequence number, starting at 1.")
            long ordinal,

            @JsonPropertyDescription("The name of the Job that runs the check.")
            String jobName,

            @JsonPropertyDescription("A digest of the spec, the Secret's version and the run annotation.")
            String access,

            @JsonPropertyDescription("A digest of the paths of the Connection's Streams.")
            String paths,

            @JsonPropertyDescription("When the check ended. Unset while it runs.") @Nullable
            String finishTime) {}
}
