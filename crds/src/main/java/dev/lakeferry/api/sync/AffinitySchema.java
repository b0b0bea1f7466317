package dev.lakeferry.api.sync;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.fabric8.generator.annotation.Required;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The structure of a Pod's {@code spec.affinity}, against which the API server and the command line validate {@link
 * PodSpec#affinity}. The Kubernetes model classes cannot serve as the schema, because they accept unknown fields.
 */
public record AffinitySchema(
        @Nullable NodeAffinity nodeAffinity,
        @Nullable PodAffinity podAffinity,
        @Nullable PodAffinity podAntiAffinity) {
    public record NodeAffinity(
            @Nullable NodeSelector requiredDuringSchedulingIgnoredDuringExecution,
            @Nullable List<WeightedNodeTerm> preferredDuringSchedulingIgnoredDuringExecution) {}

    public record NodeSelector(@Required List<NodeTerm> nodeSelectorTerms) {}

    public record WeightedNodeTerm(
            @Required Integer weight, @Required NodeTerm preference) {}

    public record NodeTerm(
            @Nullable List<Requirement> matchExpressions,
            @Nullable List<Requirement> matchFields) {}

    public record PodAffinity(
            @Nullable List<PodTerm> requiredDuringSchedulingIgnoredDuringExecution,
            @Nullable List<WeightedPodTerm> preferredDuringSchedulingIgnoredDuringExecution) {}

    public record WeightedPodTerm(
            @Required Integer weight, @Required PodTerm podAffinityTerm) {}

    public record PodTerm(
            @Required String topologyKey,
            @Nullable LabelSelector labelSelector,
            @Nullable LabelSelector namespaceSelector,
            @Nullable List<String> namespaces,
            @Nullable List<String> matchLabelKeys,
            @Nullable List<String> mismatchLabelKeys) {}

    public record LabelSelector(
            @Nullable Map<String, String> matchLabels,
            @Nullable List<Requirement> matchExpressions) {}

    public record Requirement(
            @Required String key,
            @Required Operator operator,
            @Nullable List<String> values) {}

    public enum Operator {
        @JsonProperty("In")
        IN,
        @JsonProperty("NotIn")
        NOT_IN,
        @JsonProperty("Exists")
        EXISTS,
        @JsonProperty("DoesNotExist")
        DOES_NOT_EXIST,
        @JsonProperty("Gt")
        GREATER_THAN,
        @JsonProperty("Lt")
        LESS_THAN
    }
}
