package dev.lakeferry.api.sync;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.lakeferry.api.IntOrStringDeserializer;
import dev.lakeferry.api.Quantities;
import dev.lakeferry.api.ValidationErrors;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Pattern;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * The pod settings that a Sync can override. Only the operator sets the image, command, volumes and security context.
 */
public record PodSpec(
        @JsonPropertyDescription(
                "CPU, memory and ephemeral storage. Each value set here overrides the chart's. The heap is half of the memory limit.")
        @Nullable
        Resources resources,

        @JsonPropertyDescription("The labels that a pod's node must have.")
        Map<String, String> nodeSelector,

        @JsonPropertyDescription("The taints that the pods tolerate.")
        List<Toleration> tolerations,

        @JsonPropertyDescription("The pods' affinity, with the schema of a Pod's spec.affinity.")
        @SchemaFrom(type = AffinitySchema.class)
        @Nullable
        JsonNode affinity,

        @JsonPropertyDescription("The pods' PriorityClass.") @Nullable
        String priorityClassName,

        @JsonPropertyDescription("Additional labels for the pods.")
        Map<String, String> labels,

        @JsonPropertyDescription("Annotations for the pods.")
        Map<String, String> annotations) {

    public static final PodSpec DEFAULT = new PodSpec(null, Map.of(), List.of(), null, null, Map.of(), Map.of());

    /**
     * Label and annotation keys that affect the operator's selectors, a pod's identity token or its security profile.
     */
    private static final String RESERVED_KEY_PATTERN =
            "(lakeferry\\.dev|batch\\.kubernetes\\.io|azure\\.workload\\.identity|.*\\.security\\.(alpha|beta)\\.kubernetes\\.io)/.*"
                    + "|app\\.kubernetes\\.io/managed-by|controller-uid|job-name";

    public PodSpec {
        nodeSelector = requireNonNullElse(nodeSelector, Map.of());
        tolerations = requireNonNullElse(tolerations, List.of());
        labels = requireNonNullElse(labels, Map.of());
        annotations = requireNonNullElse(annotations, Map.of());
    }

    public record Resources(
            @JsonPropertyDescription("The resource requests of each pod, such as cpu: 2.")
            @JsonDeserialize(contentUsing = IntOrStringDeserializer.class)
            @Pattern(Quantities.RESOURCE_PATTERN)
            Map<String, String> requests,

            @JsonPropertyDescription("The resource limits of each pod, such as memory: 1Gi.")
            @JsonDeserialize(contentUsing = IntOrStringDeserializer.class)
            @Pattern(Quantities.RESOURCE_PATTERN)
            Map<String, String> limits) {

        public Resources {
            requests = requireNonNullElse(requests, Map.of());
            limits = requireNonNullElse(limits, Map.of());
        }
    }

    public record Toleration(
            @JsonPropertyDescription("The taint's key. Default: any.") @Nullable
            String key,

            @JsonPropertyDescription("Equal or Exists. Default: Equal.") @Nullable
            String operator,

            @JsonPropertyDescription("The taint's value.") @Nullable
            String value,

            @JsonPropertyDescription("NoSchedule, PreferNoSchedule or NoExecute. Default: any.") @Nullable
            String effect,

            @JsonPropertyDescription("The number of seconds to tolerate a NoExecute taint. Default: no limit.")
            @Nullable
            Long tolerationSeconds) {}

    /**
     * Merges this spec with {@code defaults}. Maps and tolerations are combined, and values of this spec take precedence.
     * Resources are not inherited.
     */
    public PodSpec withDefaults(PodSpec defaults) {
        return new PodSpec(
                resources,
                mergeMaps(defaults.nodeSelector, nodeSelector),
                Stream.concat(defaults.tolerations.stream(), tolerations.stream())
                        .toList(),
                affinity != null ? affinity : defaults.affinity,
                priorityClassName != null ? priorityClassName : defaults.priorityClassName,
                mergeMaps(defaults.labels, labels),
                mergeMaps(defaults.annotations, annotations));
    }

    private static Map<String, String> mergeMaps(Map<String, String> defaults, Map<String, String> overrides) {
        Map<String, String> merged = new TreeMap<>(defaults);
        merged.putAll(overrides);
        return merged;
    }

    void validate(ValidationErrors errors) {
        Stream.concat(labels.keySet().stream(), annotations.keySet().stream())
                .filter(key -> key.matches(RESERVED_KEY_PATTERN))
                .forEach(key -> errors.add("spec.pod", "the key '%s' is reserved for the operator".formatted(key)));
        if (resources != null) {
            Stream.concat(resources.requests.values().stream(), resources.limits.values().stream())
                    .forEach(quantity -> errors.checkSyntax("spec.pod.resources", quantity, PodSpec::validateQuantity));
        }
    }

    private static void validateQuantity(String quantity) {
        if (!quantity.matches(Quantities.RESOURCE_PATTERN)) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "'%s' is not a quantity such as 500m or 1Gi".formatted(quantity));
        }
    }
}
