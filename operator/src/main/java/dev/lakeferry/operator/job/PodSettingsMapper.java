package dev.lakeferry.operator.job;

import dev.lakeferry.api.sync.PodSpec;
import dev.lakeferry.common.error.ErrorCode;
import dev.lakeferry.common.error.Failure;
import io.fabric8.kubernetes.api.model.Affinity;
import io.fabric8.kubernetes.api.model.Quantity;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.ResourceRequirementsBuilder;
import io.fabric8.kubernetes.api.model.Toleration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.json.JsonMapper;

/** Converts a Sync's {@code spec.pod} to Kubernetes model types. */
public record PodSettingsMapper(PodSpec pod) {
    private static final ObjectMapper MAPPER =
            JsonMapper.builderWithJackson2Defaults().build();

    /** For any other resource, such as huge pages or a GPU, the request must equal the limit. */
    private static final Set<String> OVERCOMMITTABLE_RESOURCES = Set.of("cpu", "memory", "ephemeral-storage");

    /** Throws {@link Failure.Misconfigured} if {@code spec.pod.affinity} is not a valid Kubernetes affinity. */
    public @Nullable Affinity toAffinity() {
        try {
            return MAPPER.convertValue(pod.affinity(), Affinity.class);
        } catch (JacksonException e) {
            throw new Failure.Misconfigured(
                    ErrorCode.INVALID_SPEC, "spec.pod.affinity does not match the schema of a Pod's spec.affinity");
        }
    }

    List<Toleration> toTolerations() {
        return pod.tolerations().stream()
                .map(toleration -> new Toleration(
                        toleration.effect(),
                        toleration.key(),
                        toleration.operator(),
                        toleration.tolerationSeconds(),
                        toleration.value()))
                .toList();
    }

    /**
     * Merges {@code spec.pod.resources} into {@code defaults}. If the Sync sets only one bound of a resource, the other
     * keeps its default, unless Kubernetes would reject that pair. It then gets the Sync's value too.
     */
    ResourceRequirements mergeResources(ResourceRequirements defaults) {
        PodSpec.Resources overrides = pod.resources();
        if (overrides == null) {
            return defaults;
        }
        Map<String, Quantity> requests = new TreeMap<>(defaults.getRequests());
        Map<String, Quantity> limits = new TreeMap<>(defaults.getLimits());
        overrides.requests().forEach((name, quantity) -> requests.put(name, new Quantity(quantity)));
        overrides.limits().forEach((name, quantity) -> limits.put(name, new Quantity(quantity)));
        requests.replaceAll((name, request) ->
                overrides.requests().containsKey(name) || isValidPair(name, request, limits.get(name))
                        ? request
                        : limits.get(name));
        limits.replaceAll(
                (name, limit) -> overrides.limits().containsKey(name) || isValidPair(name, requests.get(name), limit)
                        ? limit
                        : requests.get(name));
        // Without a memory limit, the JVM would derive its heap size from the node's memory.
        Optional.ofNullable(requests.get("memory")).ifPresent(request -> limits.putIfAbsent("memory", request));
        return new ResourceRequirementsBuilder()
                .withRequests(requests)
                .withLimits(limits)
                .build();
    }

    private static boolean isValidPair(String resourceName, @Nullable Quantity request, @Nullable Quantity limit) {
        if (request == null || limit == null) {
            return true;
        }
        int comparison = request.compareTo(limit);
        return OVERCOMMITTABLE_RESOURCES.contains(resourceName) ? comparison <= 0 : comparison == 0;
    }
}
